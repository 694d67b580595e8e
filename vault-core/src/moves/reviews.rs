//! A review note closes by itself once its drafts are decided.

use super::note_path;
use crate::log::Event;
use crate::notes::{Item, Kind, Status};
use crate::{Batch, Folder, Found, Result, Stamp, Vault, names, time};
use serde_json::json;
use std::collections::{BTreeSet, HashSet};

const SEEN_REJECTED: &str = "rejected-seen";

pub(crate) fn close(batch: &mut Batch, name: &str, note: Found, reason: &str) {
    batch.carry(note, Folder::Done.file(name));
    batch.log(Event::new("review_closed", json!({"file": name, "reason": reason})));
    batch.count_item();
}

/// Closes what waits for a task, unsent. Returns whether anything did.
pub(crate) fn withdraw(vault: &Vault, batch: &mut Batch, task: &str, reason: &str) -> Result<bool> {
    let name = format!("{task}.md");
    let Some((review, found)) =
        Item::find(vault, Folder::Pending, &name)?.filter(|(item, _)| item.draft().is_none())
    else {
        return Ok(false);
    };
    withdraw_drafts(vault, batch, &review, reason)?;
    close(batch, &name, found, reason);
    Ok(true)
}

pub(super) fn withdraw_drafts(vault: &Vault, batch: &mut Batch, review: &Item, reason: &str) -> Result<()> {
    for name in review.header.drafts.iter().map(|link| names::of_link(link)) {
        // An unknown send stays until the owner has settled it.
        if let Some((draft, found)) =
            Item::find(vault, Folder::Pending, &name)?.filter(|(draft, _)| draft.status() != Status::Unknown)
        {
            withdraw_draft(batch, &draft, found, reason);
        }
    }
    Ok(())
}

pub(super) fn withdraw_draft(batch: &mut Batch, draft: &Item, found: Found, reason: &str) {
    batch.publish(
        Folder::Done.file(&draft.name),
        draft.amended(&json!({"status": Status::Withdrawn, "reason": reason})),
    );
    batch.discard(found);
    batch.log(Event::new("draft_withdrawn", json!({"file": draft.name, "reason": reason})));
}

/// Closes a task's review note if none of its drafts waits. `leaving` are moved by this batch.
pub(crate) fn close_if_decided(
    vault: &Vault,
    batch: &mut Batch,
    task: &str,
    leaving: &HashSet<String>,
) -> Result<()> {
    let name = format!("{task}.md");
    let waits = |draft: &String| {
        let draft = names::unlink(draft);
        !leaving.contains(&format!("{draft}.md")) && vault.has(&note_path(Folder::Pending, draft))
    };
    if !leaving.contains(&name)
        && let Some((Item { kind: Kind::Review, header, .. }, found)) =
            Item::find(vault, Folder::Pending, &name)?
        && !header.drafts.is_empty()
        && !header.drafts.iter().any(waits)
    {
        close(batch, &name, found, "its drafts are decided");
    }
    Ok(())
}

/// Closes the review notes of drafts that the owner moved by hand. It reads a note only to close it.
pub(crate) fn close_moved(vault: &Vault, pending: &[String], approved: &[String]) -> Result<()> {
    if pending.is_empty() {
        return Ok(());
    }
    // `Rejected/` grows for ever, so it is listed only until it has been seen at rest.
    let version = vault.path(Folder::Rejected.name()).metadata().ok().map(|folder| Stamp::of(&folder));
    let is_seen = version.is_some() && vault.cached::<Option<Stamp>>(SEEN_REJECTED) == version;
    let is_at_rest = version.is_some_and(|version| (time::exact() - version.modified()).num_seconds() > 0);
    let rejected = if is_seen { Vec::new() } else { vault.notes(Folder::Rejected)? };
    let has_review = |task: &&str| pending.binary_search(&format!("{task}.md")).is_ok();
    let tasks: BTreeSet<&str> =
        approved.iter().chain(&rejected).map(|name| names::task_of(name)).filter(has_review).collect();
    if !tasks.is_empty() {
        let (writer, mut batch) = (vault.writer()?, Batch::default());
        for task in tasks {
            close_if_decided(vault, &mut batch, task, &HashSet::new())?;
        }
        writer.commit(batch)?;
    }
    if !is_seen && is_at_rest {
        vault.cache(SEEN_REJECTED, &version);
    }
    Ok(())
}
