//! The text of a task's attachments. Each is read by a child that has limits and no settings.

use std::process::{Command, Stdio};
use vault_core::notes::Task;
use vault_core::{Folder, Vault, names, text};

const MOST_FILES: usize = 20;
/// The child's exit status for a picture or another kind that has no text.
const NO_TEXT: i32 = 3;

pub struct Document {
    pub name: String,
    /// Or why it could not be read.
    pub text: Result<String, String>,
}

pub fn of(vault: &Vault, task: &Task) -> Vec<Document> {
    let paths = task.outside.iter().flat_map(|outside| &outside.attachments);
    let read = |(index, path): (usize, &String)| {
        let text = if index < MOST_FILES {
            read(vault, path)?
        } else {
            Err(format!("only {MOST_FILES} files of a mail are read"))
        };
        Some(Document { name: names::base(path).to_string(), text })
    };
    paths.take(MOST_FILES + 1).enumerate().filter_map(read).collect()
}

fn read(vault: &Vault, path: &str) -> Option<Result<String, String>> {
    let inside = vault
        .path(path)
        .canonicalize()
        .ok()
        .filter(|real| real.is_file() && real.starts_with(vault.path(Folder::Attachments.name())));
    let Some(file) = inside else { return Some(Err("it is not in Attachments/".into())) };
    let output = match Command::new(runner::sibling("document-text"))
        .arg(file)
        .env_clear()
        .stdin(Stdio::null())
        .output()
    {
        Ok(output) => output,
        Err(error) => return Some(Err(format!("the program document-text cannot run ({error})"))),
    };
    match output.status.code() {
        Some(0) => Some(Ok(String::from_utf8_lossy(&output.stdout).into())),
        Some(NO_TEXT) => None,
        Some(_) => Some(Err(text::line(&String::from_utf8_lossy(&output.stderr), 200))),
        None => Some(Err("it takes too much time or memory".into())),
    }
}
