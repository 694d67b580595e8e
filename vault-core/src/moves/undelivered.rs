//! A service took a message, and said later that it never arrived.

use super::{Intake, note_path};
use crate::log::Event;
use crate::notes::{Action, Item, Priority, front_matter};
use crate::sending::Ledger;
use crate::{Folder, Vault, names, text, time};
use serde_json::json;

/// What the service says of it.
pub struct Undelivered<'a> {
    pub reference: &'a str,
    pub attempt: &'a str,
    pub recipient: &'a str,
    pub reason: &'a str,
}

impl Intake<'_> {
    /// Puts a note in the owner's queue, and returns its name. The receipt stays, since the send did happen.
    pub fn undelivered(&mut self, message: &Undelivered) -> String {
        let (recipient, reason) = (text::line(message.recipient, 140), text::line(message.reason, 600));
        let is_used = |stem: &str| {
            [Folder::Pending, Folder::Done].iter().any(|&folder| self.vault.has(&note_path(folder, stem)))
        };
        let wanted = format!("undelivered_{}", time::compact(time::now()));
        let name = self.namer.give(Folder::Pending, &wanted, is_used) + ".md";
        let warning = format!("The message to {recipient} was not delivered: {reason}.");
        let body = format!("{warning}\n\n{}", message.words(self.vault).unwrap_or_default());
        let properties = json!({
            "type": "review", "title": format!("Not delivered to {recipient}"), "priority": Priority::High,
            "warnings": [warning], "created": time::iso(time::now()),
        });
        self.batch.publish(Folder::Pending.file(&name), front_matter::render(&properties, &body));
        let fields = json!({"file": name, "reference": message.reference, "reason": reason});
        self.batch.log(Event::new("send_undelivered", fields));
        name
    }
}

impl Undelivered<'_> {
    /// As far as the outbox knows them. A damaged one must not keep the news from the owner.
    fn words(&self, vault: &Vault) -> Option<String> {
        let ledger = Ledger::load(vault).ok()?;
        let by_reference =
            || ledger.attempts.iter().find(|sent| sent.reference.as_deref() == Some(self.reference));
        let attempt = ledger.get(self.attempt).or_else(by_reference)?;
        let name = attempt.receipt.as_deref().map(names::base).unwrap_or(&attempt.file);
        // The news can outrun the sender, so the draft may not be in `Done/` yet.
        let folders = if attempt.receipt.is_some() {
            &[Folder::Done][..]
        } else {
            &[Folder::Approved, Folder::Pending]
        };
        let item = folders.iter().find_map(|&folder| Item::load(vault, folder, name).ok()?)?;
        let Action::Chat(chat) = &item.draft()?.action else { return None };
        Some(format!(
            "It was {}:\n\n{}\nTo send it yourself, open {}\n",
            names::link(names::stem(name)),
            text::quote(&chat.text),
            chat.link()
        ))
    }
}
