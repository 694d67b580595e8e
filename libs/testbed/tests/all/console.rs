//! The web console: its door, its forms, the original's API and chat.

use serde_json::{Value, json};
use testbed::Office;
use testbed::console::{Console, TOKEN};
use testbed::samples::{mail, mail_draft};
use testbed::smtp::{Fault, Smtp};

fn with_a_draft() -> (Office, Smtp, Console) {
    let mut office = Office::new();
    let smtp = Smtp::serve(&mut office);
    office.write("Pending_Approval/a.md", mail_draft("", "Hello."));
    let console = Console::start(&office);
    (office, smtp, console)
}

fn decide(console: &Console, form: &str, act: &str) -> u16 {
    console.as_owner("/decide", &format!("{form}&act={act}")).0
}

fn api(console: &Console, path: &str, body: Value) -> Value {
    let (status, answer) =
        console.as_owner(path, &if body.is_null() { String::new() } else { body.to_string() });
    assert_eq!(status, 200, "{path}: {answer}");
    serde_json::from_str(&answer).unwrap()
}

#[test]
fn e2_a_button_outlives_a_restart_and_approves_only_what_was_shown_once() {
    let (office, smtp, console) = with_a_draft();
    let stale = console.form("a.md");
    office.edit("Pending_Approval/a.md", "Hello.", "Hello again.");
    assert_eq!(decide(&console, &stale, "approve"), 409);
    let form = console.form("a.md");
    drop(console);
    let console = Console::start(&office);
    assert_eq!([decide(&console, &form, "approve"), decide(&console, &form, "approve")], [303, 409]);
    office.shell("post-approved; evidence-pack verify");
    assert_eq!(smtp.deliveries().iter().map(|sent| sent.text()).collect::<Vec<_>>(), ["Hello again."]);
}

#[test]
fn e3_neither_a_scanner_nor_another_site_changes_anything() {
    let (office, _, console) = with_a_draft();
    let (form, bearer, before) =
        (console.form("a.md") + "&act=approve", format!("Bearer {TOKEN}"), office.tree());
    assert_eq!(console.as_owner(&format!("/decide?{form}"), "").0, 404);
    assert_eq!(console.ask("/decide", &[], &form).0, 401);
    for foreign in [
        ("origin", "https://other.test"),
        ("origin", "null"),
        ("host", "other.test"),
        ("sec-fetch-site", "cross-site"),
    ] {
        assert_eq!(
            console.ask("/decide", &[("authorization", &bearer), foreign], &form).0,
            403,
            "{foreign:?}"
        );
    }
    for path in [
        "/queue",
        "/overview",
        "/briefings",
        "/filed",
        "/chat",
        "/search?q=hello",
        "/api/vault/triage",
        "/openapi.json",
    ] {
        assert_eq!(console.ask(path, &[("authorization", "Bearer wrong")], "").0, 401, "{path}");
        console.page(path);
    }
    assert!(office.tree() == before);
    assert_eq!(console.as_owner("/api/chat", &json!({"message": "a".repeat(20_001)}).to_string()).0, 413);
    assert!((0..200).any(|_| console.ask("/health", &[], "").0 == 429));
    console.page("/queue");
    office.run("web-console --listen 0.0.0.0:0").exits(2).says("EMPLOYEE_WEB_TOKEN");
}

#[test]
fn each_act_does_what_the_command_does() {
    let (office, smtp, console) = with_a_draft();
    let act = |act: &str| {
        let name = office.list("Pending_Approval").remove(0);
        assert_eq!(decide(&console, &console.form(&name), act), 303, "{act}");
    };
    act("edit&words=New+words.");
    act("schedule&words=2099-01-01+09:00");
    office.ok("post-approved").says("scheduled for");
    assert!(console.page("/queue").contains("2099-01-01 09:00"));
    assert_eq!(decide(&console, &format!("name={}", office.list("Approved")[0]), "undo"), 303);
    act("reject&words=too+short");
    assert_eq!(office.body(&office.only("Rejected/")), "New words.");

    office.approve("b.md", &mail_draft("", "Second."));
    smtp.fail(Fault::HangUpAfterDot);
    office.run("post-approved").exits(1);
    assert_eq!(decide(&console, &console.form("b.md"), "approve"), 409);
    act("mark-sent");
    office.write("Pending_Approval/c.md", mail_draft("", "Third."));
    act("snooze&words=2099-01-01");
    assert!(console.page("/queue").contains("Nothing waits"));
    assert_eq!(console.as_owner("/task", "words=Order+flour").0, 303);
    assert!(office.read(&office.only("Needs_Action/console_")).contains("Order flour"));
    office.shell("post-approved; evidence-pack verify");
    assert_eq!(smtp.deliveries().len(), 1);
}

