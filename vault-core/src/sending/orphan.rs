//! An intent whose process died. Wherever its draft has been put since, the owner must hear of it.

use super::outbox::Outbox;
use super::returns::give_back;
use super::role::Role;
use super::{Attempt, Fate, Repeat, State};
use crate::log::{OUTBOX, chain};
use crate::notes::{Channel, Item, Status, front_matter};
use crate::{Batch, Folder, Lock, Result, Vault, names};
use serde_json::json;

/// Waits until no send is under way, and returns the lock with the draft that a dead sender left, if any.
pub fn take_role(vault: &Vault) -> Result<(Lock, Option<(String, Fate)>)> {
    let role = vault.take_role(Folder::Approved)?;
    Ok((role, settle(vault)?))
}

/// Every sender does this first, so only the last line can be one.
fn settle(vault: &Vault) -> Result<Option<(String, Fate)>> {
    let last =
        chain::last_line(&vault.path(vault.own_log(OUTBOX)?))?.and_then(|line| Attempt::in_line(&line));
    let Some(intent) = last.filter(|last| last.state == State::Intent) else { return Ok(None) };
    let Role::Ours(claim) = Role::of(vault)? else { return Ok(None) };
    let (writer, mut batch) = (vault.writer()?, Batch::default());
    let mut outbox = Outbox::open(vault, Some(claim))?;
    if outbox.ledger(vault)?.get(&intent.attempt).is_some_and(|known| known.state != State::Intent) {
        return Ok(None);
    }
    // An event's id makes a second try safe, so the owner need not be asked.
    if intent.action == Channel::Calendar && vault.has(&Folder::Approved.file(&intent.file)) {
        let reason = Some("its process ended before the answer".into());
        return outbox
            .record(&writer, batch, &Attempt { state: State::Retry, reason, ..intent })
            .map(|_| None);
    }
    let attempt = Attempt { state: State::Unknown, ..intent };
    let (status, reason) = (Status::Unknown, Repeat::of_itself(&attempt).to_string());
    let places = [Folder::Approved, Folder::Pending, Folder::Rejected];
    let name = match places
        .iter()
        .find_map(|&folder| Item::find(vault, folder, &attempt.file).transpose())
        .transpose()?
    {
        Some((item, found)) => give_back(vault, &mut batch, &item, found, status, &reason)?,
        None => {
            let name = names::free_file(&format!("unknown_{}", attempt.file), |name| {
                vault.has(&Folder::Pending.file(name))
            });
            let properties = json!({"type": "review", "title": "A send with an unknown outcome", "status": status, "warnings": [reason]});
            batch.publish(
                Folder::Pending.file(&name),
                front_matter::render(&properties, "Its draft has been moved or deleted since.\n"),
            );
            name
        }
    };
    outbox.record(&writer, batch, &attempt)?;
    Ok(Some((attempt.file, Fate::Returned { name, status, reason })))
}
