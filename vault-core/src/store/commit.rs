//! Turns a batch into staged files and a journal.

use super::Lock;
use super::batch::{Batch, Content, Step};
use super::journal::{self, Act, Journal, crash_point};
use crate::layout::{MACHINES, MARKER};
use crate::{At, Result, Vault, hash, log};
use std::fs;
use std::path::PathBuf;

/// The right to change the vault. What its holder reads, no other program of ours changes meanwhile.
pub(crate) struct Writer<'v> {
    pub vault: &'v Vault,
    _lock: Lock,
}

impl Vault {
    /// Makes a batch durable and visible. After an error or a crash, all of it happens or none.
    pub fn commit(&self, batch: Batch) -> Result<()> {
        if batch.is_empty() { Ok(()) } else { self.writer()?.commit(batch) }
    }

    /// Finishes the batch of a process that died, if there is one.
    pub fn recover(&self) -> Result<()> {
        if self.path(self.machine().staging()).join(journal::NAME).exists() {
            self.writer()?;
        }
        Ok(())
    }

    /// Keeps our programs from changing the vault, for a reader that needs one moment's whole state.
    pub fn hold_still(&self) -> Result<Lock> {
        Ok(self.writer()?._lock)
    }

    pub(crate) fn writer(&self) -> Result<Writer<'_>> {
        let lock = self.lock(self.root())?;
        if !self.dry_run()
            && let Some(journal) = Journal::left_behind(self)?
        {
            journal.apply(self)?;
        }
        Ok(Writer { vault: self, _lock: lock })
    }
}

impl Writer<'_> {
    pub fn commit(&self, batch: Batch) -> Result<()> {
        if self.vault.dry_run() || batch.is_empty() {
            return Ok(());
        }
        let staging = self.vault.path(self.vault.machine().staging());
        fs::create_dir_all(&staging).at("make", &staging)?;
        sweep(&staging);
        let journal = self.stage(batch).inspect_err(|_| sweep(&staging))?;
        journal.commit(self.vault)?;
        journal.apply(self.vault)
    }

    fn stage(&self, mut batch: Batch) -> Result<Journal> {
        let vault = self.vault;
        if let Some(marker) = vault.first_marker()? {
            batch.replace_json(MARKER.to_string(), &marker);
            batch.steps.rotate_right(1);
        }
        let introduction = format!("{MACHINES}/{}.txt", vault.machine());
        if !vault.machine_suffix()?.is_empty() && !vault.has(&introduction) {
            batch.replace(introduction, String::new());
        }
        let appends = log::appends(vault, &mut batch)?;
        let appends: Vec<_> =
            appends.into_iter().map(|(to, text)| (batch.length_after(&to), to, text)).collect();
        let staging = vault.machine().staging();
        // Fresh names, so that a journal which a power cut brings back cannot publish a later batch's files.
        let prefix = &hash::unique()[..8];
        let mut staged: Vec<PathBuf> = Vec::new();
        let mut write = |content: Content| -> Result<String> {
            let name = format!("{prefix}-{}", staged.len());
            let path = vault.path(&staging).join(&name);
            match content {
                Content::Bytes(bytes) => fs::write(&path, bytes).at("write", &path)?,
                Content::CopyOf(source) => _ = fs::copy(&source, &path).at("copy", &source)?,
            }
            staged.push(path);
            Ok(name)
        };
        let mut acts = Vec::with_capacity(batch.steps.len() + appends.len());
        for step in batch.steps {
            acts.push(match step {
                Step::Publish(to, content) => Act::Publish(write(content)?, to),
                Step::Replace(to, content) => Act::Replace(write(content)?, to),
                Step::Revise(note, content) => {
                    Act::Revise(write(content)?, note.path.to_string_lossy().into(), note.stamp)
                }
                Step::Move(from, to) => Act::Move(from.path.into(), from.stamp, to),
                Step::Discard(file) => Act::Discard(file.path.into(), file.stamp),
            });
        }
        for (changed, to, text) in appends {
            let path = vault.path(&to);
            let length = match fs::File::options().append(true).open(&path).or_absent("write", &path)? {
                Some(file) => file.metadata().at("read", &path)?.len(),
                None => 0,
            };
            acts.push(Act::Append(to, changed.unwrap_or(length), text));
        }
        let journal = Journal(acts);
        // A folder that cannot be written must stop the batch now, while nothing has changed.
        for folder in journal.folders().into_iter().map(|folder| vault.path(folder)) {
            fs::create_dir_all(&folder)
                .and_then(|()| system::check_writable(&folder))
                .at("write in", &folder)?;
        }
        staged.push(journal.write(vault)?);
        crash_point();
        system::sync(vault.root(), &staged).at("sync", vault.root())?;
        Ok(journal)
    }
}

/// Removes the files of a batch that never committed.
fn sweep(staging: &std::path::Path) {
    for entry in fs::read_dir(staging).into_iter().flatten().flatten() {
        _ = fs::remove_file(entry.path());
    }
}
