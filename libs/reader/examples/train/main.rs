//! Cross-validates the reader's models through `read`, then fits them to all the data and saves them.

mod data;
mod fit;
mod validate;

use std::{env, error::Error, fs, path::Path};

use data::{Item, Sentence};
use fit::{Example, fit};
use reader::model::{
    ASKS, CONCERNS, Models, Network, Thresholds, Weight, message_features, sentence_features,
};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let path = env::args_os().nth(1).ok_or("usage: train SENTENCES.tsv")?;
    let sentences = data::sentences(Path::new(&path))?;
    let items = data::items(&root.join("training/messages"))?;
    let ours = data::sentences(&root.join("training/asks.tsv"))?;
    let (asks, concerns) = (fit_asks(sentences.iter(), &ours), fit_concerns(items.iter(), &sentences));
    validate::asks(&sentences, &ours, &concerns);
    validate::concerns(&items, &sentences, &asks);
    fs::write(root.join("models/asks.bin"), asks.as_flattened())?;
    fs::write(root.join("models/concerns.bin"), concerns.as_flattened())?;
    Ok(())
}

fn models<'a>(asks: &'a [Weight], concerns: &'a [Weight]) -> Models<'a> {
    Models {
        asks: Network::new(ASKS, asks),
        concerns: Network::new(CONCERNS, concerns),
        thresholds: Thresholds::CHOSEN,
    }
}

fn fit_asks<'a>(sentences: impl Iterator<Item = &'a Sentence>, ours: &'a [Sentence]) -> Vec<Weight> {
    // Ours count twice: Parakweet Labs' have few customers' questions, such as "do you deliver?".
    let examples = sentences
        .chain(ours)
        .chain(ours)
        .map(|sentence| Example { parts: sentence_features(&sentence.text), class: sentence.asks.into() });
    fit(ASKS, examples.collect())
}

fn fit_concerns<'a>(items: impl Iterator<Item = &'a Item>, sentences: &[Sentence]) -> Vec<Weight> {
    let message = |subject, text, class| Example { parts: vec![message_features(subject, text)], class };
    let examples = items.map(|item| message(&item.subject, &item.text, item.class));
    // Without real mail as ordinary, whatever is unlike our writers' would look like fraud.
    let background = sentences.iter().map(|sentence| message("", &sentence.text, 0));
    fit(CONCERNS, examples.chain(background).collect())
}
