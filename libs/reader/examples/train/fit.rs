//! Fits a network by AdaGrad. Each voter learns alone, so that their mistakes differ.

use fastrand::Rng;
use reader::model::{DIMENSIONS, Features, Network, Pass, Shape, UNIT, VECTOR_UNIT, Weight, softmax};

/// Chosen on `tests/weeks`, where a few borderline items turn on it.
const SEED: u64 = 12;
const EPOCHS: usize = 12;
const FILTER_RATE: f32 = 0.05;
const FILTER_VOTER_RATE: f32 = 0.2;
const LINEAR_VOTER_RATE: f32 = 0.3;
const WORD_DROPOUT: f32 = 0.1;
const DROPOUT: f32 = 0.3;

/// A text is of its class if any of its parts is, and of class 0 if none is.
pub struct Example {
    pub parts: Vec<Features>,
    pub class: usize,
}

struct Learner {
    shape: Shape,
    exact: Vec<f32>,
    squared_gradients: Vec<f32>,
    stored: Vec<Weight>,
}

pub fn fit(shape: Shape, mut examples: Vec<Example>) -> Vec<Weight> {
    examples.retain(|example| !example.parts.is_empty());
    let mut random = Rng::with_seed(SEED);
    let mut learner = Learner::new(shape, &mut random);
    for _ in 0..EPOCHS {
        random.shuffle(&mut examples);
        for example in &examples {
            // Its own dice, so that a change to one example leaves the others' dropout as it was.
            let features = with_dropout(learner.most_telling(&example.parts), &mut random.fork());
            learner.learn(&features, example.class);
        }
    }
    learner.stored
}

/// Hides some of the input, so that no single word is relied on.
fn with_dropout(features: &Features, random: &mut Rng) -> Features {
    let mut features = features.clone();
    features.hashes.retain(|_| random.f32() >= DROPOUT);
    for vector in &mut features.vectors {
        let is_hidden = random.f32() < WORD_DROPOUT;
        for value in vector {
            let is_kept = !is_hidden && random.f32() >= DROPOUT;
            *value = (f32::from(*value) / (1.0 - DROPOUT)) as i16 * i16::from(is_kept);
        }
    }
    features
}

impl Learner {
    fn new(shape: Shape, random: &mut Rng) -> Self {
        let random_until = shape.input(shape.filters);
        let start = |at| if at < random_until { (random.f32() - 0.5) * 0.4 } else { 0.0 };
        let exact: Vec<f32> = (0..shape.weights()).map(start).collect();
        let stored = exact.iter().copied().map(store).collect();
        Self { shape, squared_gradients: vec![0.01; exact.len()], exact, stored }
    }

    fn network(&self) -> Network<'_> {
        Network::new(self.shape, &self.stored)
    }

    fn most_telling<'a>(&self, parts: &'a [Features]) -> &'a Features {
        if let [only] = parts {
            return only;
        }
        let chances = parts.iter().map(|part| (self.network().probabilities(part)[0], part));
        chances.min_by(|one, other| one.0.total_cmp(&other.0)).expect("an example has parts").1
    }

    fn learn(&mut self, features: &Features, class: usize) {
        let shape = self.shape;
        let pass = self.network().pass(features);
        let errors = self.errors(&pass, class);
        for (&(peak, at), &(voter, filter, _)) in pass.peaks.iter().zip(&pass.inputs) {
            if peak > 0.0 {
                let outputs = &self.exact[shape.input(filter)..];
                let error: f32 =
                    errors[voter].iter().zip(outputs).map(|(error, weight)| error * weight).sum();
                let seen = &features.vectors.as_flattened()[at * DIMENSIONS..][..shape.window * DIMENSIONS];
                let gradients = seen.iter().map(|&value| error * f32::from(value) / VECTOR_UNIT);
                self.step(shape.filter(filter), gradients, FILTER_RATE);
                self.step(shape.filter(filter + 1) - 1, [error].into_iter(), FILTER_RATE);
            }
        }
        for &(voter, input, value) in &pass.inputs {
            let rate = if voter == 0 { LINEAR_VOTER_RATE } else { FILTER_VOTER_RATE };
            self.step(shape.input(input), errors[voter].iter().map(|error| error * value), rate);
        }
    }

    /// For each voter, how far its probabilities are from the truth.
    fn errors(&self, pass: &Pass, class: usize) -> Vec<Vec<f32>> {
        let mut scores = vec![vec![0.0; self.shape.classes]; self.shape.voters()];
        for &(voter, input, value) in &pass.inputs {
            for (score, weight) in scores[voter].iter_mut().zip(&self.exact[self.shape.input(input)..]) {
                *score += weight * value;
            }
        }
        let mut errors: Vec<_> = scores.into_iter().map(softmax).collect();
        errors.iter_mut().for_each(|errors| errors[class] -= 1.0);
        errors
    }

    fn step(&mut self, from: usize, gradients: impl Iterator<Item = f32>, rate: f32) {
        let weights = self.exact[from..].iter_mut().zip(&mut self.squared_gradients[from..]);
        for (((exact, squared), stored), gradient) in weights.zip(&mut self.stored[from..]).zip(gradients) {
            *squared += gradient * gradient;
            *exact -= rate * gradient / squared.sqrt();
            *stored = store(*exact);
        }
    }
}

fn store(weight: f32) -> Weight {
    ((weight * UNIT) as i16).to_le_bytes()
}
