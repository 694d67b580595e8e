use super::{Approval, Sealed};
use crate::log::Event;
use crate::notes::Channel;
use crate::time::{self, Time};
use crate::{Batch, hash};
use serde::{Deserialize, Serialize};

/// Later states outrank earlier ones, whichever machine's line is read first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// About to be sent. If its process has died, the outcome is unknown.
    Intent,
    /// Provably not taken.
    Retry,
    Refused,
    Unknown,
    Sent,
}

impl State {
    pub fn may_have_gone(self) -> bool {
        !matches!(self, Self::Retry | Self::Refused)
    }
}

/// One try at sending one draft. Each line of the outbox holds all of it, so any one line can restore it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    /// When it reached its state.
    pub at: Time,
    pub state: State,
    pub attempt: String,
    pub action: Channel,
    pub file: String,
    /// The draft's id.
    pub id: String,
    pub(crate) words: String,
    pub(crate) answers: Option<String>,
    pub task_hash: Option<String>,
    pub approval: String,
    pub approved_by: String,
    pub approved_at: Time,
    pub sha256: String,
    pub attachment_sha256: Vec<String>,
    /// The post's URN or the mail's Message-ID.
    pub reference: Option<String>,
    pub reason: Option<String>,
    /// The path of its receipt.
    pub receipt: Option<String>,
}

impl Attempt {
    pub(crate) fn intent(sealed: &Sealed, approval: &Approval) -> Self {
        Self {
            at: time::now(),
            state: State::Intent,
            attempt: hash::unique(),
            action: sealed.draft.action.channel(),
            file: sealed.item.name.clone(),
            id: sealed.draft.id.clone(),
            words: sealed.words.clone(),
            answers: sealed.answers.clone(),
            task_hash: sealed.item.header.task_hash.clone(),
            approval: approval.approval.clone(),
            approved_by: approval.by.clone(),
            approved_at: chrono::SubsecRound::trunc_subsecs(approval.at, 0),
            sha256: sealed.sha256.clone(),
            attachment_sha256: sealed.file_hashes.clone(),
            reference: None,
            reason: None,
            receipt: None,
        }
    }

    /// The attempt in a line of an outbox or an event log.
    pub fn in_line(line: &[u8]) -> Option<Self> {
        memchr::memmem::find(line, b"\"attempt\":").and_then(|_| serde_json::from_slice(line).ok())
    }

    /// Its line in an outbox, before chaining.
    pub(crate) fn line(&self) -> String {
        let fields = serde_json::to_string(self).expect("an attempt is plain data");
        format!("{{\"ts\":\"{}\",{}", time::iso(self.at), &fields[1..])
    }

    /// Writes it to the outbox, and to the event log under its channel's name.
    pub(crate) fn record(&self, batch: &mut Batch) {
        let act = match self.action {
            Channel::LinkedIn => "linkedin_post",
            Channel::Email => "email_send",
            Channel::WhatsApp => "whatsapp_send",
            Channel::Calendar => "calendar_event",
        };
        let stage = match self.state {
            State::Intent => "attempt",
            State::Sent if self.action == Channel::Calendar => "created",
            State::Sent => "success",
            State::Retry | State::Refused => "error",
            State::Unknown => "unknown",
        };
        let mut fields = serde_json::to_value(self).expect("an attempt is plain data");
        fields["mode"] = "live".into();
        if let (Channel::LinkedIn, State::Sent) = (self.action, self.state) {
            fields["post_id"] = self.reference.clone().into();
        }
        batch.outbox.push(self.line());
        batch.log(Event::new(&format!("{act}_{stage}"), fields));
    }
}
