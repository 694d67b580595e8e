//! Tells what a stranger sent from the owner's own notes, which the originals did not.

use super::note::{self, Note, after_time, heading, is_label, is_rule};
use vault_core::moves::Arrival;
use vault_core::notes::{Address, Outside, Source};

/// Each source's `type`, the start of its name with and without a time, and its title.
const MARKS: [(Source, &str, &str, &str, &str); 4] = [
    (Source::Email, "email", "email_", "EMAIL_", "Email Task"),
    (Source::WhatsApp, "whatsapp", "wa_", "WHATSAPP_", "WhatsApp Task"),
    (Source::LinkedIn, "linkedin", "li_", "LINKEDIN_", "LinkedIn Lead/DM Task"),
    (Source::File, "file_drop", "file_", "FILE_", "FILE DETECTED"),
];

fn source(note: &Note) -> Option<Source> {
    let name = note.name.trim_start_matches("_source_");
    let found = MARKS.iter().find(|(_, kind, timed, prefix, title)| {
        note.property("type") == Some(kind)
            || name.strip_prefix(timed).and_then(after_time).is_some()
            || name.starts_with(prefix)
            || note.title().is_some_and(|own| own.starts_with(title))
    });
    found.map(|(source, ..)| *source)
}

/// `None` for the owner's own note.
pub fn arrival(note: &Note) -> Option<Arrival> {
    let source = source(note)?;
    let (head, words) = parts(note.body());
    let fact = |key| note.property(key).or(note::label(head.iter().copied(), key));
    // A pasted chat names its sender in its own first lines.
    let sender = fact("from").or(note::label(words.lines().take(3), "From")).unwrap_or_default();
    let name = sender.rsplit_once('<').map(|(name, _)| name.trim().trim_matches('"'));
    let facts = Outside {
        source,
        from: Address::parse(sender).map_or(sender.into(), |address| address.as_str().into()),
        from_name: fact("from_name").or(name).unwrap_or_default().into(),
        subject: fact("subject").or(fact("original_name")).unwrap_or_default().into(),
        received: ["received", "detected", "date"].into_iter().find_map(|key| note::time(fact(key)?)),
        garbled: note.is_garbled,
        ..Outside::default()
    };
    Some(Arrival { facts, words, ..Arrival::default() })
}

/// The watcher's lines above the message, and the message without the watcher's lines below it.
fn parts(body: &str) -> (Vec<&str>, String) {
    let mut lines: Vec<&str> = body.lines().collect();
    if let Some(end) = lines.iter().rposition(|line| heading(line) == Some("Suggested Actions")) {
        lines.truncate(end);
    }
    let is_frame = |line: &str, keys| line.trim().is_empty() || is_rule(line) || is_label(line, keys);
    let has_footer = lines.iter().any(|line| heading(line) == Some("Snippet"));
    while has_footer
        && lines.last().is_some_and(|line| is_frame(line, &["Source", "Allowed Domain", "Status"]))
    {
        lines.pop();
    }
    let opens_message = |line: &str| {
        let is_content =
            |title: &str| ["Snippet", "Content", "Message", "Preview"].iter().any(|end| title.ends_with(end));
        heading(line).is_some_and(is_content) || is_label(line, &["Source"])
    };
    let is_title = |title: &str| MARKS[..3].iter().any(|(.., known)| title.starts_with(known));
    let is_head = |line: &&&str| {
        is_frame(line, &["From", "Subject", "Date", "Received"]) || heading(line).is_some_and(is_title)
    };
    let head = lines.iter().take_while(is_head).count();
    let words = lines.split_off(head + usize::from(lines.get(head).is_some_and(|line| opens_message(line))));
    (lines, words.join("\n"))
}
