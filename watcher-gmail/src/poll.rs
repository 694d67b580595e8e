//! One look at what is new in a Gmail account.

use crate::quota::Quota;
use chrono::TimeDelta;
use intake::{Fetched, Mailroom};
use mailbox::gmail::{self, Gmail};
use mailbox::{FIRST_RUN, Stop};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashSet;
use vault_core::log::Key;
use vault_core::time::{self, Time};

const GROUP_BYTES: usize = 6 << 20;

#[derive(Serialize, Deserialize)]
struct Cursor {
    address: String,
    history_id: String,
    /// When the account was first read, and when this cursor was stored.
    started: Time,
    moved: Time,
}

/// A message's id, and whether the owner sent it.
type Listed = (String, bool);

pub struct Poll<'a> {
    pub gmail: Gmail,
    pub mailroom: Mailroom<'a>,
    pub quota: Quota<'a>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Poll<'_> {
    pub fn run(mut self, since: Option<Time>) -> Result<(), Stop> {
        self.quota.spend(1);
        // Read before any listing, so that nothing can fall between the two.
        let ((address, history_id), now) = (self.gmail.profile()?, time::now());
        let before = self.mailroom.cursor::<Cursor>()?.filter(|cursor| cursor.address == address);
        let started = before.as_ref().map_or(now, |cursor| cursor.started);
        let history = before.as_ref().map(|cursor| self.history(&cursor.history_id)).transpose()?.flatten();
        let must_store = history.as_ref().is_none_or(|added| !added.is_empty());
        let mut listed = match (history, &before) {
            (Some(added), _) => added,
            (None, None) => self.list(now - FIRST_RUN, true)?,
            // The cursor has expired. The register knows which of these are new.
            (None, Some(cursor)) => {
                let mut listed = self.list(started - FIRST_RUN, true)?;
                listed.extend(self.list(started.max(cursor.moved - TimeDelta::days(1)), false)?);
                listed
            }
        };
        if let Some(since) = since {
            listed.extend(self.list(since, false)?);
        }
        self.mailroom.address = Some(address.clone());
        let rest = self.fetch(&address, listed)?;
        if must_store || !rest.is_empty() {
            self.mailroom.take(rest, Some(&Cursor { address, history_id, started, moved: now }))?;
        }
        Ok(self.mailroom.finish()?)
    }

    pub fn learn(mut self) -> Result<(), Stop> {
        self.quota.spend(5);
        let list = self
            .gmail
            .get("messages", &[("labelIds", "SENT"), ("maxResults", &mailbox::SAMPLE.to_string())])?
            .unwrap_or_default();
        let mut sent = Vec::new();
        for id in items(&list["messages"]).filter_map(|message| message["id"].as_str()) {
            self.quota.spend(60);
            sent.extend(
                self.gmail
                    .get(&format!("messages/{id}"), &[("format", "raw")])?
                    .as_ref()
                    .and_then(gmail::read),
            );
        }
        Ok(self.mailroom.learn(sent)?)
    }

    /// Every page of a listing. `None` for 404.
    fn pages(&mut self, path: &str, query: &[(&str, &str)], units: u32) -> Result<Option<Vec<Value>>, Stop> {
        let mut pages: Vec<Value> = Vec::new();
        loop {
            let token =
                pages.last().map(|page| page["nextPageToken"].as_str().filter(|token| !token.is_empty()));
            if token == Some(None) {
                return Ok(Some(pages));
            }
            let paging =
                [("maxResults", "500")].into_iter().chain(token.flatten().map(|token| ("pageToken", token)));
            self.quota.spend(units);
            let Some(page) =
                self.gmail.get(path, &query.iter().copied().chain(paging).collect::<Vec<_>>())?
            else {
                return Ok(None);
            };
            pages.push(page);
        }
    }

    fn history(&mut self, start: &str) -> Result<Option<Vec<Listed>>, Stop> {
        let Some(pages) =
            self.pages("history", &[("startHistoryId", start), ("historyTypes", "messageAdded")], 2)?
        else {
            return Ok(None);
        };
        let added = pages
            .iter()
            .flat_map(|page| items(&page["history"]))
            .flat_map(|record| items(&record["messagesAdded"]));
        // Mail that the owner's own filters keep out of the inbox stays out of the vault.
        let is_wanted = |message: &&Value| {
            message["labelIds"].is_null()
                || items(&message["labelIds"]).any(|label| label == "INBOX" || label == "SENT")
        };
        let listed = |message: &Value| Some((message["id"].as_str()?.to_string(), gmail::is_sent(message)?));
        Ok(Some(added.map(|added| &added["message"]).filter(is_wanted).filter_map(listed).collect()))
    }

    /// The inbox and then the sent mail, each oldest first.
    fn list(&mut self, since: Time, unread_only: bool) -> Result<Vec<Listed>, Stop> {
        let mut listed = Vec::new();
        for (label, is_sent) in [("INBOX", false), ("SENT", true)] {
            let search = format!(
                "{}after:{}",
                if unread_only && !is_sent { "is:unread " } else { "" },
                since.timestamp() - 1
            );
            let pages =
                self.pages("messages", &[("labelIds", label), ("q", &search)], 5)?.unwrap_or_default();
            let ids: Vec<_> = pages
                .iter()
                .flat_map(|page| items(&page["messages"]))
                .filter_map(|m| m["id"].as_str())
                .collect();
            listed.extend(ids.into_iter().rev().map(|id| (id.to_string(), is_sent)));
        }
        Ok(listed)
    }

    /// Commits in groups, and before every wait. The last group is returned.
    fn fetch(&mut self, address: &str, listed: Vec<Listed>) -> Result<Vec<Fetched>, Stop> {
        let (mut group, mut tried, mut bytes) = (Vec::new(), HashSet::new(), 0);
        for (id, is_sent) in listed {
            let key = Key::of(&["gmail", address, &id]);
            if !tried.insert(key)
                || self.mailroom.has_seen(key)?
                || self.mailroom.has_seen(Key::of_imported_gmail(&id))?
            {
                continue;
            }
            let (format, units) = if is_sent { ("metadata", 20) } else { ("raw", 60) };
            if bytes >= GROUP_BYTES || !self.quota.has_room(units) {
                self.mailroom.take(std::mem::take(&mut group), None::<&Cursor>)?;
                bytes = 0;
            }
            self.quota.spend(units);
            let message = match self.gmail.get(&format!("messages/{id}"), &[("format", format)]) {
                Ok(message) => message,
                Err(trouble) => {
                    return self
                        .mailroom
                        .take(group, None::<&Cursor>)
                        .map_or_else(|e| Err(e.into()), |()| Err(trouble.into()));
                }
            };
            // One that answers 404 was deleted since it was listed.
            if let Some(mut fetched) = message.as_ref().and_then(gmail::read) {
                (fetched.server_key, bytes) = (Some(key), bytes + fetched.bytes);
                group.push(fetched);
            }
        }
        Ok(group)
    }
}
