//! Chooses the passages for a mail: by its words, then by their meanings, then by the encoder's gists.

use crate::database::{PassageId, Snapshot};
use crate::encoder::Encoder;
use crate::gists::{FOR_GISTS, FOR_MEANINGS, HEEDED, Leads, Mail};
use crate::meaning::Meaning;
use crate::question::Question;
use crate::rank;
use rusqlite::Result;

/// The score at which meaning alone shows that a passage bears on a mail.
const SURE: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Many right answers are no more like their question than wrong ones.
    Likeliest,
    /// Only those that share enough words with the mail, or are plainly like it.
    Sure,
}

pub fn choose(
    index: &Snapshot,
    encoder: Option<&Encoder>,
    mail: &str,
    most: usize,
    reach: Reach,
) -> Result<Vec<PassageId>> {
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
        let mut sure = leads.order.clone();
        if let Some(mail) =
            Mail::read(question, most, FOR_MEANINGS, |texts| texts.iter().copied().map(Meaning::of).collect())
        {
            let scores = mail.improve(&mut leads, &meanings);
            sure.extend(scores.iter().filter(|(score, _)| *score > SURE).map(|(_, id)| id));
        }
        if let Some(reading) = reading {
            let gists = index.entries()?;
            if let Ok(Some(mail)) = reading.join() {
                mail.improve(&mut leads, &gists);
            }
        }
        Ok(leads
            .order
            .into_iter()
            .filter(|id| reach == Reach::Likeliest || sure.contains(id))
            .take(most)
            .collect())
    })
}
