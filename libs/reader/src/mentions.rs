//! Every sum and date that a text names, for comparing one text with another.

use chrono::NaiveDate;

use crate::{
    DateOrder, amounts,
    cue::Cue,
    dates::{Calendar, When},
    due::is_card_expiry,
    text::Text,
};

#[derive(Debug, Default)]
pub struct Mentions {
    /// As written, with their currency.
    pub amounts: Vec<String>,
    pub dates: Vec<Date>,
}

#[derive(Debug)]
pub struct Date {
    pub written: String,
    /// `None` if it is ambiguous or does not exist.
    pub day: Option<NaiveDate>,
    /// Such as "Thursday" or "tomorrow".
    pub is_relative: bool,
    /// Such as "Thursday", with no date beside it.
    pub is_weekday: bool,
}

/// Relative dates count from `written`.
pub fn mentions(text: &str, written: NaiveDate, order: Option<DateOrder>) -> Mentions {
    let (text, calendar, mut found) = (Text::new("", text), Calendar { written, order }, Mentions::default());
    for sentence in &text.sentences {
        found.amounts.extend(
            amounts::in_sentence(sentence).into_iter().map(|words| sentence.slice(words).to_string()),
        );
        let mut dates = calendar.mentions(sentence);
        dates.retain(|(_, words)| !is_card_expiry(&text, sentence, words.start));
        found.dates.extend(dates.into_iter().map(|(when, words)| Date {
            written: sentence.slice(words.clone()).to_string(),
            day: if let When::Calendar(day) | When::Relative(day) = when { Some(day) } else { None },
            is_relative: matches!(when, When::Relative(_)),
            is_weekday: matches!(when, When::Relative(_)) && sentence.has_within(&[Cue::Weekday], words),
        }));
    }
    found
}
