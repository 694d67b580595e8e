//! The idempotency registry: every machine's outbox, read as one.

use super::{Approval, Attempt, Receipt, Sealed, State};
use crate::log::{OUTBOX, chain};
use crate::notes::Status;
use crate::{Error, Result, Vault, time};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fmt;

#[derive(Default)]
pub(crate) struct Ledger {
    /// The latest state of each.
    pub attempts: Vec<Attempt>,
    by_attempt: HashMap<String, usize>,
    /// By draft id, words and approval.
    by_key: HashMap<String, Vec<usize>>,
}

/// How far an outbox once reached. An outbox that no longer covers it has lost lines.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub attempts: usize,
    pub last: Option<String>,
}

/// The earlier attempt that a draft would repeat.
pub(crate) struct Repeat<'l> {
    pub earlier: &'l Attempt,
    /// It has the draft's id, and not just its words.
    is_same_draft: bool,
}

impl<'l> Repeat<'l> {
    pub const SETTLE: &'static str = "It may have gone out already. Check, then use `approve --mark-sent` if it did, \
                                      or `approve --resend` if it did not.";

    pub fn of_itself(earlier: &'l Attempt) -> Self {
        Self { earlier, is_same_draft: true }
    }

    pub fn status(&self) -> Status {
        if self.earlier.state == State::Sent || !self.is_same_draft {
            Status::Repeat
        } else {
            Status::Unknown
        }
    }
}

impl fmt::Display for Repeat<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Attempt { file, at, reason, .. } = self.earlier;
        let at = time::spoken(*at);
        if self.status() == Status::Repeat {
            let sent = if self.earlier.state == State::Sent { "sent" } else { "which may have been sent" };
            let alike = if self.is_same_draft {
                "the same id, from its name or the message it answers"
            } else {
                "the same words"
            };
            return write!(
                f,
                "It repeats {file}, {sent} at {at}: it has {alike}. Use `approve --resend` to send it anyway."
            );
        }
        let reason = reason.as_deref().unwrap_or("the program was stopped while sending");
        let place = match self.earlier.action {
            crate::notes::Channel::LinkedIn => "Look at your LinkedIn activity",
            crate::notes::Channel::WhatsApp => "Ask the recipient",
            crate::notes::Channel::Calendar => "Look in your calendar",
            crate::notes::Channel::Email => "Look in your sent mail, or ask the recipient",
        };
        write!(f, "The outcome of sending {file} at {at} is unknown: {reason}. {place}. {}", Self::SETTLE)
    }
}

pub(crate) fn damaged(what: impl fmt::Display) -> Error {
    Error::failed(format!("{what}, so nothing is sent. Run `employee repair` to rebuild the outbox."))
}

impl Ledger {
    pub fn load(vault: &Vault) -> Result<Self> {
        let mut ledger = Self::default();
        for folder in vault.log_folders()? {
            let path = format!("{folder}/{OUTBOX}");
            if let Some(broken) = ledger.absorb(&vault.read(&path)?.unwrap_or_default()) {
                return Err(damaged(format!("{path} is damaged ({broken})")));
            }
        }
        Ok(ledger)
    }

    /// Takes in the intact lines of an outbox or an event log, and returns the first break in it.
    pub fn absorb(&mut self, log: &[u8]) -> Option<chain::Break> {
        let mut note =
            |_, line| Attempt::in_line(line).into_iter().for_each(|attempt| _ = self.note(attempt));
        chain::Walk::from(chain::START).file(log, &mut note).into_iter().next()
    }

    /// Returns whether this was news.
    pub fn note(&mut self, attempt: Attempt) -> bool {
        if let Some(&known) = self.by_attempt.get(&attempt.attempt) {
            let is_later = attempt.state > self.attempts[known].state;
            if is_later {
                self.attempts[known] = attempt;
            }
            return is_later;
        }
        for key in [&attempt.id, &attempt.words, &attempt.approval] {
            self.by_key.entry(key.clone()).or_default().push(self.attempts.len());
        }
        self.by_attempt.insert(attempt.attempt.clone(), self.attempts.len());
        self.attempts.push(attempt);
        true
    }

    pub fn get(&self, attempt: &str) -> Option<&Attempt> {
        self.by_attempt.get(attempt).map(|&index| &self.attempts[index])
    }

    fn may_have_gone(&self, key: &str) -> impl Iterator<Item = &Attempt> {
        let attempts = self.by_key.get(key).into_iter().flatten().map(|&index| &self.attempts[index]);
        attempts.filter(|attempt| attempt.state.may_have_gone())
    }

    /// An approval to resend lifts the hold for one send.
    pub fn repeat_of(&self, sealed: &Sealed, approval: Option<&Approval>) -> Option<Repeat<'_>> {
        let spent = approval.into_iter().flat_map(|approval| self.may_have_gone(&approval.approval));
        let answers_another =
            |earlier: &&Attempt| sealed.answers.is_some() && earlier.answers != sealed.answers;
        let same_words = self.may_have_gone(&sealed.words).filter(|earlier| !answers_another(earlier));
        let held = !approval.is_some_and(|approval| approval.resend);
        let alike = self.may_have_gone(&sealed.draft.id).chain(same_words).filter(|_| held);
        alike
            .chain(spent)
            .max_by_key(|attempt| (attempt.at, attempt.state))
            .map(|earlier| Repeat { earlier, is_same_draft: earlier.id == sealed.draft.id })
    }

    /// The latest send of a draft whose outcome nobody knows.
    pub fn unsettled(&self, id: &str) -> Option<&Attempt> {
        self.may_have_gone(id).filter(|attempt| attempt.state != State::Sent).last()
    }

    pub fn mark(&self) -> Mark {
        let last =
            self.attempts.iter().max_by_key(|attempt| attempt.at).map(|attempt| attempt.attempt.clone());
        Mark { attempts: self.attempts.len(), last }
    }

    pub fn covers(&self, mark: &Mark) -> bool {
        self.attempts.len() >= mark.attempts && mark.last.as_ref().is_none_or(|last| self.get(last).is_some())
    }

    /// Fails if `Done/` holds a receipt for a send that the outbox lacks.
    pub fn check_receipts(&self, vault: &Vault) -> Result<()> {
        match Receipt::attempts(vault)?.into_iter().find(|sent| self.get(&sent.attempt).is_none()) {
            Some(sent) => {
                Err(damaged(format!("Done/{} was sent, and the outbox has no record of it", sent.file)))
            }
            None => Ok(()),
        }
    }
}
