//! Reads a mail as sentences, and tells those that ask from those that chat.

use crate::words::{self, Term};
use vault_core::text::head;

/// These two bound the time that any mail can take.
const MOST_CHARACTERS: usize = 8000;
const MOST_TERMS: usize = 64;

/// A sentence that starts so asks, with or without a question mark.
const OPENERS: &str = "any are can could do does how is what when where which who will would";
/// So does one that holds any of these.
const REQUESTS: &str =
    "ask confirm interested know like looking need please tell want wonder wondered wondering";

pub struct Question {
    pub text: String,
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
        for sentence in sentences(mail) {
            let words = words::split(&sentence);
            let (asks, terms) = (asks(&sentence, &words), words::terms(&words));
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
        let mut question = Self { text: mail.into(), terms: Vec::new(), sentences: Vec::new() };
        for (asks, text, terms) in read {
            let mut terms: Vec<_> = terms.into_iter().filter_map(|term| question.place(term)).collect();
            terms.sort_unstable();
            terms.dedup();
            question.sentences.push(Sentence { asks, text, terms });
        }
        question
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
        || words.first().is_some_and(|word| is_in(OPENERS, word))
        || words.iter().any(|word| is_in(REQUESTS, word))
}
