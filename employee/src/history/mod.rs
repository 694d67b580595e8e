//! What the owner can do about the past: pack it away, or erase a person from it.

pub mod forget;
pub mod packing;
mod person;
mod scrub;
mod store;

use vault_core::names;

/// The task that a note, a plan or an attachment is named after.
fn task_of(path: &str) -> &str {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["Attachments", task, _, ..] => task,
        _ => names::task_of(names::base(path)),
    }
}

fn remove_empty_folders<'p>(vault: &vault_core::Vault, removed: impl IntoIterator<Item = &'p String>) {
    for path in removed.into_iter().filter(|path| path.starts_with("Attachments/")) {
        _ = std::fs::remove_dir(vault.path(vault_core::Folder::Attachments.file(task_of(path))));
    }
}
