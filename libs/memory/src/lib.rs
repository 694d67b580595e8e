//! What is known of the owner's contacts and habits, in notes that the owner can read, edit and delete.

mod contacts;
pub mod lessons;
pub mod tone;

pub use contacts::{Contact, Contacts, Domain};

use vault_core::notes::front_matter;
use vault_core::{Vault, text};

/// A note's text below its properties. One that is missing or unreadable has none.
pub fn body(vault: &Vault, path: &str) -> String {
    let bytes = vault.read(path).ok().flatten().unwrap_or_default();
    front_matter::split(&text::decode(&bytes).unwrap_or_default()).1.trim().to_string()
}
