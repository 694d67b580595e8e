//! Reads each word in the light of those around it, with the sentence encoder that `employee connect search` fetches.

use crate::database::{PassageId, Snapshot};
use crate::model::{Model, Tuning};
use crate::vector::{Vector, Word};
use crate::words;
use rayon::prelude::*;
use rten::{ModelOptions, Value, op_registry};
use rten_text::models::{Model as _, WordPiece};
use rten_text::normalizers::{Bert, BertOptions, Normalizer};
use std::collections::HashMap;
use std::path::Path;
use vault_core::text::head;

pub const DIMENSIONS: usize = 384;
/// The length that the encoder was trained on.
const MOST_TOKENS: usize = 128;
const MOST_CHARACTERS: usize = 8 * MOST_TOKENS;
/// The CRC-32 of the vocabulary and of the weights. Damaged weights would load, and spoil the index.
const CHECKSUMS: [u32; 2] = [0xe308_4609, 0xdf4d_1c08];
const UNKNOWN: u32 = 100;
const START: u32 = 101;
const END: u32 = 102;

/// The encoder's graph with our corrections. It points into the published file for its large weights.
static TUNED: &[u8] = include_bytes!("../models/tuned.onnx");

pub type Gist = Vector<DIMENSIONS>;

pub struct Encoder {
    /// The library's whole tokenizer cannot be shared between threads.
    pieces: WordPiece,
    model: rten::Model,
}

impl Encoder {
    /// `None` if the folder holds no model, or a damaged one.
    pub fn load(folder: &Path) -> Option<Self> {
        let vocabulary = std::fs::read_to_string(folder.join("vocab.txt")).ok()?;
        let weights = std::fs::read(folder.join("model_quantized.onnx")).ok()?;
        if [vocabulary.as_bytes(), &weights].map(crc32fast::hash) != CHECKSUMS {
            return None;
        }
        let ids: HashMap<_, _> = vocabulary.lines().map(String::from).zip(0..).collect();
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Cast, DequantizeLinear, DynamicQuantizeLinear, Exp, Gather, Gelu, LayerNormalization,
            LpNormalization, MatMul, MatMulInteger, Mul, Reshape, Softmax, Transpose
        );
        let model = ModelOptions::with_ops(operators)
            .prepack_weights(true)
            .external_data("published.data", weights)
            .load_static_slice(TUNED);
        Some(Self { pieces: WordPiece::from_vocab(ids, <_>::default()), model: model.ok()? })
    }

    fn run(&self, tokens: &[u32]) -> Option<Vec<f32>> {
        let tokens = [&[START], tokens, &[END]].concat();
        let input = |name, values: Vec<i32>| {
            Some((self.model.find_node(name)?, Value::from_shape([1, tokens.len()], values).ok()?.into()))
        };
        let inputs = vec![
            input("tokens", tokens.iter().map(|token| token.cast_signed()).collect())?,
            input("places", (0..).take(tokens.len()).collect())?,
        ];
        let [vectors] = self.model.run_n(inputs, [self.model.output_ids()[0]], None).ok()?;
        Some(vectors.into_shape_vec::<f32, 3>().ok()?.1)
    }
}

impl Model<DIMENSIONS> for Encoder {
    type Token = u32;
    /// A millisecond reads about ten tokens.
    const TUNING: Tuning = Tuning {
        tokens: 48,
        earlier: 0.08,
        usual_crowding: 0.72,
        crowding_cost: 1.5,
        jargon: 0.0,
        by_word: 0.65,
        sure: 0.65,
    };

    fn tokens(&self, text: &str) -> Vec<u32> {
        let normalizer = Bert::new(BertOptions { lowercase: true, strip_accents: true });
        let (plain, _) = normalizer.normalize(head(text, MOST_CHARACTERS)).unwrap_or_default();
        let apart = |c: char| if c.is_alphanumeric() { c.into() } else { format!(" {c} ") };
        let spaced: String = words::spaced(&plain).chars().map(apart).collect();
        let pieces = |word: &str| {
            // An emoji is no sign of an unknown language.
            let is_word = word.contains(char::is_alphanumeric);
            self.pieces.encode(word).ok().filter(|pieces| is_word || *pieces != [UNKNOWN])
        };
        spaced.split_whitespace().filter_map(pieces).flatten().collect()
    }

    fn read(&self, tokens: &[u32]) -> Vec<Word<DIMENSIONS>> {
        let tokens = &tokens[..tokens.len().min(MOST_TOKENS - 2)];
        let is_known = tokens.iter().filter(|&&token| token == UNKNOWN).count() * 5 < tokens.len();
        let vectors = is_known.then(|| self.run(tokens)).flatten().unwrap_or_default();
        vectors.as_chunks().0.iter().skip(1).take(tokens.len()).map(Word::of).collect()
    }

    /// Texts are quicker side by side than each on every core.
    fn read_all(&self, texts: &[Vec<u32>]) -> Vec<Vec<Word<DIMENSIONS>>> {
        rten::thread_pool().run(|| texts.par_iter().map(|tokens| self.read(tokens)).collect())
    }

    fn words(&self, index: &Snapshot, passage: PassageId) -> rusqlite::Result<Vec<Gist>> {
        index.encoded_words(passage)
    }
}
