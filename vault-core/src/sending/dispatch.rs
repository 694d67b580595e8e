//! One pass over `Approved/`: what becomes of each note there.

use super::overtaken::overtaken;
use super::pause;
use super::rehearsal::rehearse;
use super::returns::{give_back, objection, second_thoughts, too_late};
use super::role::Role;
use super::sender::{Rules, Sender};
use super::{Approval, Attempt, Carrier, Live, Mode, Route, Scope, Sealed, Switches, Trouble};
use crate::log::Event;
use crate::moves::reviews;
use crate::notes::{Action, Channel, Handbook, Item, Kind, Status};
use crate::store::Writer;
use crate::time::{self, Time};
use crate::{Batch, Folder, Found, Result, Vault};
use serde_json::json;
use std::collections::HashSet;

const REST: chrono::TimeDelta = chrono::TimeDelta::minutes(1);

/// What became of a note in `Approved/`.
pub enum Fate {
    Sent(Box<Attempt>),
    /// What a dry run would have sent.
    WouldSend(Route),
    Simulated {
        channel: Channel,
        reason: &'static str,
        evidence: String,
        before: bool,
        /// Lets the owner send it by hand.
        link: Option<String>,
    },
    Returned {
        name: String,
        status: Status,
        reason: String,
    },
    /// Not taken; it stays approved.
    Retry(Scope, String),
    Waits(Wait),
    /// A review note, filed in `Done/`.
    Closed,
    Gone,
}

pub enum Wait {
    Until(Time),
    /// The approval can be taken back until then.
    Undo(Time),
    /// Its words are new, and the owner may still be typing.
    Rest(Time),
    Paused,
    /// This many have gone in the last hour.
    Brake(u32),
    /// Another machine sends.
    Sender(String),
    /// No machine sends yet, and this one may not claim the role.
    NoSender,
}

pub struct Dispatch<'v> {
    vault: &'v Vault,
    settings: &'v dyn Switches,
    rules: Rules,
    sender: Sender<'v>,
    /// Rehearsals and closed review notes. Nothing goes out with them, so they share one commit.
    grouped: Batch,
    evidence: HashSet<String>,
}

impl<'v> Dispatch<'v> {
    /// The caller holds the role for `Approved/`, so any intent without an outcome is a dead process's.
    pub fn begin(
        vault: &'v Vault,
        _role: &'v crate::Lock,
        settings: &'v dyn Switches,
        is_unattended: bool,
    ) -> Result<Self> {
        vault.refuse_unfinished_merge()?;
        let handbook = Handbook::load(vault)?;
        let role = Role::of(vault)?;
        if let Role::Disputed(machines) = &role {
            return Err(Role::dispute(machines));
        }
        // A CI job's claim could be lost with its checkout, after the send.
        let may_claim = !super::in_ci(settings);
        Ok(Self {
            vault,
            settings,
            rules: Rules {
                zone: handbook.zone(),
                sends_per_hour: handbook.sends_per_hour(),
                may_claim,
                undo_window: is_unattended.then(|| handbook.undo_window()),
            },
            sender: Sender::new(vault, role, handbook.zone()),
            grouped: Batch::default(),
            evidence: HashSet::new(),
        })
    }

