//! This machine's logs: chained events for programs, and `run_log.md` for people.

pub mod chain;
mod event;
mod monthly;
mod register;
mod reminders;
mod retired;
mod tail;

pub use crate::layout::PROMPTS;
pub use event::Event;
pub use monthly::month_of;
pub use register::{Key, Register};
pub use reminders::{Reminder, reminders_until};
pub use retired::Retired;
pub use tail::{Tail, events_since};

use crate::layout::SHARED_LOG_FOLDERS;
use crate::time::{self, Time};
use crate::{Batch, Folder, Result, Vault};
use std::fmt::Write;

pub const OUTBOX: &str = "outbox.jsonl";
pub const RUN_LOG: &str = "run_log.md";
pub const PROMPT_HISTORY: &str = "prompt_history.md";

/// The day of `events_2027-01-02.jsonl`. A sync tool's copy of such a file has none.
pub fn day_of(name: &str) -> Option<chrono::NaiveDate> {
    name.strip_prefix("events_")?.strip_suffix(".jsonl")?.parse().ok()
}

/// Whether a path is `Logs` or another machine's folder in it.
pub fn is_machine_folder(path: &str) -> bool {
    let mut parts = path.split('/');
    parts.next() == Some(Folder::Logs.name()) && parts.count() <= 1 && !SHARED_LOG_FOLDERS.contains(&path)
}

/// The `event` of a line, without parsing the rest of it.
pub fn event_name(line: &[u8]) -> Option<&str> {
    str::from_utf8(line.split(|&byte| byte == b'"').nth(7)?).ok()
}

/// The event files in a machine's log folder, oldest first.
pub fn event_files(vault: &Vault, folder: &str) -> Result<Vec<String>> {
    let names = vault.list(folder)?.into_iter().filter(|name| day_of(name).is_some());
    Ok(names.map(|name| format!("{folder}/{name}")).collect())
}

/// The text that a batch adds to each log. The caller holds the vault's lock.
pub(crate) fn appends(vault: &Vault, batch: &mut Batch) -> Result<Vec<(String, String)>> {
    let now = time::now();
    let mut appends: Vec<_> = std::mem::take(&mut batch.appends).into_iter().collect();
    if !batch.outbox.is_empty() {
        let outbox = vault.own_log(OUTBOX)?;
        let lines = chain::extend(chain::head(&vault.path(&outbox))?, &batch.outbox);
        appends.push((outbox, lines));
    }
    if !batch.events.is_empty() {
        let (file, head) = current_events(vault, now)?;
        let (iso, spoken) = (time::iso(now), time::spoken(now));
        appends.push((file, chain::extend(head, batch.events.iter().map(|event| event.record(&iso)))));
        let mut lines = String::new();
        for event in &batch.events {
            _ = writeln!(lines, "{spoken} - {}: {}", vault.options.component, event.line());
        }
        monthly::roll_over(vault, batch, RUN_LOG, now)?;
        appends.push((vault.own_log(RUN_LOG)?, lines));
    }
    if !batch.prompt_history.is_empty() {
        monthly::roll_over(vault, batch, PROMPT_HISTORY, now)?;
        appends.push((vault.own_log(PROMPT_HISTORY)?, std::mem::take(&mut batch.prompt_history)));
    }
    Ok(appends)
}

/// The file to write and the hash to follow. One chain runs through all of a machine's days,
/// so if the clock is set back, the newest file is still the one to write.
fn current_events(vault: &Vault, now: Time) -> Result<(String, Option<String>)> {
    let today = vault.own_log(&format!("events_{}.jsonl", now.date_naive()))?;
    let hint = format!("newest-events-{}", vault.machine());
    if vault.cached::<String>(&hint) == today
        && let Some(head) = chain::head(&vault.path(&today))?
    {
        return Ok((today, Some(head)));
    }
    let files = event_files(vault, today.rsplit_once('/').map_or("", |(folder, _)| folder))?;
    let head = files.iter().rev().find_map(|file| chain::head(&vault.path(file)).transpose()).transpose()?;
    let newest = files.into_iter().fold(today, String::max);
    vault.cache(&hint, &newest);
    Ok((newest, head))
}
