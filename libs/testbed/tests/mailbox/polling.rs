//! Mail comes in once, and its reply goes out in its thread.

use super::*;

#[test]
fn a_mail_ends_as_one_approved_threaded_reply_with_a_copy_in_the_sent_folder() {
    let (office, account) = open();
    office.write("Company_Handbook.md", "---\nname: Sam\nbusiness: Mill Bakery\n---\n");
    account.put(Place::Unread, mail("q", &["References: <first@example.test>"], QUESTION));
    office.ok(WATCHER);
    let task = office.properties(&office.only("Needs_Action/email_"));
    assert_eq!((&task["origin"], &task["from"]), (&json!("outside"), &json!("ada@example.test")));
    office.shell("agent; post-approved");
    assert!(account.deliveries().is_empty());

    approve(&office);
    office.shell("post-approved; post-approved");
    let (sent, copy) = (one(account.deliveries()), one(account.sent_folder()));
    let message = sent.message();
    assert_eq!(
        (sender(&sent), &sent.recipients),
        ("owner@bakery.test".into(), &vec!["ada@example.test".into()])
    );
    assert_eq!(sent.text(), office.body(&office.only("Done/email_draft_")));
    assert!(sent.text().ends_with("Sam\nMill Bakery"), "{}", sent.text());
    assert_eq!(
        (message.subject(), message.in_reply_to().as_text()),
        (Some("Re: Order q"), Some("q@example.test"))
    );
    assert_eq!(message.references().as_text_list().unwrap(), ["first@example.test", "q@example.test"]);
    assert_eq!((copy.message().message_id(), copy.text()), (message.message_id(), sent.text()));

    pass(&office);
    office.shell("post-approved; evidence-pack verify");
    assert_eq!((taken(&office), office.list("Pending_Approval")), (vec!["q".to_string()], vec![]));
    assert_eq!(account.deliveries().len(), 1);
}

#[test]
fn the_answer_to_our_reply_is_answered_in_turn() {
    let (office, account) = open();
    account.ask("q");
    pass(&office);
    approve(&office);
    office.ok("post-approved");
    let ours = one(account.deliveries()).message().message_id().unwrap().to_string();
    let thread = [format!("In-Reply-To: <{ours}>"), format!("References: <q@example.test> <{ours}>")];
    account.put(
        Place::Unread,
        mail("r", &["Subject: Re: Order q", &thread[0], &thread[1]], "Can I pay by card?"),
    );
    pass(&office);
    let text = office.body(&office.only(DRAFTS));
    assert!(text.contains("card") && !text.contains("Sundays"), "{text}");
    approve(&office);
    office.ok("post-approved");
    let second = account.deliveries().remove(1);
    assert_eq!(second.message().in_reply_to().as_text(), Some("r@example.test"));
}

#[test]
fn the_first_run_takes_a_weeks_unread_mail_and_since_takes_all() {
    let (office, account) = open();
    put_old(&account, Place::Unread, "ancient", 60);
    put_old(&account, Place::Read, "old-read", 20);
    put_old(&account, Place::Unread, "old", 9);
    put_old(&account, Place::Unread, "recent", 5);
    put_old(&account, Place::Read, "recent-read", 2);
    office.shell(&format!("{WATCHER}; {WATCHER}"));
    assert_eq!(taken(&office), ["recent"]);

    // Once connected, a mail counts even if the owner's phone has shown it first.
    put_old(&account, Place::Read, "seen-on-phone", 0);
    pass(&office);
    assert_eq!(taken(&office), ["recent", "seen-on-phone"]);

    let since = (Utc::now() - TimeDelta::days(30)).date_naive();
    office.shell(&format!("{WATCHER} --since {since}; {WATCHER} --since {since}; {WATCHER}"));
    assert_eq!(taken(&office), ["old", "old-read", "recent", "recent-read", "seen-on-phone"]);
    office.run(&format!("{WATCHER} --since banana")).exits(2);
}

