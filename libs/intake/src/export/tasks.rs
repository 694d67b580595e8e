//! A conversation's new messages become tasks, and the owner's reply closes those that it answers.

use super::archive::Archive;
use super::{Conversation, Message, owner, whatsapp, words};
use crate::Run;
use chrono::NaiveDateTime;
use runner::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use vault_core::Tz;
use vault_core::log::Key;
use vault_core::moves::{Arrival, Original};
use vault_core::notes::{Chat, Outside, Source};
use vault_core::time::{self, Time, When};
use vault_core::{hash, text};

/// Keeps a task readable where the owner has not written for years.
const MAX_MESSAGES_PER_TASK: usize = 1000;

pub struct Tasks<'r, 'v, 'f> {
    pub run: &'r mut Run<'v>,
    /// Names the export in messages.
    pub file: &'r str,
    pub source: Source,
    pub archive: Option<Archive<'f>>,
    /// `None` if that cannot be told.
    pub owner: Option<&'r str>,
    pub all: bool,
    pub owners_zone: Tz,
}

/// A message, with what tells it from any other in this and every later export.
#[derive(Clone, Copy)]
struct Entry<'c> {
    message: &'c Message,
    conversation: &'c str,
    occurrence: usize,
}

/// Android and spreadsheets drop the seconds.
fn minute(at: NaiveDateTime) -> i64 {
    at.and_utc().timestamp() / 60
}

impl Entry<'_> {
    fn id(&self) -> String {
        let Message { at, author, text, .. } = self.message;
        hash::key(&[self.conversation, &format!("{} {}", minute(*at), self.occurrence), author, text])
    }

    fn key(&self) -> Key {
        Key::of(&["export", &self.id()])
    }
}

fn entries(conversation: &Conversation) -> Vec<Entry<'_>> {
    let mut counts = HashMap::with_capacity(conversation.messages.len());
    let entries = conversation.messages.iter().map(|message| {
        let count = counts.entry((minute(message.at), &message.author, &message.text)).or_insert(0);
        *count += 1;
        Entry { message, conversation: &conversation.id, occurrence: *count }
    });
    entries.collect()
}

fn handle(message: &Message) -> String {
    message.handle.clone().or_else(|| Chat::handle(&message.author)).unwrap_or_else(|| message.author.clone())
}

/// Where several people wrote before the owner's last words, the messages of those whom the owner does not name.
fn passed_over<'c>(until_reply: &[Entry<'c>]) -> Vec<Entry<'c>> {
    let is_owners =
        |entry: &Entry| until_reply.last().is_some_and(|last| last.message.author == entry.message.author);
    let mut turns = until_reply.chunk_by(|one, next| is_owners(one) == is_owners(next)).rev();
    let (Some(replies), Some(asked)) = (turns.next(), turns.next()) else { return Vec::new() };
    let has_several = asked.iter().any(|entry| entry.message.author != asked[0].message.author);
    let is_named = |entry: &Entry| {
        let name = entry.message.author.split(' ').next().unwrap_or_default();
        replies.iter().any(|reply| text::has_phrase(&reply.message.text, name))
    };
    asked.iter().filter(|entry| has_several && !is_named(entry)).copied().collect()
}

