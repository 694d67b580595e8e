use super::{Address, Chat, Mailbox, Meeting};
use crate::hash;
use crate::sending::Route;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Opens a fact that the agent lacks, as in `[?: price for ten]`.
pub const GAP: &str = "[?";

/// LinkedIn's limit, counted in UTF-16 units because its own unit is not documented.
const MAX_POST_UNITS: usize = 3000;
const MAX_CHAT_UNITS: usize = 4096;

/// A way out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Channel {
    #[serde(rename = "post_linkedin")]
    LinkedIn,
    #[serde(rename = "send_email")]
    Email,
    #[serde(rename = "send_whatsapp")]
    WhatsApp,
    #[serde(rename = "create_event")]
    Calendar,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::LinkedIn, Self::Email, Self::WhatsApp, Self::Calendar];

    /// As in `linkedin_draft_…` and `linkedin_simulated_…`.
    pub fn name(self) -> &'static str {
        match self {
            Self::LinkedIn => "linkedin",
            Self::Email => "email",
            Self::WhatsApp => "whatsapp",
            Self::Calendar => "calendar",
        }
    }

    /// The value of a draft's `action`.
    pub fn action(self) -> &'static str {
        match self {
            Self::LinkedIn => "post_linkedin",
            Self::Email => "send_email",
            Self::WhatsApp => "send_whatsapp",
            Self::Calendar => "create_event",
        }
    }

    pub fn draft_prefix(self) -> String {
        format!("{}_draft_", self.name())
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::LinkedIn => "LinkedIn",
            Self::Email => "Email",
            Self::WhatsApp => "WhatsApp",
            Self::Calendar => "Calendar",
        })
    }
}

/// Everything that goes out. An approval covers all of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "action")]
pub enum Action {
    #[serde(rename = "post_linkedin")]
    Post(Post),
    #[serde(rename = "send_email")]
    Email(Email),
    #[serde(rename = "send_whatsapp")]
    Chat(Chat),
    #[serde(rename = "create_event")]
    Event(Meeting),
}

/// It carries a link or an image, or neither.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize)]
pub struct Post {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// A path inside the vault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize)]
pub struct Email {
    pub to: Vec<Address>,
    pub cc: Vec<Address>,
    pub subject: String,
    pub in_reply_to: Option<String>,
    pub references: Vec<String>,
    /// Paths inside the vault.
    pub attachments: Vec<String>,
    pub text: String,
    #[serde(skip_serializing_if = "Mailbox::is_default")]
    pub mailbox: Mailbox,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gmail_thread: Option<String>,
}

impl Post {
    pub fn is_picture(file: &str) -> bool {
        [".png", ".jpg", ".jpeg", ".gif"].contains(&&*crate::names::split_extension(file).1.to_lowercase())
    }
}

impl Email {
    /// `<id>`, if the text can stand in a thread header.
    pub fn message_id(written: &str) -> Option<String> {
        let id = written.trim().trim_start_matches('<').trim_end_matches('>');
        let fits =
            (1..=900).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_graphic() && !b"<>".contains(&b));
        fits.then(|| format!("<{id}>"))
    }
}

impl Action {
    pub fn post(text: impl Into<String>) -> Self {
        Self::Post(Post { text: text.into(), ..Post::default() })
    }

    pub fn channel(&self) -> Channel {
        match self {
            Self::Post(_) => Channel::LinkedIn,
            Self::Email(_) => Channel::Email,
            Self::Chat(_) => Channel::WhatsApp,
            Self::Event(_) => Channel::Calendar,
        }
    }

