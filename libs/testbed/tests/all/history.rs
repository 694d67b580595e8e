//! An old vault: the monthly logs, `employee archive` and `employee forget`.

use serde_json::json;
use testbed::Office;
use testbed::console::Console;
use testbed::model::Model;
use testbed::samples::{mail, mail_draft};
use testbed::smtp::Smtp;

const DAY: u64 = 86_400;
const SARA: &str = "From: Sara Khan <sara@khan.test>";
const ARCHIVE_ALL: &str = "employee archive --before 2099-01-01";

/// Sara and Ada have each had an answer, and a second mail of Sara's waits.
fn with_a_past() -> (Office, Smtp) {
    let mut office = Office::new();
    let smtp = Smtp::serve(&mut office);
    Model::answering(&mut office, json!({"reply": "Yes, gladly."}));
    office.write("Contacts/Sara Khan.md", "---\nemail: sara@khan.test\n---\nLikes rye.\n");
    office.take("from sara.eml", mail("s1", &[SARA], "Do you bake pumpernickel?"));
    office.take("ada.eml", mail("a1", &[], "Do you bake focaccia?"));
    office.write("Approved/by hand.md", mail_draft("", "Hello, Ada."));
    office.shell("approve --all; post-approved");
    office.take("again.eml", mail("s2", &[SARA], "And pumpernickel rolls?"));
    office.shell("post-approved; dashboard; ceo-briefing");
    assert_eq!(smtp.deliveries().len(), 3);
    (office, smtp)
}

fn files_naming(office: &Office, words: &[&str]) -> Vec<String> {
    let names = |text: &str| words.iter().any(|word| text.to_lowercase().contains(word));
    let tree = office.tree().into_iter();
    tree.filter(|(path, bytes)| names(path) || names(&String::from_utf8_lossy(bytes)))
        .map(|(path, _)| path)
        .collect()
}

#[test]
fn the_logs_for_people_start_afresh_each_month_whenever_a_program_dies() {
    let (start, _) = with_a_past();
    let (month, old) = (chrono::Utc::now().format("%Y-%m"), start.read("run_log.md"));
    for point in 1..12 {
        let mut office = start.copy("laptop");
        office.set("EMPLOYEE_CLOCK_AHEAD", 40 * DAY).write("manual_input.txt", "Call the bank.");
        office.run(&format!("env EMPLOYEE_CRASH_AT={point} watcher-manual"));
        office.shell("watcher-manual; agent");
        assert_eq!(office.read(&format!("Logs/run_log_{month}.md")), old);
        assert_eq!(office.read("run_log.md").matches("manual_task_ingested").count(), 1);
        assert!(!office.read("prompt_history.md").contains("focaccia"));
        office.ok("evidence-pack trace ada").says(&format!("Prompt: Logs/prompt_history_{month}.md"));
    }
}

#[test]
fn archived_items_are_still_found_traced_verified_and_never_repeated() {
    let (mut office, smtp) = with_a_past();
    office.write("Plans/My own.md", "Grow.");
    let (before, console) = (office.tree(), Console::start(&office));
    assert!(console.page("/search?q=focaccia").contains("_source_ada"));
    office.ok("employee archive --before 2020-01-01").says("0 items");
    office.ok(&format!("{ARCHIVE_ALL} --dry-run")).says("3 items");
    assert!(office.tree() == before);

    office.set("EMPLOYEE_CLOCK_AHEAD", 40 * DAY).take("later.md", "Call the bank.");
    office.ok(ARCHIVE_ALL).says("3 items");
    office.ok(ARCHIVE_ALL).says("0 items");
    assert_eq!(office.list("Done"), ["_source_again.md", "_source_later.md"]);
    assert!(
        office.has("Plans/My own.md")
            && !office.has("Attachments/ada")
            && office.list("Logs/run_log_").is_empty()
    );
    assert!(console.page("/search?q=focaccia").contains("_source_ada"));
    assert!(console.page("/note?path=Done/_source_ada.md").contains("focaccia"));
    office.ok("evidence-pack trace ad").says("focaccia").says("Prompt: ").says("It matches the approval");
    office
        .shell("evidence-pack verify; evidence-pack --out all.zip; evidence-pack verify all.zip")
        .says("3 sends");

    office.write("Approved/by hand.md", mail_draft("", "Hello, Ada."));
    office.run("post-approved").exits(1).says("It repeats");
    office.shell("approve --resend 'by hand'; post-approved; evidence-pack verify");
    assert!(office.has("Done/by hand_2.md") && smtp.deliveries().len() == 4);
    office.take("ada.md", "Call Ada.");
    assert!(office.has("Plans/ada_2_Plan.md"));
    office.shell("rm -r vault/Archive");
    office.run("evidence-pack verify").exits(1).says("this receipt is missing");
}