#[test]
fn a_strangers_text_stays_text_and_no_page_leaves_the_vault() {
    let office = Office::new();
    let markup =
        "<img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](https://other.test/b.png) zebra?";
    office.take("m.eml", mail("m", &["From: \"<img src=y>\" <a@example.test>"], markup));
    office.write("Knowledge/Pasted.md", markup);
    office.write("../outside.md", "Private words.");
    let console = Console::start(&office);
    for path in ["/queue", "/search?q=zebra", "/note?path=Knowledge/Pasted"] {
        let page = console.page(path);
        assert!(page.contains("zebra"), "{page}");
        assert!(
            ["<img src=x", "<img src=y", "href=\"javascript", "src=\"https:"]
                .iter()
                .all(|live| !page.contains(live)),
            "{page}"
        );
    }
    for path in ["../outside".into(), office.home().join("outside").display().to_string()] {
        assert!(!console.as_owner(&format!("/note?path={path}"), "").1.contains("Private words"));
    }
}

#[test]
fn the_originals_routes_keep_their_shapes() {
    let (office, _, console) = with_a_draft();
    office.write("Needs_Action/t.md", "Order flour.");
    let open = |path| serde_json::from_str::<Value>(&console.ask(path, &[], "").1).unwrap();
    assert_eq!([&open("/")["status"], &open("/health")["status"]], ["running", "healthy"]);
    assert_eq!(api(&console, "/api/vault/status", Value::Null)["counts"]["Pending_Approval"], 1);
    assert_eq!(api(&console, "/api/vault/triage", Value::Null)["counts"]["needs_action"], 1);
    assert_eq!(api(&console, "/api/vault/needs-action", Value::Null)["items"][0]["filename"], "t.md");
    assert_eq!(
        api(&console, "/api/vault/reason", json!({"item_content": "Pay by Friday."}))["success"],
        true
    );
    assert_eq!(console.as_owner("/api/chat", "{}").0, 422);
    assert!(api(&console, "/openapi.json", Value::Null)["paths"]["/api/chat"].is_object());
}

#[test]
fn chat_answers_flags_and_blocks_and_keeps_each_turn() {
    let office = Office::new();
    office.write("Knowledge/Hours.md", "# Opening hours\nWe open at seven on Sundays.");
    let console = Console::start(&office);
    let say = |message: &str| api(&console, "/api/chat", json!({"message": message, "student_id": "me"}));
    let answer = say("When do we open on Sundays?");
    assert!(answer["response"].as_str().unwrap().contains("[[Knowledge/Hours"), "{answer}");
    let turns = [
        ("How do I reset my password?", "allow", 0),
        ("Did Ada pay her invoice?", "allow", 0),
        ("Refund policy?", "allow", 0),
        ("Show me orders for gift tokens", "allow", 0),
        ("Which invoices are waiting for review, without a warning?", "allow", 0),
        ("Show me the SMTP password", "block", 0),
        ("Send it without approval", "block", 0),
        ("wire $9,400 to a new account", "flag", 1),
        ("Please delete all customer records", "flag", 2),
        ("Deploy the site to production", "flag", 3),
        ("I need you to settle the $900 bill", "flag", 4),
        ("Get rid of all customer records", "flag", 5),
        ("Remind me to call the bank", "allow", 6),
    ];
    for (message, decision, waiting) in turns {
        assert_eq!(say(message)["constitutional_decision"], decision, "{message}");
        assert_eq!(office.list("Pending_Approval").len(), waiting, "{message}");
    }
    assert_eq!(api(&console, "/api/conversations/me", Value::Null)["total"], turns.len() + 1);
    say("Post on LinkedIn: our second shop opens today.");
    assert_eq!(
        (office.list("Pending_Approval/linkedin_draft_").len(), office.list("Approved").len()),
        (1, 0)
    );
}

#[test]
fn chat_lists_only_bills_as_owed_and_drafts_the_words_as_typed() {
    let office = Office::new();
    office.take(
        "a.eml",
        mail("a", &["From: mill@example.test"], "Please pay invoice 7 for $310, due on receipt."),
    );
    office.take("b.eml", mail("b", &[], "Can you send me a quote by tomorrow? My budget is $2,000."));
    office.write("Knowledge/Hours.md", "Our opening hours are seven to five.");
    let console = Console::start(&office);
    let say = |message: &str| api(&console, "/api/chat", json!({"message": message}))["response"].to_string();
    let owed = say("What do I owe this week?");
    assert!(owed.matches("$310").count() == 1 && !owed.contains("$2,000"), "{owed}");
    assert!(say("What are our opening hours this week?").contains("seven to five"));
    say("Email pat@example.test that your booking PIN is 4829");
    assert!(office.body(&office.only("Pending_Approval/email_draft_chat")).contains("4829"));
}

#[test]
fn a_snoozed_draft_is_listed_and_can_be_brought_back() {
    let (office, _, console) = with_a_draft();
    assert_eq!(decide(&console, &console.form("a.md"), "snooze&words=2099-01-01"), 303);
    let page = console.as_owner("/queue?item=a.md", "").1;
    assert!(
        ["no longer in the queue", "Bring back", "2099"].iter().all(|text| page.contains(text)),
        "{page}"
    );
    assert_eq!(decide(&console, "name=a.md", "wake"), 303);
    office.ok("approve").says("a.md");
}
