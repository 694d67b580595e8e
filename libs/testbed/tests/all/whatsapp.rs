//! WhatsApp's Cloud API: the webhook, replies, and connecting.

use crate::sending::{Service, status};
use serde_json::{Value, json};
use testbed::http::{self, Reply};
use testbed::meta::{self, Fault, Meta, Webhook, delivery, message, text};
use testbed::{Office, Shared, wait_until};

const QUESTION: &str = "Do you deliver on Sundays?";
const FILL_GAPS_AND_APPROVE: &str =
    r"sed -i 's/\[?: [^]]*\]/yes/g' vault/Pending_Approval/whatsapp_draft_*; approve whatsapp_draft_";

fn connected() -> (Office, Meta, Webhook) {
    let mut office = Office::new();
    let meta = Meta::serve(&mut office);
    let webhook = Webhook::listen(&office);
    (office, meta, webhook)
}

fn tasks(office: &Office) -> Vec<String> {
    office.list("Needs_Action/wa_").iter().map(|name| office.read(&format!("Needs_Action/{name}"))).collect()
}

fn approve_a_reply(office: &Office, webhook: &Webhook, message: Value) {
    webhook.deliver(&[message]);
    office.shell(&format!("agent; {FILL_GAPS_AND_APPROVE}"));
}

#[test]
fn a_signed_message_ends_as_one_approved_reply_across_kills() {
    let (office, meta, mut webhook) = connected();
    webhook.deliver(&[text("wamid.1", QUESTION)]);
    webhook.program.0.kill().unwrap();
    let task = office.properties(&office.only("Needs_Action/wa_"));
    assert_eq!((&task["from"], &task["from_name"]), (&json!("+447700900123"), &json!("Ada Buyer")));
    approve_a_reply(&office, &Webhook::listen(&office), text("wamid.1", QUESTION));
    meta.fail(Fault::TakeThen(Reply::Stall));
    let mut sender = office.spawn("post-approved");
    wait_until("Meta has it", || meta.sent().len() == 1);
    sender.kill().and_then(|()| sender.wait()).unwrap();
    office.run("post-approved").exits(1).says("[UNKNOWN]");
    office.shell("approve --mark-sent whatsapp_draft_; agent; post-approved; evidence-pack verify");
    let ([sent], receipt) = (&meta.sent()[..], office.only("Done/whatsapp_draft_")) else {
        panic!("not one reply")
    };
    assert_eq!((&sent["to"], &sent["text"]["body"]), (&task["from"], &json!(office.body(&receipt))));
    assert_eq!(sent["biz_opaque_callback_data"], office.properties(&receipt)["attempt"]);
    assert_eq!(office.list("Done/_source_").len(), 1);
}

#[test]
fn a_kill_at_any_point_of_a_commit_leaves_one_task_once_meta_repeats() {
    let body = delivery("messages", &[text("wamid.1", QUESTION)]);
    let is_cut_short = |point: &usize| {
        let office = Office::new();
        let line = format!("EMPLOYEE_CRASH_AT={point} watcher-whatsapp --listen --json");
        let answer = Webhook::within(&office, &line).post(&body);
        assert_eq!((Webhook::listen(&office).post(&body), tasks(&office).len()), (Some(200), 1), "{point}");
        answer.is_none()
    };
    assert!((1..).take_while(is_cut_short).count() > 1);
}

#[test]
fn only_meta_is_believed() {
    let (office, _, webhook) = connected();
    assert_eq!(webhook.handshake(meta::VERIFY_TOKEN), (200, "1158201444".into()));
    assert_eq!((webhook.handshake("wrong").0, webhook.handshake("").0), (403, 403));
    let (body, before) = (delivery("messages", &[text("wamid.1", QUESTION)]), office.tree());
    let right = meta::signature(meta::APP_SECRET, &body);
    for wrong in ["", "sha256=", &right[..20], &meta::signature("another", &body)] {
        assert_eq!(webhook.post_signed(wrong, &body), Some(401));
    }
    assert_eq!(webhook.post_signed(&right, &format!("{body} ")), Some(401));
    assert_eq!(webhook.post(&" ".repeat((3 << 20) + 1)), Some(413));
    assert!(office.tree() == before);
    assert_eq!([webhook.post("{oops"), webhook.post("{oops")], [Some(400); 2]);
    assert_eq!(office.list("Quarantine").len(), 2);
    for alone in ["WHATSAPP_APP_SECRET", "WHATSAPP_VERIFY_TOKEN"] {
        office
            .run(&format!("env {alone}=x watcher-whatsapp --listen 127.0.0.1:0"))
            .exits(2)
            .says("needs both");
    }
}

