//! Measures one piece of work on each vault, and prints its row.

use super::desk::{Desk, Outcome, Sample};
use crate::measure::time;
use std::ops::Range;
use std::time::Duration;

const RUNS: usize = 7;
pub const NEW: usize = 0;
pub const OLD: usize = 2;

pub struct Row {
    pub work: String,
    /// Nothing for a vault on which it failed or was not run.
    pub times: [Option<Duration>; 3],
}

pub struct Table {
    desks: [Desk; 3],
    pub rows: Vec<Row>,
    /// The vaults that the next rows are for.
    pub ages: Range<usize>,
}

impl Row {
    pub fn old_by_new(&self) -> Option<f64> {
        Some(self.times[OLD]?.div_duration_f64(self.times[NEW]?))
    }
}

impl Table {
    pub fn begin(desks: [Desk; 3]) -> Self {
        println!(
            "\nEach cell: median time of {RUNS} runs, peak memory, vault files written or moved, model calls."
        );
        println!("\n| Work | New | Usual | Old | Old ÷ new |\n|---|---|---|---|---|");
        Self { desks, rows: Vec::new(), ages: NEW..OLD + 1 }
    }

    /// Sets something up for each vault. A row's work gets the index of its own.
    pub fn each<T>(&mut self, set_up: impl FnMut(&mut Desk) -> T) -> [T; 3] {
        self.desks.each_mut().map(set_up)
    }

    pub fn command(&mut self, line: &str) {
        self.row(&format!("`{line}`"), |desk, _| desk.run(&[line]));
    }

    /// One run warms the caches, one counts, and the rest are timed.
    pub fn row(&mut self, work: &str, take: impl FnMut(&mut Desk, usize) -> Outcome) {
        self.measure(work, RUNS + 2, 1, take);
    }

    /// For work that is long or cannot be repeated. Its only run is both counted and timed.
    pub fn once(&mut self, work: &str, take: impl FnMut(&mut Desk, usize) -> Outcome) {
        self.measure(&format!("{work} (one run)"), 1, 0, take);
    }

    fn measure(
        &mut self,
        work: &str,
        runs: usize,
        counted: usize,
        mut take: impl FnMut(&mut Desk, usize) -> Outcome,
    ) {
        let mut taken: [Outcome<Vec<Sample>>; 3] = std::array::from_fn(|_| Ok(Vec::new()));
        // The vaults take turns, so that a busy moment slows them all.
        for run in 0..runs {
            for age in self.ages.clone() {
                let Ok(samples) = &mut taken[age] else { continue };
                self.desks[age].is_counting = run == counted;
                match take(&mut self.desks[age], age) {
                    Ok(sample) => samples.push(sample),
                    Err(why) => taken[age] = Err(why),
                }
            }
        }
        let cells = taken.map(|samples| samples.map(|samples| summary(&samples, counted)));
        let row =
            Row { work: work.into(), times: cells.each_ref().map(|cell| Some((*cell.as_ref().ok()?)?.time)) };
        let ratio = row.old_by_new().map(|ratio| format!("{ratio:.2}×")).unwrap_or_default();
        println!("| {work} | {} | {ratio} |", cells.map(show).join(" | "));
        self.rows.push(row);
    }
}

fn summary(samples: &[Sample], counted: usize) -> Option<Sample> {
    let mut times: Vec<Duration> = samples.iter().rev().take(RUNS).map(|sample| sample.time).collect();
    times.sort();
    Some(Sample { time: *times.get(times.len() / 2)?, ..samples[counted] })
}

fn show(cell: Outcome<Option<Sample>>) -> String {
    match cell {
        Err(why) => {
            format!("**failed**: {}", why.chars().take(100).collect::<String>().replace(['|', '\n'], " "))
        }
        Ok(None) => String::new(),
        Ok(Some(sample)) => {
            let mib = (sample.peak_kib > 0).then(|| format!("{:.0} MiB", sample.peak_kib as f64 / 1024.0));
            let files = sample.files.map_or("many".into(), |files| files.to_string());
            format!(
                "{}, {}, {files}, {}",
                time(sample.time),
                mib.as_deref().unwrap_or("–"),
                sample.model_calls
            )
        }
    }
}
