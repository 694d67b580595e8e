use super::{Attempt, State};
use crate::log::{Event, Retired};
use crate::notes::front_matter::{self, one_or_many};
use crate::notes::{Channel, Item, Status};
use crate::time::When;
use crate::{Batch, Folder, Found, Result, Vault, names};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The properties that a sent draft gains in `Done/`. They are a second record of the send.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    status: Status,
    sent_at: When,
    /// The post's URN or the mail's Message-ID.
    receipt: Option<String>,
    receipt_note: Option<String>,
    approved_by: String,
    approved_at: When,
    approved_sha256: String,
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    attachment_sha256: Vec<String>,
    approval: String,
    pub attempt: String,
}

/// All that a note in `Done/` shows of its send.
pub struct Shown {
    pub receipt: Receipt,
    /// Of its words and recipients as they are now.
    sha256: Option<String>,
}

impl Shown {
    pub fn by(item: &Item) -> Option<Self> {
        let receipt = Receipt::read(item)?;
        Some(Self { sha256: item.draft().map(|draft| draft.digest(&receipt.attachment_sha256)), receipt })
    }

    /// How it differs from what `attempt` wrote. Reformatted properties do not count.
    pub fn difference(&self, attempt: &Attempt) -> Option<&'static str> {
        if self.sha256.as_ref() != Some(&attempt.sha256) {
            Some("its words or recipients are not those that were approved and sent")
        } else if self.receipt != Receipt::of(attempt) {
            Some("its receipt differs from the outbox")
        } else {
            None
        }
    }
}

impl Receipt {
    fn of(attempt: &Attempt) -> Self {
        Self {
            status: Status::Sent,
            sent_at: When::Instant(attempt.at),
            receipt: attempt.reference.clone(),
            receipt_note: attempt.reason.clone(),
            approved_by: attempt.approved_by.clone(),
            approved_at: When::Instant(attempt.approved_at),
            approved_sha256: attempt.sha256.clone(),
            attachment_sha256: attempt.attachment_sha256.clone(),
            approval: attempt.approval.clone(),
            attempt: attempt.attempt.clone(),
        }
    }

    /// A quick look that spares parsing most notes.
    pub fn may_be_in(note: &str) -> bool {
        note.contains("approved_sha256")
    }

    pub fn read(item: &Item) -> Option<Self> {
        let yaml = front_matter::split(&item.text).0.filter(|_| item.status() == Status::Sent)?;
        front_matter::parse(yaml).ok()
    }

    pub(crate) fn free_path(vault: &Vault, name: &str) -> String {
        let mut retired = Retired::new(vault);
        Folder::Done
            .file(&names::free_file(name, |name| vault.has(&Folder::Done.file(name)) || retired.has(name)))
    }

    /// Puts the words that were sent in `Done/`. A version saved since then stays where it is.
    pub(crate) fn file(batch: &mut Batch, item: &Item, found: Found, attempt: &Attempt) -> String {
        let path = attempt.receipt.clone().expect("a sent attempt names its receipt");
        batch.publish(path.clone(), item.amended(&Self::of(attempt)));
        batch.discard(found);
        if attempt.action == Channel::LinkedIn {
            let fields = json!({"file": item.name, "post_id": attempt.reference, "hash": attempt.task_hash});
            batch.log(Event::new("linkedin_posted_and_done", fields));
        }
        path
    }

    /// The send behind each receipt in `Done/`. This reads the vault's whole history.
    pub(crate) fn attempts(vault: &Vault) -> Result<Vec<Attempt>> {
        let mut attempts = Vec::new();
        for name in vault.notes(Folder::Done)?.iter().filter(|name| !name.starts_with(names::SOURCE)) {
            let Some((_, Ok(text))) = vault.find_note(&Folder::Done.file(name))? else { continue };
            if Self::may_be_in(&text) {
                attempts.extend(Self::attempt_in(&Item::parse(name, text)));
            }
        }
        Ok(attempts)
    }

    fn attempt_in(item: &Item) -> Option<Attempt> {
        let (receipt, draft) = (Self::read(item)?, item.draft()?);
        Some(Attempt {
            at: receipt.sent_at.utc(),
            state: State::Sent,
            attempt: receipt.attempt,
            action: draft.action.channel(),
            file: item.name.clone(),
            id: draft.id.clone(),
            words: draft.action.words(&receipt.attachment_sha256),
            answers: draft.answers(&item.header),
            task_hash: item.header.task_hash.clone(),
            approval: receipt.approval,
            approved_by: receipt.approved_by,
            approved_at: receipt.approved_at.utc(),
            sha256: receipt.approved_sha256,
            attachment_sha256: receipt.attachment_sha256,
            reference: receipt.receipt,
            reason: receipt.receipt_note,
            receipt: Some(Folder::Done.file(&item.name)),
        })
    }
}