    /// An error means that the pass must end: the vault or its outbox cannot be trusted.
    pub fn handle(&mut self, name: &str, carrier: &mut dyn Carrier) -> Result<Fate> {
        let (vault, now) = (self.vault, time::exact());
        vault.refuse_unfinished_merge()?;
        let (writer, mut batch) = (vault.writer()?, Batch::default());
        let (item, found) = match Item::find(vault, Folder::Approved, name) {
            Ok(Some(read)) => read,
            Ok(None) => return Ok(Fate::Gone),
            Err(error) => return Ok(Fate::Retry(Scope::Settings, error.to_string())),
        };
        let records = Approval::of(vault, name);
        let is_unseen = records.as_ref().is_ok_and(Vec::is_empty)
            && item.is_edited() != Some(false)
            && item.header.drafts.is_empty();
        let rested =
            Some(found.stamp.modified() + REST).filter(|rested| *rested > now && *rested <= now + REST * 2);
        if let Some(rested) = rested.filter(|_| is_unseen && self.rules.undo_window.is_some()) {
            return Ok(Fate::Waits(Wait::Rest(rested)));
        }
        let is_ours = !matches!(self.sender.role, Role::Theirs(_));
        let sealed = match &item.kind {
            Kind::Draft(draft) => Sealed::new(vault, &item, draft),
            Kind::Unreadable(why) => Err(why.clone()),
            Kind::Review if !is_ours => return Ok(self.sender.left_to_sender()),
            Kind::Review => {
                reviews::close(&mut batch, name, found, "approved");
                self.grouped.absorb(batch);
                return Ok(Fate::Closed);
            }
        };
        let (sealed, records) = match (sealed, records) {
            (Ok(sealed), Ok(records)) => (sealed, records),
            _ if !is_ours => return Ok(self.sender.left_to_sender()),
            (Err(why), _) => return returned(&writer, &item, found, Status::Returned, why),
            (_, Err(_)) => {
                return returned(&writer, &item, found, Status::Returned, "Its approval is damaged.".into());
            }
        };
        let objection = objection(vault, &sealed, &records, now, self.rules.zone);
        let approval = match records.iter().find(|record| record.resend).or(records.first()) {
            None if objection.is_none() => {
                Some(Approval::grant(vault, &mut batch, name, &sealed, "moving the file", false)?)
            }
            known => known.cloned(),
        };
        if !is_ours {
            return writer.commit(batch).map(|()| self.sender.left_to_sender());
        }

        let channel = sealed.draft.action.channel();
        let link = if let Action::Chat(chat) = &sealed.draft.action { Some(chat.link()) } else { None };
        let mode = &Mode::of(&sealed.draft.action.route(), self.settings)?;
        let rehearsal = records.iter().find_map(|record| record.rehearsal.clone());
        let is_trial = records.iter().any(|record| record.trial);
        if objection.is_none() && !(is_trial && mode.is_live()) {
            if let (Mode::Simulated(mode), Some(evidence)) = (mode, rehearsal) {
                return Ok(Fate::Simulated { channel, reason: mode.reason, evidence, before: true, link });
            }
            let due = sealed.draft.send_at.map(|when| when.start(self.rules.zone)).filter(|due| *due > now);
            let undo = self
                .rules
                .undo_window
                .zip(approval.as_ref())
                .map(|(window, approval)| (approval.at + window, window));
            let undo =
                undo.filter(|(end, window)| *end > now && !window.is_zero()).map(|(end, _)| Wait::Undo(end));
            if let Some(wait) =
                due.map(Wait::Until).or(undo).or(pause::is_paused(vault).then_some(Wait::Paused))
            {
                if let Some(approval) = approval.filter(|_| !mode.is_live() && !is_trial) {
                    Approval { trial: true, ..approval }.store(vault, &mut batch, name);
                    batch.log(Event::new("simulated_send_waits", json!({"file": name})));
                }
                return writer.commit(batch).map(|()| Fate::Waits(wait));
            }
        }

        // A repeat outranks any other objection, or approving again would seem to be enough.
        if let Some((status, why)) = self.sender.hold(&writer, &sealed, approval.as_ref(), mode.is_live())? {
            return returned(&writer, &item, found, status, why);
        }
        let rehearsed = || {
            format!("It was approved while {channel} was simulated. Approve it again to send it for real.")
        };
        let (None, Some(approval)) =
            (objection.clone().or((is_trial && mode.is_live()).then(rehearsed)), approval)
        else {
            return returned(&writer, &item, found, Status::Returned, objection.unwrap_or_else(rehearsed));
        };
        match mode {
            Mode::Simulated(mode) => {
                let evidence = rehearse(vault, &mut batch, &sealed, &approval, mode, &mut self.evidence)?;
                self.grouped.absorb(batch);
                Ok(Fate::Simulated { channel, reason: mode.reason, evidence, before: false, link })
            }
            Mode::Live(live) => {
                // First, so that an approval is on record even if its send must wait.
                writer.commit(batch)?;
                drop(writer);
                self.send(&sealed, found, &approval, live, carrier)
            }
        }
    }

    fn send(
        &mut self,
        sealed: &Sealed,
        found: Found,
        approval: &Approval,
        live: &Live,
        carrier: &mut dyn Carrier,
    ) -> Result<Fate> {
        let (vault, route) = (self.vault, sealed.draft.action.route());
        if let Some(fate) = self.sender.obstacle(&route, &self.rules, carrier)? {
            return Ok(fate);
        }
        let zone = self.rules.zone;
        if let Some(reason) =
            too_late(vault, sealed, approval, zone)?.or_else(|| second_thoughts(vault, sealed, carrier, zone))
        {
            return returned(&vault.writer()?, sealed.item, found, Status::Returned, reason);
        }
        let thread = match carrier.thread(&sealed.draft.action) {
            Ok(thread) => thread,
            Err(Trouble(scope, why)) => {
                let reason = format!("its thread could not be checked: {why}");
                return Ok(self.sender.put_off(&route, scope, &reason, carrier));
            }
        };
        // The vault was open to others while the mailbox was asked.
        let writer = vault.writer()?;
        if !found.is_unchanged(vault) {
            return Ok(Fate::Retry(Scope::Draft, "it was moved or saved just now".into()));
        } else if pause::is_paused(vault) {
            return Ok(Fate::Waits(Wait::Paused));
        }
        match overtaken(vault, sealed, thread)? {
            Some((reason, item)) => returned(&writer, &item, found, Status::Returned, reason),
            None => self.sender.send(writer, sealed, found, approval, live, carrier),
        }
    }

    /// Whether the next note may be handled before [`Dispatch::commit`].
    pub fn can_group(&self, last: &Fate) -> bool {
        matches!(last, Fate::Closed | Fate::Simulated { .. }) && !self.grouped.is_full()
    }

    /// Makes every fate so far durable.
    pub fn commit(&mut self) -> Result<()> {
        self.evidence.clear();
        self.vault.commit(std::mem::take(&mut self.grouped))
    }

    /// Returns whether `posted_ids.json` had to be rebuilt.
    pub fn finish(self) -> Result<bool> {
        self.sender.finish()
    }
}

fn returned(writer: &Writer, item: &Item, found: Found, status: Status, reason: String) -> Result<Fate> {
    let mut batch = Batch::default();
    let name = give_back(writer.vault, &mut batch, item, found, status, &reason)?;
    writer.commit(batch).map(|()| Fate::Returned { name, status, reason })
}
