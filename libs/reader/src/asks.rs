//! What a message asks for.

use std::ops::Range;

use crate::{
    cue::Cue,
    model::Models,
    text::{Sentence, Text},
    words::{Kind, clip},
};

const MOST_ASKS: usize = 8;
/// Later sentences are left to the phrase rules, which cost less.
const MOST_MODELLED: usize = 30;
const LONGEST_QUOTE: usize = 200;
/// The more telling come first: a question about the price of a delivery is about the price.
const TOPICS: [Cue; 14] = [
    Cue::Refund,
    Cue::Cancel,
    Cue::Reschedule,
    Cue::Price,
    Cue::Job,
    Cue::Invoice,
    Cue::Pay,
    Cue::Meeting,
    Cue::Document,
    Cue::Hours,
    Cue::Delivery,
    Cue::Booking,
    Cue::Order,
    Cue::Availability,
];
pub const TROUBLE: [Cue; 4] = [Cue::Complaint, Cue::Outage, Cue::Harm, Cue::Angry];

pub struct Ask<'a> {
    pub sentence: &'a Sentence<'a>,
    pub words: Range<usize>,
    pub topic: Option<Cue>,
    /// Its words as written, on one line.
    pub quote: String,
}

impl<'a> Ask<'a> {
    pub fn new(sentence: &'a Sentence<'a>, words: Range<usize>) -> Self {
        let is_about = |topic| sentence.has(topic) && sentence.has_within(&[topic], words.clone());
        let topic = TOPICS.into_iter().find(|&topic| is_about(topic));
        let mut quote = clip(sentence.slice(words.clone()), LONGEST_QUOTE);
        quote.extend(sentence.closing(words.clone()).chars().filter(|mark| "%)?？؟".contains(*mark)).take(2));
        Self { sentence, words, topic, quote }
    }
}

/// Whether a sentence asks for something, by its phrases alone.
pub fn asks_for_something(sentence: &Sentence) -> bool {
    if sentence.is_question() {
        !is_small_talk(sentence)
    } else {
        // "Order 1188 arrived" only looks like a command.
        let is_reference = sentence.words.get(1).is_some_and(|second| second.kind == Kind::Digits)
            && sentence.has(Cue::Past);
        sentence.has_any(&[Cue::Request, Cue::Question])
            || sentence.is_unmarked_question()
            || sentence.has(Cue::Imperative) && !is_reference
    }
}

/// Whether one request has both cues close together.
pub fn asks_with(text: &Text, one: Cue, other: Cue) -> bool {
    text.sentences.iter().any(|sentence| sentence.pairs(one, other, 9) && asks_for_something(sentence))
}

/// A greeting, a "how are you" or a sign-off, with little more than a name beside it.
pub fn is_small_talk(sentence: &Sentence) -> bool {
    let manners = [Cue::Greeting, Cue::Pleasantry, Cue::Signoff];
    let is_asking = sentence.is_question() && !sentence.has(Cue::Pleasantry);
    sentence.has(Cue::Boilerplate)
        || sentence.has_any(&manners)
            && !is_asking
            && sentence.count_other_than(&manners, sentence.all()) <= 2
}

/// The sentences that say something, or else the subject.
pub fn substance<'a>(text: &'a Text) -> impl Iterator<Item = &'a Sentence<'a>> {
    let has_body = text.body().any(|sentence| !is_small_talk(sentence));
    text.sentences.iter().filter(move |sentence| sentence.in_subject != has_body && !is_small_talk(sentence))
}

/// The statement that an ask leans on: the trouble reported, or what a short "can you help?" follows.
pub fn background<'a>(text: &'a Text, ask: &Ask) -> Option<&'a Sentence<'a>> {
    let statements = || {
        let others = substance(text).filter(|sentence| !std::ptr::eq(*sentence, ask.sentence));
        others.filter(|sentence| !asks_for_something(sentence))
    };
    let is_bare = ask.topic.is_none() && ask.words.len() <= 5;
    let earlier = || {
        statements()
            .take_while(|sentence| ask.sentence.in_subject || sentence.words[0].at < ask.sentence.words[0].at)
    };
    let trouble = statements().find(|sentence| sentence.has_any(&TROUBLE));
    trouble.or_else(|| earlier().filter(|_| is_bare).max_by_key(|sentence| sentence.words.len()))
}