#[test]
fn c10_deliveries_at_the_same_moment_make_one_task_of_each_message() {
    let (office, _, first) = connected();
    let second = Webhook::listen(&office);
    std::thread::scope(|scope| {
        for webhook in [&first, &second].repeat(4) {
            scope.spawn(|| (0..10).for_each(|n| webhook.deliver(&[text(&format!("wamid.{n}"), "Hello")])));
        }
    });
    assert_eq!(tasks(&office).len(), 10);
}

#[test]
fn a_vault_that_cannot_be_written_has_meta_deliver_again() {
    let (office, _, webhook) = connected();
    let body = delivery("messages", &[text("wamid.1", QUESTION)]);
    office.remove("Needs_Action");
    office.write("Needs_Action", "A file is in the way.");
    assert_eq!(webhook.post(&body), Some(503));
    office.hears("Meta will repeat it");
    office.remove("Needs_Action");
    assert_eq!((webhook.post(&body), tasks(&office).len()), (Some(200), 1));
}

#[test]
fn a_burst_gets_one_reply_and_a_reaction_does_not_hold_it() {
    let (office, meta, webhook) = connected();
    webhook.deliver(&[text("wamid.1", "Hi"), text("wamid.2", QUESTION)]);
    office.ok("agent");
    approve_a_reply(&office, &webhook, text("wamid.3", "And how much is a rye loaf?"));
    webhook.deliver(&[message("wamid.4", "reaction", json!({"message_id": "wamid.0", "emoji": "👍"}))]);
    office.shell("agent; post-approved");
    assert_eq!((meta.sent().len(), office.list("Done/_source_").len()), (1, 4));
    assert_eq!(office.list("Pending_Approval"), [""; 0]);
}

#[test]
fn someone_with_no_number_is_answered_by_their_id() {
    let (office, meta, webhook) = connected();
    let mut hidden = text("wamid.1", QUESTION);
    hidden.as_object_mut().unwrap().remove("from");
    hidden["from_user_id"] = meta::HIDDEN.into();
    approve_a_reply(&office, &webhook, hidden);
    office.ok("post-approved");
    assert_eq!((&meta.sent()[0]["recipient"], &meta.sent()[0]["to"]), (&json!(meta::HIDDEN), &Value::Null));
    assert_eq!(office.properties(&office.only("Done/_source_"))["from_name"], "Sam");
}

#[test]
fn every_type_of_message_is_a_task() {
    let (office, _, webhook) = connected();
    for (kind, content, shown) in [
        ("location", json!({"latitude": 51.5, "longitude": -0.1, "name": "The mill"}), "51.5, -0.1 The mill"),
        ("button", json!({"text": "Call me"}), "Call me"),
        ("interactive", json!({"type": "list_reply", "list_reply": {"title": "Rye"}}), "Rye"),
        ("contacts", json!([{"name": {"formatted_name": "Jo Miller"}}]), "Jo Miller"),
        ("unsupported", Value::Null, "Ask for it as text"),
        ("hologram", json!({"depth": "vast"}), "vast"),
    ] {
        webhook.deliver(&[message(kind, kind, content)]);
        assert_eq!(tasks(&office).iter().filter(|task| task.contains(shown)).count(), 1, "{kind}");
    }
}

#[test]
fn a_file_is_fetched_or_its_task_says_why_not() {
    let (office, meta, webhook) = connected();
    let calls_elsewhere = Shared::<usize>::default();
    let calls = calls_elsewhere.clone();
    let elsewhere = http::serve(move |_| {
        *calls.get() += 1;
        Reply::bytes(200, "")
    });
    meta.hold("1", Reply::bytes(200, b"\xff\xd8 photo"));
    meta.hold("2", Reply::Stall);
    meta.point("3", &elsewhere);
    meta.hold("4", Reply::bytes(302, "").header("Location", &elsewhere));
    for (id, shown) in
        [("1", "image.jpeg"), ("2", "too long"), ("3", "not one of Meta's"), ("4", "302"), ("5", "No such")]
    {
        webhook.deliver(&[message(id, "image", json!({"id": id, "caption": "This cake?"}))]);
        assert!(
            tasks(&office).iter().any(|task| task.contains(shown) && task.contains("This cake?")),
            "{shown}"
        );
    }
    office.ok("agent");
    office.ok("approve").says("--fetch");
    meta.hold("2", Reply::bytes(200, "late photo"));
    office.ok("watcher-whatsapp --fetch 2");
    let files: Vec<_> = office.tree().into_values().collect();
    assert!(files.contains(&b"\xff\xd8 photo".to_vec()) && files.contains(&b"late photo".to_vec()));
    assert!(!String::from_utf8_lossy(&files.concat()).contains("canary"));
    assert_eq!(*calls_elsewhere.get(), 0);
}

