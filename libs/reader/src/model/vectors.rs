//! A vector for each English word, read in place from a file.

use crate::words::fold;

pub const DIMENSIONS: usize = 96;
const WORD_BYTES: usize = 16;
const SHORTEST_STEM: usize = 4;

/// `scripts/word_vectors.py` writes it.
static WORDS: WordVectors<DIMENSIONS> = WordVectors(include_bytes!("../../models/words.bin"));

/// Every word, sorted and padded with zeros, and then every vector as signed bytes.
pub struct WordVectors<const N: usize>(pub &'static [u8]);

impl<const N: usize> WordVectors<N> {
    /// That of the word, or else of the longest word that it begins with, or else zero.
    pub fn of(&self, word: &str) -> [i16; N] {
        let length = word.len().min(WORD_BYTES);
        let bytes = (length.min(SHORTEST_STEM)..=length).rev().find_map(|length| self.find(word, length));
        bytes.map_or([0; N], |bytes| bytes.map(|byte| byte.cast_signed().into()))
    }

    pub fn knows(&self, word: &str) -> bool {
        word.is_ascii() && self.find(word, WORD_BYTES).is_some()
    }

    fn find(&self, word: &str, length: usize) -> Option<&[u8; N]> {
        let mut key = [0; WORD_BYTES];
        for (byte, letter) in key.iter_mut().zip(word.chars().filter_map(fold).take(length)) {
            *byte = letter.try_into().ok()?;
        }
        let (words, vectors) = self.0.split_at(self.0.len() / (WORD_BYTES + N) * WORD_BYTES);
        let place = words
            .as_chunks()
            .0
            .binary_search_by_key(&u128::from_be_bytes(key), |word| u128::from_be_bytes(*word));
        vectors.as_chunks().0.get(place.ok()?)
    }
}

pub fn of(word: &str) -> [i16; DIMENSIONS] {
    WORDS.of(word)
}

pub fn knows(word: &str) -> bool {
    WORDS.knows(word)
}