#[test]
fn a_dry_run_and_an_idle_poll_write_nothing() {
    let (office, account) = open();
    account.ask("q");
    let before = office.tree();
    office.ok(&format!("{WATCHER} --dry-run"));
    assert!(office.tree() == before);
    office.ok(WATCHER);
    assert_eq!(taken(&office), ["q"]);
    let before = office.tree();
    office.ok(WATCHER);
    assert!(office.tree() == before);
}

#[test]
fn with_no_mailbox_the_watcher_says_so() {
    let ran = Office::new().ok(WATCHER);
    ran.says("employee connect");
}

#[test]
fn two_watchers_at_once_take_each_mail_once() {
    let (office, account) = open();
    let ids = ["a", "b", "c", "d", "e", "f"];
    ids.iter().for_each(|id| account.ask(id));
    for ran in [office.spawn(WATCHER), office.spawn(WATCHER)].map(Ran::of) {
        assert!([0, 75].contains(&ran.code), "{ran:?}");
    }
    assert_eq!(taken(&office), ids);
}

#[test]
fn c1_a_saved_draft_is_neither_answered_nor_taken_for_the_owners_reply() {
    let (office, account) = open();
    account.ask("q");
    pass(&office);
    account.put(Place::Drafts, owners_reply());
    pass(&office);
    office.only(DRAFTS);
    approve(&office);
    office.ok("post-approved");
    assert_eq!(one(account.deliveries()).recipients, ["ada@example.test"]);
}

#[test]
fn c2_a_web_forms_reply_goes_to_its_reply_to() {
    let (office, account) = open();
    account.put(
        Place::Unread,
        mail("q", &["From: noreply@shop.test", "Reply-To: buyer@example.test"], QUESTION),
    );
    pass(&office);
    approve(&office);
    office.ok("post-approved");
    assert_eq!(one(account.deliveries()).recipients, ["buyer@example.test"]);
}

#[test]
fn c3_two_subjects_from_one_sender_are_two_threads() {
    let (office, account) = open();
    account.ask("a");
    pass(&office);
    account.ask("b");
    pass(&office);
    approve(&office);
    office.ok("post-approved");
    let thread = |sent: &Delivery| {
        let message = sent.message();
        format!("{} {}", message.subject().unwrap(), message.references().as_text_list().unwrap().join(" "))
    };
    let mut threads: Vec<String> = account.deliveries().iter().map(thread).collect();
    threads.sort();
    assert_eq!(threads, ["Re: Order a a@example.test", "Re: Order b b@example.test"]);
}

#[test]
fn c4_the_owners_test_mail_to_themselves_is_not_filtered() {
    for is_first_run in [true, false] {
        let (office, account) = open();
        if !is_first_run {
            office.ok(WATCHER);
        }
        account.put(Place::SentToSelf, mail("q", &["From: owner@bakery.test"], QUESTION));
        pass(&office);
        pass(&office);
        approve(&office);
        office.ok("post-approved");
        assert_eq!(one(account.deliveries()).recipients, ["owner@bakery.test"]);
    }
}

#[test]
fn c7_many_mails_in_one_second_and_one_dated_tomorrow_all_arrive() {
    let (office, account) = open();
    office.ok(WATCHER);
    put_old(&account, Place::Unread, "tomorrow", -1);
    let (now, mut ids) = (Utc::now(), (10..24).map(|n| n.to_string()).collect::<Vec<_>>());
    let same = ["Subject: Order", &format!("Date: {}", now.to_rfc2822())];
    ids.iter().for_each(|id| account.put_at(Place::Unread, now, mail(id, &same, QUESTION)));
    office.ok(WATCHER);
    account.ask("next");
    office.ok(WATCHER);
    ids.extend(["next", "tomorrow"].map(String::from));
    assert_eq!(taken(&office), ids);
}

#[test]
fn c9_polled_and_answered_mail_stays_unread() {
    let (office, account) = open();
    account.ask("q");
    pass(&office);
    approve(&office);
    office.ok("post-approved");
    assert_eq!((account.deliveries().len(), account.unread()), (1, 1));
}
