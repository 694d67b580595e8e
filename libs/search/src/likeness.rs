//! Orders passages by what a mail means, for the questions that share no word with their answer.

use crate::database::{Entry, PassageId, Snapshot};
use crate::model::Model;
use crate::question::Question;
use crate::vector::{Vector, Word};
use rusqlite::Result;
use std::collections::HashMap;

/// How many passages of an order are kept, and how many of those are matched word by word.
pub const HEEDED: usize = 50;
const MATCHED: usize = 10;
/// Naming starts to count at the first, and counts in full at the second.
const NAMING: [f32; 2] = [0.5, 0.8];
/// The likeness that a passage needs if the earlier order leaves it out.
const BEARING: f32 = 0.1;
/// The likeness of a passage in an unknown language, if it does not.
const UNREAD: f32 = 0.4;

/// What the search has found so far.
pub struct Leads {
    /// One for each question.
    pub orders: Vec<Vec<PassageId>>,
    /// See [`crate::rank::naming`].
    pub naming: HashMap<PassageId, f32>,
    /// See [`crate::rank::jargon`].
    pub jargon: HashMap<PassageId, f32>,
}

/// A passage's standing for one question.
struct Lead {
    id: PassageId,
    /// `None` if it is in an unknown language.
    likeness: Option<f32>,
    /// What its earlier place and its jargon add, less what its look-alikes cost.
    favour: f32,
}

impl Lead {
    fn score(&self) -> f32 {
        self.likeness.unwrap_or(UNREAD) + self.favour
    }
}

/// A mail as a model read it.
pub struct Mail<'a, M, const N: usize> {
    model: &'a M,
    /// The words of each question and its setting. There are none if the language is unknown.
    questions: Vec<Vec<Word<N>>>,
}

impl<'a, M: Model<N>, const N: usize> Mail<'a, M, N> {
    /// It reads the first `asks` questions. Two often lean on each other, but more blur if read together.
    pub fn read(model: &'a M, question: &Question, asks: usize) -> Self {
        let together = (asks == 2).then(|| Self::read_in_groups(model, question, asks, 2));
        // One in an unknown language would hide the other.
        let is_read = |mail: &Self| mail.questions.iter().any(|words| !words.is_empty());
        together.filter(is_read).unwrap_or_else(|| Self::read_in_groups(model, question, asks, 1))
    }

    fn read_in_groups(model: &'a M, question: &Question, asks: usize, size: usize) -> Self {
        let nths = Vec::from_iter(0..asks);
        let groups = nths.chunks(size);
        let heart = |group| question.heart(group, M::TUNING.tokens, |text| model.tokens(text));
        let (places, texts): (Vec<Vec<_>>, Vec<Vec<_>>) =
            groups.clone().map(|group| heart(group).into_iter().unzip()).unzip();
        let mut questions = Vec::new();
        for ((group, places), words) in groups.zip(places).zip(model.read_all(&texts)) {
            for &nth in group {
                let weigh = |(word, &at): (&Word<N>, _)| Word {
                    direction: word.direction.clone(),
                    weight: word.weight * question.bearing(at, nth),
                };
                questions
                    .push(words.iter().zip(&places).map(weigh).filter(|word| word.weight > 0.0).collect());
            }
        }
        Self { model, questions }
    }

    /// Puts each question's leads in a better order, and adds to them. The result is those that are plainly
    /// like a question.
    pub fn improve(
        &self,
        index: &Snapshot,
        passages: &[Entry<Vector<N>>],
        leads: &mut Leads,
    ) -> Result<Vec<PassageId>> {
        let mut alike = Vec::new();
        for (words, order) in self.questions.iter().zip(&mut leads.orders) {
            let whole = Vector::of(words);
            if whole.is_zero() {
                continue;
            }
            let likeliest = Self::likeliest(&whole, order, &leads.naming, &leads.jargon, passages);
            let mut scored = Vec::new();
            for lead in likeliest.iter().take(MATCHED) {
                let by_word = by_word(words, &self.model.words(index, lead.id)?);
                let gain = lead.likeness.map_or(0.0, |likeness| M::TUNING.by_word * (by_word - likeness));
                scored.push((lead.score() + gain, lead.id));
            }
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            let others = likeliest.iter().skip(MATCHED).map(|lead| lead.id);
            *order = scored.into_iter().map(|(_, id)| id).chain(others).collect();
            alike.extend(likeliest.iter().filter(|lead| lead.score() > M::TUNING.sure).map(|lead| lead.id));
        }
        Ok(alike)
    }

    fn likeliest(
        whole: &Vector<N>,
        earlier: &[PassageId],
        naming: &HashMap<PassageId, f32>,
        jargon: &HashMap<PassageId, f32>,
        passages: &[Entry<Vector<N>>],
    ) -> Vec<Lead> {
        let lead = |Entry { id, vector, crowding }: &Entry<Vector<N>>| {
            let likeness = (!vector.is_zero()).then(|| vector.likeness(whole));
            let place = earlier.iter().position(|found| found == id);
            let earlier = place.map_or(0.0, |place| M::TUNING.earlier * 3.0 / (place as f32 + 3.0));
            let naming = naming.get(id).copied().unwrap_or_default();
            let unnamed = ((NAMING[1] - naming) / (NAMING[1] - NAMING[0])).clamp(0.0, 1.0);
            let crowd = M::TUNING.crowding_cost * unnamed * (crowding - M::TUNING.usual_crowding).max(0.0);
            let jargon = M::TUNING.jargon * jargon.get(id).map_or(0.0, |rarity| rarity.powi(4));
            (place.is_some() || jargon > 0.0 || likeness >= Some(BEARING)).then_some(Lead {
                id: *id,
                likeness,
                favour: earlier + jargon - crowd,
            })
        };
        let mut leads: Vec<_> = passages.iter().filter_map(lead).collect();
        let best_first = |a: &Lead, b: &Lead| b.score().total_cmp(&a.score()).then(a.id.cmp(&b.id));
        if leads.len() > HEEDED {
            leads.select_nth_unstable_by(HEEDED, best_first);
            leads.truncate(HEEDED);
        }
        leads.sort_by(best_first);
        leads
    }
}

/// Each of a question's words meets the likest of a passage's.
fn by_word<const N: usize>(question: &[Word<N>], passage: &[Vector<N>]) -> f32 {
    let best = |word: &Vector<N>| passage.iter().map(|other| word.likeness(other)).fold(0.0, f32::max);
    let weights: f32 = question.iter().map(|word| word.weight).sum();
    question.iter().map(|word| word.weight * best(&word.direction)).sum::<f32>() / weights
}
