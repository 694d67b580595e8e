//! What follows from the owner's decisions and from sends: lessons, and things to come back to.

pub mod cadence;
mod learning;
pub mod reminders;

use crate::office::Office;
use chrono::Days;
use memory::Contacts;
use runner::Result;
use serde_json::Value;
use vault_core::log::{Key, Tail};
use vault_core::{Batch, Folder, names};

const CACHE: &str = "agent-tail";
/// How far back a machine looks that has not read the log before.
const MEMORY: Days = Days::new(30);

/// Reads only the events since the last pass.
pub fn catch_up(office: &Office) -> Result<()> {
    let (vault, before) = (office.vault, office.vault.cached::<Tail>(CACHE));
    let mut tail = before.clone();
    let is_wanted = |name: &str| ["file_approved", "file_rejected", "email_send_success"].contains(&name);
    let mut events = tail.read::<serde_json::Value>(vault, office.today - MEMORY, is_wanted)?;
    events.retain(|event| event["edited"] == true || event["event"] != "file_approved");
    let (mut batch, mut contacts) = (Batch::default(), None);
    for event in &events {
        // The cursor is only a cache, so the vault itself knows what has been dealt with.
        let key = Key::of(&["followed up", event["chain"].as_str().unwrap_or_default()]);
        if office.register().get(key)?.next().is_some() {
            continue;
        }
        let contacts = contacts.get_or_insert_with(|| Contacts::load(vault).unwrap_or_default());
        let Some(item) = note_of(office, event)? else { continue };
        match event["event"].as_str() {
            Some("file_approved") => learning::from_edit(vault, &mut batch, contacts, &item),
            Some("file_rejected") => {
                learning::from_reason(vault, &mut batch, contacts, &item, event["reason"].as_str())
            }
            _ => reminders::after_send(office, &mut batch, &item, event),
        }
        office.register().add(&mut batch, key, "")?;
    }
    vault.commit(batch)?;
    if tail != before {
        vault.cache(CACHE, &tail);
    }
    cadence::propose(office)?;
    reminders::raise(office)
}

fn note_of(office: &Office, event: &Value) -> Result<Option<vault_core::notes::Item>> {
    let name =
        ["receipt", "dest"].iter().find_map(|key| event[key].as_str().map(names::base)).unwrap_or_default();
    let places: &[Folder] = if event["event"] == "file_rejected" {
        &[Folder::Rejected]
    } else {
        &[Folder::Done, Folder::Approved]
    };
    places
        .iter()
        .find_map(|&folder| vault_core::notes::Item::load(office.vault, folder, name).transpose())
        .transpose()
}
