//! The built-in model, which has one vector for a word whatever stands around it.

use crate::database::{PassageId, Snapshot};
use crate::model::{Model, Tuning};
use crate::vector::{Vector, Word};
use crate::words;
use reader::WordVectors;

pub const DIMENSIONS: usize = 128;
static WORDS: WordVectors<DIMENSIONS> = WordVectors(include_bytes!("../models/words.bin"));

pub struct BuiltIn;

/// The sum of a text's words. It is zero unless most are English.
pub type Meaning = Vector<DIMENSIONS>;

impl BuiltIn {
    pub fn knows(word: &str) -> bool {
        WORDS.knows(word)
    }

    pub fn meaning(text: &str) -> Meaning {
        Vector::of(&Self.read(&Self.tokens(text)))
    }
}

impl Model<DIMENSIONS> for BuiltIn {
    type Token = String;
    const TUNING: Tuning = Tuning {
        tokens: 100,
        earlier: 0.08,
        usual_crowding: 0.55,
        crowding_cost: 1.6,
        jargon: 0.5,
        by_word: 0.35,
        sure: 0.4,
    };

    fn tokens(&self, text: &str) -> Vec<String> {
        let mut words = words::split(text);
        words.retain(|word| word.chars().all(char::is_alphabetic));
        words.sort_unstable();
        words.dedup();
        words
    }

    fn read(&self, words: &[String]) -> Vec<Word<DIMENSIONS>> {
        let is_english = words.iter().filter(|word| WORDS.knows(word)).count() * 2 > words.len();
        words.iter().filter(|_| is_english).map(|word| Word::of(&WORDS.of(word).map(f32::from))).collect()
    }

    fn words(&self, index: &Snapshot, passage: PassageId) -> rusqlite::Result<Vec<Meaning>> {
        let words = self.read(&self.tokens(&index.passage(passage)?.with_names()));
        Ok(words.into_iter().map(|word| word.direction).collect())
    }
}
