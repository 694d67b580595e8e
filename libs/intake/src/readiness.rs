//! Whether a dropped file is finished.

use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::time::{Duration, SystemTime};
use system::{self, Use};
use vault_core::Vault;

/// Longer than the pause between an editor's automatic saves.
pub(crate) const REST: Duration = Duration::from_secs(10);
/// A stalled download may go on, but a program that never closes its file must not hide it for ever.
const REST_WHILE_OPEN: Duration = Duration::from_secs(600);
/// Where the system cannot tell whether a file is open, a moment's quiet stands in.
pub(crate) const REST_UNSEEN: Duration = Duration::from_secs(2);
/// A file last written this soon after it was made was written once.
const ONE_WRITE: Duration = Duration::from_millis(500);
const CACHE: &str = "unfinished-files";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Seen {
    /// One long write, which is over when the file is closed.
    Open,
    /// Made empty or saved repeatedly, as by someone who is typing.
    Edited,
}

/// Remembers between passes how each unfinished file was first seen.
pub struct Readiness {
    before: HashMap<String, Seen>,
    now: HashMap<String, Seen>,
}

/// The time since a file was written. A clock that was set back must not make it wait.
pub(crate) fn quiet_for(metadata: &Metadata) -> Duration {
    let since =
        |modified| SystemTime::now().duration_since(modified).unwrap_or_else(|ahead| ahead.duration());
    metadata.modified().map_or(Duration::MAX, since)
}

impl Readiness {
    pub fn load(vault: &Vault) -> Self {
        Self { before: vault.cached(CACHE), now: HashMap::new() }
    }

    /// Why the file must wait, if it must.
    pub fn hold(&mut self, path: &str, file: &File, metadata: &Metadata) -> Option<&'static str> {
        let (seen, quiet) = (self.before.get(path).copied(), quiet_for(metadata));
        let lifetime = metadata
            .created()
            .and_then(|made| Ok(metadata.modified()?.duration_since(made).unwrap_or_default()));
        let written_once =
            lifetime.is_ok_and(|time| time < ONE_WRITE) || system::renamed_since_written(metadata);
        let (state, why) = match system::exclude_writers(file) {
            Use::Shared if quiet < REST_WHILE_OPEN => {
                (seen.unwrap_or(Seen::Open), "is still open in another program")
            }
            _ if metadata.len() == 0 => (Seen::Edited, "is empty"),
            _ if quiet >= REST => return None,
            Use::Unknown if quiet < REST_UNSEEN => return self.keep(path, seen, "was written a moment ago"),
            _ if seen == Some(Seen::Open) || (seen.is_none() && written_once) => return None,
            _ => (Seen::Edited, "is being edited"),
        };
        self.keep(path, Some(state), why)
    }

    /// For a file that holds nothing but white space.
    pub fn hold_blank(&mut self, path: &str) -> &'static str {
        self.now.insert(path.to_string(), Seen::Edited);
        "is empty"
    }

    fn keep(&mut self, path: &str, seen: Option<Seen>, why: &'static str) -> Option<&'static str> {
        self.now.extend(seen.map(|seen| (path.to_string(), seen)));
        Some(why)
    }

    pub fn save(self, vault: &Vault) {
        if self.now != self.before {
            vault.cache(CACHE, &self.now);
        }
    }
}
