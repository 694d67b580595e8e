//! The sentence encoder, fetched from Hugging Face. `--nocapture` shows the scores.

#[path = "../../../search/tests/search/printer/mod.rs"]
mod printer;

use crate::shop;
use ::search::Knowledge;
use std::path::Path;
use testbed::Office;
use testbed::samples::mail;
use vault_core::{Machine, Options, Vault};

/// How many mails have their answer in the first three passages, and in the six that a prompt may hold.
fn found(model: &Path, notes: &[(String, String)], questions: &str) -> [usize; 2] {
    let office = Office::new();
    notes.iter().for_each(|(name, text)| office.write(name, text));
    let (machine, cache) = (Machine::new("test").unwrap(), office.home().join("cache"));
    let vault = Vault::open(&office.path(""), Options { component: "test", machine, cache, dry_run: false });
    let knowledge = Knowledge::open(&vault.unwrap(), model).unwrap();
    let place = |(right, mail): (&str, String)| {
        knowledge.passages(&mail, 6).unwrap().iter().position(|passage| passage.text.contains(right))
    };
    let places: Vec<_> = shop::questions(questions).filter_map(place).collect();
    [places.iter().filter(|&&place| place < 3).count(), places.len()]
}

#[test]
fn the_fetched_model_finds_answers_that_share_no_word_with_their_question() {
    let mut office = Office::new();
    let model = office.home().join("model");
    office.set("EMPLOYEE_SEARCH_MODEL", model.display());
    office.set("SSL_CERT_FILE", std::env::var("SSL_CERT_FILE").unwrap_or_default());
    office.set("MODEL_PROVIDER", "local").set("LOCAL_MODEL", "small");
    office.write("Knowledge/Evening.md", "Corkage is £12 a bottle, for wine and champagne.");
    office.write("Knowledge/Food.md", "Dinner is £58 a head.");
    office.write("Inbox/q.eml", mail("q", &[], "May we bring our own prosecco?"));
    office.run("watcher-inbox");
    office.run("employee status").says("employee connect search");
    office.run("employee connect search").says("by their meaning");
    office.run("agent --preview q").says("Corkage");

    let random = || fastrand::Rng::with_seed(1);
    // The floors leave room for processors that round differently.
    for (name, notes, questions, floor) in [
        ("Shop", shop::notes(&mut random()), shop::TUNING, 45),
        ("Printer", printer::notes(&mut random()), printer::QUESTIONS, 37),
    ] {
        let (by_meaning, by_words) =
            (found(&model, &notes, questions), found(office.home(), &notes, questions));
        println!("{name}: {by_meaning:?} of 50 by meaning, {by_words:?} by words");
        assert!(by_meaning[0] >= floor);
    }

    std::fs::write(model.join("model_quantized.onnx"), "cut").unwrap();
    office.ok("agent --preview q");
    office.ok("employee status").says("employee connect search");
    office.run("employee connect search");
    office.run("agent --preview q").says("Corkage");
}
