//! What is known of the owner's contacts and habits, in notes that the owner can read, edit and delete.

mod contacts;
pub mod lessons;
pub mod tone;

pub use contacts::{Contact, Contacts, Domain};

use vault_core::Vault;
use vault_core::notes::front_matter;

/// A note's text below its properties. One that is missing or unreadable has none.
pub fn body(vault: &Vault, path: &str) -> String {
    let note = vault.owners_text(path).ok().and_then(Result::ok).unwrap_or_default();
    front_matter::split(&note).1.trim().to_string()
}
