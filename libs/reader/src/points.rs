//! A message as the points that it makes.

use crate::{
    asks::{is_small_talk, outsiders_asks},
    cue::Cue,
    model::{self, EMBEDDED},
    signature,
    text::{Sentence, Text},
};

/// A sentence that says something.
pub struct Point {
    pub text: String,
    pub asks: bool,
}

/// Greetings, stock phrases and signatures are left out.
pub fn points(text: &str) -> Vec<Point> {
    let mut text = Text::new("", text);
    signature::drop_all(&mut text.sentences);
    let asks = outsiders_asks(&text, false, model::can_read(&text).then_some(&EMBEDDED));
    let point = |sentence: &Sentence| {
        // "Can you say if there is anything else to bring?" holds a stock phrase, and still asks.
        let says_something =
            !is_small_talk(sentence) || sentence.is_question() && sentence.has(Cue::Boilerplate);
        says_something.then(|| Point {
            text: [sentence.slice(sentence.all()), sentence.closing(sentence.all())].concat(),
            asks: sentence.is_question() || asks.iter().any(|ask| std::ptr::eq(ask.sentence, sentence)),
        })
    };
    text.sentences.iter().filter_map(point).collect()
}
