//! The owner's moves on the past: packing finished notes away, and erasing a person.

use crate::layout::ARCHIVE;
use crate::log::{self, Event, Retired};
use crate::sending::role::Role;
use crate::sending::{Approval, Ledger, Mirror};
use crate::store::{Content, Writer};
use crate::{Batch, Folder, Found, Lock, Result, Vault, names};
use serde_json::json;
use std::path::Path;

/// While it lives, no watcher, agent or sender is at work, and nothing else changes the vault.
pub struct History<'v> {
    writer: Writer<'v>,
    _roles: Vec<Lock>,
    retired: Retired<'v>,
    batch: Batch,
}

impl<'v> History<'v> {
    pub fn open(vault: &'v Vault) -> Result<Self> {
        vault.refuse_unfinished_merge()?;
        let roles = [Folder::Inbox, Folder::NeedsAction, Folder::Approved].map(|role| vault.take_role(role));
        let _roles = roles.into_iter().collect::<Result<_>>()?;
        Ok(Self { writer: vault.writer()?, _roles, retired: Retired::new(vault), batch: Batch::default() })
    }

    /// Puts `zip` in the archive in place of the files that it holds, and returns its path there.
    pub fn archive(&mut self, month: &str, zip: &Path, files: Vec<Found>) -> Result<String> {
        let path = names::free_file(&format!("{ARCHIVE}/{month}.zip"), |path| self.writer.vault.has(path));
        self.batch.publish(path.clone(), Content::CopyOf(zip.into()));
        self.batch.log(Event::new("archived", json!({"file": path, "files": files.len()})));
        files.into_iter().try_for_each(|file| self.remove(file, &path))?;
        self.writer.commit(std::mem::take(&mut self.batch)).map(|()| path)
    }

    fn remove(&mut self, file: Found, kept_in: &str) -> Result<()> {
        let path = file.path.to_string_lossy().into_owned();
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        if folder == Folder::Approved.name() {
            Approval::withdraw(self.writer.vault, &mut self.batch, name)?;
        }
        if folder == Folder::NeedsAction.name() {
            self.retired.add(&mut self.batch, &names::source(names::stem(name)), kept_in)?;
        } else if Folder::DECISIONS.iter().any(|queue| queue.name() == folder)
            || log::month_of(name).is_some()
        {
            self.retired.add(&mut self.batch, name, kept_in)?;
        }
        self.batch.discard(file);
        Ok(())
    }

    pub fn erase(&mut self, file: Found) -> Result<()> {
        self.remove(file, "")
    }

    /// Replaces a log or a zip with a version that lacks what is erased.
    pub fn rewrite(&mut self, file: Found, without: Vec<u8>) {
        self.batch.revise(file, Content::Bytes(without));
    }

    /// Commits the erasure with the event that vouches for it: the seals of the chained lines that were
    /// rewritten, and the attempts whose receipts are gone.
    pub fn forget(mut self, seals: &[String], attempts: &[String]) -> Result<()> {
        let vault = self.writer.vault;
        self.batch.log(Event::new("contact_forgotten", json!({"seals": seals, "receipts": attempts})));
        self.writer.commit(self.batch)?;
        if !vault.dry_run() {
            _ = std::fs::remove_dir_all(vault.cache_file(""));
            if let Role::Ours(claim) = Role::of(vault)? {
                Mirror::open(vault, &claim.lineage).reword(&Ledger::load(vault)?);
            }
        }
        Ok(())
    }
}
