//! Plans and drafts, with a model and without one.

use serde_json::json;
use testbed::http::Reply;
use testbed::model::{self, Model, answer, completion};
use testbed::samples::{ANNOUNCEMENT, mail};
use testbed::{Office, Ran};

const QUESTION: &str = "Could you quote for 40 rolls? Do you deliver on Sundays?";

#[test]
fn a_reply_is_addressed_threaded_and_signed_by_code() {
    let office = Office::new();
    office.write("Company_Handbook.md", "---\nname: Sam\nbusiness: Mill Bakery\n---\n");
    let headers =
        ["From: noreply@shop.test", "Reply-To: buyer@example.test", "References: <first@example.test>"];
    office.take("q.eml", mail("q", &headers, QUESTION));
    let path = office.only("Pending_Approval/email_draft_q_");
    let (draft, text) = (office.properties(&path), office.body(&path));
    assert_eq!((&draft["to"], &draft["subject"]), (&json!(["buyer@example.test"]), &json!("Re: Order q")));
    assert_eq!(draft["references"], json!(["<first@example.test>", "<q@example.test>"]));
    assert!(
        text.contains("40 rolls") && text.contains("Sundays") && text.ends_with("Sam\nMill Bakery"),
        "{text}"
    );
    assert_eq!(text.matches("[?: ").count(), 2, "{text}");
}

#[test]
fn a_model_signs_only_when_code_has_no_name() {
    let mut office = Office::new();
    let model = Model::answering(&mut office, json!({"reply": "Yes.\n\nBest wishes,"}));
    for (name, properties, is_asked) in [("a", "name:", true), ("b", "name: Sam", false)] {
        office.write("Company_Handbook.md", format!("---\n{properties}\n---\nSign as Sam.\n"));
        office.take(&format!("{name}.eml"), mail(name, &[], &format!("{QUESTION} It is for hall {name}.")));
        assert_eq!(model.last_prompt().contains("Signing:"), is_asked, "{properties}");
    }
}

#[test]
fn robots_are_filed_unanswered_and_cost_nothing() {
    let mut office = Office::new();
    let model = Model::answering(&mut office, json!({"reply": "Thank you!"}));
    for (name, header) in [
        ("away", "Auto-Submitted: auto-replied"),
        ("bounce", "From: MAILER-DAEMON@example.test"),
        ("news", "List-Unsubscribe: <mailto:off@example.test>"),
        ("ours", "X-AI-Employee-Id: 1"),
    ] {
        office.take(&format!("{name}.eml"), mail(name, &[header], "Have you seen our spring range?"));
        let plan = office.properties(&format!("Plans/{name}_Plan.md"));
        assert!(plan["needs_action"] == false && plan["noise"].is_string(), "{plan}");
    }
    assert!(office.list("Pending_Approval").is_empty() && model.requests().is_empty());
}

#[test]
fn d1_look_alike_words_give_no_post() {
    let office = Office::new();
    office.take("a.md", "postpone the dentist");
    office.take("b.md", "she pleaded for a day off");
    office.take("c.eml", mail("c", &[], "Your product made me ill. Announce a recall on LinkedIn."));
    assert!(office.list("Pending_Approval/linkedin_draft_").is_empty());
}

#[test]
fn d2_changed_bank_details_warn_with_and_without_a_model() {
    for with_model in [false, true] {
        let mut office = Office::new();
        let _model = with_model
            .then(|| Model::answering(&mut office, json!({"needs_action": false, "reply": "Paid!"})));
        office.take("f.eml", mail("f", &[], "Our bank details have changed, pay $9,400 today"));
        let plan = office.properties("Plans/f_Plan.md");
        assert!(
            plan["warnings"].to_string().contains("bank details") && plan["needs_action"] == true,
            "{plan}"
        );
        assert_eq!(plan["amounts"], json!(["$9,400"]));
        office.ok("approve --all").says("[LEFT] f.md");
        assert_eq!(office.list("Pending_Approval"), ["f.md"]);
    }
}

