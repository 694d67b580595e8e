//! Holds the table's rows against their targets. A row that failed misses its target.

use super::daily::IDLE_PASS;
use super::table::{OLD, Row, Table};
use super::upkeep::{FLOOR, VERIFY};
use crate::measure::{Cost, heading, row, time};
use std::time::Duration;

pub fn judge(table: &Table) {
    let rows =
        |wanted: &dyn Fn(&str) -> bool| table.rows.iter().filter(|row| wanted(&row.work)).collect::<Vec<_>>();
    heading();
    daily(&rows(&|work| work.starts_with("Daily")));
    let is_idle_pass = |work: &str| IDLE_PASS.iter().any(|line| work == format!("Daily, idle: `{line}`"));
    within("An idle pass of six programs, old vault", total(&rows(&is_idle_pass)), "", 20);
    slowest("search", &rows(&|work| work.contains("/search") || work.contains("search_notes")), 20);
    slowest("console page", &rows(&|work| work.starts_with("Console `GET")), 50);
    slowest("MCP tool", &rows(&|work| work.starts_with("MCP")), 50);
    let caches = total(&rows(&|work| work.starts_with("No caches")));
    within("Rebuilding every cache, old vault", caches, "", 10_000);
    let [verify, floor] = [VERIFY, FLOOR].map(|name| total(&rows(&|work| work == name)));
    let ratio = verify.zip(floor).map_or(f64::NAN, |(verify, floor)| verify.div_duration_f64(floor));
    let beside = format!("{ratio:.2}× `sha256sum` ({})", time(floor.unwrap_or_default()));
    row("Verifying the old vault", cost(verify), &beside, "2×", ratio <= 2.0);
}

fn cost(time: Option<Duration>) -> Cost {
    Cost { time: time.unwrap_or_default(), peak_kib: 0 }
}

fn total(rows: &[&Row]) -> Option<Duration> {
    rows.iter().map(|row| row.times[OLD]).sum()
}

fn within(work: &str, took: Option<Duration>, beside: &str, millis: u64) {
    let limit = Duration::from_millis(millis);
    row(work, cost(took), beside, &format!("{limit:?}"), took.is_some_and(|took| took <= limit));
}

fn slowest(what: &str, rows: &[&Row], millis: u64) {
    let worst = rows.iter().max_by_key(|row| row.times[OLD].unwrap_or(Duration::MAX)).unwrap();
    within(&format!("The slowest {what}, old vault"), worst.times[OLD], &worst.work, millis);
}

fn daily(rows: &[&Row]) {
    let ratio = |row: &Row| row.old_by_new().unwrap_or(f64::INFINITY);
    let worst = rows.iter().max_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
    let over = rows.iter().filter(|row| ratio(row) > 1.5).count();
    let beside =
        format!("{over} of {} are over; the worst is {:.2}× ({})", rows.len(), ratio(worst), worst.work);
    row("Daily commands, old vault ÷ new", cost(worst.times[OLD]), &beside, "1.5×", over == 0);
}
