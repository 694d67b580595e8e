//! Reading events, from a day on or from where a reader left off.

use super::event_name;
use crate::{At, Result, Vault, time};
use chrono::{NaiveDate, TimeDelta};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};

/// How far each machine's log has been read: the day, and the bytes of it.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tail(BTreeMap<String, (NaiveDate, u64)>);

impl Tail {
    /// The unread events whose name is `wanted`, oldest first. A new log is read from `first` on.
    pub fn read<T: DeserializeOwned>(
        &mut self,
        vault: &Vault,
        first: NaiveDate,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<T>> {
        let mut events = Vec::new();
        for folder in vault.log_folders()? {
            let (start, read) =
                self.0.get(&folder).copied().filter(|(day, _)| *day >= first).unwrap_or((first, 0));
            // Files are tried by name, because an old vault's log folder is long. A clock may run a day ahead.
            let last = (time::now() + TimeDelta::days(1)).date_naive();
            for day in start.iter_days().take_while(|day| *day <= last) {
                let (path, skipped) =
                    (vault.path(format!("{folder}/events_{day}.jsonl")), if day == start { read } else { 0 });
                let Some(mut file) = std::fs::File::open(&path).or_absent("read", &path)? else { continue };
                let mut bytes = Vec::new();
                file.seek(SeekFrom::Start(skipped))
                    .and_then(|_| file.read_to_end(&mut bytes))
                    .at("read", &path)?;
                bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
                let lines = super::chain::lines(&bytes);
                events.extend(lines.filter(|line| event_name(line).is_some_and(&wanted)).filter_map(
                    |line| {
                        Some((
                            line.split(|&byte| byte == b'"').nth(3)?.to_vec(),
                            serde_json::from_slice(line).ok()?,
                        ))
                    },
                ));
                self.0.insert(folder.clone(), (day, skipped + bytes.len() as u64));
            }
        }
        events.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(events.into_iter().map(|(_time, event)| event).collect())
    }
}

/// Every machine's events from a day on whose name is `wanted`, oldest first.
pub fn events_since(vault: &Vault, day: NaiveDate, wanted: impl Fn(&str) -> bool) -> Result<Vec<Value>> {
    Tail::default().read(vault, day, wanted)
}
