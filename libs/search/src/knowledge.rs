//! The `Knowledge/` folder, where the owner keeps the facts of the business.

use crate::choose::Reach;
use crate::encoder::Encoder;
use crate::index::Index;
use crate::{Passage, files};
use std::path::Path;
use vault_core::{Result, Vault};

const FOLDER: &str = "Knowledge";
/// These say how to write, and are no facts to look up.
const UNSEARCHED: [&str; 2] = ["Knowledge/Lessons.md", "Knowledge/Tone.md"];

/// The notes as they were at [`Knowledge::open`]. Open it again to see later edits.
pub struct Knowledge(Option<Index>);

impl Knowledge {
    /// `model` is the folder of the sentence encoder. If it has none, the built-in search decides.
    pub fn open(vault: &Vault, model: &Path) -> Result<Self> {
        let mut notes = files::under(vault, FOLDER);
        notes.retain(|note| !UNSEARCHED.iter().any(|name| name.eq_ignore_ascii_case(&note.name)));
        (!notes.is_empty())
            .then(|| Index::open(vault, "knowledge", notes, Encoder::load(model)))
            .transpose()
            .map(Self)
    }

    /// The likeliest passages to answer a whole mail, best first, for a model that can pass over wrong ones.
    /// Each of its questions gets one before any gets two.
    pub fn passages(&self, mail: &str, most: usize) -> Result<Vec<Passage>> {
        self.0.as_ref().map_or(Ok(Vec::new()), |index| index.passages(mail, most, Reach::Likeliest))
    }

    /// The same, for a person: only those that plainly bear on the mail.
    pub fn sure_passages(&self, mail: &str, most: usize) -> Result<Vec<Passage>> {
        self.0.as_ref().map_or(Ok(Vec::new()), |index| index.passages(mail, most, Reach::Sure))
    }
}
