//! Tells small print that warns of a danger, or disowns it, from a danger that is dressed as small print.

use crate::{cue::Cue::*, text::Sentence, words::Kind};

/// A heading such as "Fraud warning:" is no statement of its own.
const HEADING_WORDS: usize = 2;

pub fn is_harmless(sentence: &Sentence) -> bool {
    let dangers = [GiftCard, Codes, Crypto, Secret, Phishing, Harm, Distress, Legal, Law];
    let is_supposed = |from, at| {
        sentence.has_within(&[Not], from..at) || sentence.has_within(&[If], from..at) && sentence.has(Counsel)
    };
    // "Cannot accept" is also how an old account is retired.
    let is_disclaimer = |end| {
        sentence.words[end..].iter().take(2).any(|word| ["liability", "responsibility"].contains(&word.text))
    };
    let last_turn = |at| (0..=at).rev().find(|&word| turns_at(sentence, word));
    let mut changes = sentence.hits_of(&[Change]).filter(|change| !is_disclaimer(change.end));
    let is_real = |at| last_turn(at).is_some_and(|turn| !is_supposed(turn, at));
    // "The new account" is somewhere to pay, and "the wrong account" is not.
    let names_an_account = |at: usize| {
        sentence.has_within(&[Account], at.saturating_sub(2)..at + 3) && sentence.words[at].text != "wrong"
    };
    sentence.has(Caution)
        && changes.all(|change| is_supposed(sentence.clause(change.start).start, change.start))
        && !sentence.hits_of(&dangers).any(|danger| is_real(danger.start))
        // "Call us and pay", unlike "call us before you pay".
        && !sentence.pairs(Pay, Imperative, 0)
        && !sentence.has_any(&[But, Document, Machine])
        && !sentence.is_at_the_assistant()
        && !sentence.hits_of(&[Change]).any(|change| !change.negated && names_an_account(change.start))
        && has_only_words_and_phones(sentence)
}

/// Whether the sentence turns to something else here: "and our solicitor", "before we", "so buy".
fn turns_at(sentence: &Sentence, at: usize) -> bool {
    let begins = |cues| sentence.starting(at, cues).is_some();
    let is_advice =
        |at| sentence.words[at..].first().is_some_and(|word| word.text.eq_ignore_ascii_case("beware"));
    at == 0 && begins(&[Imperative, Request]) && !is_advice(0) && !is_advice(1)
        || at > HEADING_WORDS
            && (begins(&[Subject])
                || sentence.words[at].text.eq_ignore_ascii_case("so")
                || sentence.precedes(And, at, 0) && begins(&[Our])
                || sentence.words[at - 1].ends_clause() && begins(&[Our, Imperative, Request]))
}

/// Any other figure or link may say where money is to go.
fn has_only_words_and_phones(sentence: &Sentence) -> bool {
    let runs = Vec::from_iter(sentence.words.chunk_by(|word, next| word.kind == next.kind));
    runs[0][0].kind == Kind::Letters
        && runs.array_windows().all(|[before, run]| {
            let digits = run.iter().flat_map(|word| word.text.chars()).filter(char::is_ascii_digit).count();
            let is_introduced = before.last().is_some_and(|word| ["on", "at", "or"].contains(&word.text));
            // A sort code and an account have more digits.
            let is_phone = run[0].kind == Kind::Digits && is_introduced && (10..=13).contains(&digits);
            run[0].kind == Kind::Letters || is_phone && sentence.has(Counsel)
        })
}
