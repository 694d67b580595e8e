use crate::{At, Result, Vault};
use serde::{Deserialize, Serialize};
use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Tells one version of a file from the next.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, u32);

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let since_epoch = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
        let modified = metadata.modified().ok().and_then(since_epoch).unwrap_or(Duration::ZERO);
        Self(metadata.len(), modified.as_secs(), modified.subsec_nanos())
    }

    pub fn modified(self) -> crate::time::Time {
        chrono::DateTime::from_timestamp(self.1 as i64, self.2).unwrap_or_default()
    }

    pub fn bytes(self) -> u64 {
        self.0
    }
}

/// The version of a file that a process looked at. A batch gives up that version and no other.
#[derive(Debug, Clone)]
pub struct Found {
    /// Relative to the vault, or absolute for a file outside it.
    pub path: PathBuf,
    pub stamp: Stamp,
}

impl Found {
    pub(crate) fn is_outside(&self) -> bool {
        self.path.is_absolute()
    }

    pub fn is_unchanged(&self, vault: &Vault) -> bool {
        vault.path(&self.path).symlink_metadata().is_ok_and(|now| Stamp::of(&now) == self.stamp)
    }

    /// The bytes of the open file, or `None` if there are more than `limit`.
    pub fn read(&self, file: &File, limit: u64) -> Result<Option<Vec<u8>>> {
        if self.stamp.bytes() > limit {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(self.stamp.bytes() as usize);
        file.take(self.stamp.bytes()).read_to_end(&mut bytes).at("read", &self.path)?;
        Ok(Some(bytes))
    }
}

impl Vault {
    /// Opens a file, unless it has gone.
    pub fn find(&self, path: impl AsRef<Path>) -> Result<Option<(Found, File, Metadata)>> {
        let path = path.as_ref();
        let Some(file) = File::open(self.path(path)).or_absent("open", path)? else { return Ok(None) };
        let metadata = file.metadata().at("read", path)?;
        Ok(Some((Found { path: path.into(), stamp: Stamp::of(&metadata) }, file, metadata)))
    }

    /// A note's text, or why it has none.
    pub(crate) fn find_note(&self, path: &str) -> Result<Option<(Found, Result<String, &'static str>)>> {
        let Some((found, file, _)) = self.find(path)? else { return Ok(None) };
        let text = match found.read(&file, 2 * crate::text::MAX_NOTE_BYTES)? {
            Some(bytes) => crate::text::decode(&bytes).map(String::from),
            None => Err("it is larger than 32 MiB. Split it"),
        };
        Ok(Some((found, text)))
    }
}
