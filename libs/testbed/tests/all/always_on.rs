//! The orchestrator, the undo window and the service.

use serde_json::json;
use std::sync::{Arc, Barrier};
use testbed::http::Reply;
use testbed::linkedin::{Fault, LinkedIn};
use testbed::model::{self, Model};
use testbed::samples::{ANNOUNCEMENT, mail, post_draft};
use testbed::{Office, wait_until};

const NO_UNDO: &str = "---\nundo_seconds: 0\nbriefing: off\n---\n";
/// Long enough that only events can explain what happens.
const ON_EVENTS: &str = "orchestrator --check-interval 3600";

fn with_notifier(office: &mut Office) -> String {
    office.shell(
        r#"mkdir bin; printf '#!/bin/sh\necho "$@" >> "$HOME/said"' > bin/notify-send; chmod +x bin/*"#,
    );
    format!("sh -c 'PATH=$PWD/bin:$PATH exec {ON_EVENTS}'")
}

#[test]
fn files_become_drafts_and_only_the_owners_approval_sends_one() {
    let mut office = Office::new();
    let linkedin = LinkedIn::serve(&mut office);
    office.write("Company_Handbook.md", NO_UNDO);
    office.shell("mkdir drop");
    let mut orchestrator = office.serve(&format!("{ON_EVENTS} --drop-folder drop"));
    office.hears("Watching");
    office.run("orchestrator").exits(1).says("another orchestrator");
    office.write("Inbox/deep/a.md", ANNOUNCEMENT);
    office.write("../drop/b.txt", "Are you open?");
    office.shell("echo Call the bank. >> vault/manual_input.txt");
    wait_until("all three are planned", || office.list("Plans").len() == 3);
    wait_until("the dashboard shows the draft", || office.read("Dashboard.md").contains("linkedin_draft_a_"));
    assert_eq!(linkedin.requests(), 0);
    office.shell("mv vault/Pending_Approval/linkedin* vault/Approved");
    wait_until("it is sent", || office.list("Done/linkedin_draft_").len() == 1);
    assert_eq!((orchestrator.stop(), linkedin.posts().len()), (Some(0), 1));
}

#[test]
fn an_approval_waits_for_its_undo_window_and_new_words_rest_first() {
    let mut office = Office::new();
    let linkedin = LinkedIn::serve(&mut office);
    let after = |seconds: u32| format!("env EMPLOYEE_CLOCK_AHEAD={seconds} post-approved --always-on");
    office.approve("seen.md", &post_draft("Seen."));
    office.approve("undone.md", &post_draft("Undone."));
    office.write("Approved/typed.md", "---\naction: post_linked");
    office.ok(&after(0)).says("--undo").says("for a minute");
    office.ok("approve --undo undone");
    office.write("Approved/typed.md", post_draft("Typed."));
    office.ok(&after(25));
    office.ok(&after(65));
    assert_eq!(linkedin.posts(), ["Seen."]);
    office.ok(&after(90));
    assert_eq!(linkedin.posts(), ["Seen.", "Typed."]);
}

#[test]
fn the_end_of_the_window_wakes_the_sender_and_a_stop_lets_the_send_finish() {
    let mut office = Office::new();
    LinkedIn::serve(&mut office);
    let gate = Arc::new(Barrier::new(2));
    let inside = gate.clone();
    let slow = testbed::http::serve(move |_| {
        _ = (inside.wait(), inside.wait());
        Reply::bytes(201, "").header("x-restli-id", "urn:li:share:1")
    });
    office.set("LINKEDIN_API_BASE", slow).write("Company_Handbook.md", "---\nundo_seconds: 1\n---\n");
    office.approve("a.md", &post_draft("First."));
    office.approve("b.md", &post_draft("Second."));
    let mut orchestrator = office.serve(ON_EVENTS);
    gate.wait();
    office.shell(&format!("kill -INT {}; sleep 0.5", orchestrator.0.id()));
    assert!(orchestrator.0.try_wait().unwrap().is_none());
    gate.wait();
    assert_eq!(orchestrator.stop(), Some(0));
    assert!(office.has("Done/a.md") && office.has("Approved/b.md"));
}

#[test]
fn a_slow_model_holds_up_neither_input_nor_sending_and_a_killed_agent_starts_again() {
    let mut office = Office::new();
    let (linkedin, model) = (LinkedIn::serve(&mut office), Model::serve(&mut office, |_| Reply::Stall));
    office.write("Company_Handbook.md", NO_UNDO);
    office.write("Inbox/a.md", "Call the bank.");
    let mut orchestrator = office.serve(ON_EVENTS);
    wait_until("the model is asked", || model.requests().len() == 1);
    office.write("Inbox/b.md", "Call the miller.");
    office.approve("post.md", &post_draft("Hello."));
    wait_until("the rest goes on", || office.has("Needs_Action/b.md") && linkedin.posts().len() == 1);
    office.shell(&format!("pkill -KILL -P {} -x agent", orchestrator.0.id()));
    wait_until("both are asked about", || model.requests().len() == 3);
    assert_eq!(orchestrator.stop(), Some(0));
}

