//! The webhook's one writer. Requests that came during a commit share the next one.

use super::WATCHER;
use super::message::Message;
use super::notice::{Notice, Status};
use intake::Run;
use runner::{Beat, Report, Result};
use serde_json::json;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;
use tokio::sync::oneshot;
use vault_core::log::{Event, Key};
use vault_core::moves::{Original, Undelivered};
use vault_core::{Folder, Vault, hash, time};

const HEARTBEAT: Duration = Duration::from_secs(30);

/// One request. Dropping `stored` unsent tells Meta to deliver it again.
pub struct Delivery {
    pub notices: Vec<Notice>,
    pub stored: oneshot::Sender<()>,
}

struct Clerk<'a> {
    vault: &'a Vault,
    report: &'a Report,
    run: Run<'a>,
    /// Notes to tell of once they are durable.
    undelivered: Vec<String>,
}

/// Returns only if the server has gone.
pub fn work(vault: &Vault, report: &Report, deliveries: &Receiver<Delivery>) {
    let fresh = || Clerk { vault, report, run: Run::new(vault, report, WATCHER), undelivered: Vec::new() };
    let (mut clerk, mut trouble) = (fresh(), None);
    loop {
        Beat::record(vault, "whatsapp_webhook", trouble.clone());
        report.flush();
        match deliveries.recv_timeout(HEARTBEAT) {
            Ok(first) => {
                let outcome = clerk.store(std::iter::once(first).chain(deliveries.try_iter()));
                trouble = outcome.err().map(|error| error.to_string());
                if let Some(error) = &trouble {
                    report.remark(format!("a delivery was not stored, so Meta will repeat it: {error}"));
                    // It would remember as seen what was never written.
                    clerk = fresh();
                }
            }
            // At rest it holds no register in memory.
            Err(RecvTimeoutError::Timeout) => clerk = fresh(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

impl Clerk<'_> {
    fn store(&mut self, deliveries: impl Iterator<Item = Delivery>) -> Result<()> {
        let _role = self.vault.take_role(Folder::Inbox)?;
        self.run.intake.refresh()?;
        let (mut waiting, suffix) = (Vec::new(), self.vault.machine_suffix()?);
        for Delivery { notices, stored } in deliveries {
            waiting.push(stored);
            notices.into_iter().try_for_each(|notice| self.take(notice, &suffix))?;
            if self.run.intake.batch.is_full() {
                break;
            }
        }
        self.run.commit()?;
        waiting.into_iter().for_each(|stored| _ = stored.send(()));
        for name in self.undelivered.drain(..) {
            let text = format_args!("A message was not delivered: see Pending_Approval/{name}");
            self.report.result(text, || json!({"event": "undelivered", "file": name}));
        }
        Ok(())
    }

    fn take(&mut self, notice: Notice, suffix: &str) -> Result<()> {
        let key = match &notice {
            Notice::Message(message) => Key::of(&["whatsapp message", &message.id]),
            Notice::Status(status) => Key::of(&["whatsapp status", &status.message_id, &status.stage]),
            Notice::Unreadable(body) => Key::of(&[&hash::sha256(body)]),
        };
        if self.run.intake.seen(key)?.is_some() {
            return Ok(());
        }
        match notice {
            Notice::Message(message) => return self.make_task(key, *message, suffix),
            Notice::Status(status) => self.record(&status),
            Notice::Unreadable(body) => {
                let why = "Meta signed it, but it is not JSON. Copy any message in it to a note";
                self.run.quarantine("A delivery", "whatsapp_webhook.txt", Original::Bytes(body), why);
            }
        }
        self.run.intake.mark_seen(key, "")
    }

    fn make_task(&mut self, key: Key, Message { id, arrival, .. }: Message, suffix: &str) -> Result<()> {
        let wanted =
            format!("wa_{}_{}{suffix}", time::compact(arrival.facts.arrived()), &hash::key(&[&id])[..6]);
        let task = self.run.intake.message(key, &wanted, arrival)?;
        self.run.made("webhook", task);
        Ok(())
    }

    fn record(&mut self, Status { message_id, stage, recipient, attempt, failure }: &Status) {
        let fields =
            json!({"status": stage, "reference": message_id, "to": recipient, "attempt_id": attempt});
        self.run.intake.batch.log(Event::new("whatsapp_status", fields));
        if let Some(reason) = failure {
            let message = Undelivered { reference: message_id, attempt, recipient, reason };
            self.undelivered.push(self.run.intake.undelivered(&message));
        }
    }
}