#[test]
fn an_archive_loses_nothing_whenever_it_dies() {
    let (start, _) = with_a_past();
    for point in [1, 2, 3, 6, 11] {
        let office = start.copy("laptop");
        office.run(&format!("env EMPLOYEE_CRASH_AT={point} {ARCHIVE_ALL}")).exits(137);
        office
            .shell(&format!("{ARCHIVE_ALL}; evidence-pack verify; evidence-pack trace ada"))
            .says("focaccia");
        assert_eq!(office.list("Archive").len(), 1);
    }
}

#[test]
fn a_forgotten_person_leaves_no_trace_and_the_evidence_verifies() {
    for is_archived in [false, true] {
        let (office, smtp) = with_a_past();
        office.write("Knowledge/Regulars.md", "Sara Khan comes on Fridays.");
        is_archived.then(|| office.ok(ARCHIVE_ALL));
        let seen_keys = || office.shell("cut -c-16 vault/Logs/seen/*/*").out;
        let (before, keys) = (office.tree(), seen_keys());
        office.run("employee forget Sara").exits(2).says("_source_from sara.md").says("--yes");
        office.run("sh -c 'echo n | employee forget sara@khan.test'").exits(1).says("nothing was erased");
        office.run("employee forget nobody@khan.test --yes").exits(1).says("holds nothing");
        assert!(office.tree() == before);

        office.shell("echo y | employee forget Sara").says("left for you:\n    Knowledge/Regulars.md\n");
        assert_eq!(files_naming(&office, &["sara", "pumpernickel"]), ["Knowledge/Regulars.md"]);
        office.shell("! grep -ril 'sara\\|pumpernickel' .cache");
        office.ok("evidence-pack verify").says("3 sends").says("had names erased");
        office.shell("evidence-pack --out all.zip; evidence-pack verify all.zip");
        office.run("evidence-pack trace 'from sara'").exits(1);
        office
            .ok("evidence-pack trace ada")
            .says("focaccia")
            .says("Prompt: ")
            .says("It matches the approval");

        assert_eq!(seen_keys(), keys);
        office.write("Approved/next.md", mail_draft("", "Goodbye."));
        office.shell("post-approved; evidence-pack verify");
        assert_eq!((smtp.deliveries().len(), office.list("Pending_Approval").len()), (4, 0));
    }
}

#[test]
fn a_rewritten_line_needs_the_event_that_owns_up_to_it() {
    let (office, _) = with_a_past();
    office.ok("employee forget Sara --yes");
    office.shell("sed -i /contact_forgotten/d vault/Logs/events_*");
    office.run("evidence-pack verify").exits(1).says("not by `employee forget`");
    office.edit("Logs/outbox.jsonl", "(erased)", "another");
    office.run("evidence-pack verify").exits(1).says("this line was changed");
}

#[test]
fn a_damaged_digest_of_the_outbox_lets_no_repeat_through() {
    let (office, smtp) = with_a_past();
    office.shell("truncate -s -64 .cache/ai-employee/*/outbox-digest");
    office.write("Approved/copy.md", mail_draft("", "Hello, Ada."));
    office.run("post-approved").exits(1).says("It repeats");
    assert_eq!(smtp.deliveries().len(), 3);
}

#[test]
fn forgetting_erases_nothing_of_anyone_elses_and_keeps_the_guard_against_an_old_copy() {
    let (office, _) = with_a_past();
    office.write("Contacts/Will Smith.md", "---\nemail: will@smith.test\n---\n");
    office.write(
        "../chat.txt",
        "13/01/2026, 10:00 - Will: Any rye?\n13/01/2026, 10:01 - Me: Yes\n13/01/2026, 10:02 - Will: Two?\n",
    );
    office.ok("watcher-whatsapp --import chat.txt --me Me");
    office.take(
        "bob.eml",
        mail("b", &["From: bob@b.test", "Reply-To: sara@khan.test, bob@b.test"], "Will you bake?"),
    );
    office.take("own.md", "Email Sara that it is ready. Also renew the lease.");
    office.approve("next.md", &mail_draft("", "Goodbye."));
    office.shell("cp -a vault old; post-approved; employee forget Will --yes; employee forget Sara --yes; evidence-pack verify");
    assert!(
        office.list("Done/_source_wa").is_empty()
            && office.read("prompt_history.md").contains("Will you bake?")
    );
    assert!(
        ["Contacts/Will Smith.md", "Done/_source_bob.md", "Done/_source_own.md"]
            .iter()
            .all(|path| office.has(path))
    );
    office.run("post-approved --vault old").exits(1).says("newer copy");
}

#[test]
fn each_machine_forgets_in_its_own_logs() {
    let (office, _) = with_a_past();
    office
        .ok("env EMPLOYEE_MACHINE=desk employee forget Sara --yes")
        .says("left for you:\n    prompt_history.md");
    office.shell("evidence-pack verify; employee forget sara@khan.test --yes; evidence-pack verify");
    assert_eq!(files_naming(&office, &["sara", "pumpernickel"]), [""; 0]);
}
