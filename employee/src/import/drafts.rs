//! An old draft becomes one that holds only what would be sent.

use super::note::{self, Note};
use super::passage::Passage;
use super::places::is_post;
use serde_json::{Value, json};
use vault_core::notes::{Channel, Item, front_matter};
use vault_core::{names, text, time};

/// The channel of a draft, and how the old vault knew its act: by the task's hash, or by the mail that it answers.
pub fn act(note: &Note) -> Option<(Channel, &str)> {
    if is_post(&note.name) {
        let is_hash = |word: &&str| word.len() == 12 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        let hash = note
            .label("Task Hash")
            .filter(is_hash)
            .or(names::stem(&note.name).rsplit('_').next().filter(is_hash));
        return Some((Channel::LinkedIn, hash.unwrap_or(&note.name)));
    }
    let is_mail =
        note.property("action") == Some("send_email") || note.property("type") == Some("email_approval");
    is_mail.then(|| (Channel::Email, note.gmail_id().unwrap_or(&note.name)))
}

/// The sending script added these lines before it moved the file, so a crash could leave them in `Approved/`.
pub fn is_marked_sent(note: &Note) -> bool {
    let end = || note.body().lines().rev().filter(|line| !line.trim().is_empty()).take(5);
    ["Sent", "Gmail ID"].iter().all(|key| note::label(end(), key).is_some())
}

pub struct Converted {
    pub note: String,
    pub warnings: Vec<&'static str>,
}

/// `None` if it cannot be told what would be sent, or to whom.
pub fn convert(note: &Note, channel: Channel) -> Option<Converted> {
    let (passage, properties) = if channel == Channel::LinkedIn { post(note) } else { mail(note) }?;
    let has_expired =
        note.property("expires").and_then(note::time).is_some_and(|end| end.utc() < time::now());
    let warnings = [
        (passage.is_cut, "The old draft goes on below these words. That part is left out."),
        (
            passage.says_more(&properties) || note.property("bcc").is_some(),
            "The old draft has a line, such as Bcc or Attachment, that this one lacks. Compare them.",
        ),
        (passage.opens_like_header(), "Its first line looks like a header, and would be sent as text."),
        (has_expired, "It had expired in the old vault. Check that it still holds."),
        (note.property("attachment").is_some(), "The old draft names an attachment, which this one lacks."),
        (note.label("Status") == Some("linkedin_fallback"), "It was written with no model. Read it first."),
    ];
    let converted = front_matter::render(&properties, &(text::inert(&passage.words) + "\n"));
    Item::parse(&note.name, converted.clone()).draft().filter(|_| !note.is_garbled)?;
    Some(Converted {
        note: converted,
        warnings: warnings.iter().filter(|(holds, _)| *holds).map(|(_, why)| *why).collect(),
    })
}

fn post(note: &Note) -> Option<(Passage<'_>, Value)> {
    let properties = json!({"action": Channel::LinkedIn, "title": note.label("Title")});
    Some((Passage::of_post(note.body())?, properties))
}

fn mail(note: &Note) -> Option<(Passage<'_>, Value)> {
    let (body, subject) = (note.body(), note.property("subject").unwrap_or_default());
    let (passage, subject) = match note.property("to") {
        Some(_) => (Passage::between_rules(body)?, subject.to_string()),
        // Here the properties describe the mail that came in.
        None if subject.to_lowercase().starts_with("re:") => (Passage::fenced(body)?, subject.to_string()),
        None => (Passage::fenced(body)?, format!("Re: {subject}")),
    };
    let subject = passage.label("Subject").unwrap_or(&subject);
    let properties = json!({
        "action": Channel::Email,
        "to": [note.property("to").or(passage.label("To"))?],
        "cc": note.property("cc").or(passage.label("Cc")),
        "subject": subject,
        "title": subject,
    });
    Some((passage, properties))
}
