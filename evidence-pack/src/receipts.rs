//! What the receipts in `Done/` say, read apart from the logs that they are then held against.

use crate::files::Files;
use runner::Result;
use vault_core::moves::source_path;
use vault_core::notes::Item;
use vault_core::sending::{Receipt, Shown};
use vault_core::{hash, names, text};

pub struct Filed {
    pub path: String,
    pub shown: Shown,
    /// The stem of its source, and that note's hash unless it is missing.
    pub source: Option<(String, Option<String>)>,
}

pub fn read(files: &mut Files, paths: impl Iterator<Item = String>) -> Result<Vec<Filed>> {
    let mut all = Vec::new();
    for path in paths {
        let bytes = files.read(&path)?;
        let Some(text) = text::decode(&bytes).ok().filter(|text| Receipt::may_be_in(text)) else { continue };
        let item = Item::parse(names::base(&path), text.into());
        let Some(shown) = Shown::by(&item) else { continue };
        let source = item.header.task().map(|task| {
            let bytes = files.read(&source_path(task)).ok();
            (task.to_string(), bytes.map(|bytes| hash::task_hash(&text::decode(&bytes).unwrap_or_default())))
        });
        all.push(Filed { path, shown, source });
    }
    Ok(all)
}
