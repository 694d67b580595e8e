//! "Email Sara the proposal": code finds the address and the file.

mod files;

use files::{PAPERS, find_file, named_in};
use memory::{Contact, Contacts};
use vault_core::notes::{Action, Address, Email, Proposal};
use vault_core::{Vault, names, text};

const ARTICLES: [&str; 9] = ["the", "our", "my", "a", "an", "this", "her", "his", "their"];
const ENDS: [char; 6] = ['.', ',', ';', ':', '!', '?'];

/// A new mail that the owner's note asks for.
pub struct Order {
    to: Address,
    pub name: String,
    pub contact: Option<Contact>,
    /// What is to be attached, as the owner calls it, and its path or why there is none.
    pub file: Option<(String, Result<String, String>)>,
    /// What is to be said.
    message: String,
    /// Another contact, who may have been meant as a recipient too.
    also_named: Option<String>,
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// The words after the verb, and whether the verb can only mean mail.
fn after_verb(note: &str) -> Option<(Vec<&str>, bool)> {
    let mut words: Vec<&str> =
        note.trim_start_matches(['#', '-', ' ']).split_whitespace().take(300).collect();
    let mut skip = |any: &[&str]| {
        words
            .first()
            .is_some_and(|word| any.iter().any(|own| bare(word).eq_ignore_ascii_case(own)))
            .then(|| words.remove(0))
            .is_some()
    };
    while skip(&["please", "can", "could", "would", "you"]) {}
    let is_general = skip(&["send", "write", "draft", "mail", "shoot", "drop"]);
    let has_article = is_general && skip(&["an"]);
    let mut is_mail = skip(&["email", "e-mail"]);
    skip(&["to"]);
    // "Send Sara an email with the menu"
    if let Some(at) = words
        .windows(2)
        .take(4)
        .position(|pair| pair[0] == "an" && ["email", "e-mail"].contains(&bare(pair[1])))
        .filter(|_| is_general)
    {
        words.drain(at..at + 2 + usize::from(words.get(at + 2) == Some(&"with")));
        is_mail = true;
    }
    words.retain(|word| !bare(word).eq_ignore_ascii_case("please"));
    (is_mail || (is_general && !has_article)).then_some((words, is_mail))
}

impl Order {
    /// `None` if the note orders no mail. The error says why it cannot be addressed.
    pub fn read<'c>(
        vault: &Vault,
        contacts: impl FnOnce() -> &'c Contacts,
        note: &str,
    ) -> Option<Result<Self, String>> {
        let (words, is_mail) = after_verb(note)?;
        let contacts = contacts();
        // The name comes first, or after "to": "send the proposal to Sara".
        let after_to = words.iter().take(8).position(|word| *word == "to").map(|at| at + 1);
        let person =
            [0].into_iter().chain(after_to).find_map(|at| Some((at, person(contacts, words.get(at..)?)?)));
        let Some((at, (length, found))) = person else {
            let name =
                words.first().map(|word| bare(word)).filter(|name| is_mail && !ARTICLES.contains(name))?;
            return Some(Err(format!(
                "No note in Contacts/ is called {name}, so no mail was drafted. Add one with `email:`, or write the address."
            )));
        };
        let (thing, rest) = match at {
            0 if words.get(length).is_some_and(|word| {
                ARTICLES.contains(word)
                    || word.contains("[[")
                    || !names::split_extension(bare(word)).1.is_empty()
            }) =>
            {
                let rest = &words[length..];
                let end = rest.iter().position(|word| {
                    ["and", "that", "saying", "with", "by", "for", "today", "tomorrow"].contains(&bare(word))
                });
                let stop = rest.iter().position(|word| word.ends_with(ENDS)).map(|at| at + 1);
                rest.split_at(end.into_iter().chain(stop).min().unwrap_or(rest.len()))
            }
            0 => (&words[..0], &words[length..]),
            _ => (&words[..at - 1], &words[at + length..]),
        };
        let (to, name, contact) = match found {
            Ok(found) => found,
            Err(why) => return (is_mail || at == 0).then_some(Err(why)),
        };
        let others: Vec<&Contact> = contacts.all().iter().filter(|other| other.name != name).collect();
        let file = find_file(vault, thing, &name, &others)
            .map(|file| (thing.join(" ").trim_end_matches(ENDS).to_string(), file));
        // "Send flowers to Sara" is a chore.
        if !is_mail && file.is_none() && !thing.is_empty() {
            return None;
        }
        let message = if file.is_some() { rest.join(" ") } else { [thing, rest].concat().join(" ") };
        let also_named = named_in(&message, &others, &name);
        Some(Ok(Self { to, name, contact, file, message, also_named }))
    }

