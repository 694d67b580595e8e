//! What each of the old vault's files is to the new one.

use super::files::{Files, folder_of, is_state, name_of};
use vault_core::log::{PROMPT_HISTORY, RUN_LOG};
use vault_core::{ARCHIVE, Folder, names};

/// The starter's version of each note whose prose is merged.
const PAGES: [(&str, &str); 2] = [
    ("Company_Handbook.md", include_str!("../../../vault/Company_Handbook.md")),
    ("Business_Goals.md", include_str!("../../../vault/Business_Goals.md")),
];

/// In the order of import: a draft links to its source, and a review note to its draft.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Record,
    Kept,
    Page {
        starter: &'static str,
    },
    Entries {
        source: &'static str,
    },
    Task,
    /// In a queue, and no note.
    Loose,
    Post,
    Decision,
}

/// `None` for a dropped file, which comes with its note.
pub fn role(path: &str, files: &Files) -> Option<Role> {
    let (name, is_note) = (name_of(path), names::is_note(name_of(path)));
    let is_top = |folder: &Folder| folder.name() == path;
    Some(match folder_of(path) {
        _ if is_state(name) => Role::Record,
        Some(Folder::Logs) => Role::Record,
        Some(Folder::Inbox | Folder::NeedsAction) if is_note => Role::Task,
        Some(Folder::NeedsAction) if name.starts_with("FILE_") && files.contains_key(&note_of(path)) => {
            return None;
        }
        Some(Folder::NeedsAction) => Role::Loose,
        Some(Folder::Pending | Folder::Approved) if !is_note => Role::Loose,
        Some(Folder::Pending | Folder::Approved) if is_post(name) => Role::Post,
        Some(Folder::Pending | Folder::Approved) => Role::Decision,
        Some(_) => Role::Kept,
        None if [RUN_LOG, PROMPT_HISTORY, "Dashboard.md"].contains(&path)
            || Folder::ALL.iter().any(is_top) =>
        {
            Role::Record
        }
        // It would pass for an archive of ours.
        None if path.starts_with(ARCHIVE) && path.ends_with(".zip") => Role::Record,
        None => {
            let page =
                PAGES.iter().find(|(page, _)| *page == path).map(|(_, starter)| Role::Page { starter });
            let source = ["manual", "whatsapp", "linkedin"]
                .into_iter()
                .find(|s| path.strip_suffix("_input.txt") == Some(s));
            page.or(source.map(|source| Role::Entries { source })).unwrap_or(Role::Kept)
        }
    })
}

pub fn is_post(name: &str) -> bool {
    name.starts_with("linkedin_draft_")
}

fn note_of(path: &str) -> String {
    format!("{}.md", names::stem(path))
}

/// The files that were dropped with the note at `path`.
pub fn dropped_with<'f>(path: &str, files: &'f Files) -> Vec<&'f String> {
    let stem = names::stem(path);
    let alike = files.range(stem.to_string()..format!("{stem}/")).map(|(path, _)| path);
    alike.filter(|other| note_of(other) == path && role(other, files).is_none()).collect()
}
