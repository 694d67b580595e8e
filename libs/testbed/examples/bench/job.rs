//! The main job: files in, plans and drafts, approvals, sends.

use crate::measure::{Cost, median, row, run, settle, time};
use fastrand::Rng;
use serde_json::json;
use std::fs;
use std::time::{Duration, Instant};
use testbed::model::{Model, answer, completion};
use testbed::{Office, samples};

pub fn drop_notes(office: &Office, random: &mut Rng, notes: usize) {
    (0..notes).for_each(|n| office.write(&format!("Inbox/note {n}.md"), samples::note(random, n)));
    settle(office);
}

/// Only the moves, reads and writes of the same job: a plan and a review note each, and `drafts` drafts.
fn bare_file_operations(office: &Office, notes: usize, drafts: usize) -> Duration {
    let (start, note) = (Instant::now(), [b'x'; 600]);
    let sync = |n: usize| (n % 1000 == 999).then(|| settle(office));
    for n in 0..notes {
        office.rename(&format!("Inbox/note {n}.md"), &format!("Needs_Action/{n}.md"));
        sync(n);
    }
    for n in 0..notes {
        office.read(&format!("Needs_Action/{n}.md"));
        let written = ["Plans/", "Pending_Approval/", "Pending_Approval/draft "];
        for start in &written[..if n * drafts % notes < drafts { 3 } else { 2 }] {
            fs::write(office.path(&format!("{start}{n}.md")), note).unwrap();
        }
        office.rename(&format!("Needs_Action/{n}.md"), &format!("Done/{n}.md"));
        sync(n);
    }
    start.elapsed()
}

pub fn notes(random: &mut Rng) {
    // Kept to the end: a file system is slow to reuse the inodes of files that were just deleted.
    let mut offices = Vec::new();
    let (permille, cost, floor) = median(5, || {
        let (office, bare) = (Office::new(), Office::new());
        drop_notes(&office, &mut random.clone(), 10_000);
        let cost = run(&office, &["watcher-inbox", "agent"]);
        assert_eq!(office.list("Plans").len(), 10_000);
        drop_notes(&bare, random, 10_000);
        let floor =
            bare_file_operations(&bare, 10_000, office.list("Pending_Approval/linkedin_draft_").len());
        offices.extend([office, bare]);
        (cost.time.as_micros() * 1000 / floor.as_micros(), cost, floor)
    });
    let beside = format!("{:.2}× the bare file operations ({})", permille as f64 / 1000.0, time(floor));
    let met = permille <= 1700 && cost.peak_kib <= 40 << 10;
    row("10,000 notes through watcher and agent, no model", cost, &beside, "1.7×, 40 MiB", met);
    let office = &offices[0];
    row("`approve`, listing those 10,000", run(office, &["approve"]), "", "", true);
    row("`approve --all` on them", run(office, &["approve --all"]), "", "", true);
    row("`post-approved` on them, simulated", run(office, &["post-approved"]), "", "", true);
    row("`evidence-pack` of that vault", run(office, &["evidence-pack"]), "", "", true);
    row("`evidence-pack verify` of that vault", run(office, &["evidence-pack verify"]), "", "", true);
}

pub fn model(random: &mut Rng) {
    let (cost, calls): (Cost, usize) = median(5, || {
        let mut office = Office::new();
        let model = Model::serve(&mut office, |_| {
            std::thread::sleep(Duration::from_millis(200));
            completion(&answer(json!({"post": "News!"})), "stop")
        });
        drop_notes(&office, random, 50);
        (run(&office, &["watcher-inbox", "agent"]), model.requests().len())
    });
    let met = cost.time <= Duration::from_secs(1) && calls <= 50;
    row("50 tasks, a model that answers in 200 ms", cost, &format!("{calls} calls"), "1 s", met);
}

pub fn sending(_: &mut Rng) {
    let mut office = Office::new();
    let server = testbed::smtp::Smtp::serve(&mut office);
    office.write("Company_Handbook.md", "---\nsends_per_hour: 1000\n---\n");
    (0..200).for_each(|n| {
        office.write(&format!("Approved/{n}.md"), samples::mail_draft("", &format!("Text {n}")))
    });
    settle(&office);
    let cost = run(&office, &["post-approved"]);
    row(
        "200 mails over SMTP with TLS, each with a synced intent",
        cost,
        &format!("{} arrived", server.deliveries().len()),
        "",
        true,
    );
}
