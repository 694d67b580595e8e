//! Whether ten times the input takes only ten times as long.

use crate::exports::chat;
use crate::job::drop_notes;
use crate::measure::{Cost, median, row, run, scaled, settle, time};
use fastrand::Rng;
use std::time::Duration;
use testbed::Office;

const ROUNDS: usize = 3;
const STEPS: [&[&str]; 6] = [
    &["watcher-inbox", "agent"],
    &["approve --all"],
    &["post-approved"],
    &["evidence-pack"],
    &["evidence-pack verify"],
    &["watcher-whatsapp --import chat.txt --all --me 'Sam Lee'", "agent"],
];

/// The median time of each step.
fn steps(random: &mut Rng, items: usize) -> [Duration; STEPS.len()] {
    // Kept to the end: a file system is slow to reuse the inodes of files that were just deleted.
    let offices: [Office; ROUNDS] = std::array::from_fn(|_| Office::new());
    for office in &offices {
        office.write("../chat.txt", chat(random, items));
        drop_notes(office, random, items);
    }
    STEPS.map(|lines| {
        let mut offices = offices.iter().inspect(|office| settle(office));
        median(ROUNDS, || run(offices.next().unwrap(), lines).time)
    })
}

pub fn tenfold(random: &mut Rng) {
    let few = scaled(1000);
    let (small, large) = (steps(random, few), steps(random, 10 * few));
    for ((lines, small), large) in STEPS.iter().zip(small).zip(large) {
        let (work, ratio) = (lines.join("`, `"), large.div_duration_f64(small));
        let beside = format!("{ratio:.1}× the time for {few} ({})", time(small));
        let cost = Cost { time: large, peak_kib: 0 };
        row(&format!("{} items: `{work}`", 10 * few), cost, &beside, "11×", ratio <= 11.0);
    }
}
