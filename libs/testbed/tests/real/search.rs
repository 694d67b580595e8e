//! The sentence encoder, fetched from Hugging Face. `--nocapture` shows the scores.

#[path = "../../../search/tests/search/businesses/mod.rs"]
#[allow(dead_code, reason = "encoding every business would take too long")]
mod businesses;

use crate::shop;
use ::search::Knowledge;
use businesses::Business;
use std::path::Path;
use testbed::Office;
use testbed::samples::mail;
use vault_core::{Machine, Options, Vault};

fn vault(office: &Office) -> Vault {
    let (machine, cache) = (Machine::new("test").unwrap(), office.home().join("cache"));
    Vault::open(&office.path(""), Options { component: "test", machine, cache, dry_run: false }).unwrap()
}

fn found(model: &Path, business: &Business) -> usize {
    let office = Office::new();
    business.notes.iter().for_each(|(name, text)| office.write(name, text));
    business.found(&Knowledge::open(&vault(&office), model).unwrap())
}

fn emoji_and_a_damaged_index_lose_no_answer(office: &Office, model: &Path) {
    let (vault, mail) = (vault(office), "Hi\nMay we bring our own prosecco?");
    let built_in = Knowledge::open(&vault, &model.join("none")).unwrap().passages(mail, 6).unwrap();
    let knowledge = Knowledge::open(&vault, model).unwrap();
    let encoded = knowledge.passages(mail, 6).unwrap();
    assert_ne!(encoded, built_in);
    assert_eq!(knowledge.passages(&format!("{mail} 😬 🙈 🙏"), 6).unwrap(), encoded);
    std::fs::write(vault.cache_file("knowledge-5.sqlite"), "cut").unwrap();
    assert_eq!(knowledge.passages(mail, 6).unwrap(), built_in);
}

#[test]
fn the_fetched_model_finds_answers_that_share_no_word_with_their_question() {
    let mut office = Office::new();
    let model = office.home().join("model");
    office.set("EMPLOYEE_SEARCH_MODEL", model.display());
    office.set("SSL_CERT_FILE", std::env::var("SSL_CERT_FILE").unwrap_or_default());
    office.set("MODEL_PROVIDER", "local").set("LOCAL_MODEL", "small");
    office.write("Knowledge/Evening.md", "Corkage is £12 a bottle, for wine and champagne.");
    let shop = Business::new("shop", shop::notes, shop::TUNING);
    shop.notes[..40].iter().for_each(|(name, text)| office.write(name, text));
    office.write("Inbox/q.eml", mail("q", &[], "May we bring our own prosecco?"));
    office.run("watcher-inbox");
    office.run("employee status").says("employee connect search");
    office.run("employee connect search").says("by their meaning");
    office.run("agent --preview q").says("Corkage");

    // Each is longer than the encoder reads at once.
    let many = "Could the band change somewhere quiet? ".repeat(5) + "can we bring our own prosecco";
    let long = "I was wondering, if it is not too much to ask of you, and if it would not put you out at all, \
        and if it is all the same to you, and if no one there would mind it, whether we could bring our own prosecco?";
    for (name, text) in [("many", many.as_str()), ("long", long)] {
        office.write(&format!("Inbox/{name}.eml"), mail(name, &["Subject: A question"], text));
        office.run("watcher-inbox");
        office.run(&format!("agent --preview {name}")).says("Corkage");
    }

    emoji_and_a_damaged_index_lose_no_answer(&office, &model);

    let groups = [vec![shop], businesses::unfamiliar(), businesses::unseen()];
    let scores =
        groups.each_ref().map(|group| group.iter().map(|business| found(&model, business)).sum::<usize>());
    // The floors leave room for processors that round differently.
    assert!(scores.iter().zip([48, 130, 268]).all(|(&score, floor)| score >= floor), "{scores:?}");

    let weights = model.join("model_quantized.onnx");
    let mut spoilt = std::fs::read(&weights).unwrap();
    spoilt[2_000_000..20_000_000].reverse();
    std::fs::write(&weights, spoilt).unwrap();
    assert_eq!(found(&model, &groups[0][0]), found(&office.home().join("none"), &groups[0][0]));

    std::fs::write(weights, "cut").unwrap();
    office.ok("agent --preview q");
    office.ok("employee status").says("employee connect search");
    office.run("employee connect search");
    office.run("agent --preview q").says("Corkage");
}
