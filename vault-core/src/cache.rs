//! What this machine keeps of a vault outside it. All of it is safe to lose.

use crate::{Vault, hash};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

impl Vault {
    /// Where this machine keeps a cache of this vault, unsynced. Its folder may not exist yet.
    pub fn cache_file(&self, name: &str) -> PathBuf {
        self.options.cache.join(hash::key(&[&self.root().to_string_lossy()])).join(name)
    }

    /// A hint kept outside the vault. A missing or damaged one reads as the default.
    pub fn cached<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        fs::read(self.cache_file(name))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Caches are safe to lose, so a failure to write one is no error.
    pub fn cache(&self, name: &str, value: &impl Serialize) {
        self.cache_bytes(name, &serde_json::to_vec(value).unwrap_or_default());
    }

    pub(crate) fn cache_bytes(&self, name: &str, bytes: &[u8]) {
        if !self.dry_run() {
            // Emptying the file first would make some file systems flush it.
            let open =
                || File::options().write(true).create(true).truncate(false).open(self.cache_file(name));
            let file = open().or_else(|_| fs::create_dir_all(self.cache_file("")).and_then(|()| open()));
            _ = file
                .and_then(|mut file| file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)));
        }
    }
}
