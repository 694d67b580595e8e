//! Finds the passages of the owner's notes that answer a mail, offline.

mod choose;
mod cut;
mod database;
mod encoder;
mod files;
mod gists;
mod index;
mod knowledge;
mod meaning;
mod notes;
mod question;
mod rank;
mod shelves;
mod words;

pub use knowledge::Knowledge;
pub use notes::Notes;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    /// The path in the vault, such as `Knowledge/Prices.md`.
    pub note: String,
    /// The headings above the text, such as `Prices > Repairs`. Empty if there are none.
    pub heading: String,
    pub text: String,
}
