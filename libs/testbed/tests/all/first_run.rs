//! `employee` with no vault.

use serde_json::json;
use testbed::Office;
use testbed::model::{self, Model};

fn newcomer() -> Office {
    Office::bare(&std::env::temp_dir(), "laptop")
}

#[test]
fn answers_fill_the_handbook_and_it_ends_on_a_draft() {
    let office = newcomer();
    office
        .shell(r#"printf 'Jo: "Baker"\nMill Bakery\nnew york\n' | employee"#)
        .says("Asleep, nothing is read")
        .says("is writable")
        .says("Re: A sample question")
        .says("Mill Bakery");
    let handbook = office.properties("Company_Handbook.md");
    assert_eq!([&handbook["name"], &handbook["time_zone"]], ["Jo: \"Baker\"", "America/New_York"]);
    office.shell("cd /; employee").says("approve --review");
    office.run("employee --name Al").exits(2).says("first run");
    office.shell("printf 'fYes, from nine.\\na' | approve --review").says("1 item decided");
    assert!(office.body(&office.only("Approved/email_draft")).contains("Yes, from nine."));
    office.ok("employee status").says("Next        `employee post-approved`");
    office.shell("post-approved; employee status").says("Next        `employee connect imap`");
}

#[test]
fn every_answer_can_be_skipped_and_a_bad_one_makes_nothing() {
    let office = newcomer();
    office.run("employee --time-zone Atlantis").exits(2).says("--time-zone");
    office.run("employee --mailbox jo").exits(2).says("--mailbox");
    office.shell("mkdir papers; touch papers/tax.txt; ! employee --vault papers").says("holds other files");
    office.ok("employee --dry-run");
    assert!(!office.has("") && !office.has("../.config"));
    office.ok("employee --business agent").says("Re: A sample question");
}

#[test]
fn a_models_key_is_tested_and_then_stored_and_a_failed_mailbox_stops_nothing() {
    let mut office = newcomer();
    Model::answering(&mut office, json!({"reply": "Yes, from nine."}));
    let closed = format!("localhost:{}", testbed::free_port());
    let flags = format!("--mailbox jo@mill.test --imap-host {closed} --smtp-host {closed} --model OpenAI");
    office.unset("OPENAI_API_KEY").write("../answers", format!("password\n{}\n", model::KEY));
    office
        .shell(&format!("! employee {flags} < answers"))
        .says("`employee connect imap` does it later")
        .says("Yes, from nine.");
    let stored = office.read("../.config/ai-employee/.env");
    assert!(stored.contains(model::KEY) && !stored.contains("IMAP"), "{stored}");
    assert!(!office.read("Company_Handbook.md").contains("password"));
    office.shell("echo sk-newer | employee connect model openai");
    let stored = office.read("../.config/ai-employee/.env");
    assert!(stored.contains("sk-newer"), "{stored}");
    office.set("ANTHROPIC_BASE_URL", format!("http://{closed}"));
    office.shell("echo wrong | employee connect model anthropic || :").says("nothing was stored");
    assert_eq!(office.read("../.config/ai-employee/.env"), stored);
}
