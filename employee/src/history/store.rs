//! The vault's files, or those in one of its zips.

use archive::Zip;
use runner::Result;
use vault_core::{At, Vault, text};
use walkdir::{DirEntry, WalkDir};

/// Without hidden ones and links. The empty path is the whole vault.
pub fn files_under(vault: &Vault, folder: &str) -> Result<Vec<String>> {
    let is_visible =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let (top, mut paths) = (vault.path(folder), Vec::new());
    for entry in WalkDir::new(&top).into_iter().filter_entry(is_visible) {
        let entry = entry.map_err(std::io::Error::from).at("list", &top)?;
        let path = entry.path().strip_prefix(vault.root()).ok().and_then(|path| path.to_str());
        paths.extend(
            path.filter(|_| entry.file_type().is_file())
                .map(|path| path.replace(std::path::MAIN_SEPARATOR, "/")),
        );
    }
    paths.sort_unstable();
    Ok(paths)
}

pub enum Store<'v> {
    Loose(&'v Vault),
    Packed(Zip),
}

impl<'v> Store<'v> {
    /// The empty path stands for the vault itself.
    pub fn open(vault: &'v Vault, zip: &str) -> Result<Self> {
        if zip.is_empty() { Ok(Self::Loose(vault)) } else { Zip::open(&vault.path(zip)).map(Self::Packed) }
    }

    pub fn paths(&self) -> Result<Vec<String>> {
        match self {
            Self::Loose(vault) => files_under(vault, ""),
            Self::Packed(zip) => Ok(zip.names()),
        }
    }

    /// `None` for a file that is no text.
    pub fn text(&mut self, path: &str) -> Result<Option<String>> {
        let kinds = [".md", ".txt", ".json", ".jsonl", ".eml", ".csv", ".ics"];
        if !kinds.contains(&&*vault_core::names::split_extension(path).1.to_lowercase()) {
            return Ok(None);
        }
        Ok(match self {
            Self::Packed(zip) => zip.text(path),
            Self::Loose(vault) => vault.read(path)?.map(|bytes| {
                text::decode(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes).into(), String::from)
            }),
        })
    }
}
