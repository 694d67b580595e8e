//! What a connector is given, and what it must say.

use super::{Live, Route};
use crate::Tz;
use crate::notes::{Action, Letter, Meeting};
use crate::{Error, Fault, Vault, moves};

/// An action that the owner approved, whose intent this process has made durable. It is good for one try.
pub struct Approved<'d> {
    pub(super) action: &'d Action,
    pub(super) files: &'d [Vec<u8>],
    pub(super) attempt: &'d str,
    pub(super) id: &'d str,
    pub(super) vault: &'d Vault,
    pub(super) zone: Tz,
}

impl Approved<'_> {
    pub fn action(&self) -> &Action {
        self.action
    }

    /// The bytes of each of the action's attachments.
    pub fn files(&self) -> &[Vec<u8>] {
        self.files
    }

    /// The same for every try of this draft.
    pub fn id(&self) -> &str {
        self.id
    }

    /// The zone of its times that have no offset.
    pub fn zone(&self) -> Tz {
        self.zone
    }

    /// Adds an event to the vault's own calendar, unless it is there, and returns the path of its file.
    pub fn keep_event(&self, id: &str, meeting: &Meeting, ics: String) -> Result<String, Error> {
        moves::calendars::keep(self.vault, id, meeting, self.zone, ics)
    }

    /// Unique to this try, and known to the outbox.
    pub fn attempt(&self) -> &str {
        self.attempt
    }
}

pub trait Carrier {
    /// Changes when the route's credentials do.
    fn credentials(&self, route: &Route) -> String;

    /// What the mailbox holds of the thread that an action answers. It sends nothing.
    fn thread(&mut self, action: &Action) -> Result<Vec<Letter>, Trouble>;

    /// Whether another event takes some of its time, or a calendar in the vault cannot be read.
    fn may_clash(&self, vault: &Vault, meeting: &Meeting, zone: Tz) -> bool;

    /// Tries once, and never again by itself.
    fn carry(&mut self, approved: Approved, live: &Live) -> Outcome;
}

/// Reasons are clauses without a full stop, and hold no secret.
#[derive(Debug)]
pub enum Outcome {
    Sent {
        reference: Option<String>,
        note: Option<String>,
    },
    /// Provably not taken, so it stays approved.
    Retry(Scope, String),
    Refused(String),
    /// It may have been taken.
    Unknown(String),
}

/// What else a failure that is worth retrying would strike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Draft,
    /// The service is down or busy.
    Channel,
    /// The owner must mend a setting.
    Settings,
    /// The owner must sign in again. The credential is not tried until it changes.
    SignIn,
}

impl Scope {
    pub fn fault(self) -> Fault {
        match self {
            Self::Draft | Self::Channel => Fault::Later,
            Self::Settings | Self::SignIn => Fault::Failed,
        }
    }
}

/// A failure at a service that changed nothing there. The reason is a clause, and holds no secret.
#[derive(Debug, Clone)]
pub struct Trouble(pub Scope, pub String);

impl From<Trouble> for Outcome {
    fn from(Trouble(scope, reason): Trouble) -> Self {
        Self::Retry(scope, reason)
    }
}

impl From<Trouble> for Error {
    fn from(Trouble(scope, reason): Trouble) -> Self {
        let next = if scope.fault() == Fault::Later { " A later pass tries again." } else { "" };
        Self::new(scope.fault(), format!("{}.{next}", reason.trim_end_matches('.')))
    }
}
