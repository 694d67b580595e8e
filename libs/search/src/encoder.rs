//! Reads a whole text into one direction, with the sentence encoder that `employee connect search` fetches.

use crate::meaning::Vector;
use crate::words;
use rayon::prelude::*;
use rten::{Model, ModelOptions, Value, op_registry};
use rten_text::models::{Model as _, WordPiece};
use rten_text::normalizers::{Bert, BertOptions, Normalizer};
use std::collections::HashMap;
use std::path::Path;
use vault_core::text::head;

pub const DIMENSIONS: usize = 384;
/// The length that the encoder was trained on.
const MOST_TOKENS: usize = 128;
const MOST_CHARACTERS: usize = 8 * MOST_TOKENS;
const VOCABULARY: usize = 30_522;
const UNKNOWN: u32 = 100;
const START: u32 = 101;
const END: u32 = 102;

/// The encoder's graph with our corrections. It points into the published file for its large weights.
static TUNED: &[u8] = include_bytes!("../models/tuned.onnx");

pub type Gist = Vector<DIMENSIONS>;

pub struct Encoder {
    /// The library's whole tokenizer cannot be shared between threads.
    pieces: WordPiece,
    model: Model,
}

impl Encoder {
    /// `None` if the folder holds no model, or a damaged one.
    pub fn load(folder: &Path) -> Option<Self> {
        let vocabulary = std::fs::read_to_string(folder.join("vocab.txt")).ok()?;
        let ids: HashMap<_, _> = vocabulary.lines().map(String::from).zip(0..).collect();
        if ids.len() != VOCABULARY {
            return None;
        }
        #[rustfmt::skip]
        let operators = op_registry!(
            Add, Cast, Concat, DequantizeLinear, Div, DynamicQuantizeLinear, Erf, Gather, MatMul, MatMulInteger,
            Mul, Pow, ReduceMean, Reshape, Shape, Slice, Softmax, Sqrt, Sub, Transpose, Unsqueeze
        );
        let model = ModelOptions::with_ops(operators)
            .prepack_weights(true)
            .external_data("published.data", std::fs::read(folder.join("model_quantized.onnx")).ok()?)
            .load_static_slice(TUNED);
        Some(Self { pieces: WordPiece::from_vocab(ids, <_>::default()), model: model.ok()? })
    }

    /// Short texts are quicker side by side than each on every core.
    /// The gist is zero for a script that it does not know.
    pub fn gists(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Gist> {
        let gist = |text: &str| self.gist(text).unwrap_or_else(|| Gist::along([0.0; _]));
        rten::thread_pool().run(|| texts.par_iter().map(|text| gist(text.as_ref())).collect())
    }

    fn gist(&self, text: &str) -> Option<Gist> {
        let tokens = self.tokens(head(text, MOST_CHARACTERS))?;
        if tokens.iter().filter(|&&token| token == UNKNOWN).count() * 5 > tokens.len() {
            return None;
        }
        let input = |name, value: fn(u32) -> i32| {
            let values: Vec<_> = tokens.iter().copied().map(value).collect();
            Some((self.model.find_node(name)?, Value::from_shape([1, tokens.len()], values).ok()?.into()))
        };
        let inputs = vec![
            input("input_ids", u32::cast_signed)?,
            input("attention_mask", |_| 1)?,
            input("token_type_ids", |_| 0)?,
        ];
        let [states] = self.model.run_n(inputs, [self.model.output_ids()[0]], None).ok()?;
        let (_, states) = states.into_shape_vec::<f32, 3>().ok()?;
        let by_token = states.as_chunks::<DIMENSIONS>().0;
        Some(Gist::along(std::array::from_fn(|at| by_token.iter().map(|state| state[at]).sum())))
    }

    fn tokens(&self, text: &str) -> Option<Vec<u32>> {
        let (plain, _) =
            Bert::new(BertOptions { lowercase: true, strip_accents: true }).normalize(text).ok()?;
        let apart = |c: char| if c.is_alphanumeric() { c.into() } else { format!(" {c} ") };
        let spaced: String = words::spaced(&plain).chars().map(apart).collect();
        let pieces = spaced.split_whitespace().flat_map(|word| self.pieces.encode(word).unwrap_or_default());
        Some([START].into_iter().chain(pieces.take(MOST_TOKENS - 2)).chain([END]).collect())
    }
}