#[test]
fn b16_a_reply_that_is_due_after_the_window_returns() {
    let (office, meta, webhook) = connected();
    let mut old = text("wamid.1", QUESTION);
    old["timestamp"] = (chrono::Utc::now().timestamp() - 23 * 3600).to_string().into();
    approve_a_reply(&office, &webhook, old);
    office.run("env EMPLOYEE_CLOCK_AHEAD=3660 post-approved").exits(1).says("not delivered").says("24 hours");
    assert_eq!((meta.requests(), office.list("Pending_Approval/whatsapp_draft_").len()), (0, 1));
}

#[test]
fn b16_a_failure_after_the_200_reaches_the_queue_once() {
    let (office, meta, webhook) = connected();
    office.approve("a.md", &meta.draft("We open at 8."));
    office.ok("post-approved");
    let statuses = [("sent", json!([])), ("failed", json!([{"code": 131047, "title": "Re-engagement message"}]))].map(
        |(stage, errors)| json!({"id": "wamid.out1", "status": stage, "recipient_id": meta::ADA, "errors": errors}),
    );
    assert_eq!([(); 2].map(|()| webhook.post(&delivery("statuses", &statuses))), [Some(200); 2]);
    assert_eq!(office.events("whatsapp_status").len(), 2);
    office.ok("approve --all").says("[LEFT]").says("not delivered").says("131047");
    let note = office.body(&office.only("Pending_Approval"));
    assert!(note.contains("We open at 8.") && note.contains("https://wa.me/447700900123"), "{note}");
    office.shell("post-approved; evidence-pack verify");
    assert_eq!(meta.sent().len(), 1);
}

#[test]
fn each_of_metas_errors_has_its_outcome() {
    let retried = [4, 80007, 130429, 131056].map(|code| (meta::error(400, code, "No"), None));
    let refused = [(400, 131047), (403, 368), (400, 100)]
        .map(|(http, code)| (meta::error(http, code, "No"), Some("refused")));
    let unknown = [meta::error(400, 131000, "No"), Reply::bytes(502, ""), Reply::bytes(200, "{}")]
        .map(|reply| (reply, Some("unknown")));
    for (reply, returned_as) in retried.into_iter().chain(refused).chain(unknown) {
        let mut office = Office::new();
        let meta = Meta::serve(&mut office);
        office.approve("a.md", &meta.draft("Hello."));
        meta.fail(Fault::Refuse(reply));
        office.run("post-approved").exits(if returned_as.is_some() { 1 } else { 75 });
        assert_eq!((!office.has("Approved/a.md")).then(|| status(&office, "a.md")).as_deref(), returned_as);
    }
}

#[test]
fn without_the_api_an_approved_reply_gives_a_link() {
    let office = Office::new();
    office.approve("a.md", "---\naction: send_whatsapp\nto: \"+44 7700 900123\"\n---\nTea & cake?\n");
    office.ok("post-approved").says("https://wa.me/447700900123?text=Tea%20%26%20cake%3F");
}

#[test]
fn the_orchestrator_serves_the_webhook() {
    let office = Office::new();
    let mut webhook = Webhook::within(&office, "orchestrator --json");
    webhook.deliver(&[text("wamid.1", QUESTION)]);
    wait_until("a reply is drafted", || office.list("Pending_Approval/whatsapp_draft_").len() == 1);
    office.shell("cat $(find .cache -name 'health-whatsapp_webhook*')").says("last_success");
    assert_eq!(webhook.program.stop(), Some(0));
}

#[test]
fn connecting_stores_only_what_meta_accepts() {
    const STORED: &str = "../.config/ai-employee/.env";
    let mut office = Office::new();
    let meta = Meta::serve(&mut office);
    office.unset("WHATSAPP_ACCESS_TOKEN").unset("WHATSAPP_PHONE_NUMBER_ID").unset("WHATSAPP_SIMULATED");
    let connect = |token: &str, address: &str| {
        let answers = [meta::NUMBER_ID, token, meta::APP_SECRET, address].join(" ");
        let ran = office.run(&format!("sh -c 'printf \"%s\\n\" {answers} | employee connect whatsapp'"));
        assert!(!format!("{ran:?}").contains("canary"), "{ran:?}");
        ran
    };
    connect("canary-wrong", "https://shop.test").exits(1).says("nothing was stored");
    connect(meta::TOKEN, "http://shop.test").exits(2).says("https://");
    assert!(!office.has(STORED));
    connect(meta::TOKEN, "https://shop.test/").exits(0).says("https://shop.test/webhook");
    let stored = office.read(STORED);
    connect(meta::TOKEN, "https://shop.test/webhook").exits(0).says("https://shop.test/webhook\n");
    assert!(stored.contains("WHATSAPP_VERIFY_TOKEN=") && stored == office.read(STORED));
    office.approve("a.md", &meta.draft("Hello."));
    office.ok("post-approved");
    assert_eq!(meta.delivered(), ["Hello."]);
}
