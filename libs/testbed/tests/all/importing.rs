//! `employee import`, on vaults written as the three Python originals write them.

use std::fs;
use testbed::Office;
use testbed::gmail::Gmail;
use testbed::linkedin::LinkedIn;
use testbed::samples::mail;
use testbed::smtp::Smtp;
use vault_core::hash::task_hash;

const IMPORT: &str = "employee import old --vault vault";
const LAUNCH: &str = "Write a LinkedIn post to announce the launch of our rye loaf.";

/// An office with no vault of ours yet.
fn office() -> Office {
    let office = Office::bare(&std::env::temp_dir(), "laptop");
    fs::create_dir_all(office.home().join("old/Needs_Action")).unwrap();
    office
}

fn old(office: &Office, path: &str, content: impl AsRef<[u8]>) {
    let path = office.home().join("old").join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn old_state(office: &Office) -> String {
    office.shell("find old -printf '%p %s %T@ %C@\\n' | sort").out
}

/// A task that silver-vault's agent has worked on. Returns its draft's name.
fn drafted(office: &Office, folder: &str, stem: &str, task: &str, post: &str) -> String {
    let (hash, source) = (task_hash(task), format!("{stem}.md"));
    let name = format!("linkedin_draft_{stem}_{hash}.md");
    let draft = format!(
        "# LinkedIn Post Approval\n\n**Title:** {stem}\n**Source Task:** {source}\n**Status:** openai_ok\n\
         **Task Hash:** {hash}\n**Risk Note:** Public\n\n---\n\n## Generated Post Text\n\n{post}\n\n---\n\n\
         *To approve, run approve.py*\n*To reject, delete this file*\n"
    );
    old(office, &format!("{folder}/{name}"), draft.replace('\n', "\r\n"));
    old(office, &format!("Done/_source_{source}"), task);
    old(office, &format!("Plans/{stem}_Plan.md"), format!("# Plan: {stem}\n"));
    name
}

fn silver(office: &Office) -> String {
    old(
        office,
        "Company_Handbook.md",
        "---\nlast_updated: a: b\nversion: 1\n---\n# Rules\n\nAlways sign as Bea.\n",
    );
    old(office, "run_log.md", "2026-02-01 10:00:00Z - Agent: processed | menu.md | openai_ok\n");
    old(
        office,
        "Logs/events_2026-02-01.jsonl",
        "{\"ts\": \"2026-02-01 10:00:00Z\", \"event\": \"agent_started\"}\n",
    );
    old(office, "Logs/posted_ids.json", r#"{"posted_hashes": ["0123456789ab"]}"#);
    old(
        office,
        "Pending_Approval/menu.md",
        "# Processed Task: menu\n\n## Original Content\n\naction: this\n",
    );
    old(office, "Inbox/idea.md", "\u{feff}Count the flour.\r\n");
    old(office, "manual_input.txt", "Order bags\n---\nCall the mill\n");
    old(
        office,
        "Needs_Action/wa_20260201_100000_1.md",
        format!("# WhatsApp Task (Simulated)\n\nSource: whatsapp_input.txt\n\n{LAUNCH}\n"),
    );
    old(office, "Sessions/Monday.md", "My own note.");
    drafted(office, "Approved", "menu", "Post about the menu", "A new menu.\n\n#bread")
}

fn by_script(id: &str, reply: &str) -> String {
    format!(
        "---\ntype: approval_request\naction: send_email\nto: Ada <ada@example.test>\nsubject: Re: Order: #7\n\
         original_gmail_id: {id}\nexpires: 2026-02-02T10:00:00.123456\nstatus: pending\n---\n\n# Email Approval\n\n\
         ## Email Draft\n\n---\n{reply}\n---\n\n## To Approve\nMove this file to Approved.\n"
    )
}

fn waiting_mail(id: &str) -> String {
    format!(
        "---\ntype: email\nfrom: Ada <ada@example.test>\nsubject: Re: Order: {id}\nreceived: 2026-02-01T10:00:00.123456\n\
         gmail_id: {id}\n---\n\n## Email Content\nDate: Friday\nStatus: paid\n\n## Suggested Actions\n- [ ] Reply\n"
    )
}

#[test]
fn a_silver_vault_moves_in_and_its_approved_post_goes_only_when_approved_again() {
    let mut office = office();
    let (linkedin, draft) = (LinkedIn::serve(&mut office), silver(&office));
    for left in [".env", "token.json", "agent.py", ".git/config", "whatsapp_session/Default/Cookies"] {
        old(&office, left, "hunter2");
    }
    old(&office, "Logs/saved.json", r#"{"refresh_token": "hunter2"}"#);
    office.shell("ln -s .env old/link.md");
    let before = old_state(&office);
    assert!(office.ok(&format!("{IMPORT} --dry-run --json")).json().len() > 10 && !office.has(""));
    office.ok(IMPORT).says("Not copied (secret): token.json").says("employee connect gmail --token");
    assert_eq!(old_state(&office), before);
    assert!(
        !office.tree().values().any(|bytes| bytes.ends_with(b"hunter2") || bytes.ends_with(b"hunter2\"}"))
    );
    for kept in
        ["Done/_source_menu.md", "Plans/menu_Plan.md", "Sessions/Monday.md", "Logs/imported/run_log.md"]
    {
        assert!(office.has(kept), "{kept}");
    }
    assert_eq!(office.body("Company_Handbook.md"), "# Rules\n\nAlways sign as Bea.");
    assert_eq!(office.read("Needs_Action/idea.md"), "Count the flour.\n");
    for line in ["watcher-manual", "agent", "post-approved"] {
        office.ok(line);
    }
    assert_eq!(office.list("Done/_source_manual").len(), 2);
    assert_eq!(office.list("Pending_Approval/linkedin_draft").len(), 1, "a stranger's words are no post");
    office.run("approve --all");
    assert!(office.has(&format!("Pending_Approval/{draft}")));
    office.ok(&format!("approve {draft}"));
    office.ok("post-approved");
    assert_eq!(linkedin.posts(), ["A new menu.\n\n#bread"]);
    assert!(office.has("Done/menu.md"));
    office.ok("employee archive --before 2999-01-01");
    let settled = office.tree();
    office.ok(IMPORT).says("Imported 0 files");
    assert!(office.tree() == settled);
    office.ok("evidence-pack verify");
    office.ok("evidence-pack --out pack.zip");
    office.ok("evidence-pack verify pack.zip");

    old(&office, "manual_input.txt", "Order bags\n---\nCall the mill\n---\nOil the oven\n");
    old(&office, "Company_Handbook.md", "Always sign as Bee.\n");
    office.shell("echo more >> old/run_log.md; mv old/Inbox/idea.md old/Needs_Action/");
    office.ok(IMPORT).says("Imported 3 files");
    assert_eq!(office.read("manual_input.txt").trim(), "---\nOil the oven");
    assert_eq!(office.body("Company_Handbook.md"), "Always sign as Bee.");
    assert!(office.read(&office.only("Logs/imported/run_log")).ends_with("more\n"));
}

#[test]
fn a_posted_hash_holds_that_tasks_post_until_it_is_resent() {
    let mut office = office();
    let (linkedin, task) = (LinkedIn::serve(&mut office), format!("\u{feff}{LAUNCH}"));
    let draft = drafted(&office, "Approved", "launch", &task, "Rye is here.");
    old(&office, "Logs/posted_ids.json", format!("{{\"posted_hashes\": [\"{}\"]}}", task_hash(&task)));
    office.ok(IMPORT);
    office.run(&format!("approve {draft}")).exits(1).says("--resend");
    office.take("again.md", &task);
    office.ok("approve linkedin_draft_again");
    office.run("post-approved").says("The old vault has sent this already");
    assert!(linkedin.posts().is_empty());
    office.ok(&format!("approve --resend {draft}"));
    office.ok("post-approved");
    assert_eq!(linkedin.posts(), ["Rye is here."]);
    office.ok("evidence-pack verify");
}

#[test]
fn mail_drafts_hold_only_the_reply_and_sent_ones_stay_sent() {
    let mut office = office();
    let smtp = Smtp::serve(&mut office);
    let by_qwen = "---\ntype: email_approval\nfrom: eve@example.test\nsubject: Price: ten\ngmail_id: b2\n---\n\
        ## Original Email\n```\n**To:** other@example.test\nHow much?\n```\n## Draft Response\n\n\
        **To:** eve@example.test\n\n```\nTen cost $40.\n```\n\nMove this file to Approved.\n";
    old(&office, "Approved/EMAIL_Order_a1.md", by_script("a1", "We deliver on Friday."));
    old(&office, "Pending_Approval/EMAIL_APPROVAL_Price_b2.md", by_qwen);
    old(
        &office,
        "Approved/EMAIL_Sent_c3.md",
        by_script("c3", "Once.") + "\n**Sent:** today\n**Gmail ID:** 9\n**Status:** ok\n",
    );
    old(&office, "Approved/EMAIL_Logged_d4.md", by_script("d4", "Once only."));
    old(
        &office,
        "Logs/email_actions.json",
        r#"[{"type": "email_sent", "gmail_id": "8", "original_gmail_id": "d4"}]"#,
    );
    old(&office, "Approved/EMAIL_Odd_e5.md", by_script("e5", "## Email Draft\nWhich one?"));
    old(&office, "Approved/Pay.md", "# APPROVAL REQUEST: Pay the mill\n\n- [x] APPROVE\n");
    office.run(IMPORT).exits(1).says("EMAIL_Odd_e5.md is now a review note");
    assert!(office.list("Approved/").is_empty());
    for name in office.list("Pending_Approval/") {
        office.rename(&format!("Pending_Approval/{name}"), &format!("Approved/{name}"));
    }
    office.run("post-approved");
    let sent: Vec<_> = (smtp.deliveries().iter())
        .map(|mail| {
            format!("{} | {} | {}", mail.recipients[0], mail.message().subject().unwrap(), mail.text().trim())
        })
        .collect();
    let expected = [
        "eve@example.test | Re: Price: ten | Ten cost $40.",
        "ada@example.test | Re: Order: #7 | We deliver on Friday.",
    ];
    assert_eq!(sent, expected);
    assert_eq!(office.list("Pending_Approval/").len(), 2);
    office.ok("evidence-pack verify");
}

#[test]
fn seen_mail_makes_no_second_task_and_waiting_mail_stays_a_strangers() {
    let mut office = office();
    let gmail = Gmail::serve(&mut office);
    let ids = ["a", "b", "c", "d", "new"].map(|id| gmail.receive(mail(id, &[], "Can you deliver?")));
    let snippet = "# Email Task\n\nFrom: Bo <bo@github.com>\nSubject: Hi\nDate: Sun, 1 Feb 2026 10:00:00 +0000\n\n\
        ## Snippet\nOpen on Sunday?\n\nSource: Gmail\nAllowed Domain: yes\nStatus: New\n";
    old(&office, &format!("Inbox/email_20260201_100000_{}.md", ids[0]), snippet);
    old(&office, "Logs/processed_emails.json", format!("[\"{}\"]", ids[1]));
    old(&office, ".gmail_watcher_state.json", format!("{{\"processed_ids\": [\"{}\"]}}", ids[2]));
    old(&office, "Needs_Action/EMAIL_Order.md", [waiting_mail(&ids[3]).as_bytes(), b"\xff"].concat());
    old(&office, "Needs_Action/FILE_run.md", "---\ntype: file_drop\noriginal_name: run.py\n---\nA file.\n");
    old(&office, "Needs_Action/FILE_run.py", "print()");
    office.ok(IMPORT);
    for task in office.list("Needs_Action/") {
        assert_eq!(office.properties(&format!("Needs_Action/{task}"))["origin"], "outside");
    }
    let task = office.only("Needs_Action/email_2026");
    assert_eq!(office.body(&task), "```text\nOpen on Sunday?\n```");
    assert_eq!(office.properties(&task)["from"], "bo@github.com");
    assert!(
        office.properties("Needs_Action/EMAIL_Order.md")["received"]
            .as_str()
            .unwrap()
            .starts_with("2026-02-01")
    );
    assert!(office.body("Needs_Action/EMAIL_Order.md").contains("Date: Friday\nStatus: paid\n"));
    assert_eq!(office.read("Attachments/FILE_run/FILE_run.py"), "print()");
    office.ok("watcher-gmail");
    assert_eq!(office.list("Needs_Action/").len(), 4);
    office.ok("agent");
}

#[test]
fn a_vault_in_use_keeps_its_own_and_what_cannot_be_read_is_kept() {
    let office = office();
    office.ok("employee init");
    office.write("Company_Handbook.md", "---\nname: Bea\n---\nBe brief.\n");
    office.take("menu.md", "Print the menu.");
    let draft = silver(&office);
    old(&office, "Needs_Action/latin.md", b"caf\xe9");
    old(
        &office,
        "Logs/posted_ids.json",
        format!("{{\"posted_hashes\": [\"{}\", \"01", task_hash("Post about the menu")),
    );
    office.run(IMPORT).exits(1).says("Quarantine/latin.md").says("posted_ids.json is damaged");
    assert_eq!(
        office.read("Company_Handbook.md"),
        "---\nname: Bea\n---\nBe brief.\n\n# Rules\n\nAlways sign as Bea.\n"
    );
    assert_eq!(office.read("Done/_source_menu.md"), "Print the menu.");
    let properties = office.properties(&format!("Pending_Approval/{draft}"));
    assert!(properties["source"] == "[[_source_menu_2]]" && properties["status"] == "repeat");
    assert!(office.has("Plans/menu_2_Plan.md") && office.has("Logs/imported/posted_ids.json"));
    office.ok("evidence-pack verify");
}

#[test]
fn a_crash_doubles_nothing() {
    let imported = |crash: Option<usize>| {
        let office = office();
        silver(&office);
        let died =
            crash.is_none_or(|at| office.run(&format!("env EMPLOYEE_CRASH_AT={at} {IMPORT}")).code == 137);
        office.ok(IMPORT);
        let names: Vec<_> = office.tree().into_keys().filter(|path| !path.starts_with("Logs/seen")).collect();
        died.then(|| {
            (
                names,
                office.read("manual_input.txt"),
                office.read("Company_Handbook.md"),
                office.events("file_imported").len(),
            )
        })
    };
    let undisturbed = imported(None).unwrap();
    let crashed: Vec<_> = (1..).step_by(6).map_while(|at| imported(Some(at))).collect();
    assert!(crashed.len() > 3);
    crashed.iter().for_each(|after| assert_eq!(*after, undisturbed));
}

#[test]
fn the_wrong_folders_are_refused() {
    let office = office();
    office.shell("ln -s old alias");
    let before = old_state(&office);
    for new in ["old", "old/new", "alias/a/b", "."] {
        office.run(&format!("employee import old --vault {new}")).exits(2).says("one inside the other");
    }
    office.run("employee import old --vault missing/../old/new").exits(2);
    office.run("employee import missing --vault vault").exits(2).says("is not a vault");
    office.ok("employee init");
    office.run("employee import vault --vault other").exits(2).says("already a vault of this product");
    assert_eq!(old_state(&office), before);
}

fn warnings(office: &Office, name: &str) -> String {
    office.properties(&format!("Pending_Approval/{name}"))["warnings"].to_string()
}

#[test]
fn a_secret_is_told_by_what_it_holds() {
    let office = office();
    let token = "{\"refresh_token\" : \"hunter2\"}";
    let secrets = [
        ("token.json.bak", token),
        ("token.json~", token),
        ("Done/gmail_token.json.old", token),
        ("env.txt", "export OPENAI_API_KEY=sk-hunter2"),
        ("Done/server.key", "-----BEGIN PRIVATE KEY-----\nhunter2"),
    ];
    let ordinary = ["Done/Keynote.key", "Done/FILE_coaching_session.json", "Done/Sessions/call.pdf"];
    secrets.iter().for_each(|(path, text)| old(&office, path, text));
    ordinary.iter().chain(&["Needs_Action/FILE_pitch.key"]).for_each(|path| old(&office, path, "PK"));
    office.ok(IMPORT);
    assert!(!office.tree().values().any(|bytes| String::from_utf8_lossy(bytes).contains("hunter2")));
    assert!(
        ordinary.iter().all(|path| office.has(path)) && office.has("Attachments/FILE_pitch/FILE_pitch.key")
    );
}

#[test]
fn a_mail_keeps_all_its_words_or_warns() {
    let office = office();
    let prices = "Hi A,\nPrices:\n---\n* Roof 500\n* Door 200\n\nValid until Friday.";
    let trip = "From: Paris\nTo: Rome\nPrice: 200";
    let cases = [
        ("", "To: b@example.test\nSubject: Re: Hi\nBody:\nHi B", "Hi B", false),
        ("", "To: b@example.test\nBcc: c@example.test\n\nHi B", "Hi B", true),
        ("", trip, trip, true),
        ("**Bcc:** c@example.test\n", "Hi B", "Hi B", true),
        ("**Attachment:** invoice.pdf\n", "Hi B", "Hi B", true),
    ];
    for (n, (head, fenced, ..)) in cases.iter().enumerate() {
        let draft = format!(
            "---\ntype: email_approval\nsubject: Hi\n---\n## Draft Response\n**To:** b@example.test\n{head}```\n{fenced}\n```\n"
        );
        old(&office, &format!("Pending_Approval/{n}.md"), draft);
    }
    old(&office, "Pending_Approval/prices.md", by_script("a1", prices));
    office.ok(IMPORT);
    assert_eq!(office.body("Pending_Approval/prices.md"), prices);
    for (n, (.., words, warns)) in cases.into_iter().enumerate() {
        assert_eq!(office.body(&format!("Pending_Approval/{n}.md")), words);
        assert_eq!(warnings(&office, &format!("{n}.md")).contains('"'), warns, "{n}");
    }
}

#[test]
fn no_doubtful_post_goes_unasked() {
    let office = office();
    let pending = |stem, post| drafted(&office, "Pending_Approval", stem, stem, post);
    let cut = pending("cut", "Hook\n---\n* More");
    let strangers = pending("li_20260301_100000_1", "Theirs is best.");
    let edited = pending("edited", "Old words.");
    pending("sent", "Once.");
    pending("plain", "Fine.");
    office.ok(IMPORT);
    pending("edited", "Other words.");
    office.ok(IMPORT);
    pending("edited", "New words.");
    let event = format!("{{\"event\": \"linkedin_posted_and_done\", \"hash\": \"{}\"}}\n", task_hash("sent"));
    old(&office, "Logs/events_2026-03-01.jsonl", event);
    office.ok(IMPORT);
    office.run("approve --all");
    assert!(office.only("Approved/").contains("plain"));
    assert!(
        warnings(&office, &cut).contains("goes on") && warnings(&office, &strangers).contains("stranger")
    );
    assert_eq!(office.body(&format!("Pending_Approval/{edited}")), "New words.");
    assert_eq!(office.list("Pending_Approval/linkedin_draft_edited").len(), 3);
    assert!(office.read(&format!("Done/{edited}")).contains("Old words."), "nothing is overwritten");
    assert!(
        office.read(&office.only("Pending_Approval/linkedin_draft_sent")).contains("has sent this already")
    );
    let settled = office.tree();
    office.ok(IMPORT);
    assert!(office.tree() == settled);
    office.ok("evidence-pack verify");
}

#[test]
fn tasks_keep_their_words_their_author_and_their_identity() {
    let office = office();
    old(&office, "Needs_Action/FILE_offer.md", "One\n\n## Suggested Actions\nPay by Friday\n");
    old(&office, "Needs_Action/FILE_doc.md", "---\ntype: file_drop\n---\nA file.");
    old(&office, "Needs_Action/FILE_doc.txt", "v1");
    old(&office, "Inbox/LINKEDIN_launch.md", LAUNCH);
    old(&office, "Inbox/todo.md", "# Email Tasks this week\n");
    for id in ["a1", "b2"] {
        let mail = waiting_mail("same").replace("id: same", &format!("id: {id}"));
        old(&office, &format!("Needs_Action/EMAIL_{id}.md"), mail);
        old(&office, &format!("Pending_Approval/{id}.md"), by_script(id, "Thanks."));
    }
    old(&office, "Logs/email_actions.json", r#"[{"original_gmail_id": "a1"}]"#);
    office.ok(IMPORT);
    assert!(office.body("Needs_Action/FILE_offer.md").contains("Pay by Friday"));
    assert_eq!(office.read("Needs_Action/LINKEDIN_launch.md"), LAUNCH);
    assert_eq!(office.read("Needs_Action/todo.md"), "# Email Tasks this week\n");
    assert!(
        warnings(&office, "a1.md").contains("--resend") && !warnings(&office, "b2.md").contains("--resend")
    );
    old(&office, "Needs_Action/FILE_doc.txt", "v2");
    office.ok(IMPORT);
    assert_eq!(office.read("Attachments/FILE_doc_2/FILE_doc.txt"), "v2");
    office.ok("agent");
    for name in office.list("Pending_Approval/") {
        assert!(!office.read(&format!("Pending_Approval/{name}")).contains("in_reply_to"), "{name}");
    }
}
