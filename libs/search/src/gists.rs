//! Orders passages by what a mail means, for the questions that share no word with their answer.

use crate::database::{Entry, PassageId};
use crate::meaning::Vector;
use crate::question::Question;
use std::collections::HashMap;
use std::slice;
use vault_core::text::head;

/// How far down an earlier order a passage still gains from it.
pub const HEEDED: usize = 50;
/// What the question itself counts for, beside the mail around it.
const ASK: f32 = 0.3;
/// Any passage may be this crowded. Beyond it, likeness is lost, unless the mail names its note.
const USUAL_CROWDING: f32 = 0.55;
/// Naming starts to count at the first, and counts in full at the second.
const NAMING: [f32; 2] = [0.5, 0.8];
/// The likeness that a passage needs if the earlier order leaves it out.
const BEARING: f32 = 0.1;
/// The likeness of a passage in an unknown language, if it does not.
const UNREAD: f32 = 0.4;

/// What is tuned for each kind of vector.
pub struct Tuning {
    /// How much of a mail, or of one question, is read.
    characters: usize,
    /// What the first of the earlier order gains.
    earlier: f32,
    crowding_cost: f32,
}

pub const FOR_MEANINGS: Tuning = Tuning { characters: 600, earlier: 0.15, crowding_cost: 1.2 };
/// The encoder takes a millisecond for each 40 characters.
pub const FOR_GISTS: Tuning = Tuning { characters: 220, earlier: 0.1, crowding_cost: 0.8 };

/// What the search has found so far.
pub struct Leads {
    pub order: Vec<PassageId>,
    /// See [`crate::rank::naming`].
    pub naming: HashMap<PassageId, f32>,
}

/// A mail's directions: one for the whole, and one for each sentence that asks.
pub struct Mail<const N: usize> {
    tuning: Tuning,
    whole: Vector<N>,
    asks: Vec<Vector<N>>,
}

impl<const N: usize> Mail<N> {
    /// `None` if it is in an unknown language.
    pub fn read(
        question: &Question,
        most: usize,
        tuning: Tuning,
        read: impl Fn(&[&str]) -> Vec<Vector<N>>,
    ) -> Option<Self> {
        let heart = question.heart(tuning.characters);
        let asks = question.sentences.iter().filter(|sentence| sentence.asks).take(most);
        let asks = asks.map(|sentence| head(&sentence.text, tuning.characters));
        let mut vectors = read(&Vec::from_iter([&*heart].into_iter().chain(asks))).into_iter();
        Some(Self {
            tuning,
            whole: vectors.next().filter(|whole| !whole.is_zero())?,
            asks: vectors.collect(),
        })
    }

    /// Puts the leads in a better order, and adds to them. Each question gets a passage before any gets
    /// two. The result is every score.
    pub fn improve(&self, leads: &mut Leads, passages: &[Entry<Vector<N>>]) -> Vec<(f32, PassageId)> {
        // A complaint asks nothing, and still has an answer.
        let asks = if self.asks.is_empty() { slice::from_ref(&self.whole) } else { &self.asks };
        let orders: Vec<_> = asks.iter().map(|ask| self.order(ask, leads, passages)).collect();
        leads.order.clear();
        for (_, id) in (0..HEEDED).flat_map(|place| orders.iter().filter_map(move |order| order.get(place))) {
            if leads.order.len() < HEEDED && !leads.order.contains(id) {
                leads.order.push(*id);
            }
        }
        orders.concat()
    }

    fn order(&self, ask: &Vector<N>, leads: &Leads, passages: &[Entry<Vector<N>>]) -> Vec<(f32, PassageId)> {
        let score = |Entry { id, vector, crowding }: &Entry<Vector<N>>| {
            let likeness = (!vector.is_zero())
                .then(|| ASK * vector.likeness(ask) + (1.0 - ASK) * vector.likeness(&self.whole));
            let place = leads.order.iter().position(|found| found == id);
            let earlier = place.map_or(0.0, |place| self.tuning.earlier * 3.0 / (place as f32 + 3.0));
            let naming = leads.naming.get(id).copied().unwrap_or_default();
            let unnamed = ((NAMING[1] - naming) / (NAMING[1] - NAMING[0])).clamp(0.0, 1.0);
            let crowd = self.tuning.crowding_cost * unnamed * (crowding - USUAL_CROWDING).max(0.0);
            (place.is_some() || likeness >= Some(BEARING))
                .then_some((likeness.unwrap_or(UNREAD) + earlier - crowd, *id))
        };
        let mut scored: Vec<_> = passages.iter().filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
    }
}
