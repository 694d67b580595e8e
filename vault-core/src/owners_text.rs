//! Files that the owner keeps in the vault, read within a limit.

use crate::text::{self, MAX_NOTE_BYTES};
use crate::{Result, Vault};

impl Vault {
    /// A file's text, or why it has none. A missing file is empty.
    pub fn owners_text(&self, path: &str) -> Result<Result<String, String>> {
        let Some((found, file, _)) = self.find(path)? else { return Ok(Ok(String::new())) };
        Ok(match found.read(&file, MAX_NOTE_BYTES)? {
            Some(bytes) => text::decode(&bytes).map(String::from).map_err(String::from),
            None => Err(text::too_large(MAX_NOTE_BYTES)),
        })
    }
}
