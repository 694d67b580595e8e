//! Reads a mail as sentences, and tells those that ask from those that chat.

use crate::words::{self, Term};
use vault_core::text::head;

/// These two bound the time that any mail can take.
const MOST_CHARACTERS: usize = 8000;
const MOST_TERMS: usize = 64;

/// A sentence that starts so asks, with or without a question mark.
const OPENERS: &str = "any are can could do does how is what when where which who will would";
/// These may come before the opener.
const LEAD_INS: &str = "also and but hello hey hi hiya so";
/// A sentence that holds any of these asks too.
const REQUESTS: &str =
    "ask confirm interested know like looking need please tell want wonder wondered wondering";

pub struct Question {
    /// Every sentence as written, and whether it asks.
    written: Vec<(bool, String)>,
    pub terms: Vec<Term>,
    /// Those that ask come first.
    pub sentences: Vec<Sentence>,
}

/// One that asks includes the remark before it.
pub struct Sentence {
    pub asks: bool,
    /// Without the remark.
    pub text: String,
    /// Places in [`Question::terms`].
    pub terms: Vec<usize>,
}

impl Question {
    pub fn read(mail: &str) -> Self {
        let mut read: Vec<(bool, String, Vec<Term>)> = Vec::new();
        let mail = head(mail, MOST_CHARACTERS);
        let mut written = Vec::new();
        for sentence in sentences(mail) {
            let words = words::split(&sentence);
            let (asks, terms) = (asks(&sentence, &words), words::terms(&words));
            written.push((asks, sentence.clone()));
            match read.last_mut() {
                // A question leans on the remark before it: "Is that something you do?"
                Some((asked @ false, text, before)) if asks => {
                    (*asked, *text) = (true, sentence);
                    before.extend(terms);
                }
                _ if terms.is_empty() => {}
                _ => read.push((asks, sentence, terms)),
            }
        }
        // Words on their own, such as "tandem hire", can only be a question.
        if let [(asks, ..)] = &mut read[..] {
            *asks |= !mail.trim().contains('\n');
        }
        read.sort_by_key(|(asks, ..)| !asks);
        let mut question = Self { written, terms: Vec::new(), sentences: Vec::new() };
        for (asks, text, terms) in read {
            let mut terms: Vec<_> = terms.into_iter().filter_map(|term| question.place(term)).collect();
            terms.sort_unstable();
            terms.dedup();
            question.sentences.push(Sentence { asks, text, terms });
        }
        question
    }

    /// As much of the mail as fits in `room` characters: what asks, then the subject, then what stands
    /// nearest before a question. Signatures and small print are the first to be left out.
    pub fn heart(&self, mut room: usize) -> String {
        let mut places: Vec<_> = (0..self.written.len()).collect();
        let mut to_question = vec![usize::MAX; places.len() + 1];
        for &at in places.iter().rev() {
            to_question[at] = if self.written[at].0 { 0 } else { to_question[at + 1].saturating_add(1) };
        }
        places.sort_by_key(|&at| if at == 0 { to_question[at].min(1) } else { to_question[at] });
        let mut kept = vec![""; places.len()];
        for at in places {
            kept[at] = head(&self.written[at].1, room);
            room -= kept[at].chars().count();
        }
        kept.concat()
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

fn sentences(mail: &str) -> Vec<String> {
    let mut sentences = vec![String::new()];
    let mut characters = mail.chars().filter(|&c| c != '\r').peekable();
    while let Some(c) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        let ends = match c {
            '?' | '!' | '？' | '！' | '。' | '؟' => true,
            '.' | ';' => next.is_whitespace(),
            // Mail programs wrap lines in mid-sentence.
            '\n' => !next.is_lowercase(),
            _ => false,
        };
        sentences.last_mut().into_iter().for_each(|sentence| sentence.push(c));
        if ends {
            sentences.push(String::new());
        }
    }
    sentences
}

fn asks(sentence: &str, words: &[String]) -> bool {
    let is_in = |list: &str, word: &String| list.split(' ').any(|listed| listed == word);
    sentence.ends_with(['?', '？', '؟'])
        || words.iter().find(|word| !is_in(LEAD_INS, word)).is_some_and(|word| is_in(OPENERS, word))
        || words.iter().any(|word| is_in(REQUESTS, word))
}
