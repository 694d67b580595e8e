use super::Mailbox;
use super::front_matter::{self, one_or_many};
use crate::time::{self, Time, When};
use crate::{Found, Result, Vault, hash, names, text};
use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// A note in `Needs_Action/`.
pub struct Task {
    pub name: String,
    pub hash: String,
    /// `None` for the owner's own note, the only kind that leads to posts.
    pub outside: Option<Outside>,
    /// What its author wrote this time.
    pub words: String,
    /// The quoted thread or forwarded message below those words.
    pub history: String,
    pub(crate) found: Found,
}

/// What is known of something that a stranger sent. Its text cannot override these properties.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outside {
    #[serde(rename = "type")]
    pub source: Source,
    /// The bare address or handle.
    pub from: String,
    pub from_name: String,
    pub subject: String,
    pub received: Option<When>,
    /// The sender's own day, which their "tomorrow" counts from.
    pub written: Option<chrono::NaiveDate>,
    #[serde(deserialize_with = "one_or_many")]
    pub attachments: Vec<String>,
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub reply_to: Vec<String>,
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub to: Vec<String>,
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub cc: Vec<String>,
    pub message_id: Option<String>,
    #[serde(deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
    #[serde(skip_serializing_if = "Mailbox::is_default")]
    pub mailbox: Mailbox,
    /// That mailbox's own address.
    pub delivered_to: Option<String>,
    pub gmail_thread: Option<String>,
    pub sender_check: Option<SenderCheck>,
    pub automated: Option<Automated>,
    /// The owner brought it back, so no filter applies.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wanted: bool,
    /// Who wrote the forwarded message, by its own account.
    pub forwarded_from: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forwarded: bool,
    /// Some of its bytes were not in the character set that it named.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub garbled: bool,
    /// Why a file that came with it is not in the vault, and how to get it.
    pub missing_file: Option<String>,
    /// The file as it arrived.
    pub original: Option<String>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Email,
    WhatsApp,
    LinkedIn,
    /// The agent's own: a date or a promise that has come round.
    Reminder,
    /// The agent's own: a question of the owner's that has had no answer.
    #[serde(rename = "follow_up")]
    FollowUp,
    #[default]
    #[serde(other)]
    File,
}

/// Why a mail's From line cannot be relied on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SenderCheck {
    Failed,
    /// It was let in for its domain, and nothing vouches for that.
    Missing,
}

/// Why no person waits for an answer to a mail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Automated {
    Bounce,
    /// A mail that this product sent did not arrive.
    OurBounce,
    AutoReply,
    Bulk,
    Robot,
    SentByUs,
    SavedDraft,
    /// An emoji put on a chat message.
    Reaction,
}

impl Outside {
    pub(crate) fn render(&self, words: &str, history: &str) -> String {
        #[derive(Serialize)]
        struct Properties<'a> {
            origin: &'a str,
            #[serde(flatten)]
            outside: &'a Outside,
        }
        let mut body = text::quote(words);
        if !history.trim().is_empty() {
            let heading = if self.forwarded { "Forwarded message" } else { "Earlier in the thread" };
            _ = write!(body, "\n## {heading}\n\n{}", text::quote(history));
        }
        if !self.attachments.is_empty() || self.original.is_some() {
            body.push_str("\n## Files\n\n");
            for file in self.attachments.iter().chain(&self.original) {
                _ = writeln!(body, "- {}", names::link(file));
            }
        }
        front_matter::render(&Properties { origin: "outside", outside: self }, &body)
    }

    pub fn arrived(&self) -> Time {
        self.received.map_or_else(time::now, When::utc)
    }

    /// The [`Task::identity`] that these words will have as a task.
    pub fn identity(&self, words: &str) -> Option<String> {
        Task::from_text("", &self.render(words, "")).map(|task| task.identity())
    }

    /// Whom an answer goes to.
    pub fn correspondent(&self) -> &str {
        self.reply_to.first().unwrap_or(&self.from)
    }

    /// The person whose past may inform the answer: its only reader, or its true author.
    pub fn confidant(&self) -> Option<&str> {
        let has_one_reader = self.reply_to.len() <= 1 && self.cc.is_empty() && self.to.len() <= 1;
        let is_author = self.reply_to.iter().all(|address| address.eq_ignore_ascii_case(&self.from))
            && self.sender_check.is_none();
        Some(self.correspondent()).filter(|person| !person.is_empty() && (has_one_reader || is_author))
    }

    /// The sender as the owner would name them.
    pub fn sender(&self) -> String {
        match (&*self.from_name, &*self.from) {
            ("", only) | (only, "") => only.to_string(),
            (name, from) if name == from => name.to_string(),
            (name, from) => format!("{name} ({from})"),
        }
    }
}

