//! What a mailbox's watcher does with the mail that it has fetched.

use crate::{Run, eml};
use runner::{Report, Result};
use serde::Serialize;
use serde_json::json;
use vault_core::log::{Event, Key};
use vault_core::moves::Original;
use vault_core::notes::{Address, Letter, Mailbox, SenderCheck};
use vault_core::time::{self, Time};
use vault_core::{Batch, Folder, Vault, hash, text};

/// One message from a server, read as soon as it is here.
pub struct Fetched {
    /// How the server knows it, such as `uid 7`.
    label: String,
    read: Result<eml::Read, (Original, String)>,
    /// It lies in the sent folder.
    is_sent: bool,
    /// Spares fetching it again.
    pub server_key: Option<Key>,
    pub bytes: usize,
}

impl Fetched {
    pub fn new(label: String, raw: Original, arrived: Option<Time>, is_sent: bool) -> Self {
        let (read, bytes) = match raw {
            Original::File(_) => {
                (Err((raw, vault_core::text::too_large(mail::MAX_BYTES as u64))), mail::MAX_BYTES)
            }
            Original::Bytes(raw) => {
                let (read, bytes) = (eml::read(&raw, arrived), raw.len());
                let read = match read {
                    // The mailbox keeps the original, so the vault needs it only where the text falls short.
                    Ok(mut read) if read.arrival.facts.garbled && !read.is_masked => {
                        read.arrival.original = Some(("original.eml".into(), Original::Bytes(raw)));
                        Ok(read)
                    }
                    other => other.map_err(|why| (Original::Bytes(raw), why)),
                };
                (read, bytes)
            }
        };
        Self { label, read, is_sent, server_key: None, bytes }
    }

    pub fn in_gmail_thread(mut self, thread: Option<&str>) -> Self {
        if let Ok(read) = &mut self.read {
            read.arrival.facts.gmail_thread = thread.map(String::from);
        }
        self
    }

    /// `None` unless a person wrote it.
    pub fn letter(&self) -> Option<Letter> {
        let facts = &self.read.as_ref().ok()?.arrival.facts;
        facts.automated.is_none().then(|| Letter::new(facts, self.is_sent))
    }
}

pub struct Mailroom<'a> {
    vault: &'a Vault,
    report: &'a Report,
    run: Run<'a>,
    mailbox: Mailbox,
    /// Such as `imap_sales`.
    account: String,
    suffix: String,
    pub address: Option<String>,
    /// Empty for everyone.
    pub allowed_domains: Vec<String>,
}

impl<'a> Mailroom<'a> {
    pub fn new(vault: &'a Vault, report: &'a Report, service: &str, mailbox: &Mailbox) -> Result<Self> {
        let (mut run, account) = (Run::new(vault, report, service), mailbox.label(service));
        run.part.clone_from(&account);
        let (mailbox, suffix) = (mailbox.clone(), vault.machine_suffix()?);
        Ok(Self { vault, report, run, mailbox, account, suffix, address: None, allowed_domains: Vec::new() })
    }

    fn cursor_file(&self) -> String {
        format!("{}_cursor.json", self.account)
    }

    /// A lost or damaged cursor only means reading again what has been seen.
    pub fn cursor<C: serde::de::DeserializeOwned>(&self) -> Result<Option<C>> {
        self.vault.recover()?;
        Ok(self.vault.recall(&self.cursor_file()).unwrap_or_default())
    }

    pub fn has_seen(&mut self, key: Key) -> Result<bool> {
        Ok(self.run.intake.seen(key)?.is_some())
    }

    /// Makes the messages durable, and with them the cursor that has passed them.
    pub fn take(&mut self, messages: Vec<Fetched>, cursor: Option<&impl Serialize>) -> Result<()> {
        // Held only now, so that a slow server keeps no other watcher waiting.
        let _role = self.vault.take_role(Folder::Inbox)?;
        self.run.intake.refresh()?;
        for message in messages {
            self.take_one(message)?;
        }
        if let Some(cursor) = cursor {
            let file = self.cursor_file();
            self.run.intake.batch.remember(self.vault, &file, cursor)?;
        }
        self.run.commit().inspect(|()| self.report.flush())
    }

