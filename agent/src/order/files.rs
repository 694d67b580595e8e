//! The file in the vault that an order means.

use super::ARTICLES;
use memory::Contact;
use vault_core::{Folder, Vault, text};
use walkdir::{DirEntry, WalkDir};

pub const PAPERS: [&str; 20] = [
    "proposal",
    "invoice",
    "quote",
    "quotation",
    "estimate",
    "contract",
    "agreement",
    "list",
    "menu",
    "brochure",
    "catalogue",
    "report",
    "pdf",
    "file",
    "document",
    "form",
    "terms",
    "receipt",
    "deck",
    "photo",
];

/// One of `others` whom the text names, by a part of their name that is not the recipient's too.
pub fn named_in(text: &str, others: &[&Contact], recipient: &str) -> Option<String> {
    let is_theirs = |part: &str| {
        part.len() > 2
            && !ARTICLES.contains(&&*part.to_lowercase())
            && !text::has_phrase(recipient, part)
            && text::has_phrase(text, part)
    };
    others.iter().find(|other| other.name.split(' ').any(is_theirs)).map(|other| other.name.clone())
}

/// `None` if the words name no file.
pub fn find_file(
    vault: &Vault,
    thing: &[&str],
    recipient: &str,
    others: &[&Contact],
) -> Option<Result<String, String>> {
    let spaced = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), " ");
    let typed = spaced(&thing.join(" ").to_lowercase());
    let wanted: Vec<&str> = typed
        .split_whitespace()
        .filter(|word| !ARTICLES.contains(word) && !["latest", "new", "attached"].contains(word))
        .collect();
    let is_own = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_ours =
            Folder::ALL.iter().any(|folder| *folder != Folder::Attachments && folder.name() == name)
                || ["Contacts", "Skills"].contains(&&*name);
        // The folders in Attachments/ hold what other people sent.
        let is_received = entry.depth() == 2
            && entry.file_type().is_dir()
            && vault.has(&vault_core::moves::source_path(&name))
            && vault_core::notes::Task::filed(vault, &name)
                .and_then(|task| task.outside)
                .is_some_and(|sent| !sent.from.is_empty());
        !(name.starts_with('.') || entry.depth() == 1 && is_ours || is_received)
    };
    let files = WalkDir::new(vault.root())
        .min_depth(1)
        .max_depth(5)
        .into_iter()
        .filter_entry(is_own)
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let paths = files
        .filter_map(|entry| Some(entry.path().strip_prefix(vault.root()).ok()?.to_str()?.replace('\\', "/")));
    let mut found: Vec<String> = paths
        .filter(|path| !wanted.is_empty() && wanted.iter().all(|word| text::has_phrase(&spaced(path), word)))
        .collect();
    let is_theirs = |path: &String| recipient.split(' ').any(|name| text::has_phrase(&spaced(path), name));
    if found.iter().any(is_theirs) {
        found.retain(is_theirs);
    }
    found.sort();
    match &found[..] {
        [] if !wanted
            .iter()
            .any(|word| PAPERS.contains(&word.trim_end_matches('s')) || PAPERS.contains(word)) =>
        {
            None
        }
        [] => Some(Err(format!("no file in the vault is called {}", wanted.join(" ")))),
        [only] => Some(match named_in(&spaced(only), others, &format!("{recipient} {typed}")) {
            Some(other) => Err(format!("the only such file, {only}, seems to be for {other}")),
            None => Ok(only.clone()),
        }),
        several => Some(Err(format!(
            "which file: {}",
            several[..several.len().min(4)].join(" or ").replace(['[', ']'], "")
        ))),
    }
}
