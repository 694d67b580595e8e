use super::Approval;
use crate::log::Event;
use crate::moves::reviews;
use crate::notes::{Item, Kind};
use crate::{Batch, Folder, Result, Vault};
use serde_json::json;
use std::collections::BTreeMap;

/// Whether each note in `Pending_Approval/` is a draft, so that a pass reads only the new ones.
const SEEN: &str = "blocked.json";

/// Ends the approvals and closes the review notes of drafts that the owner has moved by hand.
pub fn follow_owners_moves(vault: &Vault, pending: &[String]) -> Result<()> {
    let approved = vault.notes(Folder::Approved)?;
    Approval::withdraw_moved_back(vault, pending, &approved)?;
    reviews::close_moved(vault, pending, &approved)
}

/// The drafts among the `pending` notes, each logged once.
pub fn blocked(vault: &Vault, pending: Vec<String>) -> Result<Vec<String>> {
    if pending.is_empty() {
        return Ok(pending);
    }
    let seen: BTreeMap<String, bool> = vault.recall(SEEN).unwrap_or_default();
    let (mut now, mut batch, mut news) = (BTreeMap::new(), Batch::default(), false);
    for name in pending {
        let is_draft = match seen.get(&name) {
            Some(&known) => known,
            None => {
                let Some(item) = Item::load(vault, Folder::Pending, &name)? else { continue };
                let is_draft = !matches!(item.kind, Kind::Review);
                if is_draft {
                    let fields = json!({"file": name, "location": Folder::Pending.name(), "action_required": "approve"});
                    batch.log(Event::new("blocked_without_approval", fields));
                }
                news = true;
                is_draft
            }
        };
        now.insert(name, is_draft);
    }
    if news {
        batch.remember(vault, SEEN, &now)?;
        vault.commit(batch)?;
    }
    Ok(now.into_iter().filter(|(_, is_draft)| *is_draft).map(|(name, _)| name).collect())
}
