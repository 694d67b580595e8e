use super::front_matter::one_or_many;
use super::{Action, Address, Channel, Chat, Email, Mailbox, Meeting, Post, Priority};
use crate::time::When;
use crate::{Vault, hash, names};
use serde::{Deserialize, Serialize};
use std::path::Component;

/// What mail servers commonly accept, before encoding.
const MAX_ATTACHMENT_BYTES: u64 = 25 << 20;

/// The properties of a draft, a review note or a receipt.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Header {
    action: Option<String>,
    pub(crate) id: Option<String>,
    pub title: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    to: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    cc: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    bcc: Vec<String>,
    subject: Option<String>,
    in_reply_to: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    references: Vec<String>,
    #[serde(alias = "attachment", deserialize_with = "one_or_many")]
    attachments: Vec<String>,
    link: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    image: Vec<String>,
    start: Option<When>,
    end: Option<When>,
    location: Option<String>,
    #[serde(alias = "attendees", deserialize_with = "one_or_many")]
    guests: Vec<String>,
    mailbox: Mailbox,
    gmail_thread: Option<String>,
    /// Later letters of the thread that the owner has been told of.
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) seen_in_thread: Vec<String>,
    /// The sources of earlier messages that this answers as well.
    #[serde(deserialize_with = "one_or_many")]
    covers: Vec<String>,
    send_at: Option<When>,
    expires: Option<When>,
    #[serde(deserialize_with = "one_or_many")]
    source: Vec<String>,
    pub task_hash: Option<String>,
    /// The stem under which a program wrote these words.
    pub(crate) written_as: Option<String>,
    pub(crate) written_sha: Option<String>,
    /// It stays out of the queue until then.
    pub snoozed_until: Option<When>,
    #[serde(deserialize_with = "one_or_many")]
    pub drafts: Vec<String>,
    pub status: Option<Status>,
    pub priority: Option<Priority>,
    pub due: Option<String>,
    pub created: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Back from `Approved/` for the reason in its warnings.
    Returned,
    Refused,
    /// It may have gone out.
    Unknown,
    /// It has gone out before.
    Repeat,
    Sent,
    Rejected,
    /// No longer needed, so closed unsent.
    Withdrawn,
    #[serde(other)]
    Pending,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["returned", "refused", "unknown", "repeat", "sent", "rejected", "withdrawn", "pending"]
            [self as usize]
    }
}

fn stem_of_source(link: &str) -> Option<&str> {
    names::unlink(link).strip_prefix(names::SOURCE).filter(|stem| !stem.contains(['/', '\\']))
}

impl Header {
    /// The properties that people type, and our own that look like them.
    pub(crate) const TYPED: &[&str] = &[
        "subject",
        "send_at",
        "sent_at",
        "expires",
        "attachments",
        "attachment",
        "attachment_sha256",
        "in_reply_to",
        "guests",
        "location",
        "mailbox",
    ];

    /// The stem of the task that this note came from.
    pub fn task(&self) -> Option<&str> {
        stem_of_source(self.source.first()?)
    }

    pub fn covered_tasks(&self) -> impl Iterator<Item = &str> {
        self.covers.iter().filter_map(|link| stem_of_source(link))
    }

