//! Whom the owner wants forgotten, and how to tell their items.

use memory::Contacts;
use runner::{Error, Result};
use vault_core::notes::{Address, Chat, Item, Outside};
use vault_core::{Vault, text};

#[derive(Default)]
pub struct Person {
    /// Mail addresses, phone numbers, or the name that a chat export gives them. In lower case.
    handles: Vec<String>,
    /// Full names. One word alone would match too much.
    names: Vec<String>,
    pub note: Option<String>,
}

fn handle(written: &str) -> String {
    Chat::handle(written).unwrap_or_else(|| written.trim().to_string()).to_lowercase()
}

impl Person {
    /// By exactly what their messages give as the sender.
    pub fn known_as(typed: &str) -> Self {
        let mut person = Self { handles: vec![handle(typed)], ..Self::default() };
        person.learn_name(typed);
        person
    }

    pub fn called(vault: &Vault, typed: &str) -> Result<Self> {
        let typed = vault_core::names::unlink(typed).trim_start_matches("Contacts/").trim_end_matches(".md");
        let contacts = Contacts::load(vault)?;
        let has_phone =
            |contact: &&memory::Contact| contact.phone.as_deref().map(handle) == Some(handle(typed));
        let mut found: Vec<_> =
            contacts.with_address(typed).into_iter().chain(contacts.all().iter().filter(has_phone)).collect();
        if found.is_empty() && Address::parse(typed).is_none() && !typed.trim().is_empty() {
            found = contacts.called(&typed.split_whitespace().collect::<Vec<_>>());
        }
        let mut person = Self::default();
        match found[..] {
            [] if typed.trim().is_empty() => {
                return Err(Error::usage("name the contact, or give their address."));
            }
            [] => person = Self::known_as(typed),
            [contact] => {
                person.handles =
                    contact.addresses.iter().chain(&contact.phone).map(|own| handle(own)).collect();
                person.note = Some(contact.path.clone());
                person.learn_name(&contact.name);
            }
            _ => {
                let notes: Vec<_> = found.iter().take(5).map(|contact| &*contact.path).collect();
                return Err(Error::failed(format!(
                    "{typed} may be any of {}. Give the address.",
                    notes.join(", ")
                )));
            }
        }
        Ok(person)
    }

    pub fn learn_name(&mut self, name: &str) {
        let name = name.trim().to_lowercase();
        if name.contains(' ') && !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    /// Whether `typed` is all of a name or an address of theirs.
    pub fn is_exactly(&self, typed: &str) -> bool {
        self.is(typed) || self.names.contains(&typed.trim().to_lowercase())
    }

    fn is(&self, written: &str) -> bool {
        self.handles.contains(&handle(written))
    }

    pub fn wrote(&self, message: &Outside) -> bool {
        self.is(&message.from) || message.reply_to.len() == 1 && self.is(message.correspondent())
    }

    pub fn alone_receives(&self, item: &Item) -> bool {
        let recipients = item.draft().map(|draft| draft.action.recipients()).unwrap_or_default();
        !recipients.is_empty() && recipients.iter().all(|recipient| self.is(recipient))
    }

    /// A quick look that spares parsing most notes.
    pub fn may_be_in(&self, note: &str) -> bool {
        let lower = note.to_lowercase();
        self.handles.iter().any(|own| lower.contains(own)) || self.is_named_in(note)
    }

    pub fn is_named_in(&self, words: &str) -> bool {
        let lower = words.to_lowercase();
        let is_part = |c: char| c.is_alphanumeric() || "._-".contains(c);
        // `al@x.test` is in `sal@x.test` and in `al@x.test.example`.
        let stands_alone = |(at, found): (usize, &str)| {
            let before = lower[..at].trim_end_matches("\\n");
            (before.len() < at || !before.ends_with(is_part))
                && !lower[at + found.len()..].trim_start_matches('.').starts_with(char::is_alphanumeric)
        };
        let is_there = |own: &String| match own.trim_start_matches('+') {
            address if address.contains('@') => lower.match_indices(address).any(stands_alone),
            number if number.len() > 6 && number.bytes().all(|digit| digit.is_ascii_digit()) => {
                lower.replace([' ', '\u{a0}', '-', '(', ')'], "").contains(number)
            }
            _ => false,
        };
        self.handles.iter().any(is_there)
            || self.names.iter().any(|name| lower.contains(name) && text::has_phrase(words, name))
    }
}
