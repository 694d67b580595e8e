//! Turns the bytes of a mail into the facts that a task needs.

mod authentication;
mod content;
mod decode;
mod encoded_words;
mod file_name;
mod flowed;
mod forward;
mod headers;
mod html;
mod introduction;
mod kind;
mod markup;
mod part;
mod phrases;
mod quotes;
mod sender;
mod sign_ins;
mod style;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use chrono::{DateTime, FixedOffset};

pub use authentication::Authentication;
use content::Content;
use headers::Headers;
pub use html::to_text as html_to_text;
pub use sign_ins::mask_sign_ins;

/// The largest mail that [`parse`] reads.
pub const MAX_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 32;
const MAX_PARTS: usize = 5_000;
const MAX_HEADERS: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mail {
    pub from: Option<Mailbox>,
    /// For mail that a group relayed, its author rather than the group.
    pub reply_to: Vec<String>,
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub subject: String,
    pub date: Option<DateTime<FixedOffset>>,
    /// With its angle brackets.
    pub message_id: Option<String>,
    /// With angle brackets, oldest first, `In-Reply-To` included.
    pub references: Vec<String>,
    /// The newest words.
    pub words: String,
    /// The rest of the body.
    pub history: String,
    /// The history is a forwarded message rather than a quoted thread.
    pub forwarded: bool,
    /// Who wrote the message that this one forwards, inline or attached. Only the forwarder vouches for it.
    pub forwarded_from: Option<Mailbox>,
    /// The body had bytes that its charset could not decode, so only the original is complete.
    pub garbled: bool,
    pub attachments: Vec<Attachment>,
    pub kind: Kind,
    pub authentication: Authentication,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mailbox {
    /// Bare, in the case it was sent in.
    pub address: String,
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attachment {
    /// The sender's choice, so not safe as a path. Made up when the part has none.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Who or what wrote a mail. Only a person should get an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Person,
    Bounce,
    AutoReply,
    /// A newsletter or a mailing list.
    Bulk,
    /// A no-reply notification, calendar response, read receipt or abuse report.
    Robot,
    /// Sent by this product.
    Own,
    /// Saved, but never sent.
    Draft,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is not a mail: it does not begin with headers such as From or Subject")]
    NotMail,
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("its parts are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it has more than {MAX_PARTS} parts")]
    TooManyParts,
    #[error("it has more than {MAX_HEADERS} headers, or megabytes of them")]
    TooManyHeaders,
    #[error("its HTML has too many tags or attributes, or nests them too deep")]
    TooMuchHtml,
}

/// Reads one mail, as a server delivers it or as a person saves it.
pub fn parse(bytes: &[u8]) -> Result<Mail, Unreadable> {
    if bytes.len() > MAX_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let bytes = undo_saving(bytes);
    let headers = &Headers::read(bytes.trim_ascii_start())?;
    if !headers.belong_to_a_mail() {
        return Err(Unreadable::NotMail);
    }
    let content = Content::of(headers)?;
    let subject = headers.text("subject");
    let references = headers.references();
    let is_forward = phrases::is_forward(&subject);
    let in_thread = is_forward || phrases::is_reply(&subject) || !references.is_empty();
    let body = quotes::split(&content.text.string, in_thread);
    let from = headers.author();
    let forwarded = body.announces_forward || (is_forward && !body.history.is_empty());
    let inline_author = forwarded.then(|| forward::author(&body.history)).flatten();
    let mut mail = Mail {
        authentication: Authentication::of(headers, from.as_ref()),
        from,
        reply_to: sender::reply_to(headers),
        to: headers.addresses("to"),
        cc: headers.addresses("cc"),
        subject,
        date: headers.date(),
        message_id: headers.ids("message-id").into_iter().next(),
        references,
        forwarded,
        forwarded_from: inline_author.or(content.enclosed_author.filter(|_| content.notice.is_none())),
        words: body.words,
        history: body.history,
        garbled: content.text.garbled,
        attachments: content.attachments,
        kind: Kind::Person,
    };
    mail.kind = kind::of(&mail, headers, content.notice);
    // A bounce encloses a mail too, and not always as a report.
    mail.forwarded_from.take_if(|_| mail.kind == Kind::Bounce);
    Ok(mail)
}

/// Undoes what editors do to a file: a byte-order mark, UTF-16, or bare CR line ends.
fn undo_saving(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest.into(),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => decode::charset(bytes, "utf-16").string.into_bytes().into(),
        _ if !bytes.contains(&b'\n') => bytes.iter().map(|&b| if b == b'\r' { b'\n' } else { b }).collect(),
        _ => bytes.into(),
    }
}
