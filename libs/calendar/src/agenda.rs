//! All of a vault's calendars as one.

use crate::{Occurrence, Span, mirror, read};
use runner::{Error, Result, Settings};
use vault_core::Tz;
use vault_core::moves::calendars::FOLDER;
use vault_core::{Vault, text};

const MAX_FILE_BYTES: u64 = 50 << 20;

#[derive(Default)]
pub struct Agenda {
    /// In order of time.
    pub events: Vec<Occurrence>,
    /// Why events may be missing. While there is one, no time is known to be free.
    pub doubts: Vec<Error>,
}

impl Agenda {
    /// `None` if the vault has no calendar.
    pub fn load(vault: &Vault, settings: &Settings, zone: Tz, window: &Span) -> Result<Option<Self>> {
        let agenda = Self::in_files(vault, zone, window);
        if !mirror::is_expected(vault, settings) {
            return Ok(agenda);
        }
        let mut agenda = agenda.unwrap_or_default();
        agenda.doubts.splice(..0, mirror::doubt(vault, window));
        Ok(Some(agenda))
    }

    /// What the files hold, however old the copy of a remote calendar is.
    pub fn in_files(vault: &Vault, zone: Tz, window: &Span) -> Option<Self> {
        let is_ics = |name: &String| name.to_lowercase().ends_with(".ics");
        let folder = vault.path(FOLDER);
        let found = walkdir::WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
        let found =
            found.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')).flatten();
        let names =
            found.filter_map(|entry| Some(entry.path().strip_prefix(&folder).ok()?.to_str()?.to_string()));
        let files: Vec<String> = names.filter(is_ics).collect();
        let mut agenda = Self::default();
        for path in files.iter().map(|name| format!("{FOLDER}/{name}")) {
            let (events, errors) = match text_of(vault, &path) {
                Ok(ics) => read(&ics, zone, window),
                Err(why) => (Vec::new(), vec![why]),
            };
            let doubt = |why| Error::failed(format!("{path}: {why}. Export it again, or remove it."));
            agenda.events.extend(events);
            agenda.doubts.extend(errors.into_iter().map(doubt));
        }
        agenda.events.sort_by(Occurrence::order);
        // An export and the mirror may hold the same event.
        agenda.events.dedup();
        (!files.is_empty()).then_some(agenda)
    }

    pub fn busy_times(&self) -> Result<Vec<Span>, &Error> {
        let busy = self.events.iter().filter(|event| event.is_busy).map(|event| event.span.clone());
        self.doubts.first().map_or_else(|| Ok(busy.collect()), Err)
    }
}

fn text_of(vault: &Vault, path: &str) -> Result<String, String> {
    let path = vault.path(path);
    if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    let bytes = std::fs::read(path).map_err(|error| format!("it cannot be read ({error})"))?;
    Ok(text::decode(&bytes)?.into_owned())
}
