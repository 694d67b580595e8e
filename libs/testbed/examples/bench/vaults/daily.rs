//! The commands of every day: with no caches, with nothing to do, and with one item.

use super::desk::{Desk, Outcome, ensure};
use super::inputs::Kind;
use super::mcp;
use super::table::Table;
use serde_json::json;
use testbed::mcp::{Client, NEW};
use testbed::model::Model;
use testbed::samples;

pub const IDLE_PASS: [&str; 6] =
    ["watcher-inbox", "watcher-manual", "watcher-whatsapp", "watcher-linkedin", "agent", "post-approved"];
const VIEWS: [&str; 3] = ["approve", "employee status", "dashboard"];

pub fn without_caches(table: &mut Table) {
    table.once("No caches: one mail, and every daily command", |desk, _| {
        desk.prepare(&["rm -r .cache"])?;
        desk.drop_mail(Kind::Question);
        desk.run(&[&IDLE_PASS[..], &VIEWS].concat())
    });
    table.once("No caches: the first search", |desk, _| {
        desk.time(|| mcp::search(&mut Client::start(&desk.office, NEW), "rye"))
    });
}

pub fn idle(table: &mut Table) {
    for line in IDLE_PASS.iter().chain(&VIEWS) {
        table.row(&format!("Daily, idle: `{line}`"), |desk, _| desk.run(&[line]));
    }
}

/// Leaves a model connected, which answers at once.
pub fn one_item(table: &mut Table) {
    table.row("Daily, one mail: `watcher-inbox`", |desk, _| {
        let task = desk.drop_mail(Kind::Question);
        let sample = desk.run(&["watcher-inbox"])?;
        ensure(desk.office.has(&format!("Needs_Action/{task}.md")), "no task").map(|()| sample)
    });
    for channel in ["manual", "whatsapp", "linkedin"] {
        table.row(&format!("Daily, one entry: `watcher-{channel}`"), |desk, _| {
            let number = desk.number();
            desk.office.write(&format!("{channel}_input.txt"), samples::note(&mut desk.random, number));
            desk.run(&[&format!("watcher-{channel}")])
        });
    }
    table.each(|desk| desk.office.ok("agent"));
    table.row("Daily, one mail: `agent`, no model", |desk, _| plan(desk));
    table.row("Daily, one draft: `approve NAME`", |desk, _| {
        let name = desk.draft()?;
        let sample = desk.run(&[&format!("approve {name}")])?;
        desk.prepare(&["post-approved"]).map(|()| sample)
    });
    table.row("Daily, one mail sent: `post-approved`", |desk, _| {
        let sent = approve_one(desk)?;
        let sample = desk.run(&["post-approved"])?;
        ensure(desk.smtp.deliveries().len() == sent + 1, "nothing arrived").map(|()| sample)
    });
    for line in &VIEWS[1..] {
        table.row(&format!("Daily, after one item: `{line}`"), |desk, _| {
            approve_one(desk)?;
            desk.prepare(&["post-approved"])?;
            desk.run(&[line])
        });
    }
    table.each(|desk| {
        desk.model =
            Some(Model::answering(&mut desk.office, json!({"reply": "Yes, gladly.", "text": "Yes."})))
    });
    table.row("Daily, one mail: `agent`, instant model", |desk, _| plan(desk));
}

fn plan(desk: &mut Desk) -> Outcome {
    let task = desk.drop_mail(Kind::Question);
    desk.prepare(&["watcher-inbox"])?;
    let sample = desk.run(&["agent"])?;
    ensure(desk.office.has(&format!("Plans/{task}_Plan.md")), "no plan").map(|()| sample)
}

/// Returns how many mails have arrived so far.
fn approve_one(desk: &mut Desk) -> Outcome<usize> {
    let name = desk.draft()?;
    desk.prepare(&[&format!("approve {name}")]).map(|()| desk.smtp.deliveries().len())
}
