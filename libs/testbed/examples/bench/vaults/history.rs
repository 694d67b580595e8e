//! Vaults with a past, which the product's own programs live through under a clock that is set back.

use super::inputs::{self, Kind};
use crate::measure::scaled;
use chrono::{Days, Utc};
use fastrand::Rng;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;
use testbed::Office;
use testbed::smtp::Smtp;

/// The oldest item: a question that was answered.
pub const FIRST_ITEM: &str = "past_000000";

/// A vault on the disk that may be spoiled, with this many finished items.
pub fn vault(age: &str, items: usize, random: &mut Rng) -> Office {
    let (office, mut random) = (Office::bare(&std::env::temp_dir(), "laptop"), random.fork());
    let copy = |from: &Path, to: &Path| {
        assert!(office.command("cp -a").args([from, to]).status().unwrap().success(), "copying {from:?}");
    };
    match std::env::var_os("KEEP").map(PathBuf::from) {
        None => copy(&live(items, &mut random).path(""), &office.home().join("vault")),
        Some(folder) => {
            let kept = std::path::absolute(folder.join(format!("{age}-{items}"))).unwrap();
            if !kept.exists() {
                // Renamed at the end, so that an interrupted copy is never reused.
                std::fs::create_dir_all(&folder).unwrap();
                let partial = tempfile::tempdir_in(kept.parent().unwrap()).unwrap();
                copy(&live(items, &mut random).path(""), &partial.path().join("vault"));
                std::fs::rename(partial.path().join("vault"), &kept).unwrap();
            }
            copy(&kept, &office.home().join("vault"));
        }
    }
    office
}

/// 100,000 items take five years. A smaller scale has fewer weeks, and fewer items in each.
fn weeks(items: usize) -> usize {
    (items * 260).div_ceil(scaled(100_000)).min(items.div_ceil(50))
}

/// In memory, where syncs are free.
fn live(items: usize, random: &mut Rng) -> Office {
    let (start, weeks) = (Instant::now(), weeks(items));
    let mut office = Office::bare(Path::new("/dev/shm"), "laptop");
    let smtp = Smtp::serve(&mut office);
    run_ago(&office, 7 * weeks, "employee init");
    office.edit("Company_Handbook.md", "sends_per_hour: 30", "sends_per_hour: 1000");
    office.write("Accounting/bank.csv", inputs::bank_export(random, 7 * weeks));
    for week in 0..weeks {
        let share = |all: usize| all * week / weeks..all * (week + 1) / weeks;
        let people = share(items.div_ceil(20));
        let notes = share(items / 50).map(|n| inputs::knowledge(random, n));
        notes.chain(people.clone().map(inputs::contact)).for_each(|(path, text)| office.write(&path, text));
        one_week(&office, random, 7 * (weeks - week), share(items), people.end.max(1));
    }
    office.ok("evidence-pack verify");
    assert!(office.list("Done/_source_").len() >= items && office.list("Approved").is_empty());
    let (sent, rejected) = (smtp.deliveries().len(), office.list("Rejected").len());
    eprintln!(
        "Made {items} items in {:.0?}: {weeks} weeks, {sent} sent, {rejected} rejected.",
        start.elapsed()
    );
    office
}

fn run_ago(office: &Office, days: usize, line: &str) {
    office.ok(&format!("faketime -m --exclude-monotonic -f -{days}d {line}"));
}

/// Each step has a day of its own, so that the logs are about as many as daily use leaves.
fn one_week(office: &Office, random: &mut Rng, days_ago: usize, items: Range<usize>, people: usize) {
    for n in items {
        // The factor spreads each kind over the weeks.
        let kind = match n * 37 % 100 {
            0..18 => Kind::Question,
            18..50 => Kind::Thanks,
            _ => Kind::Newsletter,
        };
        let (from, at) = (random.usize(..people), Utc::now() - Days::new(days_ago as u64));
        office.write(&format!("Inbox/past_{n:06}.eml"), inputs::mail(random, kind, from, at));
    }
    let decide = |day: usize, option: &str, names: &[String]| {
        if !names.is_empty() {
            run_ago(office, days_ago - day, &format!("approve {option} {}", shell_words::join(names)));
        }
    };
    run_ago(office, days_ago, "watcher-inbox");
    run_ago(office, days_ago - 1, "agent");
    let drafts = office.list("Pending_Approval/email_draft_past_");
    let (approved, rejected) = drafts.split_at(drafts.len() - drafts.len() / 6);
    decide(2, "--reject", rejected);
    for path in approved.iter().map(|name| format!("Pending_Approval/{name}")) {
        office.write(&path, inputs::answered(random, &office.read(&path)));
    }
    decide(3, "", approved);
    run_ago(office, days_ago - 4, "post-approved");
    decide(5, "--done", &office.list("Pending_Approval"));
}
