//! The weekly briefing runs once for each week, on time or on waking.

use vault_core::notes::Handbook;
use vault_core::time::{self, Time};
use vault_core::{Batch, Result, Vault};

const LAST: &str = "last_briefing.json";

/// The time at which the briefing that is due should have been written.
pub fn due(vault: &Vault) -> Result<Option<Time>> {
    let handbook = Handbook::load(vault)?;
    let (now, zone) = (time::now(), handbook.zone());
    let Some(latest) = handbook.briefing.latest(now, zone) else { return Ok(None) };
    let is_due = match vault.recall::<Option<Time>>(LAST).unwrap_or_default() {
        Some(last) => last < latest,
        // A vault that is younger has missed nothing.
        None => zone.day(latest) == zone.day(now) || vault.created().is_some_and(|created| created < latest),
    };
    Ok(is_due.then_some(latest))
}

pub fn done(vault: &Vault, scheduled: Time) -> Result<()> {
    let mut batch = Batch::default();
    batch.remember(vault, LAST, &scheduled)?;
    vault.commit(batch)
}
