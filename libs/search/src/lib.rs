//! Finds the passages of the owner's notes that answer a mail, offline.

mod choose;
mod cut;
mod database;
mod encoder;
mod files;
mod index;
mod knowledge;
mod likeness;
mod meaning;
mod model;
mod notes;
mod question;
mod rank;
mod shelves;
mod vector;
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

impl Passage {
    /// As the models were trained to read it.
    fn with_names(&self) -> String {
        let title = std::path::Path::new(&self.note).file_stem().unwrap_or_default();
        format!("{}. {}. {}", title.display(), self.heading, self.text)
    }
}