#[test]
fn what_needs_the_owner_now_is_announced() {
    let mut office = Office::new();
    let (linkedin, line) = (LinkedIn::serve(&mut office), with_notifier(&mut office));
    Model::serve(&mut office, |_| model::error(429, "insufficient_quota", "Add credit"));
    office.write("Company_Handbook.md", NO_UNDO);
    linkedin.fail(Fault::TakeThen(Reply::HangUp));
    linkedin.fail(Fault::Refuse(testbed::linkedin::error(401, "EXPIRED", "Expired")));
    office.approve("a.md", &post_draft("First."));
    office.approve("b.md", &post_draft("Second."));
    office.write("Inbox/u.eml", mail("u", &[], "URGENT: the oven is on fire!"));
    let _orchestrator = office.serve(&line);
    ["-- Urgent", "-- A send has an unknown outcome", "-- Sign in again"]
        .into_iter()
        .for_each(|title| office.hears(title));
    office.shell("sleep 1; echo Call the bank. >> vault/manual_input.txt");
    office.hears("-- The model is down");
}

#[test]
fn e1_a_missed_briefing_is_written_once_on_waking() {
    let office = Office::new();
    for days in [8, 8, 15] {
        let line = format!("env EMPLOYEE_CLOCK_AHEAD={} orchestrator --check-interval 1", days * 86_400);
        let _orchestrator = office.serve(&line);
        wait_until("the week has its briefing", || {
            office.list("Briefings").len() == days / 7 && office.has("Logs/last_briefing.json")
        });
        office.shell("sleep 1.2");
    }
    assert_eq!(office.read("../said").matches("ceo-briefing:").count(), 2);
}

#[test]
fn the_originals_flags_work() {
    let mut office = Office::new();
    let model = Model::answering(&mut office, json!({}));
    office.write("Inbox/a.md", ANNOUNCEMENT);
    let before = office.tree();
    let mut orchestrator = office.serve("orchestrator --gmail --whatsapp --dry-run");
    ["[dry run] watcher-inbox", "connect gmail", "WhatsApp Web"]
        .into_iter()
        .for_each(|text| office.hears(text));
    assert!(orchestrator.stop() == Some(0) && office.tree() == before);
    let _orchestrator = office.serve("orchestrator --no-claude --check-interval 1");
    wait_until("it is planned", || office.has("Plans/a_Plan.md"));
    assert!(model.requests().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_service_is_installed_checked_without_the_shells_settings_and_removed() {
    let office = Office::new();
    office
        .shell(r#"mkdir bin; printf '#!/bin/sh\necho "$@" >> "$HOME/said"' > bin/systemctl; chmod +x bin/*"#);
    office.shell("PATH=$PWD/bin:$PATH IMAP_HOST=localhost employee service install").says("IMAP_HOST");
    let unit = office.only("../.config/systemd/user/ai-employee");
    assert!(
        office.read(&unit).contains("/orchestrator\" --vault")
            && office.read("../said").contains("--user enable")
    );
    office.shell("PATH=$PWD/bin:$PATH employee service uninstall");
    assert!(!office.has(&unit) && office.read("../said").contains("disable --now"));
    office.write("Inbox/a.md", "Call the bank.");
    office.shell("employee service install --cron | head -1 | cut -d ' ' -f 6- | sh");
    assert!(office.has("Plans/a_Plan.md"));
}

#[test]
fn a_folder_made_afresh_and_a_file_left_open_need_no_timer_and_a_kill_shows() {
    let office = Office::new();
    let mut orchestrator = office.serve(ON_EVENTS);
    office.hears("Watching");
    office
        .shell("rm -r vault/Inbox; mkdir -p vault/Inbox; sleep 0.5; echo Call the bank. > vault/Inbox/a.md");
    wait_until("the new folder is watched", || office.has("Plans/a_Plan.md"));
    office.shell(": > vault/Inbox/b.md; sleep 0.5; echo Call the miller. > vault/Inbox/b.md");
    wait_until("the file has rested", || office.has("Plans/b_Plan.md"));
    orchestrator.0.kill().unwrap();
    office.ok("env EMPLOYEE_CLOCK_AHEAD=90 dashboard");
    assert!(office.read("Dashboard.md").contains("**orchestrator** is dead"));
}

#[test]
fn a_briefing_that_is_due_is_written_once() {
    let mut office = Office::new();
    office.set("EMPLOYEE_CLOCK_AHEAD", 8 * 86_400).ok("ceo-briefing --if-due");
    office.remove(&office.only("Briefings/2"));
    office.ok("ceo-briefing --if-due");
    assert!(office.list("Briefings").is_empty());
}

#[test]
fn a_service_syncs_only_a_vault_that_has_a_remote() {
    let office = Office::new();
    office.run("employee service install --cron --sync").exits(2).says("git");
    office.shell("git init -q --bare remote; cd vault; git init -q -b main; git remote add origin ../remote");
    office.shell("employee service install --cron --sync | head -1 | cut -d ' ' -f 6- | sh");
    office.shell("git -C remote ls-tree --name-only main").says("Company_Handbook.md");
}
