//! The limits of `docs/limits.md`: past one, the message names it and the input is kept.

use std::fs::File;
use testbed::{Office, Ran};

/// Far more than a capped program could hold. The file is sparse, so it costs nothing.
const HUGE: u64 = 8 << 30;

fn write_huge(office: &Office, path: &str) {
    office.write(path, "");
    File::create(office.path(path)).unwrap().set_len(HUGE).unwrap();
}

fn is_whole(office: &Office, path: &str) -> bool {
    office.path(path).metadata().is_ok_and(|file| file.len() == HUGE)
}

/// macOS cannot cap the address space, and runs without.
fn capped(office: &Office, line: &str) -> Ran {
    office.run(&format!("sh -c 'ulimit -v 2000000; exec {line}'"))
}

#[test]
fn a_huge_file_is_refused_unread_and_left_in_place() {
    for (path, program, code, limit) in [
        ("manual_input.txt", "watcher-manual", 1, "16 MiB"),
        ("Business_Goals.md", "ceo-briefing", 1, "16 MiB"),
        ("Accounting/bank.csv", "ceo-briefing", 1, "16 MiB"),
        ("Company_Handbook.md", "ceo-briefing", 2, "32 MiB"),
        ("Calendars/work.ics", "employee agenda", 1, "50 MiB"),
        ("../.env", "agent", 2, "1 MiB"),
    ] {
        let office = Office::new();
        write_huge(&office, path);
        capped(&office, program).exits(code).says(&format!("larger than {limit}"));
        assert!(is_whole(&office, path), "{path}");
    }
}

#[test]
fn a_huge_task_is_kept_in_quarantine() {
    for (folder, name, program, limit) in [
        ("Inbox", "note.md", "watcher-inbox", "16 MiB"),
        ("Inbox", "mail.eml", "watcher-inbox", "64 MiB"),
        ("Needs_Action", "task.md", "agent", "32 MiB"),
    ] {
        let (office, path) = (Office::new(), format!("{folder}/{name}"));
        write_huge(&office, &path);
        let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
        File::open(office.path(&path)).unwrap().set_modified(long_ago).unwrap();
        capped(&office, program).exits(1).says(&format!("larger than {limit}"));
        assert!(is_whole(&office, &format!("Quarantine/{name}")), "{name}");
    }
}

#[test]
fn a_contact_that_cannot_be_read_is_named_and_stops_nothing() {
    let office = Office::new();
    write_huge(&office, "Contacts/Jo.md");
    office.write("Contacts/Sara.md", "---\naliases: [Sari\n---\n");
    office.write("Needs_Action/late.md", "Email Sari that we are late.");
    capped(&office, "agent")
        .exits(0)
        .says("Contacts/Jo.md cannot be read: it is larger than 16 MiB")
        .says("Contacts/Sara.md cannot be read");
}

#[test]
fn folders_are_read_down_to_their_limit() {
    let office = Office::new();
    office.write(&format!("Inbox/{}near.md", "d/".repeat(31)), "Call Jo.");
    office.write(&format!("Inbox/{}far.md", "d/".repeat(100)), "Call Sara.");
    capped(&office, "watcher-inbox").exits(1).says("32 folders deep");
    assert_eq!(office.list("Needs_Action/").len(), 1);

    let bank = "Date,Description,Amount\n2027-01-02,Sale,100.00\n";
    office.write("Accounting/a/b/c/d/bank.csv", bank);
    office.ok("ceo-briefing");
    office.write("Accounting/a/b/c/d/e/bank.csv", bank);
    capped(&office, "ceo-briefing").exits(1).says("more than 4 folders deep");
}

#[test]
fn properties_are_read_down_to_their_limit() {
    let office = Office::new();
    for (depth, shown) in [(60, "jo@a.test"), (100_000, "Its properties cannot be read")] {
        let to = "[".repeat(depth) + "jo@a.test" + &"]".repeat(depth);
        office.write("Pending_Approval/deep.md", format!("---\naction: send_email\nto: {to}\n---\nHi"));
        capped(&office, "approve --show deep").exits(0).says(shown);
    }
}

#[test]
fn the_doctor_names_a_note_that_is_too_large_to_search() {
    let office = Office::new();
    office.shell("truncate -s 17M vault/Knowledge/huge.md");
    office.run("employee doctor").exits(1).says("huge.md is not read");
}
