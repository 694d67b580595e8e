//! The owner's moves. Every way of approving ends here or, for a moved file, in the same record.

use super::reviews;
use crate::log::Event;
use crate::notes::{Draft, Item, Kind, Status};
use crate::sending::{Approval, Attempt, Ledger, Receipt, Repeat, Sealed, State, View, inherited};
use crate::store::Writer;
use crate::time::{Time, When};
use crate::{Batch, Error, Folder, Found, Result, Vault, names, time};
use serde_json::json;
use std::collections::{BTreeSet, HashSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision<'a> {
    Approve,
    /// Approve it to go at this time.
    Schedule(Time),
    /// Approve something that has gone out, or may have.
    Resend,
    Reject {
        reason: Option<&'a str>,
    },
    /// Close it and send nothing.
    Done,
    /// The owner has seen that an unknown send arrived.
    MarkSent,
    /// Keep it out of the queue until then.
    Snooze(Time),
    /// Take an approval back.
    Undo,
}

impl Decision<'_> {
    /// Its name in a program's results.
    pub fn event(self) -> &'static str {
        match self {
            Self::Approve | Self::Resend | Self::Schedule(_) => "approved",
            Self::Reject { .. } => "rejected",
            Self::Done => "closed",
            Self::MarkSent => "marked_sent",
            Self::Snooze(_) => "snoozed",
            Self::Undo => "undone",
        }
    }
}

/// Decisions that become durable together.
pub struct Decisions<'v> {
    writer: Writer<'v>,
    by: String,
    batch: Batch,
    decided: HashSet<String>,
    tasks: BTreeSet<String>,
}

impl<'v> Decisions<'v> {
    /// `by` says who decides, and through what. To undo, first take the role for `Approved/`.
    pub fn begin(vault: &'v Vault, by: &str) -> Result<Self> {
        vault.refuse_unfinished_merge()?;
        let (batch, decided, tasks) = Default::default();
        Ok(Self { writer: vault.writer()?, by: by.to_string(), batch, decided, tasks })
    }

    pub fn is_full(&self) -> bool {
        self.batch.is_full()
    }

    /// Decides about a note as the owner was `shown` it, and returns where it goes.
    pub fn decide(&mut self, shown: &Item, decision: Decision) -> Result<String> {
        let refuse = |why: String| Error::failed(format!("{}: {why}", shown.name));
        let from = if decision == Decision::Undo { Folder::Approved } else { Folder::Pending };
        let (item, found) = Item::find(self.writer.vault, from, &shown.name)?
            .filter(|_| !self.decided.contains(&shown.name))
            .ok_or_else(|| refuse(format!("It is no longer in {from}. List the queue again.")))?;
        if item.text != shown.text {
            return Err(refuse("It has changed since it was shown. Read it again.".into()));
        }
        let destination = match decision {
            Decision::Approve | Decision::Resend => {
                self.approve(&item, found, decision == Decision::Resend, false)
            }
            Decision::Snooze(until) => self.snooze(&item, found, until),
            Decision::Schedule(at) => self.schedule(&item, found, at),
            Decision::MarkSent => self.mark_sent(&item, found),
            Decision::Reject { reason } => Ok(self.reject(&item, found, reason)),
            Decision::Done if item.status() == Status::Unknown && item.draft().is_some() => {
                Err(Error::failed(Repeat::SETTLE))
            }
            Decision::Done => Ok(self.shift(&item, found, Folder::Done, "file_closed")),
            Decision::Undo => Approval::withdraw(self.writer.vault, &mut self.batch, &item.name)
                .map(|()| self.shift(&item, found, Folder::Pending, "approval_withdrawn")),
        };
        let destination = destination.map_err(|error| refuse(error.to_string()))?;
        if item.draft().is_some() && !matches!(decision, Decision::Undo | Decision::Snooze(_)) {
            self.tasks.extend(item.header.task().map(String::from));
        }
        self.decided.insert(item.name);
        self.batch.count_item();
        Ok(destination)
    }

    /// Approves a draft whose words are fixed in our own code, such as a test mail. Returns its name.
    pub fn approve_fixed(&mut self, wanted: &str, text: String) -> Result<String> {
        let item = Item::parse(wanted, text);
        let name = self.free_name(&item, &[Folder::Approved, Folder::Rejected, Folder::Done]);
        let item = Item::parse(&name, item.text);
        let draft = item.draft().ok_or_else(|| Error::failed(item.flaw().unwrap_or_default()))?;
        let sealed = self.seal(&item, draft)?;
        Approval::grant(self.writer.vault, &mut self.batch, &name, &sealed, &self.by, true)?;
        self.batch.publish(Folder::Approved.file(&name), item.text);
        Ok(name)
    }

    pub fn commit(mut self) -> Result<()> {
        for task in &self.tasks {
            reviews::close_if_decided(self.writer.vault, &mut self.batch, task, &self.decided)?;
        }
        let settled = !self.batch.outbox.is_empty();
        self.writer.commit(self.batch)?;
        if settled {
            View::of(&Ledger::load(self.writer.vault)?).write(&self.writer, Batch::default())
        } else {
            Ok(())
        }
    }

