//! What words and passages mean, as directions in the space of the reader's word vectors.

use crate::words;
use reader::{DIMENSIONS, WordId, word_id, word_vector};
use std::collections::BTreeMap;

/// The length of every vector that is not zero, so that its components fit in a byte.
const LENGTH: f32 = 127.0;
/// How many look-alikes make a crowd.
const CROWD: usize = 10;
/// They are sought among this many passages at most, so that indexing stays linear.
const MOST_COMPARED: usize = 2500;

pub struct Vector<const N: usize = DIMENSIONS>([i16; N]);

impl Vector {
    fn of(word: WordId) -> Self {
        Self::along(word_vector(word).map(f32::from))
    }
}

impl<const N: usize> Vector<N> {
    pub fn along(direction: [f32; N]) -> Self {
        let scale = LENGTH / direction.iter().map(|x| x * x).sum::<f32>().sqrt().max(1.0);
        Self(direction.map(|x| (x * scale).round() as i16))
    }

    /// The cosine: 1 for the same meaning, and about 0 for an unrelated one.
    pub fn likeness(&self, other: &Self) -> f32 {
        let product: i32 = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        product as f32 / (LENGTH * LENGTH)
    }

    pub fn to_bytes(&self) -> [u8; N] {
        self.0.map(|x| x as u8)
    }

    pub fn from_bytes(bytes: &[u8; N]) -> Self {
        Self(bytes.map(|byte| byte.cast_signed().into()))
    }
}

/// What a passage is about.
pub struct Meaning {
    pub whole: Vector,
    words: Vec<WordId>,
}

impl Meaning {
    /// A word of the title or the heading counts twice.
    pub fn of(title: &str, heading: &str, text: &str) -> Self {
        let mut counts = BTreeMap::new();
        for (part, worth) in [(title, 2.0), (heading, 2.0), (text, 1.0)] {
            let words = words::split(part).into_iter().filter(|word| words::says_something(word));
            for word in words.filter_map(|word| word_id(&word)) {
                *counts.entry(word).or_insert(0.0_f32) += worth;
            }
        }
        let mut sum = [0.0; DIMENSIONS];
        for (&word, count) in &counts {
            sum.iter_mut().zip(Vector::of(word).0).for_each(|(sum, x)| *sum += count.sqrt() * f32::from(x));
        }
        Self { whole: Vector::along(sum), words: counts.into_keys().collect() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let words = self.words.iter().flat_map(|word| word.to_le_bytes());
        self.whole.to_bytes().into_iter().chain(words).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (whole, words) = bytes.split_first_chunk()?;
        Some(Self {
            whole: Vector::from_bytes(whole),
            words: words.as_chunks().0.iter().map(|&word| WordId::from_le_bytes(word)).collect(),
        })
    }
}

/// How like a word a passage is.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub likest_word: f32,
    pub whole: f32,
}

/// The meanings of all the passages, ready to be compared with many words.
pub struct Meanings<'a> {
    passages: Vec<&'a Meaning>,
    vocabulary: Vec<(WordId, Vector)>,
}

impl<'a> Meanings<'a> {
    pub fn new(passages: Vec<&'a Meaning>) -> Self {
        let mut is_seen = vec![false; 1 << WordId::BITS];
        let words = passages.iter().flat_map(|passage| &passage.words);
        let distinct = words.filter(|&&word| !std::mem::replace(&mut is_seen[usize::from(word)], true));
        Self { vocabulary: distinct.map(|&word| (word, Vector::of(word))).collect(), passages }
    }

    /// One for each passage, or `None` for an unknown word.
    pub fn likeness(&self, word: &str) -> Option<Vec<Likeness>> {
        let vector = Vector::of(word_id(word)?);
        let mut by_word = vec![0.0; 1 << WordId::BITS];
        for (word, other) in &self.vocabulary {
            by_word[usize::from(*word)] = vector.likeness(other);
        }
        let of = |passage: &&Meaning| Likeness {
            likest_word: passage.words.iter().map(|&word| by_word[usize::from(word)]).fold(0.0, f32::max),
            whole: vector.likeness(&passage.whole),
        };
        Some(self.passages.iter().map(of).collect())
    }
}

/// For each passage, given with its note: how like it are the likest passages of other notes.
/// It is high for one job card among hundreds, and low for the one policy on refunds.
pub fn crowding<const N: usize>(passages: &[(&str, &Vector<N>)]) -> Vec<f32> {
    let step = passages.len().div_ceil(MOST_COMPARED);
    let of = |&(note, vector): &(&str, &Vector<N>)| {
        let mut likest = [0.0; CROWD];
        for &(other_note, other) in passages.iter().step_by(step) {
            let likeness = vector.likeness(other);
            if likeness > likest[0] && other_note != note {
                likest[0] = likeness;
                likest.sort_by(f32::total_cmp);
            }
        }
        likest.iter().sum::<f32>() / CROWD as f32
    };
    passages.iter().map(of).collect()
}
