//! What texts mean, as directions.

use crate::words;
use reader::WordVectors;
use std::collections::BTreeSet;

pub const DIMENSIONS: usize = 128;
static WORDS: WordVectors<DIMENSIONS> = WordVectors(include_bytes!("../models/words.bin"));

/// The length of every vector that is not zero, so that its components fit in a byte.
const LENGTH: f32 = 127.0;
/// How many look-alikes make a crowd.
const CROWD: usize = 10;
/// They are sought among this many passages at most, so that indexing stays linear.
const MOST_COMPARED: usize = 2500;

pub struct Vector<const N: usize>([i16; N]);

/// The sum of a text's words. It is zero unless most are English.
pub type Meaning = Vector<DIMENSIONS>;

impl Meaning {
    pub fn of(text: &str) -> Self {
        let mut sum = [0.0; DIMENSIONS];
        let words = BTreeSet::from_iter(
            words::split(text).into_iter().filter(|word| word.chars().all(char::is_alphabetic)),
        );
        let is_english = words.iter().filter(|word| WORDS.knows(word)).count() * 2 > words.len();
        for word in words.iter().filter(|_| is_english) {
            sum.iter_mut().zip(WORDS.of(word)).for_each(|(sum, x)| *sum += f32::from(x));
        }
        Self::along(sum)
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

    pub fn is_zero(&self) -> bool {
        self.0 == [0; N]
    }

    pub fn to_bytes(&self) -> [u8; N] {
        self.0.map(|x| x as u8)
    }

    pub fn from_bytes(bytes: &[u8; N]) -> Self {
        Self(bytes.map(|byte| byte.cast_signed().into()))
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
