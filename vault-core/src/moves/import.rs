//! The moves of `employee import`. None reaches `Approved/`, the outbox or a chained log.

use super::{Intake, Original};
use crate::layout::{IMPORTED, MARKER};
use crate::log::{Event, Key};
use crate::store::Content;
use crate::{Folder, Lock, Result, Vault, names};
use serde_json::json;
use std::path::Path;

/// Each method that makes a file returns its path.
pub struct Import<'v> {
    pub intake: Intake<'v>,
    /// Where the old vault lies.
    from: String,
    _role: Lock,
}

impl<'v> Import<'v> {
    /// Whether one of our programs has written to this folder.
    pub fn is_ours(folder: &Path) -> bool {
        folder.join(MARKER).exists()
    }

    pub fn begin(vault: &'v Vault, from: &Path) -> Result<Self> {
        let _role = vault.take_role(Folder::Inbox)?;
        Ok(Self { intake: Intake::new(vault, "import"), from: from.to_string_lossy().into(), _role })
    }

    /// A finished note, or a file of the owner's. It keeps its path unless that has been used.
    pub fn keep(&mut self, path: &str, file: Original) -> String {
        let guarded = [Folder::Approved, Folder::Pending, Folder::NeedsAction, Folder::Logs];
        assert!(
            !guarded.iter().any(|folder| path.starts_with(&folder.to_string())),
            "{path} is not finished"
        );
        if self.held(path).is_some_and(|held| matches!(&file, Original::Bytes(bytes) if *bytes == held)) {
            return path.into();
        }
        self.add(path, file)
    }

    /// A log, or a note as it was before it was converted. A log that has grown replaces its shorter copy.
    pub fn record(&mut self, path: &str, file: Original) -> Result<String> {
        let (vault, key) = (self.intake.vault, self.record_key(path));
        if let (Some((kept, held)), Original::Bytes(bytes)) = (self.last_record(path)?, &file)
            && bytes.starts_with(&held)
            && let Some((found, ..)) = vault.find(&kept)?
        {
            self.intake.batch.revise(found, Content::Bytes(bytes.clone()));
            return Ok(kept);
        }
        let kept = self.add(&format!("{IMPORTED}/{}", path.strip_prefix("Logs/").unwrap_or(path)), file);
        self.intake.mark_seen(key, &kept).map(|()| kept)
    }

    /// The place and bytes of what an earlier run recorded from this path.
    pub fn last_record(&mut self, path: &str) -> Result<Option<(String, Vec<u8>)>> {
        let key = self.record_key(path);
        let kept = self.intake.register.get(key)?.next_back().map(String::from);
        Ok(kept.and_then(|kept| self.held(&kept).map(|held| (kept, held))))
    }

    /// A draft or a review note. Whatever the old vault had approved, the owner decides again.
    pub fn ask(&mut self, name: &str, note: String) -> String {
        self.add(&Folder::Pending.file(name), Original::Bytes(note.into()))
    }

    /// Changes the handbook or the goals. `change` is given the note as it stands.
    pub fn merge(&mut self, name: &str, change: impl FnOnce(&str) -> String) -> Result<String> {
        assert!(!name.contains('/'), "{name} is not at the top of the vault");
        match self.intake.vault.find_note(name)? {
            Some((found, Ok(note))) => self.intake.batch.revise(found, change(&note)),
            _ => return Ok(self.add(name, Original::Bytes(change("").into()))),
        }
        Ok(name.into())
    }

    /// Leaves an entry for the watcher of `<source>_input.txt`.
    pub fn entry(&mut self, source: &str, entry: &str) {
        self.intake.batch.append(format!("{source}_input.txt"), &format!("\n---\n{entry}\n"));
    }

    /// Ends one file. The mark that it has come is committed with what it became.
    pub fn finish(&mut self, key: Key, source: &str, sha256: &str, path: &str) -> Result<()> {
        let fields = json!({"file": path, "source": source, "sha256": sha256});
        self.intake.batch.log(Event::new("file_imported", fields));
        self.intake.batch.count_item();
        self.intake.mark_seen(key, path)
    }

    fn record_key(&self, path: &str) -> Key {
        Key::of(&["imported record", &self.from, path])
    }

    fn held(&self, path: &str) -> Option<Vec<u8>> {
        self.intake.vault.read(path).ok().flatten()
    }

    fn add(&mut self, path: &str, file: Original) -> String {
        let Intake { vault, namer, retired, batch, .. } = &mut self.intake;
        let is_finished =
            [Folder::Done, Folder::Rejected, Folder::Plans].iter().any(|f| path.starts_with(f.name()));
        // A plan's number goes where its task's does.
        let (stem, end) =
            path.strip_suffix("_Plan.md").map_or(names::split_extension(path), |stem| (stem, "_Plan.md"));
        let path = names::free(stem, |stem| {
            let path = format!("{stem}{end}");
            namer.given.contains(&path.to_lowercase())
                || vault.has(&path)
                || is_finished && retired.has(path.rsplit('/').next().unwrap_or(&path))
        }) + end;
        namer.given.insert(path.to_lowercase());
        file.keep(batch, path.clone());
        path
    }
}
