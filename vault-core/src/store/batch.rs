use super::Found;
use crate::log::Event;
use crate::{Result, Vault};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Changes that become durable together. Other crates fill one through named moves only.
#[derive(Default)]
pub struct Batch {
    pub(super) steps: Vec<Step>,
    pub(crate) events: Vec<Event>,
    /// Records for this machine's outbox, not yet chained.
    pub(crate) outbox: Vec<String>,
    pub(crate) prompt_history: String,
    /// Lines for other files, by path.
    pub(crate) appends: BTreeMap<String, String>,
    items: usize,
    bytes: usize,
}

pub(super) enum Step {
    Publish(String, Content),
    Replace(String, Content),
    Revise(Found, Content),
    Move(Found, String),
    Discard(Found),
}

pub(crate) enum Content {
    Bytes(Vec<u8>),
    CopyOf(PathBuf),
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}

impl Batch {
    const MAX_ITEMS: usize = 1000;
    const MAX_BYTES: usize = 4 << 20;

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.events.is_empty() && self.appends.is_empty()
    }

    /// Large enough to share one sync, and small enough to keep memory flat.
    pub fn is_full(&self) -> bool {
        self.items >= Self::MAX_ITEMS || self.bytes >= Self::MAX_BYTES
    }

    pub fn log(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Stores a cursor or a list of seen things among this machine's logs. See [`Vault::recall`].
    pub fn remember(&mut self, vault: &Vault, name: &str, value: &impl Serialize) -> Result<()> {
        self.replace_json(vault.own_log(name)?, value);
        Ok(())
    }

    /// Adds lines to a note in `Contacts/`, `Knowledge/` or `Conversation_Logs/`, which is made if need be.
    pub fn add_to_memory(&mut self, path: &str, lines: &str) {
        assert!(
            ["Contacts/", "Knowledge/", "Conversation_Logs/"].iter().any(|folder| path.starts_with(folder)),
            "{path} is not memory"
        );
        self.append(path.to_string(), lines);
    }

    pub fn adds_to(&self, path: &str) -> bool {
        self.appends.contains_key(path)
    }

    pub(crate) fn append(&mut self, to: String, lines: &str) {
        self.appends.entry(to).or_default().push_str(lines);
    }

    /// The length of a file once this batch has moved or rewritten it, if it does.
    pub(crate) fn length_after(&self, path: &str) -> Option<u64> {
        self.steps.iter().rev().find_map(|step| match step {
            Step::Move(from, _) if from.path.as_os_str() == path => Some(0),
            Step::Revise(file, Content::Bytes(bytes)) if file.path.as_os_str() == path => {
                Some(bytes.len() as u64)
            }
            _ => None,
        })
    }

    pub fn items(&self) -> usize {
        self.items
    }

    /// Takes in one item's steps and events.
    pub(crate) fn absorb(&mut self, item: Self) {
        assert!(item.outbox.is_empty() && item.appends.is_empty() && item.prompt_history.is_empty());
        self.steps.extend(item.steps);
        self.events.extend(item.events);
        (self.items, self.bytes) = (self.items + 1, self.bytes + item.bytes);
    }

    pub(crate) fn count_item(&mut self) {
        self.items += 1;
    }

    /// Adds a file. If the name is taken by then, the file gets a suffix.
    pub(crate) fn publish(&mut self, to: String, content: impl Into<Content>) {
        let content = content.into();
        if let Content::Bytes(bytes) = &content {
            self.bytes += bytes.len();
        }
        self.steps.push(Step::Publish(to, content));
    }

    /// Overwrites one of the product's own state files, never a note.
    pub(crate) fn replace(&mut self, to: String, text: String) {
        self.steps.push(Step::Replace(to, text.into()));
    }

    /// Overwrites the version of a note that was read, and no later one.
    pub(crate) fn revise(&mut self, note: Found, text: impl Into<Content>) {
        self.steps.push(Step::Revise(note, text.into()));
    }

    pub(crate) fn replace_json(&mut self, to: String, value: &impl Serialize) {
        self.replace(to, serde_json::to_string_pretty(value).expect("state has text keys") + "\n");
    }

    /// Moves a file of the vault, or copies one from outside it.
    pub(crate) fn carry(&mut self, from: Found, to: String) {
        if from.is_outside() {
            self.publish(to, Content::CopyOf(from.path));
        } else {
            self.steps.push(Step::Move(from, to));
        }
    }

    /// Removes a file of the vault whose content another step keeps.
    pub(crate) fn discard(&mut self, file: Found) {
        if !file.is_outside() {
            self.steps.push(Step::Discard(file));
        }
    }

    /// Removes one of the product's own state files, if it exists.
    pub(crate) fn forget(&mut self, vault: &Vault, path: &str) -> Result<()> {
        if let Some((found, ..)) = vault.find(path)? {
            self.discard(found);
        }
        Ok(())
    }
}
