//! New words for a waiting note, from the owner's editor or from the agent.

use crate::desk::Desk;
use runner::{Error, Result};
use std::process::Command;
use vault_core::Folder;
use vault_core::moves::Filer;
use vault_core::notes::{GAP, Item};

/// Returns the note as it was saved. It is not approved by this.
pub fn edit(desk: &Desk, item: &Item) -> Result<Item> {
    let editor =
        desk.settings.of_process("VISUAL").or(desk.settings.of_process("EDITOR")).unwrap_or(system::EDITOR);
    let cannot = |why: String| Error::usage(format!("cannot run the editor {editor}: {why}. Set EDITOR."));
    let words = shell_words::split(editor).map_err(|error| cannot(error.to_string()))?;
    let (program, arguments) = words.split_first().ok_or_else(|| cannot("it is empty".into()))?;
    if !desk.vault.dry_run() {
        desk.report.flush();
        let path = desk.vault.path(Folder::Pending.file(&item.name));
        let status =
            Command::new(program).args(arguments).arg(path).status().map_err(|e| cannot(e.to_string()))?;
        if !status.success() {
            return Err(Error::failed(format!(
                "{editor} ended with {status}. Check {} before you approve.",
                item.name
            )));
        }
    }
    let gone = || {
        Error::failed(format!("{} left {} while it was open. List the queue.", item.name, Folder::Pending))
    };
    Item::load(desk.vault, Folder::Pending, &item.name)?.ok_or_else(gone)
}

/// Asks for each gap in turn, so that no editor is needed. An empty answer leaves the gap.
pub fn fill_gaps(desk: &Desk, item: &Item) -> Result<Item> {
    let mut parts = item.body().split(GAP);
    let mut words = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let (gap, rest) = part.split_once(']').unwrap_or((part, ""));
        desk.report.prose(format_args!("In place of {GAP}{gap}], write:"));
        desk.report.flush();
        match std::io::stdin().lines().next().and_then(|line| line.ok()).unwrap_or_default().trim() {
            "" => words.extend([GAP, part]),
            typed => words.extend([typed, rest]),
        }
    }
    let mut filer = Filer::new(desk.vault);
    let name = filer.reword(item, &words, "the owner with approve")?;
    desk.vault.commit(filer.batch)?;
    Ok(Item::load(desk.vault, Folder::Pending, &name)?
        .unwrap_or_else(|| Item::parse(&item.name, item.text.clone())))
}

/// The agent does it, since this program links no model. `None` if there is no new draft.
pub fn redraft(desk: &Desk, name: &str, said: &str) -> Result<Option<Item>> {
    let name = runner::redraft(desk.vault, name, said)?;
    name.map_or(Ok(None), |name| Item::load(desk.vault, Folder::Pending, &name))
}