impl Tasks<'_, '_, '_> {
    pub fn take(&mut self, conversation: &Conversation) -> Result<()> {
        let entries = entries(conversation);
        let is_owners = |entry: &Entry| Some(&*entry.message.author) == self.owner;
        let reply = entries
            .iter()
            .rposition(|entry| is_owners(entry) && !whatsapp::says_nothing(&entry.message.text));
        let passed_over =
            reply.filter(|_| !self.all).map_or(Vec::new(), |reply| passed_over(&entries[..=reply]));
        if let Some(reply) = reply {
            let is_group = owner::authors(&conversation.messages).len() > 2;
            let is_answered =
                |entry: &&Entry| !passed_over.iter().any(|open| open.message.author == entry.message.author);
            let answered: Vec<Entry> = entries[..=reply].iter().filter(is_answered).copied().collect();
            self.close_answered(&answered, entries[reply], is_group)?;
        }
        let last_speaker = conversation.messages.last().map(|message| &message.author);
        let before_last_run =
            || entries.iter().rposition(|entry| Some(&entry.message.author) != last_speaker);
        let awaiting =
            if self.owner.is_some() { reply } else { before_last_run() }.map_or(0, |place| place + 1);
        // By its time alone, a message in the same minute as the reply would count as answered.
        let seems_answered =
            |entry: &Entry| reply.is_some_and(|reply| entry.message.at <= entries[reply].message.at);

        let mut by_person: BTreeMap<&str, Vec<Entry>> = BTreeMap::new();
        let open = entries.iter().enumerate().skip(if self.all { 0 } else { awaiting });
        for (place, entry) in passed_over.iter().map(|entry| (awaiting, entry)).chain(open) {
            match self.run.intake.seen(entry.key())? {
                Some(_) => {}
                None if self.all => self.task(&[*entry], place >= awaiting && seems_answered(entry))?,
                None if Some(&*entry.message.author) == self.owner => {}
                None => by_person.entry(&entry.message.author).or_default().push(*entry),
            }
        }
        let mut runs = by_person.values().flat_map(|run| run.chunks(MAX_MESSAGES_PER_TASK));
        runs.try_for_each(|run| self.task(run, run.last().is_some_and(seems_answered)))
    }

    fn close_answered(&mut self, answered: &[Entry], reply: Entry, is_group: bool) -> Result<()> {
        let mut people = BTreeMap::new();
        for entry in answered {
            let author = &*entry.message.author;
            let is_wanted = !people.contains_key(author) && (self.all || Some(author) != self.owner);
            // A word to a group, or to a namesake, is no answer to what someone asked elsewhere.
            let is_known = entry.message.handle.is_some() || Chat::handle(author).is_some();
            if is_wanted
                && (self.all || is_known && !is_group || self.run.intake.seen(entry.key())?.is_some())
            {
                people.insert(author, handle(entry.message));
            }
        }
        for person in people.into_values() {
            let key = reply.key().as_kind(&person);
            if self.run.intake.seen(key)?.is_none() {
                let closed =
                    self.run.intake.owners_reply(key, &Outside { to: vec![person], ..self.facts(reply) })?;
                // The next conversation may be with the same person, and must find these gone.
                if !closed.is_empty() {
                    closed.into_iter().for_each(|task| self.run.closed(task));
                    self.run.commit()?;
                }
            }
        }
        Ok(())
    }

    fn task(&mut self, run: &[Entry], wanted: bool) -> Result<()> {
        let Some((last, earlier)) = run.split_last() else { return Ok(()) };
        let said = run.iter().map(|entry| &*entry.message.text).collect::<Vec<_>>().join("\n\n");
        let subject = run.iter().map(|entry| &entry.message.subject).find(|subject| !subject.is_empty());
        let facts = Outside { wanted, subject: subject.cloned().unwrap_or_default(), ..self.facts(*last) };
        let name = format!(
            "{}_{}_{}",
            if self.source == Source::LinkedIn { "li" } else { "wa" },
            time::compact(facts.arrived()),
            words(text::head(&last.message.author, 30)).join("_")
        );
        let arrival = Arrival { facts, attachments: self.media(&said), words: said, ..Arrival::default() };
        let task = self.run.intake.message(last.key(), name.trim_end_matches('_'), arrival)?;
        earlier.iter().try_for_each(|entry| self.run.intake.mark_seen(entry.key(), &task))?;
        self.run.made(self.file, task);
        if self.run.intake.batch.is_full() { self.run.commit() } else { Ok(()) }
    }

    fn facts(&self, entry: Entry) -> Outside {
        let (message, at) = (entry.message, self.instant(entry.message.at));
        let is_number = Chat::handle(&message.author).is_some();
        Outside {
            source: self.source,
            from: handle(message),
            from_name: if is_number { String::new() } else { message.author.clone() },
            received: Some(When::Instant(at)),
            written: Some(at.with_timezone(&self.owners_zone).date_naive()),
            message_id: Some(entry.id()),
            ..Outside::default()
        }
    }

    fn instant(&self, at: NaiveDateTime) -> Time {
        When::Local(at).start(if self.source == Source::LinkedIn { Tz::UTC } else { self.owners_zone })
    }

    fn media(&mut self, said: &str) -> Vec<(String, Original)> {
        let mut files = Vec::new();
        for name in whatsapp::media_names(said).collect::<BTreeSet<_>>() {
            match self.archive.as_mut().and_then(|archive| archive.media(name)) {
                Some(Ok(bytes)) => files.push((name.to_string(), Original::Bytes(bytes))),
                Some(Err(why)) => {
                    self.run.report.remark(format!("{name} in {} is not attached, because {why}.", self.file))
                }
                None => {}
            }
        }
        files
    }
}
