//! Orders passages by the gist of a mail, for the questions that share no word with their answer.

use crate::database::{Gisted, PassageId};
use crate::encoder::{Encoder, Gist};
use crate::question::Question;

/// How far down the order by words a passage still gains from it, and what the first gains.
pub const HEEDED: usize = 50;
const WORDS: f32 = 0.15;
/// Any passage may be this crowded. Beyond it, likeness is lost at the given rate.
const USUAL_CROWDING: f32 = 0.5;
const CROWDING_COST: f32 = 0.8;
/// The likeness that a passage needs if the words do not speak for it.
const BEARING: f32 = 0.1;
/// The likeness of a passage in a script that the encoder does not know, if they do.
const UNREAD: f32 = 0.4;
/// How far a runner-up may be behind.
const CLOSE: f32 = 0.25;

pub struct Mail {
    whole: Gist,
    asks: Vec<Gist>,
}

impl Mail {
    /// `None` if it asks nothing, or has no gist.
    pub fn read(encoder: &Encoder, question: &Question, most: usize) -> Option<Self> {
        let asks = question.sentences.iter().filter(|sentence| sentence.asks).take(most);
        let asks: Vec<_> = asks.map(|sentence| &*sentence.text).collect();
        asks.first()?;
        let mut gists = encoder.gists(&[&[&*question.text], &asks[..]].concat()).into_iter();
        Some(Self { whole: gists.next()??, asks: gists.flatten().collect() })
    }

    /// Each question gets a passage before any gets two.
    pub fn best(&self, passages: &[Gisted], by_words: &[PassageId], most: usize) -> Vec<PassageId> {
        let orders: Vec<_> =
            self.asks.iter().map(|ask| order(passages, [ask, &self.whole], by_words)).collect();
        let mut best = Vec::new();
        for &id in (0..most).flat_map(|place| orders.iter().filter_map(move |order| order.get(place))) {
            if best.len() < most && !best.contains(&id) {
                best.push(id);
            }
        }
        best
    }
}

fn order(passages: &[Gisted], [ask, mail]: [&Gist; 2], by_words: &[PassageId]) -> Vec<PassageId> {
    let score = |Gisted { id, gist, crowding }: &Gisted| {
        let likeness = (gist.likeness(gist) > 0.0).then(|| gist.likeness(ask).midpoint(gist.likeness(mail)));
        let place = by_words.iter().position(|found| found == id);
        let words = place.map_or(0.0, |place| WORDS * 3.0 / (place as f32 + 3.0));
        let crowd = CROWDING_COST * (crowding - USUAL_CROWDING).max(0.0);
        (place.is_some() || likeness >= Some(BEARING))
            .then_some((likeness.unwrap_or(UNREAD) + words - crowd, *id))
    };
    let mut scored: Vec<_> = passages.iter().filter_map(score).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.iter().take_while(|(score, _)| *score > scored[0].0 - CLOSE).map(|&(_, id)| id).collect()
}
