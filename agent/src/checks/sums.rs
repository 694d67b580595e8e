//! The sums of money in a draft or its sources.

use crate::office::Office;
use crate::privacy::pattern;
use regex::{Captures, Regex};
use std::sync::LazyLock;
use vault_core::money;

/// Any other word after a bare figure says what it counts: "90 minutes".
const AFTER_A_PRICE: [&str; 12] =
    ["", "each", "per", "a", "an", "for", "plus", "inc", "incl", "including", "and", "or"];

/// It takes in a range or a time, which is then no sum.
static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[$£€¥₹]?(?-u:\b)[0-9]+(?:(?:[.,:/-]| to )[0-9]+)*k?(?-u:\b) ?[$£€¥₹%]?"));
/// The word after a digit is left out, or "£2 million" would become two numbers.
static WORDS: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9] ?[A-Za-z]*|([^0-9]+)"));

pub struct Sum {
    value: f64,
    sign: Option<char>,
}

impl Sum {
    pub fn read(written: &str) -> Option<Self> {
        Some(Self {
            value: money::value(written)?, sign: written.chars().find(|c| "$£€¥₹".contains(*c))
        })
    }

    /// A sum with no sign may be in any currency.
    pub fn matches(&self, other: &Self) -> bool {
        (self.value - other.value).abs() < 0.005 && self.sign.zip(other.sign).is_none_or(|(a, b)| a == b)
    }
}

/// In a price list or an invoice, a sum may stand without its currency.
pub fn bare(text: &str) -> impl Iterator<Item = &str> {
    let is_sum = |figure: &regex::Match| {
        let after = text[figure.end()..].trim_start_matches([' ', '-']);
        let word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let has_pence =
            figure.as_str().trim_end().rsplit_once(['.', ',']).is_some_and(|(_, end)| end.len() == 2);
        !figure.as_str().ends_with('%') && (has_pence || AFTER_A_PRICE.contains(&word))
    };
    FIGURE.find_iter(text).filter(is_sum).map(|figure| figure.as_str())
}

/// Those with a currency. Any that is spelt out in English is put in figures.
pub fn named(office: &Office, text: &str) -> Vec<String> {
    let in_figures = |part: &Captures| match part.get(1) {
        Some(words) => text2num::replace_numbers_in_text(words.as_str(), &text2num::Language::english(), 0.0),
        None => part[0].to_string(),
    };
    office.mentions(&WORDS.replace_all(text, in_figures), office.today).amounts
}
