//! An approved mail as the bytes of a message.

use lettre::Message;
use lettre::message::header::{ContentTransferEncoding, ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Body, Mailbox, MultiPart, SinglePart};
use std::error::Error;
use vault_core::names;
use vault_core::notes::{Address, Email};
use vault_core::sending::{Approved, Outcome};

/// The message and its Message-ID, which is fixed by the attempt and so can be searched for after a crash.
pub(crate) fn compose(
    from: &Mailbox,
    email: &Email,
    approved: &Approved,
) -> Result<(Message, String), Outcome> {
    build(from, email, approved)
        .map_err(|error| Outcome::Refused(format!("the mail cannot be put together: {error}")))
}

fn build(from: &Mailbox, email: &Email, approved: &Approved) -> Result<(Message, String), Box<dyn Error>> {
    let domain = Some(from.email.domain()).filter(|domain| domain.is_ascii()).unwrap_or("localhost");
    let id = format!("<{}@{domain}>", approved.attempt());
    let mailbox = |address: &Address| address.as_str().parse().map(|address| Mailbox::new(None, address));
    let mark =
        HeaderValue::new(HeaderName::new_from_ascii_str("X-AI-Employee-Id"), approved.attempt().to_string());
    let mut builder = Message::builder().from(from.clone()).message_id(Some(id.clone())).raw_header(mark);
    for address in &email.to {
        builder = builder.to(mailbox(address)?);
    }
    for address in &email.cc {
        builder = builder.cc(mailbox(address)?);
    }
    if !email.subject.is_empty() {
        builder = builder.subject(&email.subject);
    }
    if let Some(parent) = &email.in_reply_to {
        builder = builder.in_reply_to(parent.clone());
    }
    let parent = email.in_reply_to.iter().filter(|parent| !email.references.contains(parent));
    let references: Vec<&str> = email.references.iter().chain(parent).map(String::as_str).collect();
    if !references.is_empty() {
        builder = builder.references(references.join(" "));
    }
    let text = SinglePart::plain(email.text.clone());
    if email.attachments.is_empty() {
        return Ok((builder.singlepart(text)?, id));
    }
    let mut parts = MultiPart::mixed().singlepart(text);
    for (path, bytes) in email.attachments.iter().zip(approved.files()) {
        let kind = mime_guess::from_path(path).first_raw().filter(|kind| !kind.starts_with("message/"));
        // Any other encoding may change line ends.
        let body = Body::new_with_encoding(bytes.clone(), ContentTransferEncoding::Base64)
            .map_err(|_| "it cannot be encoded")?;
        let name = names::base(path).to_string();
        parts = parts.singlepart(
            Attachment::new(name).body(body, ContentType::parse(kind.unwrap_or("application/octet-stream"))?),
        );
    }
    Ok((builder.multipart(parts)?, id))
}
