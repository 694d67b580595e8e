//! Chooses the passages for a mail by its words: the best for each sentence that asks, then the best for
//! the whole mail.

use crate::database::{Entry, PassageId, Snapshot};
use crate::meaning::{BuiltIn, Meaning};
use crate::question::{Question, Sentence};
use crate::words::Term;
use rusqlite::Result;
use std::collections::HashMap;

/// What a listed synonym is worth beside an unlisted word, and what the writer's own choice adds to it.
const SYNONYM: f32 = 1.3;
const WORDING: f32 = 0.5;
/// What a word is worth outside the sentences that ask, or outside the one being answered.
const CONTEXT: f32 = 0.6;
/// The evidence that a sentence needs. No single word is enough for one that asks nothing.
const ENOUGH_FOR_A_QUESTION: f32 = 0.3;
const ENOUGH_FOR_A_REMARK: f32 = 1.3;
/// Any passage may be this crowded. Beyond it, points are lost at the given rate.
const USUAL_CROWDING: f32 = 0.4;
const CROWDING_COST: f32 = 1.1;
/// The share of the best score that a runner-up needs.
const CLOSE: f32 = 0.5;
/// A smaller vault counts as this large: "price" is no common word for being in eight passages of ten.
const FEWEST_PASSAGES: usize = 100;

/// Of one passage. The best match for a word that is found nowhere else has 1 of evidence.
#[derive(Clone, Copy, Default)]
struct Score {
    /// Orders the passages.
    points: f32,
    /// Says whether the notes bear on the mail at all.
    evidence: f32,
}

pub fn best(
    index: &Snapshot,
    entries: &[Entry<Meaning>],
    question: &Question,
    most: usize,
) -> Result<Vec<PassageId>> {
    let mut by_term = Vec::new();
    for (place, term) in question.terms.iter().enumerate() {
        by_term.push(scores(index, entries, term, question.asks_about(place))?);
    }
    let mail = sum(by_term.iter(), entries.len());
    let answer = |sentence: &Sentence| Some((sentence.asks, answer(sentence, &by_term, &mail)?));
    let answers: Vec<_> = question.sentences.iter().filter_map(answer).collect();
    if answers.is_empty() {
        return Ok(Vec::new());
    }
    let is_answer = |at: usize| answers.contains(&(true, at));
    let top = mail.iter().map(|score| score.points).fold(0.0, f32::max);
    let mut best: Vec<_> =
        (0..mail.len()).filter(|&at| is_answer(at) || mail[at].points > CLOSE * top).collect();
    best.sort_by(|&a, &b| is_answer(b).cmp(&is_answer(a)).then(mail[b].points.total_cmp(&mail[a].points)));
    Ok(best.into_iter().take(most).map(|at| entries[at].id).collect())
}

/// How plainly the mail names each passage's note, where 1 is a word that is in no other title.
pub fn naming(index: &Snapshot, question: &Question, passages: usize) -> Result<HashMap<PassageId, f32>> {
    let mut naming = HashMap::new();
    for term in &question.terms {
        let (Term::Word(word) | Term::Wording(word)) = term else { continue };
        let titled = index.titled(word)?;
        let rarity = rarity(titled.len(), passages);
        titled.into_iter().for_each(|id| *naming.entry(id).or_default() += rarity);
    }
    Ok(naming)
}

/// The passages that hold an asked word which the word vectors lack, such as a product's name or a trade's
/// term. Each has the rarity of its rarest.
pub fn jargon(index: &Snapshot, question: &Question, passages: usize) -> Result<HashMap<PassageId, f32>> {
    let mut jargon = HashMap::new();
    for (place, term) in question.terms.iter().enumerate() {
        let Term::Word(word) = term else { continue };
        let is_asked = question.asks.is_empty() || question.asks_about(place);
        if is_asked && word.chars().all(char::is_alphabetic) && !BuiltIn::knows(word) {
            let holders = index.matches(word)?;
            let rarity = rarity(holders.len(), passages);
            for (id, _) in holders {
                let rarest: &mut f32 = jargon.entry(id).or_default();
                *rarest = rarest.max(rarity);
            }
        }
    }
    Ok(jargon)
}

fn rarity(holders: usize, passages: usize) -> f32 {
    let all = passages.max(FEWEST_PASSAGES) as f32;
    (all / holders.max(1) as f32).ln_1p() / all.ln_1p()
}

/// One for each entry.
fn scores(index: &Snapshot, entries: &[Entry<Meaning>], term: &Term, is_asked: bool) -> Result<Vec<Score>> {
    let (phrases, worth) = match term {
        Term::Word(word) => (&[word.as_str()][..], 1.0),
        Term::Meaning(ways) => (*ways, SYNONYM),
        Term::Wording(word) => (&[word.as_str()][..], WORDING),
    };
    let matches = matches(index, entries, phrases)?;
    let holders = matches.iter().filter(|&&found| found > 0.0).count();
    let rarity = rarity(holders, entries.len());
    let weight = worth * rarity.sqrt() * if is_asked { 1.0 } else { CONTEXT };
    let score = |(at, found): (usize, f32)| {
        let standing = 1.0 - CROWDING_COST * (entries[at].crowding - USUAL_CROWDING).max(0.0);
        Score { points: weight * standing * found, evidence: worth * rarity * found }
    };
    Ok(matches.into_iter().enumerate().map(score).collect())
}

/// For each entry, from 0 if it has none of the phrases to 1 for the best by BM25.
fn matches(index: &Snapshot, entries: &[Entry<Meaning>], phrases: &[&str]) -> Result<Vec<f32>> {
    let mut best = vec![0.0_f32; entries.len()];
    for phrase in phrases {
        let matches = index.matches(phrase)?;
        // Dividing drops SQLite's own measure of rarity, which is zero in a vault of few notes.
        let top = matches.iter().map(|&(_, score)| score).fold(f32::MIN_POSITIVE, f32::max);
        for (id, score) in matches {
            if let Ok(at) = entries.binary_search_by_key(&id, |entry| entry.id) {
                best[at] = best[at].max(score / top);
            }
        }
    }
    Ok(best)
}

fn sum<'a>(terms: impl Iterator<Item = &'a Vec<Score>>, passages: usize) -> Vec<Score> {
    let mut sums = vec![Score::default(); passages];
    for scores in terms {
        for (sum, score) in sums.iter_mut().zip(scores) {
            sum.points += score.points;
            sum.evidence += score.evidence;
        }
    }
    sums
}

/// The place of the best passage that holds enough of a sentence. The rest of the mail adds only so
/// much, or a long one would lift passages that hardly touch the sentence.
fn answer(sentence: &Sentence, by_term: &[Vec<Score>], mail: &[Score]) -> Option<usize> {
    let enough = if sentence.asks { ENOUGH_FOR_A_QUESTION } else { ENOUGH_FOR_A_REMARK };
    let in_context = |own: f32, mail: f32| own + CONTEXT * (mail - own).min(own);
    let own = sum(sentence.terms.iter().map(|&term| &by_term[term]), mail.len());
    let points = |at: usize| in_context(own[at].points, mail[at].points);
    (0..mail.len())
        .filter(|&at| in_context(own[at].evidence, mail[at].evidence) >= enough)
        .min_by(|&a, &b| points(b).total_cmp(&points(a)))
}
