//! Paths that someone other than the owner has named.

use crate::{Error, Result, Vault, text};

/// A path that stays inside the vault and passes through no link and nothing hidden. It need not exist.
pub struct Place(String);

impl Place {
    /// An empty path is the vault itself.
    pub fn new(vault: &Vault, named: &str) -> Result<Self> {
        let refuse = |why: &str| {
            Error::failed(format!(
                "{} {why}. Give a path from the top of the vault, such as Notes/ideas.md.",
                text::line(named, 200)
            ))
        };
        let mut path = vault.root().to_path_buf();
        for part in named.split_terminator('/') {
            let is_odd = |c: char| c.is_control() || system::SEPARATORS.contains(&c);
            if part.is_empty() || part.starts_with('.') || part.contains(is_odd) {
                return Err(refuse("is hidden or outside the vault"));
            }
            path.push(part);
            if path.is_symlink() {
                return Err(refuse("leads through a link, which is never followed"));
            }
        }
        Ok(Self(named.trim_end_matches('/').to_string()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