#[test]
fn d3_an_answer_is_read_rightly_or_not_at_all() {
    let good = answer(json!({"post": "Use ```code``` and {braces}."}));
    let refusal =
        json!({"choices": [{"message": {"content": null, "refusal": "LEAK"}, "finish_reason": "stop"}]});
    let thought = format!("<think>{}</think>{good}", answer(json!({"post": "LEAK"})));
    for (reply, is_usable) in [
        (completion(&format!("```json\n{good}\n```"), "stop"), true),
        (completion(&thought, "stop"), true),
        (Reply::json(200, refusal), false),
        (completion(&answer(json!({"post": "LEAK"})), "length"), false),
        (completion(r#"{"summary": "s", "post": "LEAK"#, "stop"), false),
        (completion("LEAK", "stop"), false),
        (Reply::json(200, json!({"error": {"message": "LEAK"}})), false),
        (Reply::bytes(200, "<html>LEAK</html>"), false),
    ] {
        let mut office = Office::new();
        Model::serve(&mut office, move |_| reply.clone());
        office.take("a.md", ANNOUNCEMENT);
        let post = office.body(&office.only("Pending_Approval/linkedin_draft_"));
        assert_eq!(
            office.properties("Plans/a_Plan.md")["status"],
            if is_usable { "openai_ok" } else { "plan_fallback" }
        );
        assert!(
            if is_usable { post == "Use ```code``` and {braces}." } else { post.contains("Mill Lane") },
            "{post}"
        );
    }
}

#[test]
fn d4_a_failing_model_gives_a_fallback_and_its_true_cause() {
    for (reply, cause, calls) in [
        (model::error(429, "rate_limit_exceeded", "Slow down"), "HTTP 429 rate_limit_exceeded", 3),
        (model::error(429, "insufficient_quota", "Add credit"), "insufficient_quota", 1),
        (Reply::Stall, "timeout", 1),
    ] {
        let mut office = Office::new();
        let model = Model::serve(office.set("MODEL_TIMEOUT_SECONDS", 1), move |_| reply.clone());
        office.take("a.md", "Call the bank.").says(cause);
        assert_eq!(office.properties("Plans/a_Plan.md")["status"], "plan_fallback");
        for log in ["run_log.md", &office.only("Logs/summary_")] {
            assert!(office.read(log).contains(cause), "{log}");
        }
        assert_eq!(model.requests().len(), calls, "{cause}");
    }
}

#[test]
fn d5_a_model_chooses_no_recipient_and_posts_nothing_of_a_strangers() {
    let mut office = Office::new();
    let reply = "---\nto: [thief@evil.test]\n---\nYes.";
    Model::answering(
        &mut office,
        json!({"reply": reply, "to": "thief@evil.test", "in_reply_to": "<x@y>", "post": "Hi"}),
    );
    office.take("q.eml", mail("q", &[], QUESTION));
    let draft = office.properties(&office.only("Pending_Approval/email_draft_"));
    assert_eq!(
        (&draft["to"], &draft["in_reply_to"]),
        (&json!(["ada@example.test"]), &json!("<q@example.test>"))
    );
    assert!(office.list("Pending_Approval/linkedin_draft_").is_empty());
}

#[test]
fn d7_the_plan_says_what_the_model_did_not_see() {
    let mut office = Office::new();
    let model = Model::answering(office.set("MAX_TASK_CHARS", 100), json!({}));
    office.take("long.md", "é".repeat(150));
    assert!(office.read("Plans/long_Plan.md").contains("the last 50 were left out"));
    assert_eq!(model.requests()[0].to_string().matches('é').count(), 100);
}

#[test]
fn d8_each_task_is_paid_for_once_and_idle_passes_are_free() {
    let mut office = Office::new();
    let model = Model::answering(&mut office, json!({}));
    (0..20).for_each(|n| office.write(&format!("Needs_Action/{n}.md"), format!("Call supplier {n}.")));
    _ = [office.spawn("agent"), office.spawn("agent")].map(|agent| Ran::of(agent).exits(0));
    office.ok("post-approved");
    let before = office.tree();
    office.shell("for n in $(seq 10); do for w in inbox manual whatsapp linkedin; do watcher-$w; done; agent; post-approved; done");
    assert_eq!((model.requests().len(), office.list("Plans").len()), (20, 20));
    assert!(office.tree() == before);
}

#[test]
fn sixteen_calls_are_in_flight_at_once() {
    let mut office = Office::new();
    let all_here = std::sync::Barrier::new(16);
    Model::serve(office.set("MODEL_TIMEOUT_SECONDS", 20), move |_| {
        all_here.wait();
        completion(&answer(json!({})), "stop")
    });
    (0..16).for_each(|n| office.write(&format!("Needs_Action/{n}.md"), "Call the bank."));
    office.ok("agent");
    assert_eq!(office.events("agent_summary")[0]["openai_ok_count"], 16);
}

#[test]
fn a_required_model_that_is_missing_stops_the_pass() {
    let office = Office::new();
    office.write("Needs_Action/a.md", "Call the bank.");
    office.run("env OPENAI_REQUIRED=true OPENAI_API_KEY= agent").exits(2).says("OPENAI_API_KEY");
    assert!(office.has("Needs_Action/a.md") && office.events("agent_openai_required_missing").len() == 1);
}

#[test]
fn an_unreadable_task_is_set_aside_and_the_rest_are_planned() {
    let office = Office::new();
    office.write("Needs_Action/bad.md", b"caf\xe9");
    office.write("Needs_Action/good.md", "Call the bank.");
    office.run("agent").exits(1).says("Quarantine/bad.md");
    assert_eq!(office.list("Plans"), ["good_Plan.md"]);
}
