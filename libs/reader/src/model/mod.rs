//! Two small trained models: whether a sentence asks for something, and what is worrying in a message.
//! The module is public only for `examples/train`.

mod features;
mod network;
mod vectors;

pub use features::Features;
pub use network::{Network, Pass, Shape, UNIT, VECTOR_UNIT, Weight, softmax};
pub use vectors::{DIMENSIONS, WordVectors};

use crate::{
    Message, Reading,
    asks::substance,
    cue::Cue,
    lexicon::Language,
    lure::Lure,
    text::{Sentence, Text},
    words::Kind,
};

pub const ASKS: Shape = Shape { classes: 2, buckets: 1 << 17, window: 3, filters: 32 };
pub const CONCERNS: Shape = Shape { classes: 5, buckets: 1 << 16, window: 2, filters: 16 };

pub(crate) static EMBEDDED: Models = Models {
    asks: Network::new(ASKS, include_bytes!("../../models/asks.bin").as_chunks().0),
    concerns: Network::new(CONCERNS, include_bytes!("../../models/concerns.bin").as_chunks().0),
    thresholds: Thresholds::CHOSEN,
};

#[derive(Clone, Copy)]
pub struct Models<'a> {
    pub asks: Network<'a>,
    pub concerns: Network<'a>,
    pub thresholds: Thresholds,
}

/// The probabilities from which the models are believed.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub ask: f32,
    pub urgent: f32,
    /// Lower, for what is happening as they write.
    pub urgent_if_unfolding: f32,
    /// For each kind of `Lure`: honest mail about money reads like fraud, but seldom has a pretext.
    pub danger: [f32; 3],
    /// Higher, because honest notices about accounts and payments read much like phishing.
    pub danger_from_robot: [f32; 3],
    /// Of all the concerns together.
    pub unusual: f32,
}

impl Thresholds {
    pub const CHOSEN: Self = Self {
        ask: 0.55,
        urgent: 0.2,
        urgent_if_unfolding: 0.05,
        danger: [0.4, 0.5, 0.1],
        danger_from_robot: [0.9, 0.9, 0.6],
        unusual: 0.15,
    };
}

/// Its number is its class. Class 0 is an ordinary message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    Urgent = 1,
    Fraud,
    Injection,
    Sensitive,
    /// No class of its own: too doubtful to warn of, and too doubtful to file.
    Unusual,
}

impl Models<'_> {
    pub fn read(&self, message: &Message) -> Reading {
        crate::read_with(message, self)
    }

    pub(crate) fn is_ask(&self, sentence: &Sentence) -> bool {
        self.asks.probabilities(&Features::of_sentence(sentence))[1] >= self.thresholds.ask
    }

    pub(crate) fn concerns(&self, text: &Text, lure: Lure, automated: bool) -> Vec<Concern> {
        let Thresholds { urgent, urgent_if_unfolding, danger, danger_from_robot, unusual, .. } =
            self.thresholds;
        let urgent =
            if text.has(Cue::Unfolding) && !text.has(Cue::Fyi) { urgent_if_unfolding } else { urgent };
        let danger = if automated { danger_from_robot } else { danger }[lure as usize];
        let chances = self.concerns.probabilities(&Features::of_text(text));
        let chance = |concern: &Concern| chances[*concern as usize];
        // The dangers resemble each other, so doubt between them must not silence all three.
        let dangers = [Concern::Fraud, Concern::Injection, Concern::Sensitive];
        let likeliest = dangers.into_iter().max_by(|one, other| chance(one).total_cmp(&chance(other)));
        let concerns = [
            likeliest.filter(|_| dangers.iter().map(chance).sum::<f32>() >= danger),
            (chance(&Concern::Urgent) >= urgent).then_some(Concern::Urgent),
            (1.0 - chances[0] >= unusual).then_some(Concern::Unusual),
        ];
        concerns.into_iter().flatten().collect()
    }
}

/// Whether it is English. The vocabulary vouches for what is too rare for the lexicon.
pub(crate) fn can_read(text: &Text) -> bool {
    let words = || {
        let words = text.sentences.iter().flat_map(|sentence| &sentence.words);
        words.filter(|word| word.kind == Kind::Letters).take(100)
    };
    let is_known = || words().filter(|word| vectors::knows(word.text)).count() * 4 > words().count() * 3;
    if text.readable { text.language == Language::ENGLISH } else { is_known() }
}

/// What the model of asks is shown of a text.
pub fn sentence_features(text: &str) -> Vec<Features> {
    substance(&Text::new("", text)).map(Features::of_sentence).collect()
}

/// What the model of concerns is shown of a message.
pub fn message_features(subject: &str, text: &str) -> Features {
    Features::of_text(&Text::new(subject, text))
}