    pub fn route(&self) -> Route {
        let mailbox = if let Self::Email(email) = self { email.mailbox.clone() } else { Mailbox::default() };
        Route { channel: self.channel(), mailbox }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Post(Post { text, .. })
            | Self::Email(Email { text, .. })
            | Self::Chat(Chat { text, .. })
            | Self::Event(Meeting { text, .. }) => text,
        }
    }

    pub fn subject(&self) -> &str {
        match self {
            Self::Email(Email { subject, .. }) | Self::Event(Meeting { title: subject, .. }) => subject,
            _ => "",
        }
    }

    pub fn attachments(&self) -> &[String] {
        match self {
            Self::Email(email) => &email.attachments,
            Self::Post(post) => post.image.as_slice(),
            _ => &[],
        }
    }

    pub fn recipients(&self) -> Vec<&str> {
        match self {
            Self::Post(_) => Vec::new(),
            Self::Email(email) => email.to.iter().chain(&email.cc).map(Address::as_str).collect(),
            Self::Chat(chat) => vec![&chat.to],
            Self::Event(meeting) => meeting.guests.iter().map(Address::as_str).collect(),
        }
    }

    /// Everything beside the text that the owner approves, by label.
    pub fn fields(&self) -> Vec<(&'static str, String)> {
        let list = |people: &[Address]| people.iter().map(Address::as_str).collect::<Vec<_>>().join(", ");
        let mut fields = match self {
            Self::Post(post) => {
                vec![("To", "everyone, in public".into()), ("Link", post.link.clone().unwrap_or_default())]
            }
            Self::Email(email) => {
                vec![("To", list(&email.to)), ("Cc", list(&email.cc)), ("Subject", email.subject.clone())]
            }
            Self::Chat(chat) => vec![("To", chat.to.clone())],
            Self::Event(Meeting { title, start, end, location, guests, .. }) => vec![
                ("Title", title.clone()),
                ("Start", (*start).into()),
                ("End", (*end).into()),
                ("Place", location.clone().unwrap_or_default()),
                ("Invites", list(guests)),
            ],
        };
        fields.extend(self.attachments().iter().map(|file| ("Attach", file.clone())));
        fields.retain(|(_, value)| !value.is_empty());
        fields
    }

    /// The same for the same people, in any order or letter case.
    pub(crate) fn audience(&self) -> String {
        let mut people: Vec<String> =
            self.recipients().iter().map(|address| address.to_lowercase()).collect();
        people.sort_unstable();
        people.dedup();
        people.join(" ")
    }

    /// The same for the same words and files to the same people, however they are spaced.
    pub(crate) fn words(&self, file_hashes: &[String]) -> String {
        let text = self.text().split_whitespace().collect::<Vec<_>>().join(" ");
        // Two events may well share a description.
        let text = if let Self::Event(_) = self { format!("{:?}", self.fields()) } else { text };
        hash::key(&[self.channel().action(), &self.audience(), &text, &file_hashes.concat()])
    }

    /// Why this cannot be sent as it stands, and what to do about it.
    pub fn flaw(&self) -> Option<String> {
        let text = self.text();
        if let Some(gap) = [text, self.subject()].iter().find_map(|text| Some(&text[text.find(GAP)?..])) {
            let gap = gap.split_inclusive([']', '\n']).next().unwrap_or(gap);
            return Some(format!(
                "It has a gap, {}. Write the missing fact in its place.",
                crate::text::line(gap, 80)
            ));
        }
        if text.matches("%%").count() > 1 || text.contains("<!--") {
            return Some(
                "It holds a comment that Obsidian hides and the reader would see. Remove it.".to_string(),
            );
        }
        match (self, text.encode_utf16().count()) {
            (Self::Event(_), _) => None,
            (Self::Chat(_), units) if units > MAX_CHAT_UNITS => {
                Some(format!("It has {units} characters and WhatsApp takes {MAX_CHAT_UNITS}. Shorten it."))
            }
            (_, 0) if self.attachments().is_empty() => Some("It has no text. Write some.".to_string()),
            (Self::Post(_), units) if units > MAX_POST_UNITS => {
                Some(format!("It has {units} characters and LinkedIn takes {MAX_POST_UNITS}. Shorten it."))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_post_is_measured_in_utf16() {
        assert!(Action::post("é".repeat(3000)).flaw().is_none());
        assert!(Action::post("🎉".repeat(1501)).flaw().unwrap().contains("3002"));
    }
}
