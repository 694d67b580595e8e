//! The messages of a thread, as far as they bear on a reply to it.

use super::{Address, Email, Outside, Source};
use crate::log::{Key, Register};
use crate::time::Time;
use crate::{Batch, Result, hash};
use serde::{Deserialize, Serialize};

/// One message that a person wrote.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Letter {
    pub at: Time,
    /// The owner wrote it, by hand.
    pub ours: bool,
    pub(crate) id: String,
    refs: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_chat: bool,
    /// The stem of the task that it became.
    pub task: Option<String>,
    #[serde(skip)]
    threads: Vec<Key>,
    #[serde(skip)]
    people: Vec<Key>,
}

fn short(message_id: &str) -> String {
    hash::key(&[message_id])[..12].to_string()
}

/// Each correspondent has a thread of their own, even when many answer one mail.
fn thread(person: &str, root: Option<&String>) -> Option<Key> {
    Some(Key::of(&["thread", &person.to_lowercase(), root.filter(|_| !person.is_empty())?]))
}

fn contact(person: &str) -> Key {
    Key::of(&["contact", &person.to_lowercase()])
}

fn lookalikes(domain: &str) -> Key {
    Key::of(&["domain", &Address::skeleton(domain)])
}

fn letters(register: &mut Register, threads: &[Key]) -> Result<Vec<Letter>> {
    let mut letters: Vec<Letter> = Vec::new();
    for &thread in threads {
        letters.extend(register.get(thread)?.filter_map(|line| serde_json::from_str(line).ok()));
    }
    letters.sort_by_key(|letter| letter.at);
    Ok(letters)
}

impl Letter {
    pub fn new(mail: &Outside, ours: bool) -> Self {
        // A chat is one endless thread.
        let chat =
            matches!(mail.source, Source::WhatsApp | Source::LinkedIn).then(|| format!("{:?}", mail.source));
        let root = chat.as_ref().or(mail.references.first()).or(mail.message_id.as_ref());
        let people = if ours {
            mail.to.iter().chain(&mail.cc).map(String::as_str).collect()
        } else {
            vec![mail.correspondent()]
        };
        let at = mail.arrived();
        Self {
            id: short(&mail.message_id.clone().unwrap_or_else(|| format!("{at} {}", mail.from))),
            refs: mail.references.iter().rev().take(20).map(|id| short(id)).collect(),
            threads: people.iter().take(50).filter_map(|person| thread(person, root)).collect(),
            people: people
                .iter()
                .take(50)
                .filter(|person| !person.is_empty())
                .map(|person| contact(person))
                .collect(),
            is_chat: chat.is_some(),
            task: None,
            at,
            ours,
        }
    }

    pub(crate) fn record(&self, register: &mut Register, batch: &mut Batch) -> Result<()> {
        let line = serde_json::to_string(self).expect("a letter is plain data");
        self.threads.iter().chain(&self.people).try_for_each(|&key| register.add(batch, key, &line))
    }

    /// The owner's nudge to a person, before it is sent. It belongs to no thread.
    pub(crate) fn nudge(mail: &Outside, task: &str) -> Self {
        Self { ours: true, task: Some(task.to_string()), threads: Vec::new(), ..Self::new(mail, false) }
    }

    /// The last letters from or to a person, in the order in which they were seen.
    pub fn with(register: &mut Register, person: &str, most: usize) -> Result<Vec<Self>> {
        let mut letters: Vec<Self> = register
            .get(contact(person))?
            .rev()
            .take(most)
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        letters.reverse();
        Ok(letters)
    }

    /// Of the domains that look alike, the one that wrote first.
    pub fn first_domain_like(register: &mut Register, domain: &str) -> Result<Option<String>> {
        Ok(register.get(lookalikes(domain))?.next().map(String::from))
    }

    pub(crate) fn record_domain(register: &mut Register, batch: &mut Batch, address: &str) -> Result<()> {
        let Some(domain) = Address::parse(address)
            .and_then(|address| Some(address.as_str().rsplit_once('@')?.1.to_lowercase()))
        else {
            return Ok(());
        };
        if Self::first_domain_like(register, &domain)?.is_none() {
            register.add(batch, lookalikes(&domain), &domain)
        } else {
            Ok(())
        }
    }

    pub fn threads(&self) -> &[Key] {
        &self.threads
    }

    /// Every known letter of its thread, itself included, oldest first.
    pub fn thread(&self, register: &mut Register) -> Result<Vec<Self>> {
        letters(register, &self.threads)
    }

    pub fn answers(&self, other: &Self) -> bool {
        self.refs.contains(&other.id) || (self.is_chat && self.at >= other.at)
    }

    /// The letters that a reply was written without: the known ones, and those `found` in the mailbox now.
    pub(crate) fn overtaking(
        register: &mut Register,
        reply: &Email,
        parent_at: Option<Time>,
        found: Vec<Self>,
    ) -> Result<Vec<Self>> {
        let Some(parent) = &reply.in_reply_to else { return Ok(Vec::new()) };
        let root = reply.references.first().or(Some(parent));
        let threads: Vec<Key> = reply.to.iter().filter_map(|person| thread(person.as_str(), root)).collect();
        let (parent, before) =
            (short(parent), reply.references.iter().map(|id| short(id)).collect::<Vec<_>>());
        let is_related = |letter: &Self| {
            letter.refs.contains(&parent) || letter.threads.iter().any(|t| threads.contains(t))
        };
        let mut newer = letters(register, &threads)?;
        newer.extend(found.into_iter().filter(is_related));
        newer.retain(|letter| {
            let is_later = letter.refs.contains(&parent) || parent_at.is_some_and(|at| letter.at > at);
            is_later && letter.id != parent && !before.contains(&letter.id)
        });
        Ok(newer)
    }
}