impl Task {
    /// The task of that name, or the file and why it cannot be read. `None` if it has gone.
    pub fn load(vault: &Vault, name: &str) -> Result<Option<Result<Self, (Found, String)>>> {
        let Some((found, text)) = vault.find_note(&crate::Folder::NeedsAction.file(name))? else {
            return Ok(None);
        };
        let task = text.map_err(String::from).and_then(|text| Self::parse(name, &text, found.clone()));
        Ok(Some(task.map_err(|why| (found, why))))
    }

    /// The source in `Done/` of the task with this stem, if it can be read.
    pub fn filed(vault: &Vault, stem: &str) -> Option<Self> {
        let (found, text) = vault.find_note(&crate::moves::source_path(stem)).ok()??;
        Self::parse(&format!("{stem}.md"), &text.ok()?, found).ok()
    }

    /// A source that is kept elsewhere than in `Done/`.
    pub fn from_text(stem: &str, note: &str) -> Option<Self> {
        let found = Found { path: crate::moves::source_path(stem).into(), stamp: Default::default() };
        Self::parse(&format!("{stem}.md"), note, found).ok()
    }

    fn parse(name: &str, note: &str, found: Found) -> Result<Self, String> {
        let (yaml, body) = front_matter::split(note);
        let says_outside =
            |line: &str| line.to_lowercase().replace([' ', '"', '\''], "").starts_with("origin:outside");
        let outside: Option<Outside> = yaml
            .filter(|yaml| yaml.lines().any(says_outside))
            .map(|yaml| {
                front_matter::parse(yaml)
                    .map_err(|why| format!("its properties are broken: {why}. Mend them"))
            })
            .transpose()?;
        let quoted =
            text::unquote(body).filter(|_| outside.is_some() && body.trim_start().starts_with("```"));
        let (words, history) = match quoted {
            Some((words, rest)) => (words, text::unquote(rest).map_or("", |(history, _)| history)),
            // Between two rules of an owner's note there may be prose instead of properties.
            None if yaml.is_some_and(|yaml| front_matter::keys(yaml).next().is_none()) => (note, ""),
            None if body.trim().is_empty() && outside.is_none() => (note, ""),
            None => (body, ""),
        };
        let (words, history) = (words.trim().to_string(), history.to_string());
        Ok(Self { name: name.to_string(), hash: hash::task_hash(note), outside, words, history, found })
    }

    /// Whether it was read from `Done/`.
    pub fn is_filed(&self) -> bool {
        self.found.path.starts_with(crate::Folder::Done.name())
    }

    /// Whether the file is still the version that was read.
    pub fn is_unchanged(&self, vault: &Vault) -> bool {
        self.found.is_unchanged(vault)
    }

    /// Names the message behind this task alike on every machine, so that its drafts share an id.
    pub(crate) fn identity(&self) -> String {
        match &self.outside {
            Some(Outside { source: Source::FollowUp, message_id, .. }) => {
                format!("nudge {message_id:?} {}", self.history)
            }
            Some(Outside { message_id: Some(id), .. }) => id.clone(),
            Some(mail) => hash::key(&[&mail.from, &mail.subject, &self.words, &self.history]),
            None => self.hash.clone(),
        }
    }
}
