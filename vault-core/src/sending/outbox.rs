//! This machine's right to send, and its record of each attempt.

use super::digest::{self, Digest};
use super::ledger::damaged;
use super::mirror::Mirror;
use super::role::Claim;
use super::{Approval, Attempt, Ledger, Repeat, Sealed, State, View};
use crate::log::{Event, OUTBOX};
use crate::store::Writer;
use crate::{Batch, Error, Folder, Result, Vault, time};
use serde_json::json;

pub(super) struct Outbox {
    digest: Digest,
    digest_is_new: bool,
    /// Read only when the digest cannot answer.
    ledger: Option<Ledger>,
    claim: Option<Claim>,
    mirror: Option<Mirror>,
    /// Whether the receipts were compared with the ledger in this pass.
    checked_receipts: bool,
    /// `None` if it did not match the outbox when the pass began.
    view: Option<View>,
    view_is_lost: bool,
    has_recorded: bool,
    /// Sends in the last hour.
    pub recent: usize,
}

impl Outbox {
    /// Fails if anything shows that the outbox has lost a send.
    pub fn open(vault: &Vault, claim: Option<Claim>) -> Result<Self> {
        let mut mirror = claim.as_ref().map(|claim| Mirror::open(vault, &claim.lineage));
        let versions = digest::versions(vault)?;
        let (digest, ledger) = match Digest::cached(vault, &versions) {
            Some(digest) => (digest, None),
            None => Ledger::load(vault).map(|ledger| (Digest::new(versions, &ledger), Some(ledger)))?,
        };
        match claim.as_ref().filter(|claim| !digest.covers(&claim.outbox)).map(|claim| &claim.handed_over_by)
        {
            Some(Some(old)) if old != vault.machine().name() => {
                return Err(Error::later(format!(
                    "the outbox of {old} has not all arrived, so nothing is sent. Sync first."
                )));
            }
            Some(_) => return Err(damaged("the outbox is missing or has lost lines")),
            None => {}
        }
        let view = View::read(vault)?;
        if view.as_ref().is_some_and(|view| !digest.covers(&view.outbox)) {
            return Err(damaged("the outbox lacks sends that posted_ids.json lists"));
        }
        if let Some(last) =
            mirror.as_mut().and_then(Mirror::last).filter(|last| !digest.may_know(&last.attempt))
        {
            return Err(damaged(format!("this machine sent {} from a newer copy of this vault", last.file)));
        }
        Ok(Self {
            checked_receipts: false,
            view_is_lost: view.is_none() && digest.mark.attempts > 0,
            view: view.filter(|view| view.outbox.attempts == digest.mark.attempts),
            has_recorded: false,
            recent: digest.sends_around(time::now()),
            digest_is_new: ledger.is_some(),
            digest,
            ledger,
            claim,
            mirror,
        })
    }

    pub fn is_claimed(&self) -> bool {
        self.claim.is_some()
    }

    pub fn ledger(&mut self, vault: &Vault) -> Result<&Ledger> {
        let ledger = self.ledger.take().map_or_else(|| Ledger::load(vault), Ok)?;
        Ok(self.ledger.insert(ledger))
    }

    pub fn repeat_of(
        &mut self,
        vault: &Vault,
        sealed: &Sealed,
        approval: Option<&Approval>,
    ) -> Result<Option<Repeat<'_>>> {
        let mut keys =
            [&sealed.draft.id, &sealed.words].into_iter().chain(approval.map(|given| &given.approval));
        if !keys.any(|key| self.digest.may_know(key)) {
            return Ok(None);
        }
        Ok(self.ledger(vault)?.repeat_of(sealed, approval))
    }

    /// Reading every receipt is slow, so it is done only if the view cannot vouch for the outbox,
    /// or `Done/` knows this draft's name.
    pub fn check_receipts(&mut self, vault: &Vault, name: &str) -> Result<()> {
        if !self.checked_receipts && (self.view.is_none() || vault.has(&Folder::Done.file(name))) {
            self.ledger(vault)?.check_receipts(vault)?;
            self.checked_receipts = true;
        }
        Ok(())
    }

    /// Commits `batch` with an attempt's new state. The first intent claims the sender's role.
    pub fn record(&mut self, writer: &Writer, mut batch: Batch, attempt: &Attempt) -> Result<()> {
        let vault = writer.vault;
        attempt.record(&mut batch);
        self.digest.note(attempt);
        self.ledger.iter_mut().for_each(|ledger| _ = ledger.note(attempt.clone()));
        self.view.iter_mut().for_each(|view| view.note(attempt));
        if self.claim.is_none() && attempt.state == State::Intent {
            let claim = Claim::new(vault.machine(), None, self.digest.mark.clone());
            claim.store(&mut batch);
            self.mirror = Some(Mirror::open(vault, &claim.lineage));
            self.claim = Some(claim);
        }
        // If someone else has written meanwhile, the digest keeps its old versions, and so will not count.
        let is_current = digest::versions(vault)? == self.digest.of;
        writer.commit(batch)?;
        if is_current {
            let own = vault.own_log(OUTBOX)?;
            self.digest.of.extend(digest::versions(vault)?.remove_entry(&own));
        }
        if let Some(mirror) = self.mirror.as_mut().filter(|_| !vault.dry_run()) {
            mirror.add(attempt);
        }
        match attempt.state {
            State::Intent => self.recent += 1,
            State::Retry | State::Refused => self.recent -= 1,
            State::Unknown | State::Sent => {}
        }
        self.has_recorded = true;
        Ok(())
    }

    /// Brings `posted_ids.json` up to date. Returns whether it had been lost or damaged.
    pub fn close(mut self, vault: &Vault) -> Result<bool> {
        let view = match self.view.take() {
            Some(mut view) if self.has_recorded => {
                view.outbox = self.digest.mark.clone();
                Some(view)
            }
            // A view vouches for the outbox, so a doubted outbox gets none until the receipts agree.
            None if self.checked_receipts && self.digest.mark.attempts > 0 => {
                Some(View::of(self.ledger(vault)?))
            }
            _ => None,
        };
        if self.digest_is_new || self.has_recorded {
            self.digest.store(vault);
        }
        let Some(view) = view else { return Ok(false) };
        let mut batch = Batch::default();
        if self.view_is_lost {
            batch.log(Event::new("posted_ids_rebuilt", json!({})));
        }
        view.write(&vault.writer()?, batch).map(|()| self.view_is_lost)
    }
}