/// Questions and requests; failing those, the complaint, order or bill that is stated.
pub fn outsiders_asks<'a>(text: &'a Text, automated: bool, models: Option<&Models>) -> Vec<Ask<'a>> {
    let duties = [Cue::Obligation, Cue::Overdue, Cue::Failed, Cue::Stop, Cue::NewBusiness];
    let stated = |cues: &[Cue]| first_asks(substance(text).filter(|sentence| sentence.has_any(cues)).take(1));
    let mut asks = if automated {
        stated(&duties)
    } else if let Some(models) = models {
        modelled_asks(text, models)
    } else {
        // Beside real questions, "we are looking for a garage" is only their background.
        let has_question = substance(text).any(Sentence::is_question);
        let is_direct = |sentence: &Sentence| {
            sentence.is_question()
                || sentence.has_any(&[Cue::Opener, Cue::Imperative, Cue::Question])
                || sentence.has_any(&TOPICS)
                || !sentence.has(Cue::Subject)
        };
        first_asks(
            substance(text)
                .filter(|sentence| asks_for_something(sentence) && (!has_question || is_direct(sentence))),
        )
    };
    if asks.is_empty() {
        asks = first_asks(
            text.sentences.iter().filter(|sentence| sentence.in_subject && sentence.is_question()),
        );
    }
    for cues in [&TROUBLE[..], &duties, &[Cue::Cancel, Cue::Reschedule]] {
        if asks.is_empty() {
            asks = stated(cues);
        }
    }
    asks
}

/// The model decides whether anything is asked. If so, the reply must skip no question.
fn modelled_asks<'a>(text: &'a Text, models: &Models) -> Vec<Ask<'a>> {
    let is_ask = |at, sentence: &Sentence| {
        sentence.is_unmarked_question()
            || sentence.is_question() && sentence.has(Cue::Question)
            || if at < MOST_MODELLED { models.is_ask(sentence) } else { asks_for_something(sentence) }
    };
    let judged: Vec<_> =
        substance(text).enumerate().map(|(at, sentence)| (sentence, is_ask(at, sentence))).collect();
    let has_ask = judged.iter().any(|(_, is_ask)| *is_ask);
    let has_question = has_ask && substance(text).any(Sentence::is_question);
    // Beside a question, a statement is only its background, unless the writer says what they want.
    let asks = judged.into_iter().filter(|&(sentence, is_ask)| {
        let is_question = sentence.is_question() || sentence.is_unmarked_question();
        if has_question {
            is_question || (is_ask || sentence.has(Cue::Me)) && asks_for_something(sentence)
        } else {
            is_ask
        }
    });
    first_asks(asks.map(|(sentence, _)| sentence))
}

/// The owner's instructions; in a note with none, every line is something to do.
pub fn owners_tasks<'a>(text: &'a Text) -> Vec<Ask<'a>> {
    let whole = |sentence: &'a Sentence<'a>| Ask::new(sentence, sentence.all());
    let has_orders = substance(text).any(asks_for_something);
    let is_task = |sentence: &&Sentence| {
        !has_orders
            || asks_for_something(sentence)
            || sentence.is_list_item()
            || sentence.has_any(&[Cue::Deadline, Cue::Chore])
    };
    substance(text)
        .filter(|sentence| !sentence.is_ticked())
        .filter(is_task)
        .take(MOST_ASKS)
        .map(whole)
        .collect()
}

fn first_asks<'a>(sentences: impl Iterator<Item = &'a Sentence<'a>>) -> Vec<Ask<'a>> {
    sentences.flat_map(split).take(MOST_ASKS).collect()
}

/// "What does it cost, and do you deliver?" is two asks.
fn split<'a>(sentence: &'a Sentence<'a>) -> Vec<Ask<'a>> {
    let mut asks = Vec::new();
    let mut start = sentence.skip(0, &[Cue::Greeting, Cue::And]).min(sentence.words.len() - 1);
    let starters = [Cue::Question, Cue::Request, Cue::Imperative, Cue::Opener];
    for and in sentence.hits_of(&[Cue::And]) {
        let next = sentence.skip(and.end, &[Cue::And]);
        let has_asked = sentence.is_question() || sentence.has_within(&starters, start..and.start);
        let both_are_long = and.start >= start + 3 && next + 3 <= sentence.words.len();
        let asks_again =
            sentence.starting(next, &starters).or(sentence.starting(next, &[Cue::If, Cue::Theme]));
        if has_asked && both_are_long && asks_again.is_some() {
            let mut ask = Ask::new(sentence, start..and.start);
            ask.quote.extend(sentence.is_question().then_some('?'));
            asks.push(ask);
            start = next;
        }
    }
    asks.push(Ask::new(sentence, start..sentence.words.len()));
    asks
}
