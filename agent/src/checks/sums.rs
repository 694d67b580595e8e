//! The sums of money in a draft or its sources.

use crate::office::Office;
use crate::privacy::pattern;
use regex::{Captures, Regex};
use std::sync::LazyLock;
use vault_core::money;

const SIGNS: [char; 5] = ['$', '£', '€', '¥', '₹'];
/// After a bare figure, these show that it is no sum. So do their plurals.
const UNITS: &str = "min minute hour hr day night week month year mile km kg lb litre cm mm metre inch people person guest am pm percent";
/// A bare range that ends by this is of hours: "9 to 5".
const LAST_HOUR: f64 = 24.0;

/// It takes in a range, and a time or a date, which is then no sum.
static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[$£€¥₹]?(?-u:\b)[0-9]+(?:(?:[.,:/–-]| to )[0-9]+)*k?(?-u:\b) ?[$£€¥₹%]?"));
/// The word after a digit is left out, or "£2 million" would become two numbers.
static WORDS: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9] ?[A-Za-z]*|([^0-9]+)"));

pub struct Sum {
    value: f64,
    sign: Option<char>,
}

impl Sum {
    /// One, or both ends of a range.
    pub fn all(written: &str) -> Vec<Self> {
        let sign = written.chars().find(|c| SIGNS.contains(c));
        let ends = written.split(" to ").flat_map(|part| part.split(['-', '–'])).filter_map(money::value);
        ends.map(|value| Self { value, sign }).collect()
    }

    /// A sum with no sign may be in any currency.
    pub fn matches(&self, other: &Self) -> bool {
        (self.value - other.value).abs() < 0.005 && self.sign.zip(other.sign).is_none_or(|(a, b)| a == b)
    }
}

/// In a price list or an invoice, a sum may stand without its currency.
pub fn bare(text: &str) -> impl Iterator<Item = Sum> {
    FIGURE.find_iter(text).flat_map(|figure| {
        let after = text[figure.end()..].trim_start_matches([' ', '-']);
        let word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        let is_measure =
            figure.as_str().ends_with('%') || UNITS.split(' ').any(|unit| word.trim_end_matches('s') == unit);
        let sums = Sum::all(figure.as_str());
        let is_sum = match &sums[..] {
            [Sum { sign: Some(_), .. }, ..] => true,
            [_] => !is_measure,
            [_, last] => !is_measure && last.value > LAST_HOUR,
            _ => false,
        };
        if is_sum { sums } else { Vec::new() }
    })
}

/// Those with a currency. Any that is spelt out in English is put in figures.
pub fn named(office: &Office, text: &str) -> Vec<String> {
    let in_figures = |part: &Captures| match part.get(1) {
        Some(words) => text2num::replace_numbers_in_text(words.as_str(), &text2num::Language::english(), 0.0),
        None => part[0].to_string(),
    };
    office.mentions(&WORDS.replace_all(text, in_figures), office.today).amounts
}
