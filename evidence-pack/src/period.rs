//! The part of the evidence that `--since` keeps.

use crate::files::Files;
use chrono::{Months, NaiveDate};
use runner::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};
use vault_core::log::chain::Link;
use vault_core::log::{self, OUTBOX, PROMPT_HISTORY, RUN_LOG};
use vault_core::time::Time;
use vault_core::{Folder, names};

#[derive(Default, Serialize, Deserialize)]
pub struct Period {
    pub since: Option<NaiveDate>,
    /// For each machine's log folder, the hash that its first kept event follows.
    pub follows: BTreeMap<String, String>,
}

impl Period {
    pub fn holds(&self, time: Time) -> bool {
        self.since.is_none_or(|since| time.date_naive() >= since)
    }

    /// Narrows `files` to what the period's events speak of. File times would not survive a git clone.
    pub fn select(files: &mut Files, since: Option<NaiveDate>) -> Result<Self> {
        let mut period = Self { since, ..Self::default() };
        let Some(since) = since else { return Ok(period) };
        let (mut named, mut tasks) = (HashSet::new(), HashSet::new());
        for (folder, path) in files.logs(|name| log::day_of(name).is_some_and(|day| day >= since)) {
            for link in files.read(&path)?.split(|&byte| byte == b'\n').filter_map(Link::parse) {
                period.follows.entry(folder.clone()).or_insert_with(|| link.prev.to_string());
                let event: Value = serde_json::from_slice(link.line).unwrap_or_default();
                let paths =
                    ["file", "dest", "receipt", "evidence"].into_iter().filter_map(|key| event[key].as_str());
                for name in paths.map(names::base) {
                    tasks.insert(names::task_of(name).to_string());
                    named.insert(name.to_string());
                }
            }
            named.insert(names::base(&path).to_string());
        }
        let first_summary = format!("summary_{}", since.format("%Y%m%d"));
        files.names.retain(|path| match (path.split_once('/'), names::base(path)) {
            (_, name) if named.contains(name) || [OUTBOX, RUN_LOG, PROMPT_HISTORY].contains(&name) => true,
            (Some((folder, _)), name) if folder == Folder::Logs.name() => {
                let has_its_days =
                    log::month_of(name).is_some_and(|(_, first)| first + Months::new(1) > since);
                has_its_days
                    || path.starts_with(log::PROMPTS)
                    || (name.starts_with("summary_") && *name >= *first_summary)
            }
            (Some((folder, rest)), _) if folder == Folder::Attachments.name() => {
                rest.split_once('/').is_some_and(|(task, _)| tasks.contains(task))
            }
            (_, name) => tasks.contains(names::task_of(name)),
        });
        Ok(period)
    }

    /// Where the period starts in a log for people, whose records open with a time. `None` for other files.
    pub fn start_in(&self, files: &mut Files, path: &str) -> Result<Option<Vec<u8>>> {
        let log = log::month_of(names::base(path)).map_or(names::base(path), |(log, _)| log);
        let Some(since) = self.since.filter(|_| [RUN_LOG, PROMPT_HISTORY].contains(&log)) else {
            return Ok(None);
        };
        let is_earlier = |line: &&[u8]| {
            let day =
                line.strip_prefix(b"[").unwrap_or(line).get(..10).and_then(|day| str::from_utf8(day).ok());
            day.and_then(|day| day.parse::<NaiveDate>().ok()).is_none_or(|day| day < since)
        };
        let log = files.read(path)?;
        Ok(Some(
            log.split_inclusive(|&byte| byte == b'\n').skip_while(is_earlier).flatten().copied().collect(),
        ))
    }
}
