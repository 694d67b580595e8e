//! The owner's presses, and what is said about each.

use crate::button::{Act, Button};
use crate::card::Card;
use crate::edit;
use runner::{Report, Result, Settings};
use serde_json::json;
use telegram::{Keyboard, Message};
use vault_core::moves::{Decision, Decisions};
use vault_core::notes::Item;
use vault_core::sending::take_role;
use vault_core::{Folder, Vault, names};

pub const BY: &str = "the owner with Telegram";
const UNDO: Act = Act::Decide(Decision::Undo);

pub struct Desk<'a> {
    pub vault: &'a Vault,
    pub settings: &'a Settings,
    pub report: &'a Report,
}

pub struct Answer {
    pub message: Message,
    /// A waiting note to show after it.
    pub note: Option<Item>,
}

impl Answer {
    pub fn plain(text: impl ToString) -> Self {
        Self { message: Message::plain(text), note: None }
    }
}

impl Desk<'_> {
    /// An error means that the press is not recorded, and must come again. A refusal is an answer.
    pub fn press(&self, data: &str) -> Result<Answer> {
        let Some(button) = Button::parse(data) else {
            return Ok(self.refuse("That button is not one of mine. Use those under a draft."));
        };
        // An undo must not pass a send that is under way.
        let _sender = (button.act == UNDO).then(|| take_role(self.vault)).transpose()?;
        self.with_note(&button, |item| match button.act {
            Act::Edit => Ok(edit::ask(item, &button)),
            Act::Decide(decision) => self.decide(item, decision),
        })
    }

    /// Acts only on the note that the button was shown with.
    pub fn with_note(&self, button: &Button, act: impl FnOnce(&Item) -> Result<Answer>) -> Result<Answer> {
        let (folder, gone) = match button.act {
            UNDO => (Folder::Approved, "It has been sent or taken back already, so nothing was undone."),
            _ => (Folder::Pending, "It was decided or replaced already, so nothing was done."),
        };
        let name = self.vault.notes(folder)?.into_iter().find(|name| button.is_for(name));
        let item = match name.map_or(Ok(None), |name| Item::load(self.vault, folder, &name)) {
            Ok(Some(item)) => item,
            Ok(None) => return Ok(self.refuse(gone)),
            Err(error) => return Ok(self.refuse(error)),
        };
        let card = Card::of(self, &item);
        // Taking an approval back is safe whatever has changed.
        if button.act == UNDO || card.seal == button.seal && card.acts.contains(&button.act) {
            return act(&item);
        }
        let why =
            format!("{} has changed since it was shown, so nothing was done. Read it again:", item.name);
        Ok(Answer { note: Some(item), ..self.refuse(why) })
    }

    pub fn refuse(&self, why: impl ToString) -> Answer {
        let why = why.to_string();
        self.report
            .fact(format_args!("[REFUSED] {why}"), || json!({"event": "press_refused", "reason": why}));
        Answer::plain(why)
    }

    fn decide(&self, item: &Item, decision: Decision) -> Result<Answer> {
        // A merge may take days, and a press must not take effect that much later.
        if let Err(why) = self.vault.refuse_unfinished_merge() {
            return Ok(self.refuse(why));
        }
        let mut decisions = Decisions::begin(self.vault, BY)?;
        let destination = match decisions.decide(item, decision) {
            Ok(destination) => destination,
            Err(why) => return Ok(self.refuse(why)),
        };
        decisions.commit()?;
        let (event, name) = (decision.event(), names::base(&destination));
        self.report.result(
            format_args!("[{}] {} -> {destination}", event.to_uppercase(), item.name),
            || json!({"event": event, "file": item.name, "dest": destination}),
        );
        let mut answer = Answer::plain(format!("{}: {}", event.replace('_', " ").to_uppercase(), item.name));
        match (decision, item.draft()) {
            (Decision::Approve | Decision::Resend, Some(draft)) => {
                let (route, mode) = (draft.action.route(), self.settings.mode_of(&draft.action));
                answer.message.text += &format!("\nVia: {route} ({mode}). Undo works until it is sent.");
                answer.message.keyboard = Keyboard::Buttons(vec![Button::new(UNDO, name, "").key()]);
            }
            (Decision::Undo, _) => answer.note = Item::load(self.vault, Folder::Pending, name)?,
            _ => {}
        }
        Ok(answer)
    }
}
