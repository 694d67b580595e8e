//! One pass over the old vault's files, committed in groups.

use super::files::{Content, Files, name_of};
use super::memory::Memory;
use super::note::Note;
use super::places::{self, Role};
use runner::{Error, Report, Result};
use serde_json::json;
use std::collections::HashMap;
use std::path::Path;
use vault_core::log::Key;
use vault_core::moves::Import;
use vault_core::{Vault, text};

pub struct Transfer<'a> {
    pub vault: &'a Vault,
    pub import: Import<'a>,
    pub files: &'a Files,
    pub memory: Memory,
    pub report: &'a Report,
    /// Where each file went, in this run or an earlier one.
    pub places: HashMap<&'a str, String>,
    /// The links to each task's drafts.
    pub drafts: HashMap<String, Vec<String>>,
    /// Told once it is durable.
    uncommitted: Vec<&'a str>,
}

impl<'a> Transfer<'a> {
    pub fn begin(vault: &'a Vault, old: &Path, files: &'a Files, report: &'a Report) -> Result<Self> {
        let (memory, (places, drafts, uncommitted)) = (Memory::of(files, report), Default::default());
        Ok(Self {
            vault,
            import: Import::begin(vault, old)?,
            files,
            memory,
            report,
            places,
            drafts,
            uncommitted,
        })
    }

    /// Returns how many files were new, and how many had come before.
    pub fn run(mut self) -> Result<(usize, usize)> {
        // First, so that no draft is ever here without what holds it back.
        for key in self.memory.keys() {
            if self.import.intake.seen(key)?.is_none() {
                self.import.intake.mark_seen(key, "")?;
            }
        }
        let mut queue: Vec<_> =
            self.files.keys().filter_map(|path| Some((places::role(path, self.files)?, path))).collect();
        queue.sort();
        self.report.expect(queue.len());
        let mut new = 0;
        for (role, path) in queue {
            new += usize::from(self.take(role, path)?);
            self.report.advance(1);
            if self.import.intake.batch.is_full() {
                self.commit()?;
            }
        }
        self.commit()?;
        self.warn_of_repeats()?;
        Ok((new, self.places.len() - new))
    }

    fn take(&mut self, role: Role, path: &'a str) -> Result<bool> {
        let dropped = if role == Role::Task { places::dropped_with(path, self.files) } else { Vec::new() };
        let read =
            |path: &str| Content::read(&self.files[path]).inspect_err(|error| self.report.error(error)).ok();
        let dropped: Option<Vec<(String, Content)>> =
            dropped.iter().map(|path| Some((name_of(path).into(), read(path)?))).collect();
        let (Some(content), Some(dropped)) = (read(path), dropped) else { return Ok(false) };
        // What waits is the same thing after the old scripts have moved it on.
        let waits = matches!(role, Role::Task | Role::Post | Role::Decision);
        let sha256 = content.sha256.clone();
        let mut parts = vec!["imported", if waits { "waiting" } else { path }, name_of(path), &sha256];
        parts.extend(dropped.iter().map(|(_, file)| &*file.sha256));
        let key = Key::of(&parts);
        let dropped = dropped.into_iter().map(|(name, file)| (name, file.original)).collect();
        if let Some(place) = self.import.intake.seen(key)? {
            self.places.insert(path, place);
            return Ok(false);
        }
        let note = || content.bytes().map(|bytes| Note::new(name_of(path), bytes));
        let place = match (role, (!matches!(role, Role::Record | Role::Kept)).then(note).flatten()) {
            (Role::Record, _) => {
                self.import.record(path.replace("/.", "/").trim_start_matches('.'), content.original)?
            }
            (Role::Kept, _) => self.import.keep(path, content.original),
            (Role::Loose, _) => self.loose(path, content),
            (_, None) => self.set_aside(path, content, &text::too_large(text::MAX_NOTE_BYTES)),
            (Role::Page { starter }, Some(note)) => self.page(&note, starter, content)?,
            (Role::Entries { source }, Some(note)) => self.entries(&note, source, content)?,
            (Role::Task, Some(note)) => self.task(path, note, content, dropped)?,
            (Role::Post | Role::Decision, Some(note)) => self.decision(path, &note, content)?,
        };
        self.import.finish(key, path, &sha256, &place)?;
        self.places.insert(path, place);
        self.uncommitted.push(path);
        Ok(true)
    }

    pub fn commit(&mut self) -> Result<()> {
        self.import.intake.commit()?;
        for path in self.uncommitted.drain(..) {
            let place = &self.places[path];
            let object = || json!({"event": "file_imported", "source": path, "file": place});
            // A line for each of thousands of plain copies would hide the rest.
            if place != path && !place.starts_with("Logs/") || self.report.is_json() {
                self.report.result(format_args!("{path} → {place}"), object);
            }
        }
        Ok(())
    }

    pub fn set_aside(&mut self, path: &str, content: Content, why: &str) -> String {
        let place = self.import.intake.quarantine(name_of(path), content.original, why);
        self.report.error(&Error::failed(format!("{path} is kept as {place}, because {why}.")));
        place
    }
}