    fn take_one(&mut self, Fetched { label, read, is_sent, server_key, .. }: Fetched) -> Result<()> {
        let source = format!("{} {label}", self.account);
        if let Some(key) = server_key {
            self.run.intake.mark_seen(key, "")?;
        }
        let key = match &read {
            Ok(read) if is_sent => read.key.as_kind("sent"),
            Ok(read) => read.key,
            Err(_) if is_sent => return Ok(()),
            Err((Original::Bytes(raw), _)) => Key::of(&[&hash::sha256(raw)]),
            Err((Original::File(file), _)) => Key::of(&[&source, &file.stamp.bytes().to_string()]),
        };
        if self.has_seen(key)? {
            return Ok(());
        }
        match read {
            Ok(read) if is_sent && read.arrival.facts.automated.is_some() => {}
            Ok(read) if is_sent => {
                for task in self.run.intake.owners_reply(key, &read.arrival.facts)? {
                    self.run.closed(task);
                }
            }
            Ok(read) => self.admit(&source, read)?,
            Err((raw, why)) => {
                self.run.quarantine(&source, &format!("{}.eml", source.replace(' ', "_")), raw, &why);
                self.run.intake.mark_seen(key, "")?;
            }
        }
        Ok(())
    }

    fn admit(
        &mut self,
        source: &str,
        eml::Read { mut arrival, key, is_authentic, .. }: eml::Read,
    ) -> Result<()> {
        let facts = &mut arrival.facts;
        if !self.allowed_domains.is_empty() {
            let is_allowed = self.allowed_domains.iter().any(|domain| Address::is_at(&facts.from, domain));
            if !is_allowed || facts.sender_check == Some(SenderCheck::Failed) {
                let reason = if is_allowed {
                    "its sender is forged"
                } else {
                    "its domain is not in GMAIL_ALLOWED_DOMAINS"
                };
                let fields = json!({"file": source, "reason": reason, "detail": facts.from});
                self.run.intake.batch.log(Event::new("mail_not_taken", fields));
                return Ok(());
            }
            facts.sender_check = (!is_authentic).then_some(SenderCheck::Missing);
        }
        (facts.mailbox, facts.delivered_to) = (self.mailbox.clone(), self.address.clone());
        let words: Vec<&str> = text::head(&facts.subject, 40)
            .split(|c: char| !c.is_alphanumeric())
            .filter(|w| !w.is_empty())
            .collect();
        let received = time::compact(facts.arrived());
        let wanted = format!("email_{received}_{}{}", words.join("_"), self.suffix);
        let task = self.run.intake.message(key, wanted.trim_end_matches('_'), arrival)?;
        self.run.made(source, task);
        Ok(())
    }

    /// Learns from the owner's own words in sent mail. What they quote is passed over.
    pub fn learn(self, sent: Vec<Fetched>) -> Result<()> {
        let own = sent
            .into_iter()
            .filter_map(|message| message.read.ok())
            .map(|read| read.arrival)
            .filter(|mail| mail.facts.automated.is_none());
        let (sent, mut batch): (Vec<_>, _) =
            (own.map(|mail| (mail.facts.to, mail.words)).collect(), Batch::default());
        let _role = self.vault.take_role(Folder::NeedsAction)?;
        let contacts = memory::tone::learn(self.vault, &mut batch, &sent)?;
        self.vault.commit(batch)?;
        let object = || json!({"event": "learned", "mails": sent.len(), "contacts": contacts});
        self.report.result(format_args!("Learned from {}.", runner::count(sent.len(), "sent mail")), object);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.run.finish()
    }
}
