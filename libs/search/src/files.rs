//! The files that an index holds.

use std::path::PathBuf;
use vault_core::{Stamp, Vault, text};
use walkdir::{DirEntry, WalkDir};

pub struct File {
    /// The path in the vault, with `/` on every system.
    pub name: String,
    path: PathBuf,
    pub stamp: String,
}

impl File {
    /// `None` if it cannot be read just now. A binary file holds no text.
    pub fn text(&self) -> Option<String> {
        let bytes = std::fs::read(&self.path).ok()?;
        Some(match text::decode(&bytes) {
            Ok(text) => text.into(),
            Err(_) if bytes.contains(&0) => String::new(),
            // An older encoding spoils a few characters, and the rest is still worth finding.
            Err(_) => String::from_utf8_lossy(&bytes).into(),
        })
    }
}

/// The `.md` and `.txt` files at any depth, without hidden ones, links, huge ones or what cannot be listed.
pub fn under(vault: &Vault, folder: &str) -> Vec<File> {
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(vault.path(folder)).follow_root_links(false).sort_by_file_name();
    walk.into_iter().filter_entry(is_visible).flatten().filter_map(|entry| file(vault, entry)).collect()
}

fn file(vault: &Vault, entry: DirEntry) -> Option<File> {
    let extension = entry.path().extension()?;
    let is_text = ["md", "txt"].iter().any(|wanted| extension.eq_ignore_ascii_case(wanted));
    if !is_text || !entry.file_type().is_file() {
        return None;
    }
    let metadata = entry.metadata().ok()?;
    let stamp = Stamp::of(&metadata);
    let name =
        entry.path().strip_prefix(vault.root()).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    (stamp.bytes() <= text::MAX_NOTE_BYTES).then(|| File {
        name,
        path: entry.into_path(),
        stamp: format!("{stamp:?} {:?}", system::changed_at(&metadata)),
    })
}
