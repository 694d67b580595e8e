//! What waits for the owner.

use super::{Item, Kind, Priority, Status};
use crate::time::Time;
use crate::{Folder, Result, Vault, names, time};
use std::borrow::Borrow;
use std::collections::HashSet;

/// One decision.
pub struct Waiting {
    pub item: Item,
    pub warnings: Vec<String>,
}

impl Waiting {
    pub fn all(vault: &Vault) -> Result<Vec<Self>> {
        Ok(Self::arrange(
            vault.notes(Folder::Pending)?.iter().filter_map(|name| Self::load(vault, name)).collect(),
        ))
    }

    /// `None` if it has gone.
    pub fn load(vault: &Vault, name: &str) -> Option<Self> {
        let unreadable = |error: crate::Error| {
            Some(Item { kind: Kind::Unreadable(error.to_string()), ..Item::parse(name, String::new()) })
        };
        let item = Item::load(vault, Folder::Pending, name).unwrap_or_else(unreadable)?;
        Some(Self { warnings: item.warnings(vault), item })
    }

    /// Most pressing first. A review note is left out while its drafts wait, since it closes with them.
    pub fn arrange<W: Borrow<Self>>(mut queue: Vec<W>) -> Vec<W> {
        let (present, now): (HashSet<String>, _) =
            (queue.iter().map(|own| names::stem(&own.borrow().item.name).to_string()).collect(), time::now());
        let has_draft = |item: &Item| {
            item.draft().is_none()
                && item.header.drafts.iter().any(|link| present.contains(names::unlink(link)))
        };
        queue.retain(|own| !has_draft(&own.borrow().item) && own.borrow().snoozed_until(now).is_none());
        queue.sort_by(|a, b| a.borrow().rank().cmp(&b.borrow().rank()));
        queue
    }

    pub fn snoozed_until(&self, now: Time) -> Option<Time> {
        let until = self.item.header.snoozed_until?.utc();
        (until > now && self.item.status() != Status::Unknown).then_some(until)
    }

    pub fn priority(&self) -> Priority {
        self.item.header.priority.unwrap_or_default()
    }

    fn rank(&self) -> impl Ord {
        let header = &self.item.header;
        (
            self.item.status() != Status::Unknown,
            self.priority(),
            header.due.is_none(),
            &header.due,
            &header.created,
        )
    }

    /// Whether approving in bulk may include it.
    pub fn is_plain(&self) -> bool {
        self.warnings.is_empty() && self.item.status() == Status::Pending
    }
}
