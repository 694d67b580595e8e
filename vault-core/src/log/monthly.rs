//! The logs that people read start afresh each month, so that an editor can open them.

use super::{PROMPT_HISTORY, RUN_LOG};
use crate::time::Time;
use crate::{Batch, Result, Vault, names};
use chrono::NaiveDate;
use std::io::Read;

/// The first day of the month in a name such as `run_log_2027-01.md`, with the log that it was.
pub fn month_of(name: &str) -> Option<(&'static str, NaiveDate)> {
    [RUN_LOG, PROMPT_HISTORY].into_iter().find_map(|log| {
        let month = name.strip_prefix(names::stem(log))?.strip_prefix('_')?.get(..7)?;
        Some((log, format!("{month}-01").parse().ok()?))
    })
}

/// Moves `log` aside if it began in an earlier month. File times would not survive a git clone.
pub(super) fn roll_over(vault: &Vault, batch: &mut Batch, log: &str, now: Time) -> Result<()> {
    let path = vault.own_log(log)?;
    let Some((found, file, _)) = vault.find(&path)?.filter(|_| batch.length_after(&path).is_none()) else {
        return Ok(());
    };
    let mut start = Vec::new();
    _ = file.take(1024).read_to_end(&mut start);
    let day = |line: &str| line.trim_start_matches('[').get(..10)?.parse::<NaiveDate>().ok();
    let month = |day: NaiveDate| day.format("%Y-%m").to_string();
    let began = String::from_utf8_lossy(&start).lines().find_map(day).map(month);
    if let Some(began) = began.filter(|began| *began < month(now.date_naive())) {
        batch.carry(found, vault.own_log(&format!("{}_{began}.md", names::stem(log)))?);
    }
    Ok(())
}
