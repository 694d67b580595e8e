//! Reads a mail as the words to seek, and as the questions that it asks.

use crate::words::{self, Term};
use reader::Point;
use vault_core::text::head;

/// These two bound the time that any mail can take.
const MOST_CHARACTERS: usize = 8000;
const MOST_TERMS: usize = 64;

/// What a question counts for, where the subject and the remark before it count for 1.
const OWN: f32 = 1.3;
/// Each remark further from it counts for this much less, or a long mail's news would drown it.
const FADING: f32 = 0.65;

pub struct Question {
    /// The subject's come first.
    points: Vec<Point>,
    in_subject: usize,
    /// Places in `points`.
    pub asks: Vec<usize>,
    pub terms: Vec<Term>,
    /// Those that ask come first.
    pub sentences: Vec<Sentence>,
}

/// One that asks includes the remark before it.
pub struct Sentence {
    pub asks: bool,
    /// Places in [`Question::terms`].
    pub terms: Vec<usize>,
}

impl Question {
    /// The first line is the subject.
    pub fn read(mail: &str) -> Self {
        let mail = head(mail, MOST_CHARACTERS);
        let (subject, body) = mail.split_once('\n').unwrap_or((mail, ""));
        let mut points = reader::points(subject);
        let in_subject = points.len();
        points.extend(reader::points(body));
        // Words on their own, such as "tandem hire", can only be a question.
        if let [only] = &mut points[..] {
            only.asks |= !mail.trim().contains('\n');
        }
        let mut read: Vec<(bool, Vec<Term>)> = Vec::new();
        for &Point { ref text, asks } in &points {
            let terms = words::terms(&words::split(&words::parted(text)));
            match read.last_mut() {
                // A question leans on the remark before it: "Is that something you do?"
                Some((asked @ false, before)) if asks => {
                    *asked = true;
                    before.extend(terms);
                }
                _ if terms.is_empty() => {}
                _ => read.push((asks, terms)),
            }
        }
        read.sort_by_key(|(asks, _)| !asks);
        let asks = (0..points.len()).filter(|&at| points[at].asks).collect();
        let mut question = Self { points, in_subject, asks, terms: Vec::new(), sentences: Vec::new() };
        for (asks, terms) in read {
            let mut terms: Vec<_> = terms.into_iter().filter_map(|term| question.place(term)).collect();
            terms.sort_unstable();
            terms.dedup();
            question.sentences.push(Sentence { asks, terms });
        }
        question
    }

    /// What the point at a place counts for in answering the nth question. If nothing is asked, all count alike.
    pub fn bearing(&self, at: usize, nth: usize) -> f32 {
        let Some(&ask) = self.asks.get(nth) else { return 1.0 };
        let distance = at.abs_diff(ask) - usize::from(at < ask);
        match at {
            _ if at == ask => OWN,
            _ if at < self.in_subject => 1.0,
            _ if self.points[at].asks => 0.0,
            _ => FADING.powf(distance as f32),
        }
    }

    /// The tokens that bear most on some questions, each with the place of its point. They fit in `room`,
    /// unless the questions alone are longer.
    pub fn heart<T>(&self, nths: &[usize], room: usize, tokens: impl Fn(&str) -> Vec<T>) -> Vec<(usize, T)> {
        let bearing = |at| nths.iter().map(|&nth| self.bearing(at, nth)).fold(0.0, f32::max);
        let mut places: Vec<_> = (0..self.points.len()).filter(|&at| bearing(at) > 0.0).collect();
        places.sort_by(|&a, &b| bearing(b).total_cmp(&bearing(a)));
        let of_point = |&at: &usize| tokens(&self.points[at].text).into_iter().map(move |token| (at, token));
        let asked = nths.iter().filter_map(|&nth| self.asks.get(nth)).flat_map(of_point).count();
        let mut kept: Vec<_> = places.iter().flat_map(of_point).take(room.max(asked)).collect();
        kept.sort_by_key(|&(at, _)| at);
        kept
    }

    /// Whether a sentence that asks holds the term at this place.
    pub fn asks_about(&self, place: usize) -> bool {
        self.sentences.iter().any(|sentence| sentence.asks && sentence.terms.contains(&place))
    }

    fn place(&mut self, term: Term) -> Option<usize> {
        self.terms.iter().position(|known| *known == term).or_else(|| {
            (self.terms.len() < MOST_TERMS).then(|| {
                self.terms.push(term);
                self.terms.len() - 1
            })
        })
    }
}
