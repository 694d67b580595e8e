//! Every move between folders has a name here or in [`crate::sending`]. There is no general move.

pub mod assistant;
pub mod calendars;
mod decisions;
mod filing;
mod history;
mod import;
mod intake;
mod messages;
mod redrafting;
mod reports;
pub(crate) mod reviews;
mod undelivered;

pub use decisions::{Decision, Decisions};
pub use filing::{Filed, Filer};
pub use history::History;
pub use import::Import;
pub use intake::{Arrival, Intake, Original};
pub use reports::write_report;
pub use undelivered::Undelivered;

use crate::log::Event;
use crate::notes::front_matter;
use crate::{Batch, Folder, Found, Result, Vault, names, text, time};
use serde_json::json;
use std::collections::HashSet;

/// Hands out names that no earlier task, plan, draft or file has had.
#[derive(Default)]
struct Namer {
    /// Given out in this run, and perhaps not yet on disk. Lower case, as some file systems see them.
    given: HashSet<String>,
}

impl Namer {
    fn give(&mut self, kind: Folder, wanted: &str, mut on_disk: impl FnMut(&str) -> bool) -> String {
        let key = |stem: &str| kind.file(&stem.to_lowercase());
        let stem =
            names::free(&names::safe_stem(wanted), |stem| self.given.contains(&key(stem)) || on_disk(stem));
        self.given.insert(key(&stem));
        stem
    }

    /// Sets unreadable input aside, whole, beside a note that says why. Returns its new path.
    fn quarantine(
        &mut self,
        vault: &Vault,
        batch: &mut Batch,
        name: &str,
        original: Original,
        why: &str,
    ) -> String {
        let (stem, extension) = names::split_extension(name);
        let kept = |stem: &str| Folder::Quarantine.file(&format!("{stem}{extension}"));
        let note = |stem: &str| format!("{}.why.md", kept(stem));
        let stem =
            self.give(Folder::Quarantine, stem, |stem| vault.has(&kept(stem)) || vault.has(&note(stem)));
        let body = format!(
            "{} was set aside unchanged, because {}.\n\nThen move it to Inbox/ and delete this note.\n",
            names::link(&kept(&stem)),
            text::line(why, 600)
        );
        let properties = json!({"type": "quarantine", "name": name, "created": time::iso(time::now())});
        original.keep(batch, kept(&stem));
        batch.publish(note(&stem), front_matter::render(&properties, &body));
        batch.log(Event::new("quarantined", json!({"file": kept(&stem), "source": name, "reason": why})));
        batch.count_item();
        kept(&stem)
    }
}

/// Adds those of the starter's files that a vault lacks, and returns their names.
pub fn furnish<'n>(vault: &Vault, starter: &[(&'n str, &str)]) -> Result<Vec<&'n str>> {
    let (writer, mut batch, mut added) = (vault.writer()?, Batch::default(), Vec::new());
    for (name, text) in starter.iter().filter(|(name, _)| !vault.has(name)) {
        batch.publish(name.to_string(), text.to_string());
        added.push(*name);
    }
    writer.commit(batch).map(|()| added)
}

/// Where a finished task lies.
pub fn source_path(stem: &str) -> String {
    Folder::Done.file(&names::source(stem))
}

pub fn plan_path(stem: &str) -> String {
    ["Plans/", stem, "_Plan.md"].concat()
}

fn note_path(folder: Folder, stem: &str) -> String {
    [folder.name(), "/", stem, ".md"].concat()
}

impl From<Found> for Original {
    fn from(found: Found) -> Self {
        Self::File(found)
    }
}
