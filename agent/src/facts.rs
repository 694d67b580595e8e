//! The passages of `Knowledge/` that bear on a case.

use crate::background::Exchange;
use crate::case::Case;
use crate::office::Office;
use runner::Result;
use search::Passage;
use vault_core::text;

const PASSAGES: usize = 6;
/// With no model to read them, they are only links for the owner.
const LINKED_PASSAGES: usize = 3;
/// Keeps a usual mail's prompt under 1,500 tokens.
const KNOWLEDGE_CHARS: usize = 2400;
/// A longer message says what it is about.
const SHORT_WORDS: usize = 20;
/// More need all the passages for themselves.
const FEW_QUESTIONS: usize = 2;
/// After this, a message that quotes nothing starts a new subject.
const RECENT_DAYS: i64 = 14;
const THREAD_CHARS: usize = 1200;
/// The places that the thread's passages take among the message's own.
const THREAD_PLACES: [usize; 3] = [1, 3, 5];

/// `last` is the correspondent's previous message, with its answer.
pub fn of(office: &Office, case: &Case, last: Option<&Exchange>, for_model: bool) -> Result<Vec<Passage>> {
    let (knowledge, words) = (office.knowledge()?, case.words());
    let most = if for_model { PASSAGES } else { LINKED_PASSAGES };
    let search = |subject: &str, text: &str| {
        let mail = format!("{subject}\n{text}");
        if for_model { knowledge.passages(&mail, most) } else { knowledge.sure_passages(&mail, most) }
    };
    let mut passages = search(case.task.outside.as_ref().map_or("", |outside| &outside.subject), &words)?;
    if let Some(thread) = thread(office, case, last).filter(|_| is_short(&words)) {
        for (place, passage) in THREAD_PLACES.into_iter().zip(search("", &thread)?) {
            if !passages.iter().take(place).any(|known| *known == passage) {
                passages.retain(|known| *known != passage);
                passages.insert(place.min(passages.len()), passage);
            }
        }
        passages.truncate(most);
    }
    let mut used = 0;
    passages.retain(|Passage { note, heading, text }| {
        used += [note, heading, text].iter().flat_map(|part| part.chars()).count();
        used <= KNOWLEDGE_CHARS
    });
    Ok(passages)
}

fn is_short(words: &str) -> bool {
    let points = reader::points(text::head(words, 2000));
    points.iter().flat_map(|point| point.text.split_whitespace()).count() <= SHORT_WORDS
        && points.iter().filter(|point| point.asks).count() <= FEW_QUESTIONS
}

/// What "How much is that?" leans on.
fn thread(office: &Office, case: &Case, last: Option<&Exchange>) -> Option<String> {
    let task = &case.task;
    task.outside.as_ref().filter(|outside| !outside.forwarded)?;
    let before = if task.history.trim().is_empty() {
        let is_recent = |earlier| (office.written(task) - office.written(earlier)).num_days() <= RECENT_DAYS;
        let (earlier, answer) = last.filter(|(earlier, _)| is_recent(earlier))?;
        &format!("{}\n{}", answer.as_deref().unwrap_or_default(), earlier.words)
    } else {
        &task.history
    };
    let lines = text::head(before, THREAD_CHARS).lines().map(|line| line.trim_start_matches(['>', ' ']));
    Some(Vec::from_iter(lines.filter(|line| !line.trim_end().ends_with("wrote:"))).join("\n"))
}
