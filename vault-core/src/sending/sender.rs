//! One send: record the intent, try once, record the outcome.

use super::outbox::Outbox;
use super::pause::SignedOut;
use super::returns::give_back;
use super::role::Role;
use super::{
    Approval, Approved, Attempt, Carrier, Fate, Live, Outcome, Receipt, Repeat, Route, Scope, Sealed, State,
    Wait,
};
use crate::Tz;
use crate::notes::Status;
use crate::store::Writer;
use crate::{Batch, Error, Found, Result, Vault, text, time};
use std::collections::HashMap;

/// Past this many in a pass, a failing server would leave the owner every waiting draft to check.
const MAX_UNKNOWNS: usize = 3;

pub(super) struct Rules {
    pub zone: Tz,
    pub sends_per_hour: u32,
    pub may_claim: bool,
    /// Set when nobody has just asked for the send.
    pub undo_window: Option<chrono::TimeDelta>,
}

/// The part of a pass that changes as drafts go out.
pub(super) struct Sender<'v> {
    vault: &'v Vault,
    pub role: Role,
    zone: Tz,
    /// Read only when there is something to send.
    outbox: Option<Outbox>,
    stalled: HashMap<Route, (Scope, String)>,
    unknowns: usize,
}

impl<'v> Sender<'v> {
    pub fn new(vault: &'v Vault, role: Role, zone: Tz) -> Self {
        Self { vault, role, zone, outbox: None, stalled: HashMap::new(), unknowns: 0 }
    }

    pub fn finish(self) -> Result<bool> {
        self.outbox.map_or(Ok(false), |outbox| outbox.close(self.vault))
    }

    pub fn left_to_sender(&self) -> Fate {
        Fate::Waits(match &self.role {
            Role::Theirs(claim) => Wait::Sender(claim.machine.clone()),
            _ => Wait::NoSender,
        })
    }

    fn outbox(&mut self) -> Result<&mut Outbox> {
        let claim = if let Role::Ours(claim) = &self.role { Some(claim) } else { None };
        let outbox = self.outbox.take().map_or_else(|| Outbox::open(self.vault, claim.cloned()), Ok)?;
        Ok(self.outbox.insert(outbox))
    }

    /// Why a draft must not go again without asking.
    pub fn hold(
        &mut self,
        writer: &Writer,
        sealed: &Sealed,
        approval: Option<&Approval>,
        live: bool,
    ) -> Result<Option<(Status, String)>> {
        let outbox = self.outbox()?;
        if live {
            outbox.check_receipts(writer.vault, &sealed.item.name)?;
        }
        if let Some(repeat) = outbox.repeat_of(writer.vault, sealed, approval)? {
            let (held, earlier) = ((repeat.status(), repeat.to_string()), repeat.earlier.clone());
            if earlier.state == State::Intent {
                outbox.record(writer, Batch::default(), &Attempt { state: State::Unknown, ..earlier })?;
            }
            return Ok(Some(held));
        }
        // The note's own word counts too, in case it came from another vault.
        Ok(match sealed.item.status() {
            _ if approval.is_some_and(|approval| approval.resend) => None,
            Status::Unknown => Some((Status::Unknown, Repeat::SETTLE.to_string())),
            _ if super::inherited::was_sent(writer.vault, sealed.draft)? => {
                Some((Status::Repeat, super::inherited::REPEAT.into()))
            }
            Status::Sent => Some((
                Status::Repeat,
                "It is marked as sent. Use `approve --resend` to send it again.".into(),
            )),
            _ => None,
        })
    }

