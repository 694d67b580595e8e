//! Chooses the passages for a mail: by its words, then by their meanings, then by the encoder.

use crate::database::{Entries, PassageId, Snapshot};
use crate::encoder::Encoder;
use crate::likeness::{HEEDED, Leads, Mail};
use crate::meaning::BuiltIn;
use crate::question::Question;
use crate::rank;
use rusqlite::Result;
use std::collections::HashSet;
use std::thread::ScopedJoinHandle;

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
    let asks = question.asks.len().min(most).max(1);
    let Entries { meanings, gists } = index.entries;
    // The encoder would drop the passages that it has not read, as in an index made in haste.
    let encoder = encoder.filter(|_| gists.len() == meanings.len());
    std::thread::scope(|scope| {
        // The encoder reads the mail while the words are sought.
        let reading = encoder.map(|encoder| scope.spawn(move || Mail::read(encoder, question, asks)));
        let mut sure = rank::best(index, meanings, question, HEEDED)?;
        let naming = rank::naming(index, question, meanings.len())?;
        let jargon = rank::jargon(index, question, meanings.len())?;
        let mut leads = Leads { orders: vec![sure.clone(); asks], naming, jargon };
        let mut alike = Mail::read(&BuiltIn, question, asks).improve(index, meanings, &mut leads)?;
        if let Some(Ok(mail)) = reading.map(ScopedJoinHandle::join) {
            alike.extend(mail.improve(index, gists, &mut leads)?);
        }
        if !question.asks.is_empty() {
            sure.extend(alike);
        }
        let chosen = in_turn(&leads.orders).filter(|id| reach == Reach::Likeliest || sure.contains(id));
        Ok(chosen.take(most).collect())
    })
}

/// Each question gets a passage before any gets two.
fn in_turn(orders: &[Vec<PassageId>]) -> impl Iterator<Item = PassageId> {
    let mut seen = HashSet::new();
    let all = (0..HEEDED).flat_map(|place| orders.iter().filter_map(move |order| order.get(place).copied()));
    all.filter(move |&id| seen.insert(id))
}
