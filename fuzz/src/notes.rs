//! What the owner types, and what is written for the owner to read.

use serde_json::{Value, json};
use vault_core::notes::{Handbook, Item, front_matter};
use vault_core::text;

/// Amending a note changes the named properties and nothing else.
pub fn note(note: &str) {
    if let Ok(handbook) = Handbook::parse(note) {
        handbook.works_at(vault_core::time::now());
    }
    let item = Item::parse("email_draft_a.md", note.into());
    item.flaw();
    let amended = front_matter::amend(note, &json!({"status": "returned", "warnings": null}));
    let (before, after) = (front_matter::split(note), front_matter::split(&amended));
    assert_eq!(before.1, after.1);
    if let Some(draft) = item.draft() {
        let again = Item::parse(&item.name, amended);
        assert_eq!((again.draft(), again.status().name()), (Some(draft), "returned"));
        assert!(again.header.warnings.is_empty());
    }
}

/// A stranger's text comes back from a quote or a property, and does nothing in either.
pub fn inert(words: &str) {
    let is_inert = |text: &str| !["![", "<%", "%%", "<img ", "`$="].iter().any(|mark| text.contains(mark));
    let safe = text::inert(words.trim_matches('\n'));
    assert!(is_inert(&safe) && is_inert(&text::line(words, 20)) && !safe.contains(text::is_deceptive));
    assert_eq!(text::unquote(&(text::quote(words) + "after")), Some((&*safe, "after")));

    let properties = json!({"subject": words, "from": words, "list": [words]});
    let note = front_matter::render(&properties, "body");
    assert!(!note.contains("![") && !note.contains("<%"));
    let (yaml, body) = front_matter::split(&note);
    assert_eq!((front_matter::parse::<Value>(yaml.unwrap()), body), (Ok(properties), "body"));
}

/// An error names a line that exists.
pub fn env(text: &str) {
    if let Err(line) = crate::private::env_file::parse(text) {
        assert!((1..=text.lines().count()).contains(&line));
    }
}
