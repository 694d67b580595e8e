//! The note that the owner means by a typed name.

use super::Item;
use crate::{Error, Folder, Result, Vault, names};

impl Vault {
    /// The note that the owner means: the one with this name, else the only one whose name starts so.
    /// A path in one of the folders will do too.
    pub fn named(&self, folders: &[Folder], typed: &str) -> Result<Option<(Folder, String)>> {
        let typed = names::unlink(typed);
        let (parent, wanted) =
            typed.rsplit_once(['/', '\\']).map_or((None, typed), |(parent, name)| (Some(parent), name));
        let folders = folders
            .iter()
            .filter(|folder| !wanted.is_empty() && parent.is_none_or(|p| p.ends_with(folder.name())));
        let (lower, exact) = (wanted.to_lowercase(), [wanted.to_string(), format!("{wanted}.md")]);
        for &folder in folders {
            if let Some(name) = exact.iter().find(|name| names::is_note(name) && self.has(&folder.file(name)))
            {
                return Ok(Some((folder, name.clone())));
            }
            let mut matches = self.notes(folder)?;
            matches.retain(|name| name.to_lowercase().starts_with(&lower));
            if matches.len() > 1 {
                let (all, some) = (matches.len(), matches[..matches.len().min(5)].join(", "));
                return Err(Error::failed(format!(
                    "{all} names start with {wanted}: {some}. Type more of one."
                )));
            } else if let Some(name) = matches.pop() {
                return Ok(Some((folder, name)));
            }
        }
        Ok(None)
    }

    /// Like [`Vault::named`], for a note that must be there.
    pub fn waiting(&self, folders: &[Folder], typed: &str) -> Result<Item> {
        let found = self.named(folders, typed)?.map(|(folder, name)| Item::load(self, folder, &name));
        let missing = || {
            Error::failed(format!("nothing in {} is called {typed}. `approve` lists what waits.", folders[0]))
        };
        found.transpose()?.flatten().ok_or_else(missing)
    }

    /// The stem of the finished task that the owner means, by its own name or that of one of its notes.
    pub fn finished_task(&self, typed: &str) -> Result<Option<String>> {
        let stem = names::task_of(names::base(names::unlink(typed)));
        Ok(self
            .named(&[Folder::Done], &[names::SOURCE, stem].concat())?
            .map(|(_, name)| names::task_of(&name).to_string()))
    }
}