    fn free_name(&self, item: &Item, folders: &[Folder]) -> String {
        names::free_file(&item.name, |name| {
            folders.iter().any(|folder| self.writer.vault.has(&folder.file(name)))
        })
    }

    fn shift(&mut self, item: &Item, found: Found, to: Folder, event: &str) -> String {
        let destination = to.file(&self.free_name(item, &[to]));
        self.batch.carry(found, destination.clone());
        self.batch.log(Event::new(event, json!({"file": item.name, "dest": destination, "by": self.by})));
        destination
    }

    fn seal<'i>(&self, item: &'i Item, draft: &'i Draft) -> Result<Sealed<'i>> {
        Sealed::new(self.writer.vault, item, draft).map_err(Error::failed)
    }

    fn approve(&mut self, item: &Item, found: Found, resend: bool, is_amended: bool) -> Result<String> {
        if let Some(flaw) = item.flaw() {
            return Err(Error::failed(format!("{flaw} `approve --edit` opens it.")));
        }
        let Some(draft) = item.draft() else {
            return Ok(self.shift(item, found, Folder::Approved, "file_approved"));
        };
        let sealed = self.seal(item, draft)?;
        match item.status() {
            Status::Unknown if !resend => return Err(Error::failed(Repeat::SETTLE)),
            Status::Repeat | Status::Sent if !resend => {
                if let Some(repeat) = Ledger::load(self.writer.vault)?.repeat_of(&sealed, None) {
                    return Err(Error::failed(repeat.to_string()));
                } else if inherited::was_sent(self.writer.vault, draft)? {
                    return Err(Error::failed(inherited::REPEAT));
                }
            }
            _ => {}
        }
        let name = self.free_name(item, &[Folder::Approved, Folder::Rejected]);
        Approval::grant(self.writer.vault, &mut self.batch, &name, &sealed, &self.by, resend)?;
        if is_amended {
            self.batch.publish(Folder::Approved.file(&name), item.text.clone());
            self.batch.discard(found);
        } else {
            self.batch.carry(found, Folder::Approved.file(&name));
        }
        Ok(Folder::Approved.file(&name))
    }

    fn schedule(&mut self, item: &Item, found: Found, at: Time) -> Result<String> {
        item.draft().ok_or_else(|| Error::failed("It is not a draft, so there is nothing to schedule."))?;
        self.approve(
            &Item::parse(&item.name, item.amended(&json!({"send_at": When::Instant(at)}))),
            found,
            false,
            true,
        )
    }

    fn snooze(&mut self, item: &Item, found: Found, until: Time) -> Result<String> {
        if matches!(item.kind, Kind::Unreadable(_)) || item.status() == Status::Unknown {
            return Err(Error::failed("It needs mending or settling, which cannot be put off."));
        }
        self.batch.discard(found);
        self.batch.publish(
            Folder::Pending.file(&item.name),
            item.amended(&json!({"snoozed_until": When::Instant(until)})),
        );
        self.batch.log(Event::new(
            "file_snoozed",
            json!({"file": item.name, "detail": time::spoken(until), "by": self.by}),
        ));
        Ok(Folder::Pending.file(&item.name))
    }

    fn reject(&mut self, item: &Item, found: Found, reason: Option<&str>) -> String {
        let destination = Folder::Rejected.file(&self.free_name(item, &[Folder::Rejected]));
        if reason.is_none() || matches!(item.kind, Kind::Unreadable(_)) {
            self.batch.carry(found, destination.clone());
        } else {
            // An unknown send stays marked as one, in case the draft is ever brought back.
            let status = if item.status() == Status::Unknown { Status::Unknown } else { Status::Rejected };
            self.batch
                .publish(destination.clone(), item.amended(&json!({"status": status, "reason": reason})));
            self.batch.discard(found);
        }
        let fields = json!({"file": item.name, "dest": destination, "reason": reason, "by": self.by});
        self.batch.log(Event::new("file_rejected", fields));
        destination
    }

    fn mark_sent(&mut self, item: &Item, found: Found) -> Result<String> {
        let vault = self.writer.vault;
        let ledger = Ledger::load(vault)?;
        let unsettled = item.draft().and_then(|draft| Some((draft, ledger.unsettled(&draft.id)?)));
        let Some((draft, attempt)) = unsettled else {
            return Err(Error::failed(
                "No send of it has an unknown outcome. `approve --reject` closes it unsent.",
            ));
        };
        // A receipt must show the words that went out.
        if draft.digest(&attempt.attachment_sha256) != attempt.sha256 {
            return Err(Error::failed("It was edited after that send. Undo the edit, or reject it."));
        }
        let attempt = Attempt {
            state: State::Sent,
            at: time::now(),
            receipt: Some(Receipt::free_path(vault, &item.name)),
            reason: Some(format!("marked as sent by {}", self.by)),
            ..attempt.clone()
        };
        attempt.record(&mut self.batch);
        Ok(Receipt::file(&mut self.batch, item, found, &attempt))
    }
}
