//! Chooses the passages for a mail: by its words, then by their meanings, then by the encoder's gists.

use crate::database::{PassageId, Snapshot};
use crate::encoder::Encoder;
use crate::gists::{FOR_GISTS, FOR_MEANINGS, HEEDED, Leads, Mail};
use crate::meaning::Meaning;
use crate::question::Question;
use crate::rank;
use rusqlite::Result;

/// The score at which meaning alone shows that the notes bear on a mail.
const SURE: f32 = 0.4;

pub struct Choice {
    /// Best first.
    pub passages: Vec<PassageId>,
    /// If not, they are only the likeliest: many right answers are no more like their question than wrong ones.
    pub is_sure: bool,
}

pub fn choose(index: &Snapshot, encoder: Option<&Encoder>, mail: &str, most: usize) -> Result<Choice> {
    let question = &Question::read(mail);
    std::thread::scope(|scope| {
        // The encoder reads the mail while the words are sought.
        let reading = encoder.map(|encoder| {
            scope.spawn(move || Mail::read(question, most, FOR_GISTS, |texts| encoder.gists(texts)))
        });
        let meanings = index.entries()?;
        let mut leads = Leads {
            order: rank::best(index, &meanings, question, HEEDED)?,
            naming: rank::naming(index, question, meanings.len())?,
        };
        let mut is_sure = !leads.order.is_empty();
        if let Some(mail) =
            Mail::read(question, most, FOR_MEANINGS, |texts| texts.iter().copied().map(Meaning::of).collect())
        {
            is_sure |= mail.improve(&mut leads, &meanings) > SURE;
        }
        if let Some(reading) = reading {
            let gists = index.entries()?;
            if let Ok(Some(mail)) = reading.join() {
                mail.improve(&mut leads, &gists);
            }
        }
        leads.order.truncate(most);
        Ok(Choice { passages: leads.order, is_sure })
    })
}
