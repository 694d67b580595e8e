//! The vault's files, or those in one of its zips.

use archive::Zip;
use runner::Result;
use vault_core::{At, Folder, Vault, text};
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
        let vault = match self {
            Self::Packed(zip) => return Ok(zip.text(path)),
            Self::Loose(vault) => vault,
        };
        let is_log = path.starts_with(Folder::Logs.name());
        let Some((found, file, _)) = vault.find(path)? else { return Ok(None) };
        let bytes =
            found.read(&file, if is_log { u64::MAX } else { 4 * text::MAX_NOTE_BYTES })?.unwrap_or_default();
        Ok(match text::decode(&bytes) {
            Ok(text) => Some(text.into()),
            Err(_) => (is_log || !bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into()),
        })
    }
}