    pub(crate) fn has_action(&self) -> bool {
        self.action.is_some() || !self.to.is_empty()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Draft {
    /// The same for every draft of one act, whatever its words.
    pub id: String,
    #[serde(flatten)]
    pub action: Action,
    pub send_at: Option<When>,
    pub expires: Option<When>,
}

impl Draft {
    pub fn id_for(channel: Channel, source: &str) -> String {
        hash::key(&[channel.action(), source])
    }

    pub(crate) fn parse(stem: &str, header: &Header, body: &str) -> Result<Self, String> {
        let written =
            header.action.as_deref().unwrap_or_default().trim().to_lowercase().replace([' ', '-'], "_");
        let text = body.trim_end().trim_start_matches('\n').to_string();
        let action = match Channel::ALL.into_iter().find(|channel| channel.action() == written) {
            Some(Channel::Email) => Action::Email(email(header, text)?),
            Some(Channel::LinkedIn) => Action::Post(post(header, text)?),
            Some(Channel::WhatsApp) => Action::Chat(chat(header, text)?),
            Some(Channel::Calendar) => Action::Event(meeting(header, text)?),
            None => {
                let known = Channel::ALL.map(Channel::action).join(" or ");
                return Err(format!(
                    "Its `action` is \"{}\". Write {known}.",
                    crate::text::line(&written, 40)
                ));
            }
        };
        Ok(Self {
            send_at: header.send_at,
            expires: header.expires,
            ..Self::new(stem, header.id.clone(), action)
        })
    }

    /// A `linkedin_draft_*.md` with no properties.
    pub(crate) fn plain_post(stem: &str, text: &str) -> Result<Self, String> {
        let is_heading = |line: &str| line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        let is_label = |line: &str| line.starts_with("**") && (line.contains(":**") || line.contains("**:"));
        let is_property =
            |line: &str| ["action:", "status:", "type:"].iter().any(|key| line.starts_with(key));
        if text
            .lines()
            .map(str::trim_start)
            .any(|line| is_heading(line) || is_label(line) || is_property(line))
        {
            return Err("It has headings, bold labels or stray properties, which would be posted too. \
                        Leave only the post's own words."
                .into());
        }
        Ok(Self::new(stem, None, Action::post(text.trim())))
    }

    fn new(stem: &str, id: Option<String>, action: Action) -> Self {
        // A draft written by hand is known by the message that it answers, else by its name and readers.
        let id = id.unwrap_or_else(|| match &action {
            Action::Email(Email { in_reply_to: Some(message), .. }) => Self::id_for(Channel::Email, message),
            _ => Self::id_for(action.channel(), &format!("{stem}\n{}", action.audience())),
        });
        Self { id, action, send_at: None, expires: None }
    }

    /// What an approval is bound to: the typed action, and the SHA-256 of each attachment.
    pub fn digest(&self, file_hashes: &[String]) -> String {
        hash::sha256(serde_json::to_vec(&(self, file_hashes)).expect("a draft is plain data"))
    }

    /// The message that this draft answers. The same words may go out once for each.
    pub(crate) fn answers(&self, header: &Header) -> Option<String> {
        let parent = match &self.action {
            Action::Email(email) => email.in_reply_to.as_ref(),
            Action::Chat(_) => None,
            _ => return None,
        };
        let message = parent.or(header.task_hash.as_ref()).or(header.source.first())?;
        Some(hash::key(&[message]))
    }

    /// The bytes of each attachment, read once so that what is hashed is what is sent.
    pub(crate) fn read_attachments(&self, vault: &Vault) -> Result<Vec<Vec<u8>>, String> {
        let mut room = MAX_ATTACHMENT_BYTES;
        let read = |name: &String| {
            let fail = |why: &str| format!("Its attachment {} {why}.", crate::text::line(name, 200));
            let path = vault
                .path(name)
                .canonicalize()
                .map_err(|_| fail("is not in the vault. Give its path from there"))?;
            let visible = |part: Component| !part.as_os_str().as_encoded_bytes().starts_with(b".");
            if !path.strip_prefix(vault.root()).is_ok_and(|inside| inside.components().all(visible))
                || !path.is_file()
            {
                return Err(fail("is hidden, outside the vault or not a file. Copy it into Attachments/"));
            }
            let size = path.metadata().map_or(0, |metadata| metadata.len());
            room = room
                .checked_sub(size)
                .ok_or_else(|| fail("takes the mail past 25 MiB. Send a link instead"))?;
            std::fs::read(&path).map_err(|error| fail(&format!("cannot be read: {error}")))
        };
        self.action.attachments().iter().map(read).collect()
    }
}

fn addresses(fields: &[String]) -> Result<Vec<Address>, String> {
    Address::parse_all(fields).map_err(|bad| format!("\"{bad}\" is not a mail address. Mend it."))
}

fn post(header: &Header, text: String) -> Result<Post, String> {
    let mut images = header
        .image
        .iter()
        .chain(&header.attachments)
        .map(|file| names::unlink(file.trim_start_matches('!')).to_string());
    let (image, link) =
        (images.next(), header.link.as_deref().map(str::trim).filter(|link| !link.is_empty()));
    if !header.to.is_empty() {
        Err("A post is public: it takes no `to`.".into())
    } else if images.next().is_some()
        || !image.iter().all(|file| Post::is_picture(file))
        || image.is_some() && link.is_some()
    {
        Err("A post carries one `link`, or one `image` that is a PNG, JPEG or GIF. Leave the rest out."
            .into())
    } else if link.is_some_and(|link| {
        !link.starts_with("https://") && !link.starts_with("http://") || link.contains(char::is_whitespace)
    }) {
        Err("Its `link` is not a web address. Start it with https://.".into())
    } else {
        Ok(Post { text, link: link.map(String::from), image })
    }
}

fn chat(header: &Header, text: String) -> Result<Chat, String> {
    let to = if let [only] = &header.to[..] { Chat::handle(only) } else { None };
    match to.filter(|_| header.cc.is_empty()) {
        Some(_) if !header.attachments.is_empty() => {
            Err("A WhatsApp draft takes no `attachments`. Remove them.".into())
        }
        Some(to) => Ok(Chat { to, text }),
        None => Err("Its `to` must be one number with its country code, such as \"+44 7700 900123\".".into()),
    }
}

fn meeting(header: &Header, text: String) -> Result<Meeting, String> {
    let (start, end) = Meeting::span(
        header.start.ok_or("It has no `start`. Add one, such as 2027-01-31 09:00.")?,
        header.end,
    )?;
    let title = header
        .title
        .as_ref()
        .or(header.subject.as_ref())
        .ok_or("It has no `title`. Add one.")?
        .replace(char::is_control, " ");
    let (guests, location) =
        (addresses(&[&header.guests[..], &header.to].concat())?, header.location.as_ref());
    Ok(Meeting {
        title,
        start,
        end,
        location: location.map(|place| place.replace(char::is_control, " ")),
        guests,
        text,
    })
}

fn email(header: &Header, text: String) -> Result<Email, String> {
    let message_id =
        |written: &str| Email::message_id(written).ok_or("A thread header is not a message id. Remove it.");
    let references = header.references.iter().flat_map(|ids| ids.split_whitespace());
    let email = Email {
        to: addresses(&header.to)?,
        cc: addresses(&header.cc)?,
        subject: header.subject.as_deref().unwrap_or_default().trim().to_string(),
        in_reply_to: header.in_reply_to.as_deref().map(message_id).transpose()?,
        references: references.map(message_id).collect::<Result<_, _>>()?,
        attachments: header.attachments.iter().map(|file| names::unlink(file).to_string()).collect(),
        text,
        mailbox: header.mailbox.clone(),
        gmail_thread: header
            .gmail_thread
            .clone()
            .filter(|id| id.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))),
    };
    if email.to.is_empty() {
        Err("It has no recipient. Add `to`.".into())
    } else if !header.bcc.is_empty() {
        Err("It has `bcc`, and every recipient must be visible. Use `cc`, or write a second draft.".into())
    } else if email.subject.contains(char::is_control) {
        Err("Its subject has a line break. Keep it to one line.".into())
    } else {
        Ok(email)
    }
}
