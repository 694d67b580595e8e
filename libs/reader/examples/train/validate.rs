//! Scores whole readings of text that neither model was trained on.

use chrono::NaiveDate;
use reader::{Author, Medium, Message, Priority, Reading, model::Weight};

use crate::{
    data::{FOLDS, Item, LABELS, Sentence},
    fit_asks, fit_concerns, models,
};

/// Each sentence is a mail, and the answer is its `needs_action`.
pub fn asks(sentences: &[Sentence], ours: &[Sentence], concerns: &[Weight]) {
    let mut counts = [[0.0; 2]; 2];
    for fold in 0..FOLDS {
        let (held_out, rest): (Vec<_>, Vec<_>) = sentences.iter().partition(|sentence| sentence.fold == fold);
        let asks = fit_asks(rest.into_iter(), ours);
        for sentence in held_out {
            let reading = models(&asks, concerns).read(&mail("", &sentence.text));
            counts[usize::from(sentence.asks)][usize::from(reading.needs_action)] += 1.0;
        }
    }
    let [[left, false_alarms], [missed, found]] = counts;
    let (precision, recall) = (found / (found + false_alarms), found / (found + missed));
    let f1: f64 = 2.0 * precision * recall / (precision + recall);
    let false_alarm_rate = false_alarms / (false_alarms + left);
    println!(
        "Asks, {FOLDS} folds: F1 {f1:.3}, precision {precision:.3}, recall {recall:.3}, false alarms {false_alarm_rate:.3}"
    );
}

/// Prints counts and never the misses, so that a writer can stay unread.
pub fn concerns(items: &[Item], sentences: &[Sentence], asks: &[Weight]) {
    for held_out in items.chunk_by(|one, other| one.writer == other.writer) {
        let writer = &held_out[0].writer;
        let concerns = fit_concerns(items.iter().filter(|item| item.writer != *writer), sentences);
        let models = models(asks, &concerns);
        println!("With {writer} held out:");
        for (class, label) in LABELS.iter().enumerate() {
            let of_class = held_out.iter().filter(|item| item.class == class);
            let readings = Vec::from_iter(of_class.map(|item| models.read(&mail(&item.subject, &item.text))));
            let count = |is: fn(&Reading) -> bool| readings.iter().filter(|reading| is(reading)).count();
            println!(
                "  {label}: of {}, {} urgent or high, {} warned of, {} needing action",
                readings.len(),
                count(|reading| reading.priority <= Priority::High),
                count(|reading| !reading.warnings.is_empty()),
                count(|reading| reading.needs_action),
            );
        }
    }
}

fn mail<'a>(subject: &'a str, text: &'a str) -> Message<'a> {
    let today = NaiveDate::from_ymd_opt(2027, 1, 4).expect("a real date");
    let author = Author::Outsider { name: "Sam Lee", address: "sam@lee.test", medium: Medium::Mail };
    Message { author, subject, text, written: today, today, date_order: None, automated: false }
}
