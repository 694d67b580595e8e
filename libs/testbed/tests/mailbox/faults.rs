//! Bad mail, cut connections and crashes.

use super::*;

#[test]
fn a_malformed_mail_is_kept_whole_and_the_cursor_moves_on() {
    let (office, account) = open();
    let nested: String =
        (0..50).map(|n| format!("--{n}\nContent-Type: multipart/mixed; boundary={}\n\n", n + 1)).collect();
    let broken = [
        mail("deep", &["Content-Type: multipart/mixed; boundary=0"], &nested),
        "no headers at all\r\n".into(),
    ];
    account.ask("a");
    broken.iter().for_each(|mail| account.put(Place::Unread, mail));
    account.ask("b");
    office.run(WATCHER).exits(1).says("Quarantine");
    account.ask("c");
    office.ok(WATCHER);
    assert_eq!(taken(&office), ["a", "b", "c"]);
    for mail in broken {
        let is_copy =
            |(name, bytes): &(String, Vec<u8>)| name.starts_with("Quarantine/") && *bytes == mail.as_bytes();
        assert_eq!(office.tree().into_iter().filter(is_copy).count(), 1, "{mail}");
    }
}

/// Gives `check` a first run, and then one with a cursor, new mail and the owner's reply, and the mail to expect.
fn first_and_later_run(office: &Office, account: &Account, check: impl Fn(&[&str])) {
    ["a", "b", "c", "d", "q"].iter().for_each(|id| account.ask(id));
    check(&["a", "b", "c", "d", "q"]);
    pass(office);
    account.put(Place::Sent, owners_reply());
    ["v", "w", "x", "y", "z"].iter().for_each(|id| account.ask(id));
    check(&["a", "b", "c", "d", "q", "v", "w", "x", "y", "z"]);
}

#[track_caller]
fn recovers(office: &Office, ids: &[&str], from: &str) {
    office.ok(WATCHER);
    assert_eq!(taken(office), ids, "{from}");
    office.ok("agent");
    assert_eq!(office.list(DRAFTS).len(), if ids.len() == 5 { 5 } else { 9 }, "{from}");
    assert_eq!(office.list("Quarantine"), [""; 0], "{from}");
    office.ok("evidence-pack verify");
}

#[test]
fn a_connection_cut_at_any_point_loses_and_doubles_nothing() {
    let (mut start, account) = open();
    let relay = account.relay(&mut start);
    first_and_later_run(&start, &account, |ids| {
        relay.cut_after(None);
        start.copy("laptop").ok(WATCHER);
        let (whole, mut failures) = (relay.passed(), 0);
        for limit in (0..whole).step_by(whole / 12) {
            let office = start.copy("laptop");
            relay.cut_after(Some(limit));
            let ran = office.run(WATCHER);
            // A cut in the farewell harms nothing.
            assert!([0, 75].contains(&ran.code), "cut after {limit}: {ran:?}");
            failures += usize::from(ran.code == 75);
            relay.cut_after(None);
            recovers(&office, ids, &format!("cut after {limit} of {whole} bytes"));
        }
        assert!(failures >= 10, "only {failures} cuts were noticed");
    });
}

#[test]
fn a_crash_at_any_point_loses_and_doubles_nothing() {
    let (start, account) = open();
    first_and_later_run(&start, &account, |ids| {
        for point in 1.. {
            let office = start.copy("laptop");
            if office.run(&format!("env EMPLOYEE_CRASH_AT={point} {WATCHER}")).code != 137 {
                return assert!(point > 3, "it never committed");
            }
            recovers(&office, ids, &format!("crash at {point}"));
        }
    });
}

#[test]
fn no_secret_reaches_the_vault_or_the_output() {
    let (office, account) = open();
    account.ask("q");
    let mut output = vec![pass(&office)];
    approve(&office);
    let help = format!("{WATCHER} --help");
    output.extend(["post-approved", "employee status", "employee doctor", &help].map(|line| office.ok(line)));
    let wrong = r#"env IMAP_PASS=canary-wrong 'GMAIL_TOKEN_JSON={"refresh_token": ["canary-misplaced"]}'"#;
    output.extend([WATCHER, "employee doctor"].map(|line| office.run(&format!("{wrong} {line}"))));
    assert_eq!(account.deliveries().len(), 1);
    assert!(!format!("{output:?}").contains("canary"), "{output:?}");
    for (name, bytes) in office.tree() {
        assert!(!String::from_utf8_lossy(&bytes).contains("canary"), "{name}");
    }
}
