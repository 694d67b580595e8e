//! Who may work on the vault now.

use crate::{At, Error, Folder, Result, Vault};
use std::fs::{self, File};
use std::path::Path;

/// Held while a process plays a role; the kernel frees it when the process dies.
pub struct Lock(#[expect(unused, reason = "dropping it unlocks")] Option<File>);

impl Vault {
    /// Waits to be the only process that takes files from `folder`, and finishes what a dead one began.
    pub fn take_role(&self, folder: Folder) -> Result<Lock> {
        let lock = self.lock(&self.path(folder.name()))?;
        self.recover()?;
        Ok(lock)
    }

    /// `None` if another orchestrator holds it.
    pub fn only_orchestrator(&self) -> Result<Option<Lock>> {
        if self.dry_run() {
            return Ok(Some(Lock(None)));
        }
        let folder = self.path(Folder::Plans.name());
        let file = system::lockable(&folder).at("lock", &folder)?;
        Ok(file.try_lock().ok().map(|()| Lock(Some(file))))
    }

    pub(crate) fn lock(&self, folder: &Path) -> Result<Lock> {
        if self.dry_run() {
            return Ok(Lock(None));
        }
        let file = system::lockable(folder).at("lock", folder)?;
        file.lock().at("lock", folder)?;
        Ok(Lock(Some(file)))
    }

    /// Half-merged files may hold words that the owner never saw.
    pub fn refuse_unfinished_merge(&self) -> Result<()> {
        let Some(mut git) =
            self.root().ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())
        else {
            return Ok(());
        };
        // In a linked work tree or a submodule, `.git` is a file that names the real folder.
        if let Ok(pointer) = fs::read_to_string(&git) {
            git.pop();
            git.push(pointer.trim_start_matches("gitdir:").trim());
        }
        let marks = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];
        match marks.iter().find(|mark| git.join(mark).exists()) {
            None => Ok(()),
            Some(mark) => Err(Error::failed(format!(
                "a git merge is unfinished ({}), so nothing is approved or sent. Finish or abort it first.",
                git.join(mark).display()
            ))),
        }
    }
}
