//! Words: where they end, which say nothing, and which mean the same.

use std::collections::HashSet;
use std::sync::LazyLock;

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| entries(include_str!("../lexicon/stop.txt")).flat_map(str::split_whitespace).collect());
static SYNONYMS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    entries(include_str!("../lexicon/synonyms.txt")).map(|line| line.split(", ").collect()).collect()
});

/// One thing to look for.
#[derive(PartialEq)]
pub enum Term {
    /// A word that has no synonyms.
    Word(String),
    /// Any of the ways to say one thing.
    Meaning(&'static [&'static str]),
    /// The way that the writer chose.
    Wording(String),
}

fn entries(lexicon: &str) -> impl Iterator<Item = &str> {
    lexicon.lines().filter(|line| !line.starts_with('#'))
}

/// Thai, Lao, Chinese and Japanese set no spaces between words, and Korean none before endings.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Makes a word of each character of such scripts, so that they can be sought in pairs.
pub fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unspaced(c) { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
    }
    spaced
}

/// Also parts a code's letters from its number, so that `ZX40` is `ZX-40`. `A4` stays whole, since a
/// single character says nothing.
pub fn parted(text: &str) -> String {
    let is_seam = |four: &[u8]| {
        four[..2].iter().all(u8::is_ascii_alphabetic) && four[2..].iter().all(u8::is_ascii_digit)
    };
    let (mut parted, mut start) = (String::new(), 0);
    for (at, _) in text.as_bytes().windows(4).enumerate().filter(|(_, four)| is_seam(four)) {
        parted.extend([&text[start..at + 2], " "]);
        start = at + 2;
    }
    spaced(&(parted + &text[start..]))
}

/// "£21 a day" answers "how much?" as well as a note that is called Prices.
pub fn priced(text: String) -> String {
    if text.contains(['£', '$', '€', '¥', '₹']) { text + " price" } else { text }
}

pub fn split(sentence: &str) -> Vec<String> {
    let is_accent = |c| matches!(c, '\u{300}'..='\u{36f}');
    let sentence = spaced(sentence).to_lowercase();
    let words = sentence.split(|c: char| !c.is_alphanumeric() && !is_accent(c));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn says_something(word: &str) -> bool {
    word.chars().count() > 1 && !STOP_WORDS.contains(word)
}

pub fn terms(words: &[String]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let meanings = SYNONYMS.iter().filter(|ways| ways.iter().any(|way| starts_with(&words[at..], way)));
        let before = terms.len();
        terms.extend(meanings.map(|ways| Term::Meaning(ways)));
        match words.get(at + 1) {
            Some(next) if word.starts_with(is_unspaced) && next.starts_with(is_unspaced) => {
                terms.push(Term::Word(format!("{word} {next}")));
            }
            _ if !says_something(word) => {}
            _ if terms.len() > before => terms.push(Term::Wording(word.clone())),
            _ => terms.push(Term::Word(word.clone())),
        }
    }
    terms
}

/// A verb may stand a little apart from its last word: "pick the parcel up".
fn starts_with(words: &[String], phrase: &str) -> bool {
    if words[0].as_bytes().first() != phrase.as_bytes().first() {
        return false;
    }
    match phrase.split_once(' ') {
        Some((verb, last @ ("up" | "off" | "back" | "away" | "together"))) => {
            is_form(&words[0], verb) && words.iter().skip(1).take(4).any(|word| word == last)
        }
        _ => phrase
            .split(' ')
            .enumerate()
            .all(|(at, base)| words.get(at).is_some_and(|word| is_form(word, base))),
    }
}

/// Whether `word` is `base` with a regular English ending. SQLite does not lend out its stemmer.
fn is_form(word: &str, base: &str) -> bool {
    let last = &base[base.len() - 1..];
    let Some(ending) = word.strip_prefix(&base[..base.len() - 1]) else { return false };
    match (last, ending.strip_prefix(last)) {
        (_, Some("" | "s" | "es")) | ("e", Some("d")) => true,
        (_, Some(rest)) => matches!(rest.strip_prefix(last).unwrap_or(rest), "ed" | "ing"),
        ("e", None) => ending == "ing",
        ("y", None) => matches!(ending, "ies" | "ied"),
        _ => false,
    }
}
