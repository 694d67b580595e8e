//! Chooses, among the dates in a text, the one by which the owner has to act.

use std::ops::Range;

use chrono::NaiveDate;

use crate::{
    Author, DateOrder, Message,
    asks::asks_for_something,
    cue::Cue,
    dates::{Calendar, When, may_be_month_and_year, order_shown_by},
    lexicon::Language,
    text::{Hit, Sentence, Text},
    words::Kind,
};

#[derive(Default)]
pub struct Due<'a> {
    pub date: Option<NaiveDate>,
    /// A word such as "by" or "due" leads up to some date.
    pub is_deadline: bool,
    /// The earliest deadline, which may come before the date that the message is about.
    pub soonest: Option<NaiveDate>,
    /// A date, as written, that is ambiguous or does not exist.
    pub unclear: Option<(When, &'a str)>,
}

/// A weight from which a date is surely one to act by.
const BINDING: u8 = 3;

pub fn calendar(text: &Text, message: &Message) -> Calendar {
    let shown = text.sentences.iter().flat_map(|sentence| &sentence.words).find_map(order_shown_by);
    let by_language = (text.language != Language::ENGLISH && text.readable).then_some(DateOrder::DayFirst);
    Calendar { written: message.written, order: shown.or(by_language).or(message.date_order) }
}

pub fn find<'a>(text: &Text<'a>, message: &Message) -> Due<'a> {
    let calendar = calendar(text, message);
    let mut due = Due::default();
    let mut best = None;
    for sentence in &text.sentences {
        for (when, words) in calendar.mentions(sentence) {
            if is_card_expiry(text, sentence, words.start) {
                continue;
            }
            let Some(weight) = weigh(sentence, when, &words, message) else { continue };
            let date = match when {
                When::Calendar(date) | When::Relative(date) => Some(date),
                When::Ambiguous | When::Impossible => {
                    due.unclear.get_or_insert((when, sentence.slice(words.clone())));
                    None
                }
            };
            due.is_deadline |= sentence.precedes(Cue::Deadline, words.start, 2);
            let is_ahead = date.is_none_or(|date| date >= message.written);
            if is_ahead && weight >= BINDING {
                due.soonest = due.soonest.into_iter().chain(date).min();
            }
            // What is being moved is named before where it should go.
            let is_moved_to =
                sentence.has(Cue::Reschedule) && best.is_some_and(|(_, most, _)| most <= weight + 1);
            let rank = (is_ahead, weight, date);
            if is_moved_to || best.is_none_or(|(ahead, most, _)| (ahead, most) < (is_ahead, weight)) {
                best = Some(rank);
            }
        }
    }
    // "Before noon" means today, unless the text names a day.
    let by_the_clock = || sets_an_hour(text).then_some(message.written);
    due.date = best.map_or_else(by_the_clock, |(_, _, date)| date);
    due.soonest = due.soonest.into_iter().chain(due.date).min();
    due
}

/// "Exp 04/28", or the same straight after a card's number.
pub fn is_card_expiry(text: &Text, sentence: &Sentence, at: usize) -> bool {
    let follows_a_number = sentence.words[..at].last().is_none_or(|word| word.kind == Kind::Digits);
    text.has(Cue::Card)
        && may_be_month_and_year(&sentence.words[at])
        && (sentence.precedes(Cue::Expiry, at, 2) || follows_a_number)
}

/// "Ring the bank by 3pm" or "we go to print at 5pm", but not "do you deliver before 7am?".
fn sets_an_hour(text: &Text) -> bool {
    let names_an_hour = |sentence: &Sentence| {
        let is_limit = |clock: &Hit| {
            sentence.precedes(Cue::Deadline, clock.start, 1) || sentence.precedes(Cue::About, clock.start, 1)
        };
        !sentence.has_any(&[Cue::Past, Cue::If]) && sentence.hits_of(&[Cue::Clock]).any(is_limit)
    };
    let is_about_another_day = text.has_any(&[
        Cue::Hours,
        Cue::Delivery,
        Cue::Booking,
        Cue::Meeting,
        Cue::NextWeek,
        Cue::Promotion,
        Cue::Channel,
    ]);
    !is_about_another_day
        && text.sentences.iter().any(asks_for_something)
        && text.sentences.iter().any(names_an_hour)
}

/// How likely a date is to be the deadline or the appointment; none for one that only looks back.
fn weigh(sentence: &Sentence, when: When, words: &Range<usize>, message: &Message) -> Option<u8> {
    let follows = |cue, reach| sentence.precedes(cue, words.start, reach);
    let is_deadline = follows(Cue::Deadline, 2) && !follows(Cue::Issued, 0);
    let is_asked = asks_for_something(sentence);
    let clause = sentence.clause(words.start);
    let in_clause = |cues| sentence.has_within(cues, clause.clone());
    let is_history = match when {
        When::Calendar(date) => date < message.written && !sentence.has(Cue::Overdue),
        When::Relative(_) => {
            let is_tomorrow =
                sentence.starting(words.start, &[Cue::Day]).is_some_and(|day| day.meaning.value > 0);
            !is_tomorrow
                && in_clause(&[Cue::Past, Cue::Pleasantry])
                && !in_clause(&[Cue::Request, Cue::Imperative])
                && !sentence.is_question()
        }
        When::Ambiguous | When::Impossible => false,
    };
    if !is_deadline && (is_history || follows(Cue::Issued, 1)) {
        return None;
    }
    // "I can't make Thursday" names the day that is being given up.
    if !is_deadline && in_clause(&[Cue::Not]) {
        return Some(0);
    }
    let is_task =
        is_asked || message.author == Author::Owner || sentence.has_any(&[Cue::Meeting, Cue::Obligation]);
    Some(4 * u8::from(is_deadline) + 3 * u8::from(is_task) + u8::from(!matches!(when, When::Relative(_))))
}
