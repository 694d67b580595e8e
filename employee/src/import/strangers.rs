//! Tells what a stranger sent from the owner's own notes, which the originals did not.

use super::note::{self, Note, after_time, heading, is_label, is_rule};
use vault_core::moves::Arrival;
use vault_core::notes::{Address, Outside, Source};

/// How silver-vault's watchers began a name, and their title.
const SILVER: [(Source, &str, &str); 3] = [
    (Source::Email, "email_", "Email Task"),
    (Source::WhatsApp, "wa_", "WhatsApp Task (Simulated)"),
    (Source::LinkedIn, "li_", "LinkedIn Lead/DM Task (Simulated)"),
];

fn silvers(name: &str, title: Option<&str>) -> Option<Source> {
    let found = SILVER.iter().find(|(_, start, own)| {
        name.strip_prefix(start).and_then(after_time).is_some() || title == Some(own)
    });
    found.map(|(source, ..)| *source)
}

pub fn is_silvers_name(task: &str) -> bool {
    silvers(task, None).is_some()
}

/// A watcher's note about a file, unlike a Markdown file that was itself dropped.
fn tells_of_file(note: &Note) -> bool {
    note.property("type") == Some("file_drop")
        || note.title().is_some_and(|title| title.starts_with("FILE DETECTED:"))
}

fn source(note: &Note) -> Option<Source> {
    let name = note.name.trim_start_matches("_source_");
    match note.property("type").filter(|_| note.property("from").or(note.gmail_id()).is_some()) {
        _ if name.starts_with("FILE_") || tells_of_file(note) => Some(Source::File),
        Some("email") => Some(Source::Email),
        Some("whatsapp") => Some(Source::WhatsApp),
        _ => silvers(name, note.title()),
    }
}

/// `None` for the owner's own note.
pub fn arrival(note: &Note) -> Option<Arrival> {
    let source = source(note)?;
    if source == Source::File && !tells_of_file(note) {
        let facts = Outside { subject: note.name.clone(), garbled: note.is_garbled, ..Outside::default() };
        return Some(Arrival { facts, words: note.text.clone(), ..Arrival::default() });
    }
    // silver-vault suggested no actions, so there that heading is the sender's.
    let (head, words) = parts(note.body(), silvers(&note.name, note.title()).is_none());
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
        // It tells two mails with the same words apart. The blank keeps it out of a reply's headers.
        message_id: note.gmail_id().map(|id| format!("Gmail {id}")),
        garbled: note.is_garbled,
        ..Outside::default()
    };
    Some(Arrival { facts, words, ..Arrival::default() })
}

/// The watcher's lines above the message, and the message without the watcher's lines below it.
fn parts(body: &str, has_actions: bool) -> (Vec<&str>, String) {
    let mut lines: Vec<&str> = body.lines().collect();
    if has_actions
        && let Some(end) = lines.iter().rposition(|line| heading(line) == Some("Suggested Actions"))
    {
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
    let is_title = |title: &str| SILVER.iter().any(|(.., known)| title == *known);
    let is_head = |line: &&&str| {
        is_frame(line, &["From", "Subject", "Date", "Received"]) || heading(line).is_some_and(is_title)
    };
    let head = lines.iter().take_while(is_head).count();
    let words = lines.split_off(head + usize::from(lines.get(head).is_some_and(|line| opens_message(line))));
    (lines, words.join("\n"))
}
