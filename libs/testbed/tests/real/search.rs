//! The sentence encoder, fetched from Hugging Face. `--nocapture` shows the scores.

#[path = "../../../search/tests/search/unseen/mod.rs"]
mod unseen;

use crate::shop;
use ::search::Knowledge;
use std::path::Path;
use testbed::Office;
use testbed::samples::mail;
use vault_core::{Machine, Options, Vault};

fn found(model: &Path, notes: &[(String, String)], questions: &str) -> [usize; 2] {
    let office = Office::new();
    notes.iter().for_each(|(name, text)| office.write(name, text));
    let (machine, cache) = (Machine::new("test").unwrap(), office.home().join("cache"));
    let vault = Vault::open(&office.path(""), Options { component: "test", machine, cache, dry_run: false });
    unseen::found(&Knowledge::open(&vault.unwrap(), model).unwrap(), questions)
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

    let [three, six] = found(&model, &shop::notes(&mut fastrand::Rng::with_seed(1)), shop::TUNING);
    println!("Shop: {three} of 50, and {six} in the first six");
    assert!(three >= 47);
    let mut all = 0;
    for unseen::Business { name, notes, questions } in unseen::businesses() {
        let [three, six] = found(&model, &notes, questions);
        println!("{name}: {three} of 50, and {six} in the first six");
        all += three;
    }
    // The floors leave room for processors that round differently.
    assert!(all >= 244, "{all} of 300");

    std::fs::write(model.join("model_quantized.onnx"), "cut").unwrap();
    office.ok("agent --preview q");
    office.ok("employee status").says("employee connect search");
    office.run("employee connect search");
    office.run("agent --preview q").says("Corkage");
}
