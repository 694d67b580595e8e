//! The old vault's files, and which of them stay behind.

use super::secrets::is_secret;
use runner::{Error, Report, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use vault_core::moves::Original;
use vault_core::text::MAX_NOTE_BYTES;
use vault_core::{At, Folder, Found, Stamp, hash, names};
use walkdir::{DirEntry, WalkDir};

const SCRIPTS: [&str; 9] = [".py", ".pyc", ".sh", ".bat", ".cmd", ".ps1", ".js", ".ts", ".vbs"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Left {
    Secret,
    Script,
    Link,
    Hidden,
}

impl Left {
    pub fn name(self) -> &'static str {
        ["secret", "script", "link", "hidden"][self as usize]
    }
}

/// By the path from the top of the vault, with forward slashes.
pub type Files = BTreeMap<String, PathBuf>;

#[derive(Default)]
pub struct Listing {
    pub files: Files,
    pub left: Vec<(String, Left)>,
}

impl Listing {
    pub fn of(root: &Path, report: &Report) -> Self {
        let (mut listing, mut walk) =
            (Self::default(), WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter());
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    report.error(&Error::failed(format!(
                        "{error}. Check its permissions, then run this again."
                    )));
                    continue;
                }
            };
            let path = spelled(entry.path().strip_prefix(root).unwrap_or(entry.path()));
            match why_left(&entry, &path) {
                Some(_) if entry.file_name() == ".gitkeep" => {}
                Some(why) => {
                    if entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                    listing.left.push((path, why));
                }
                None if entry.file_type().is_dir() => {}
                None => {
                    let path = names::free_file(&path, |path| listing.files.contains_key(path));
                    listing.files.insert(path, entry.into_path());
                }
            }
        }
        listing
    }
}

/// With our own spelling of a queue folder, since some file systems take `approved` for `Approved`.
fn spelled(relative: &Path) -> String {
    let part =
        |part: &std::ffi::OsStr| part.to_string_lossy().replace(|c: char| c.is_control() || c == '\\', "_");
    let mut parts: Vec<String> = relative.iter().map(part).collect();
    if let Some(folder) = Folder::ALL.iter().find(|folder| folder.name().eq_ignore_ascii_case(&parts[0])) {
        parts[0] = folder.name().into();
    }
    parts.join("/")
}

pub fn folder_of(path: &str) -> Option<Folder> {
    let (top, _) = path.split_once('/')?;
    Folder::ALL.into_iter().find(|folder| folder.name() == top)
}

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A watcher's memory, such as `.gmail_watcher_state.json`.
pub fn is_state(name: &str) -> bool {
    name.starts_with('.') && name.ends_with("state.json")
}

fn why_left(entry: &DirEntry, path: &str) -> Option<Left> {
    let (kind, name) = (entry.file_type(), name_of(path).to_lowercase());
    // A script that someone sent is input like any other.
    let is_script = SCRIPTS.contains(&names::split_extension(&name).1) && folder_of(path).is_none();
    if !kind.is_file() && !kind.is_dir() {
        Some(Left::Link)
    } else if !is_script && is_secret(entry, &name, folder_of(path).is_some()) {
        Some(Left::Secret)
    } else if name.starts_with('.') && !is_state(&name) {
        Some(Left::Hidden)
    } else if kind.is_dir() {
        let is_code =
            ["__pycache__", "node_modules"].contains(&&*name) || entry.path().join("pyvenv.cfg").exists();
        is_code.then_some(Left::Script)
    } else {
        (is_script || path == "requirements.txt").then_some(Left::Script)
    }
}

/// One reading of a file.
pub struct Content {
    pub sha256: String,
    /// One that is too large for a note is copied without being held.
    pub original: Original,
}

impl Content {
    pub fn read(path: &Path) -> Result<Self> {
        let stamp = Stamp::of(&path.metadata().at("read", path)?);
        if stamp.bytes() > MAX_NOTE_BYTES {
            let sha256 = hash::sha256_of_file(path).at("read", path)?;
            return Ok(Self { sha256, original: Found { path: path.into(), stamp }.into() });
        }
        let bytes = fs::read(path).at("read", path)?;
        Ok(Self { sha256: hash::sha256(&bytes), original: Original::Bytes(bytes) })
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        if let Original::Bytes(bytes) = &self.original { Some(bytes) } else { None }
    }
}
