//! What the old vault had seen and sent, gathered from every place that says so.

use super::files::{Files, folder_of, is_state, name_of};
use super::note::Note;
use super::{drafts, strangers};
use runner::{Error, Report};
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use vault_core::log::Key;
use vault_core::notes::{Channel, Draft};
use vault_core::sending::inherited;
use vault_core::{Folder, hash, names};

const POSTED: &str = "posted_ids.json";
const MAILED: &str = "email_actions.json";
const PROCESSED: &str = "processed_emails.json";

#[derive(Default)]
pub struct Memory {
    gmail_ids: BTreeSet<String>,
    sent: Vec<(Channel, String)>,
    /// From the old name of a task to ours, so that an imported draft and one drafted anew share an id.
    identities: HashMap<String, String>,
    /// The old hashes of the tasks that strangers wrote.
    pub strangers: BTreeSet<String>,
}

impl Memory {
    /// A file that cannot be opened is reported when its turn to be copied comes.
    pub fn of(files: &Files, report: &Report) -> Self {
        let mut memory = Self::default();
        for (path, place) in files {
            let (name, folder) = (name_of(path), folder_of(path));
            let is_list = is_state(name) || [POSTED, MAILED, PROCESSED].contains(&name);
            if name.starts_with("events_") && name.ends_with(".jsonl") {
                memory.read_events(&std::fs::read(place).unwrap_or_default());
            } else if (is_list || names::is_note(name) && folder.is_some_and(|folder| folder != Folder::Logs))
                && let Ok(bytes) = std::fs::read(place)
            {
                let note = Note::new(name, &bytes);
                if !is_list {
                    memory.read_note(&note, &bytes, folder == Some(Folder::Done));
                } else if memory.read_list(&note).is_none() {
                    memory.salvage(&note);
                    report.error(&Error::failed(format!(
                        "{path} is damaged, so something that it listed may come or go again. It is kept in \
                         Logs/imported/. Check each draft against what you have sent."
                    )));
                }
            }
        }
        memory
    }

    fn read_note(&mut self, note: &Note, bytes: &[u8], is_done: bool) {
        self.gmail_ids.extend(note.gmail_id().map(String::from));
        if let Some((channel, act)) = drafts::act(note) {
            if is_done || drafts::is_marked_sent(note) {
                self.sent.push((channel, act.into()));
            }
        } else if let Some(arrival) = strangers::arrival(note) {
            self.strangers.insert(old_hash(bytes));
            self.identities
                .extend(note.gmail_id().map(String::from).zip(arrival.facts.identity(&arrival.words)));
        } else if !note.is_garbled {
            self.identities.insert(old_hash(bytes), hash::task_hash(&note.text));
        }
    }

    fn read_events(&mut self, log: &[u8]) {
        let events = log.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Value>);
        for event in events {
            if let Some("linkedin_posted_and_done" | "linkedin_post_duplicate_skip") = event["event"].as_str()
            {
                self.add(POSTED, Vec::from_iter(event["hash"].as_str()));
            }
        }
    }

    fn read_list(&mut self, list: &Note) -> Option<()> {
        let json: Value = serde_json::from_str(&list.text).ok()?;
        let items = |key: &str| json.as_array().or(json[key].as_array());
        let ids = |key: &str| Some(items(key)?.iter().filter_map(Value::as_str).collect::<Vec<_>>());
        let ids = match &*list.name {
            POSTED => ids("posted_hashes")?,
            MAILED => json.as_array()?.iter().filter_map(|sent| sent["original_gmail_id"].as_str()).collect(),
            PROCESSED => ids("processed_ids")?,
            _ => ids("processed_ids").unwrap_or_default(),
        };
        self.add(&list.name, ids);
        Some(())
    }

    /// Hashes and Gmail's ids are hex, so a torn list still gives up most of them.
    fn salvage(&mut self, list: &Note) {
        let is_id = |word: &&str| word.len() >= 12 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        self.add(&list.name, list.text.split('"').filter(is_id).collect());
    }

    fn add(&mut self, list: &str, ids: Vec<&str>) {
        for id in ids.into_iter().filter(|id| !id.is_empty()) {
            if list != POSTED {
                self.gmail_ids.insert(id.into());
            }
            match list {
                POSTED => self.sent.push((Channel::LinkedIn, id.into())),
                MAILED => self.sent.push((Channel::Email, id.into())),
                _ => {}
            }
        }
    }

    pub fn draft_id(&self, channel: Channel, act: &str) -> String {
        Draft::id_for(channel, self.identities.get(act).map_or(act, |ours| ours))
    }

    /// All of it, for the register. A send is there under both names, since its task may be gone by another run.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let ids = self
            .sent
            .iter()
            .flat_map(|(channel, act)| [self.draft_id(*channel, act), Draft::id_for(*channel, act)]);
        ids.map(|id| inherited::key(&id)).chain(self.gmail_ids.iter().map(|id| Key::of_imported_gmail(id)))
    }
}

/// It counted a byte-order mark, and dropped bad bytes.
fn old_hash(task: &[u8]) -> String {
    let valid: String = task.utf8_chunks().map(|chunk| chunk.valid()).collect();
    hash::task_hash(&valid.replace("\r\n", "\n").replace('\r', "\n"))
}
