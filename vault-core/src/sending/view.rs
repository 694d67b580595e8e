//! `posted_ids.json`. Nothing is decided from it, but its mark shows a shortened outbox.

use super::ledger::Mark;
use super::{Attempt, Ledger, State};
use crate::store::Writer;
use crate::{Batch, Result, Vault};
use serde::{Deserialize, Serialize};

const NAME: &str = "posted_ids.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct View {
    /// Sorted.
    posted_hashes: Vec<String>,
    pub outbox: Mark,
}

fn hash_of(attempt: &Attempt) -> Option<&String> {
    (attempt.state == State::Sent).then(|| attempt.task_hash.as_ref().unwrap_or(&attempt.id))
}

impl View {
    pub fn of(ledger: &Ledger) -> Self {
        let mut posted_hashes: Vec<_> = ledger.attempts.iter().filter_map(hash_of).cloned().collect();
        posted_hashes.sort_unstable();
        posted_hashes.dedup();
        Self { posted_hashes, outbox: ledger.mark() }
    }

    /// `None` if it is missing or damaged.
    pub fn read(vault: &Vault) -> Result<Option<Self>> {
        Ok(vault.read_json(&vault.own_log(NAME)?).ok().flatten())
    }

    pub fn note(&mut self, attempt: &Attempt) {
        if let Some(hash) = hash_of(attempt)
            && let Err(place) = self.posted_hashes.binary_search(hash)
        {
            self.posted_hashes.insert(place, hash.clone());
        }
    }

    pub fn write(&self, writer: &Writer, mut batch: Batch) -> Result<()> {
        batch.remember(writer.vault, NAME, self)?;
        writer.commit(batch)
    }
}
