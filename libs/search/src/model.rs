//! What the built-in word vectors and the encoder have in common.

use crate::database::{PassageId, Snapshot};
use crate::vector::{Vector, Word};

pub trait Model<const N: usize> {
    type Token;
    const TUNING: Tuning;

    fn tokens(&self, text: &str) -> Vec<Self::Token>;

    /// A word for each token, or none if the language is unknown.
    fn read(&self, tokens: &[Self::Token]) -> Vec<Word<N>>;

    fn read_all(&self, texts: &[Vec<Self::Token>]) -> Vec<Vec<Word<N>>> {
        texts.iter().map(|tokens| self.read(tokens)).collect()
    }

    /// The directions of a passage's words.
    fn words(&self, index: &Snapshot, passage: PassageId) -> rusqlite::Result<Vec<Vector<N>>>;
}

pub struct Tuning {
    /// How much is read at once.
    pub tokens: usize,
    /// What the first of the earlier order gains.
    pub earlier: f32,
    /// Any passage may be this crowded. Beyond it, likeness is lost, unless the mail names its note.
    pub usual_crowding: f32,
    pub crowding_cost: f32,
    /// What a passage gains for being the only one with a word of the question that the model cannot read.
    pub jargon: f32,
    /// What matching word by word counts for, beside comparing the wholes.
    pub by_word: f32,
    /// The score at which meaning alone shows that a passage bears on a question.
    pub sure: f32,
}