    /// What the owner wants said, where the note gives it word for word.
    fn statement(&self) -> Option<String> {
        let leads = [
            "that ",
            "saying that ",
            "saying ",
            "to say that ",
            "to say ",
            "and say that ",
            "and say ",
            "and tell her that ",
            "and tell him that ",
            "and tell them that ",
        ];
        let said = leads
            .iter()
            .find_map(|lead| self.message.strip_prefix(lead))?
            .replace(" his ", " your ")
            .replace(" their ", " your ");
        let said = ["her ", "his ", "their "]
            .iter()
            .find_map(|own| said.strip_prefix(own))
            .map_or(said.clone(), |rest| format!("your {rest}"));
        let first = said.chars().next()?;
        Some(format!(
            "{}{}{}",
            first.to_uppercase(),
            &said[first.len_utf8()..],
            if said.ends_with(['.', '!', '?']) { "" } else { "." }
        ))
    }

    /// The mail with no model.
    pub fn words(&self) -> String {
        let attached = self
            .file
            .as_ref()
            .map(|(thing, _)| format!("Please find {} attached.", thing.replace(['[', ']'], "")));
        let message = self.statement().or_else(|| {
            (!self.message.is_empty() || attached.is_none()).then(|| {
                format!("[?: your words, for “{}”]", text::head(&self.message, 120).replace(['[', ']'], ""))
            })
        });
        let greeting = format!(
            "Hello {}",
            self.name.split([' ', '@']).next().filter(|_| !self.name.contains('@')).unwrap_or_default()
        );
        let parts = [Some(format!("{},", greeting.trim())), attached, message, Some("Best regards,".into())];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }

    /// A subject is whole or general, never a sentence cut short.
    fn topic(&self) -> String {
        let words: Vec<&str> = self.message.split_whitespace().map(bare).collect();
        let is_reference = |pair: &&[&str]| {
            (PAPERS.contains(&pair[0]) || ["order", "booking"].contains(&pair[0]))
                && pair[1].contains(|c: char| c.is_ascii_digit())
        };
        let short = |topic: String| {
            text::sentences(&topic)
                .next()
                .filter(|first| first.split(' ').count() <= 8)
                .map(|first| first.trim_end_matches('.').to_string())
        };
        let file = self.file.as_ref().map(|(thing, _)| thing.replace(['[', ']'], ""));
        let about =
            || self.message.strip_prefix("about ").map(String::from).or(self.statement()).and_then(short);
        file.or(words.windows(2).find(is_reference).map(|pair| pair.join(" ")))
            .or_else(about)
            .unwrap_or("A quick note".into())
    }

    pub fn proposal(&self, mut text: String) -> Proposal {
        let topic = self.topic();
        let subject = topic
            .chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(topic.chars().skip(1))
            .filter(|c| !c.is_control())
            .collect();
        let mut attachments = Vec::new();
        match &self.file {
            Some((_, Ok(path))) => attachments.push(path.clone()),
            Some((_, Err(why))) => text = format!("[?: {why}; put its path in `attachments`]\n\n{text}"),
            None => {}
        }
        let email = Email { to: vec![self.to.clone()], subject, attachments, text, ..Email::default() };
        let doubt = |other| format!("Your note names {other} too. This goes to {} alone.", self.name);
        Proposal { action: Action::Email(email), warnings: self.also_named.iter().map(doubt).collect() }
    }
}

type Person = Result<(Address, String, Option<Contact>), String>;

/// The person whom these words start with, and how many words name them.
fn person(contacts: &Contacts, words: &[&str]) -> Option<(usize, Person)> {
    if let Some(address) = Address::parse(bare(words.first()?)) {
        let contact = contacts.with_address(address.as_str()).cloned();
        let name = contact.as_ref().map_or(address.as_str(), |contact| &contact.name).to_string();
        return Some((1, Ok((address, name, contact))));
    }
    let name: Vec<&str> = words
        .iter()
        .take(4)
        .map(|word| bare(word))
        .take_while(|word| !ARTICLES.contains(word) && !word.is_empty())
        .collect();
    let (length, found) = (1..=name.len())
        .rev()
        .map(|length| (length, contacts.called(&name[..length])))
        .find(|(_, found)| !found.is_empty())?;
    let is_longer = name.get(length).is_some_and(|next| {
        next.starts_with(char::is_uppercase) && *next != "I" && bare(words[length - 1]) == words[length - 1]
    });
    let person = match &found[..] {
        _ if is_longer => Err(format!(
            "No note in Contacts/ is called {}, so no mail was drafted.",
            name[..=length].join(" ")
        )),
        [only] => match only.addresses.first().and_then(|address| Address::parse(address)) {
            Some(address) => Ok((address, only.name.clone(), Some((*only).clone()))),
            None => Err(format!("{} has no `email:`, so no mail was drafted.", only.path)),
        },
        several => {
            let names: Vec<&str> = several.iter().take(5).map(|contact| &*contact.name).collect();
            Err(format!(
                "{} could be {}, so no mail was drafted. Write the whole name.",
                name[..length].join(" "),
                names.join(" or ")
            ))
        }
    };
    Some((length, person))
}