    /// What keeps a good draft from going now.
    pub fn obstacle(&mut self, route: &Route, rules: &Rules, carrier: &dyn Carrier) -> Result<Option<Fate>> {
        let signed_out = SignedOut::reason(self.vault, &route.name(), &carrier.credentials(route));
        let stalled = self.stalled.get(route).cloned().or(signed_out.map(|reason| (Scope::SignIn, reason)));
        let (is_dry, outbox) = (self.vault.dry_run(), self.outbox()?);
        Ok(if let Some((scope, reason)) = stalled {
            Some(Fate::Retry(scope, reason))
        } else if !outbox.is_claimed() && !rules.may_claim {
            Some(Fate::Waits(Wait::NoSender))
        } else if outbox.recent >= rules.sends_per_hour as usize {
            Some(Fate::Waits(Wait::Brake(rules.sends_per_hour)))
        } else if is_dry {
            outbox.recent += 1;
            Some(Fate::WouldSend(route.clone()))
        } else {
            None
        })
    }

    /// Leaves a draft approved, and spares the route's other drafts a failure that would strike them too.
    pub fn put_off(&mut self, route: &Route, scope: Scope, reason: &str, carrier: &dyn Carrier) -> Fate {
        if scope == Scope::SignIn {
            SignedOut::set(self.vault, &route.name(), &carrier.credentials(route), reason);
        }
        if scope != Scope::Draft {
            self.stalled.insert(route.clone(), (scope, reason.to_string()));
        }
        Fate::Retry(scope, reason.to_string())
    }

    pub fn send(
        &mut self,
        writer: Writer,
        sealed: &Sealed,
        found: Found,
        approval: &Approval,
        live: &Live,
        carrier: &mut dyn Carrier,
    ) -> Result<Fate> {
        let (vault, item, intent) = (self.vault, sealed.item, Attempt::intent(sealed, approval));
        self.outbox()?.record(&writer, Batch::default(), &intent)?;
        // A slow server must not hold up the watchers or the owner.
        drop(writer);
        let approved = Approved {
            action: &sealed.draft.action,
            files: &sealed.files,
            attempt: &intent.attempt,
            id: &intent.id,
            vault,
            zone: self.zone,
        };
        let outcome = carrier.carry(approved, live);

        let (mut batch, route) = (Batch::default(), sealed.draft.action.route());
        let ended = |state, reason: &str| Attempt {
            state,
            at: time::now(),
            reason: Some(text::line(reason, 500)),
            ..intent.clone()
        };
        let unrecorded = |error: Error| {
            Error::failed(format!(
                "{}: the outcome ({outcome:?}) is not recorded yet; it will not be sent again unasked. {error}",
                item.name
            ))
        };
        let writer = vault.writer().map_err(unrecorded)?;
        let (attempt, fate) = match &outcome {
            Outcome::Sent { reference, note } => {
                let (reference, receipt) = (reference.clone(), Some(Receipt::free_path(vault, &item.name)));
                let attempt = Attempt { reference, receipt, reason: note.clone(), ..ended(State::Sent, "") };
                Receipt::file(&mut batch, item, found, &attempt);
                Approval::withdraw(vault, &mut batch, &item.name)?;
                SignedOut::clear(vault, &route.name());
                (attempt.clone(), Fate::Sent(Box::new(attempt)))
            }
            Outcome::Retry(scope, reason) => {
                (ended(State::Retry, reason), self.put_off(&route, *scope, reason, carrier))
            }
            Outcome::Refused(why) | Outcome::Unknown(why) => {
                let (attempt, status, reason) = if matches!(outcome, Outcome::Refused(_)) {
                    (ended(State::Refused, why), Status::Refused, format!("It was not sent: {why}."))
                } else {
                    self.unknowns += 1;
                    if self.unknowns >= MAX_UNKNOWNS {
                        self.put_off(
                            &route,
                            Scope::Channel,
                            &format!("{route} keeps failing in mid-send"),
                            carrier,
                        );
                    }
                    let attempt = ended(State::Unknown, why);
                    let reason = Repeat::of_itself(&attempt).to_string();
                    (attempt, Status::Unknown, reason)
                };
                let name = give_back(vault, &mut batch, item, found, status, &reason)?;
                (attempt, Fate::Returned { name, status, reason })
            }
        };
        self.outbox()?.record(&writer, batch, &attempt).map_err(unrecorded)?;
        Ok(fate)
    }
}
