//! Every command, route and tool, on a new vault, a usual one and an old one.

mod accounts;
mod commands;
mod console;
mod daily;
mod desk;
mod history;
mod inputs;
mod mcp;
mod table;
mod targets;
mod upkeep;
mod written;

use crate::measure::scaled;
use desk::Desk;
use table::Table;
use testbed::samples;

pub fn every_feature(random: &mut fastrand::Rng) {
    let ages = [("new", 0), ("usual", scaled(10_000)), ("old", scaled(100_000))];
    let desks = ages.map(|(age, items)| Desk::open(history::vault(age, items, random), random.fork()));
    let mut table = Table::begin(desks);
    daily::without_caches(&mut table);
    daily::idle(&mut table);
    daily::one_item(&mut table);
    commands::rows(&mut table);
    accounts::rows(&mut table);
    // The pages and tools have their target with a long queue.
    table.each(|desk| {
        for n in 0..scaled(1000) {
            let draft = samples::mail_draft("", &samples::note(&mut desk.random, n));
            desk.office.write(&format!("Pending_Approval/queued_{n}.md"), draft);
        }
    });
    console::rows(&mut table);
    mcp::rows(&mut table);
    upkeep::evidence(&mut table);
    upkeep::sync(&mut table);
    upkeep::archive_and_forget(&mut table);
    targets::judge(&table);
}
