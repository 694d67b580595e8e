//! Tells a message from the signature and small print below it.

use crate::{
    asks::{asks_for_something, is_small_talk},
    caution,
    cue::Cue,
    text::Sentence,
    words::Word,
};

/// For each sentence, whether it is of a signature. A question never is, nor the remark before it on its
/// line, nor what the writer says as "I".
fn marks(sentences: &[Sentence]) -> Vec<bool> {
    let (mut has_spoken, mut has_signed) = (false, false);
    let mark = |(at, sentence): (usize, &Sentence)| {
        let next = sentences.get(at + 1);
        let signs_off = signs_off(sentence, next);
        has_signed = has_signed && !starts_anew(sentence) || has_spoken && signs_off;
        has_spoken |= !sentence.in_subject && !signs_off && !is_small_talk(sentence);
        let leads_to_a_question = next.is_some_and(|next| next.is_question() && !next.opens_line());
        has_signed && !sentence.is_question() && !leads_to_a_question && !sentence.has(Cue::Me)
    };
    sentences.iter().enumerate().map(mark).collect()
}

/// The signature goes, unless the only request follows a mere "Thanks Dave": the message had not ended there.
pub fn drop_all(sentences: &mut Vec<Sentence>) {
    let marks = marks(sentences);
    let part =
        |signed| sentences.iter().zip(&marks).filter(move |(_, mark)| **mark == signed).map(|(s, _)| s);
    let goes_on = part(true).next().is_some_and(|first| !first.has(Cue::Signoff))
        && part(true).any(|sentence| sentence.has(Cue::Request) && !sentence.has(Cue::Caution))
        && !part(false).any(asks_for_something);
    let mut marks = marks.into_iter();
    sentences.retain(|_| goes_on || marks.next() == Some(false));
}

/// Small print that warns of fraud has the words of one. It goes, unless it could be one.
pub fn drop_cautions(sentences: &mut Vec<Sentence>) {
    if sentences.iter().any(caution::is_harmless) {
        let mut marks = marks(sentences).into_iter();
        sentences.retain(|sentence| !(marks.next() == Some(true) && caution::is_harmless(sentence)));
    }
}

/// "Best wishes", or thanks with a name beside or below. Nobody puts a stop after their own name.
fn signs_off(sentence: &Sentence, next: Option<&Sentence>) -> bool {
    let farewells = [Cue::Signoff, Cue::Thanks];
    let ends_in_a_name = |line: &Sentence| {
        line.words.last().is_some_and(|last| last.is_capitalised()) && line.closing(line.all()).is_empty()
    };
    let others = sentence.count_other_than(&farewells, sentence.all());
    // "Thanks for Tuesday" and "all the best for 2027" are part of the message.
    let is_bare = others < 2 || sentence.words.iter().rev().take(2).all(Word::is_capitalised);
    let is_named = is_bare && sentence.words.len() > 1 && ends_in_a_name(sentence)
        || next.is_some_and(|next| next.words.len() <= 3 && ends_in_a_name(next));
    sentence.opens_line()
        && others <= 2
        && (sentence.has(Cue::Signoff) && is_bare || sentence.has_any(&farewells) && is_named)
}

/// A postscript, or the greeting of another message.
fn starts_anew(sentence: &Sentence) -> bool {
    let start = sentence.slice(sentence.all()).chars().filter(|&c| c != '.');
    let first: String = start.take_while(|c| c.is_alphabetic()).collect();
    sentence.has(Cue::Greeting)
        || ["ps", "pps", "nb", "also", "and", "oh", "btw"].iter().any(|word| first.eq_ignore_ascii_case(word))
}
