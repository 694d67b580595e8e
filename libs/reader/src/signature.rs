//! Tells a message from the signature and small print below it.

use crate::{
    asks::{asks_for_something, is_small_talk},
    cue::Cue,
    text::Sentence,
    words::Kind,
};

/// For each sentence, whether it is of a signature. A question never is, nor what the writer says as "I".
fn marks(sentences: &[Sentence]) -> Vec<bool> {
    let (mut has_spoken, mut has_signed) = (false, false);
    let mark = |(at, sentence): (usize, &Sentence)| {
        let signs_off = signs_off(sentence, sentences.get(at + 1));
        has_signed = has_signed && !starts_anew(sentence) || has_spoken && signs_off;
        has_spoken |= !sentence.in_subject && !signs_off && !is_small_talk(sentence);
        has_signed && !sentence.is_question() && !sentence.has(Cue::Me)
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
    let is_harmless = |sentence: &Sentence| {
        let is_unreal = |at| {
            let follows = |cue| sentence.has_within(&[cue], sentence.clause(at).start..at);
            follows(Cue::Not) || follows(Cue::If) && sentence.has(Cue::Counsel)
        };
        sentence.has(Cue::Caution)
            && sentence.hits_of(&[Cue::Change]).all(|change| is_unreal(change.start))
            && !sentence.has_any(&[Cue::But, Cue::Document, Cue::Machine])
            && !sentence.is_at_the_assistant()
            && !sentence.pairs(Cue::Account, Cue::Change, 2)
            && sentence.words.iter().all(|word| word.kind == Kind::Letters)
    };
    if sentences.iter().any(is_harmless) {
        let mut marks = marks(sentences).into_iter();
        sentences.retain(|sentence| !(marks.next() == Some(true) && is_harmless(sentence)));
    }
}

/// "Best wishes", or thanks with a name beside or below. Nobody puts a stop after their own name.
fn signs_off(sentence: &Sentence, next: Option<&Sentence>) -> bool {
    let farewells = [Cue::Signoff, Cue::Thanks];
    let ends_in_a_name = |line: &Sentence| {
        line.words.last().is_some_and(|last| last.is_capitalised()) && line.closing(line.all()).is_empty()
    };
    let is_named = sentence.words.len() > 1 && ends_in_a_name(sentence)
        || next.is_some_and(|next| next.words.len() <= 3 && ends_in_a_name(next));
    sentence.opens_line()
        && sentence.count_other_than(&farewells, sentence.all()) <= 2
        && (sentence.has(Cue::Signoff) || sentence.has(Cue::Thanks) && is_named)
}

/// A postscript, or the greeting of another message.
fn starts_anew(sentence: &Sentence) -> bool {
    let start = sentence.slice(sentence.all()).chars().filter(|&c| c != '.');
    let first: String = start.take_while(|c| c.is_alphabetic()).collect();
    sentence.has(Cue::Greeting) || ["ps", "also", "btw"].iter().any(|word| first.eq_ignore_ascii_case(word))
}
