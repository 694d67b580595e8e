//! Rebuilds a damaged outbox from everything else that records a send.

use super::mirror::Mirror;
use super::returns::give_back;
use super::role::Role;
use super::{Attempt, Ledger, Receipt, View};
use crate::log::{self, Event, OUTBOX, chain};
use crate::notes::{Item, Status};
use crate::store::Content;
use crate::{Batch, Error, Folder, Result, Vault, names, time};
use serde::Serialize;
use serde_json::json;

#[derive(Default, Serialize)]
pub struct Repaired {
    /// What was wrong with each damaged outbox, and where it is kept.
    pub damaged: Vec<String>,
    /// Sends that no intact outbox held.
    pub restored: Vec<Attempt>,
    /// Approved drafts that went back to the owner, because some send could not be traced.
    pub returned: Vec<String>,
    pub attempts: usize,
}

pub fn repair(vault: &Vault) -> Result<Repaired> {
    let _sender = vault.take_role(Folder::Approved)?;
    let claim = match Role::of(vault)? {
        Role::Theirs(claim) => {
            return Err(Error::failed(format!(
                "{} sends for this vault. Run `employee repair` there.",
                claim.machine
            )));
        }
        Role::Ours(claim) => Some(claim),
        Role::Unclaimed | Role::Disputed(_) => None,
    };
    let mut mirror = claim.as_ref().map(|claim| Mirror::open(vault, &claim.lineage));
    let (writer, mut batch, mut repaired) = (vault.writer()?, Batch::default(), Repaired::default());
    let (own_path, mut intact, mut all) = (vault.own_log(OUTBOX)?, Ledger::default(), Ledger::default());
    let mut own_is_damaged = false;
    for folder in vault.log_folders()? {
        let path = format!("{folder}/{OUTBOX}");
        let outbox = vault.read(&path)?.unwrap_or_default();
        if let Some(broken) = all.absorb(&outbox) {
            let kept = Folder::Quarantine.file(&format!("outbox_{}.jsonl", time::compact(time::now())));
            let kept = names::free_file(&kept, |path| vault.has(path));
            repaired.damaged.push(format!("{path}, {broken}; kept as {kept}"));
            batch.publish(kept, Content::Bytes(outbox));
            own_is_damaged |= path == own_path;
            batch.forget(vault, &path)?;
        } else {
            intact.absorb(&outbox);
        }
        for events in log::event_files(vault, &folder)? {
            all.absorb(&vault.read(&events)?.unwrap_or_default());
        }
    }
    for attempt in mirror.iter_mut().flat_map(Mirror::all).chain(Receipt::attempts(vault)?) {
        all.note(attempt);
    }
    all.attempts.sort_by_key(|attempt| attempt.at);
    repaired.restored = all.attempts.into_iter().filter(|attempt| intact.note(attempt.clone())).collect();
    repaired.attempts = intact.attempts.len();
    let lines = repaired.restored.iter().map(Attempt::line);
    if own_is_damaged {
        batch.replace(own_path, chain::extend(None, lines));
    } else {
        batch.outbox.extend(lines);
    }
    let marks =
        [claim.as_ref().map(|claim| claim.outbox.clone()), View::read(vault)?.map(|view| view.outbox)];
    let untraced = marks.iter().flatten().any(|mark| !intact.covers(mark));
    if untraced {
        repaired.returned =
            return_all(vault, &mut batch, "Some sends are lost from the outbox. Check that it was not one.")?;
        if let Some(mut claim) = claim {
            claim.outbox = intact.mark();
            claim.store(&mut batch);
        }
    }
    if untraced || !repaired.damaged.is_empty() || !repaired.restored.is_empty() {
        let restored: Vec<&str> = repaired.restored.iter().map(|attempt| &*attempt.attempt).collect();
        let detail = format!("{} restored", repaired.restored.len());
        batch.log(Event::new(
            "outbox_repaired",
            json!({"damaged": repaired.damaged, "restored": restored, "detail": detail}),
        ));
    }
    writer.commit(batch)?;
    if repaired.attempts > 0 || untraced {
        View::of(&intact).write(&writer, Batch::default())?;
    }
    Ok(repaired)
}

/// Gives every approved draft back to the owner.
pub(super) fn return_all(vault: &Vault, batch: &mut Batch, why: &str) -> Result<Vec<String>> {
    let mut returned = Vec::new();
    for name in vault.notes(Folder::Approved)? {
        if let Some((item, found)) =
            Item::find(vault, Folder::Approved, &name)?.filter(|(item, _)| item.draft().is_some())
        {
            returned.push(give_back(vault, batch, &item, found, Status::Returned, why)?);
        }
    }
    Ok(returned)
}
