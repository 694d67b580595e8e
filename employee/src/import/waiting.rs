//! What still waited in the old vault: its tasks, drafts and approvals.

use super::files::{Content, folder_of, name_of};
use super::note::Note;
use super::transfer::Transfer;
use super::{drafts, strangers};
use runner::{Error, Result};
use serde_json::json;
use vault_core::log::Key;
use vault_core::moves::{Arrival, Filer, Original, source_path};
use vault_core::notes::{Channel, Item, Outside, Status, front_matter};
use vault_core::sending::inherited;
use vault_core::{Folder, names, text, time};

pub const NOT_TEXT: &str = "it is not UTF-8 text. Save it as UTF-8";
const APPROVED: &str =
    "It was approved in the old vault, which bound no approval to its words. Decide again.";
const UNCLEAR: &str =
    "It cannot be told what the old draft would send, so this note sends nothing. Write a new draft.";
const REQUEST: &str = "It comes from the old vault. Approving it only closes it: nothing is done or sent.";
const STRANGER: &str = "The old vault drafted it from a stranger's message. Check that you want to say this.";
const NEWER: &str = "It was changed in the old vault after an earlier import. Send only one version.";
const OUTDATED: &str = "The old vault has changed this draft since it was imported. Send only one version.";

impl Transfer<'_> {
    pub fn task(
        &mut self,
        path: &str,
        note: Note,
        content: Content,
        dropped: Vec<(String, Original)>,
    ) -> Result<String> {
        let (stem, intake) = (names::stem(&note.name), &mut self.import.intake);
        let name = match strangers::arrival(&note) {
            Some(arrival) => {
                let name = intake.arrival(stem, Arrival { attachments: dropped, ..arrival });
                self.import.record(path, content.original)?;
                name
            }
            None if note.is_garbled => return Ok(self.set_aside(path, content, NOT_TEXT)),
            None => intake.owners_text(stem, note.text, None),
        };
        Ok(Folder::NeedsAction.file(&name))
    }

    /// A file that no note speaks of. Nothing says that it is the owner's.
    pub fn loose(&mut self, path: &str, content: Content) -> String {
        let name = name_of(path);
        let arrival = Arrival {
            facts: Outside { subject: name.into(), ..Outside::default() },
            words: format!("This file lay in the old vault, as {path}."),
            attachments: vec![(name.into(), content.original)],
            ..Arrival::default()
        };
        Folder::NeedsAction.file(&self.import.intake.arrival(names::stem(name), arrival))
    }

    pub fn decision(&mut self, path: &str, note: &Note, content: Content) -> Result<String> {
        let act = drafts::act(note);
        let task = note.label("Source Task").map_or(names::task_of(&note.name), names::stem);
        let source =
            self.places.get(&*source_path(task)).map(|place| names::link(names::stem(name_of(place))));
        let mut properties = json!({
            "type": "approval_request", "status": Status::Pending, "source": source,
            "created": time::iso(time::now()),
        });
        let mut warnings = Vec::from_iter((folder_of(path) == Some(Folder::Approved)).then_some(APPROVED));
        if let Some((channel, act)) = act {
            let id = self.memory.draft_id(channel, act);
            if self.import.intake.seen(inherited::key(&id))?.is_some() {
                properties["status"] = json!(Status::Repeat);
                warnings.push(inherited::REPEAT);
            }
            let is_strangers = strangers::is_silvers_name(task) || self.memory.strangers.contains(act);
            warnings.extend((channel == Channel::LinkedIn && is_strangers).then_some(STRANGER));
            let name = Key::of(&["imported draft", &note.name, &id]);
            if self.import.intake.seen(name)?.is_some() {
                warnings.push(NEWER);
                for (item, _) in self.imported_drafts()?.iter().filter(|(_, own)| *own == id) {
                    self.warn(item, OUTDATED)?;
                }
            } else {
                self.import.intake.mark_seen(name, "")?;
            }
            properties["id"] = id.into();
        }
        let draft = act.and_then(|(channel, _)| drafts::convert(note, channel));
        let is_draft = draft.is_some();
        let converted = if let Some(draft) = draft {
            warnings.extend(draft.warnings);
            draft.note
        } else {
            if act.is_some() {
                self.report.error(&Error::failed(format!("{path} is now a review note. {UNCLEAR}")));
                warnings.push(UNCLEAR);
            } else if note.title().is_some_and(|title| title.starts_with("Processed Task")) {
                properties["drafts"] = json!(self.drafts.get(task));
            } else {
                warnings.push(REQUEST);
            }
            // Quoted, since it may hold a stranger's words.
            let title = note.title().unwrap_or(names::stem(&note.name));
            front_matter::render(&json!({"title": text::line(title, 200)}), &text::quote(&note.text))
        };
        properties["imported_from"] = self.import.record(path, content.original)?.into();
        properties["warnings"] = json!(warnings);
        let place = self.import.ask(&note.name, front_matter::amend(&converted, &properties));
        if is_draft {
            self.drafts.entry(task.into()).or_default().push(names::link(names::stem(name_of(&place))));
        }
        Ok(place)
    }

    /// The old vault may have sent a draft after it was imported.
    pub fn warn_of_repeats(&mut self) -> Result<()> {
        for (item, id) in self.imported_drafts()? {
            if self.import.intake.seen(inherited::key(&id))?.is_some() {
                self.warn(&item, inherited::REPEAT)?;
            }
        }
        Ok(())
    }

    /// Those that still wait, with their ids.
    fn imported_drafts(&self) -> Result<Vec<(Item, String)>> {
        let mut drafts = Vec::new();
        for name in self.vault.notes(Folder::Pending)? {
            if let Some(item) = Item::load(self.vault, Folder::Pending, &name)?
                && item.text.contains("\nimported_from:")
                && let Some(id) = item.draft().map(|draft| draft.id.clone())
            {
                drafts.push((item, id));
            }
        }
        Ok(drafts)
    }

    /// Only a redraft can add a warning, so the same words get a new name.
    fn warn(&mut self, item: &Item, why: &str) -> Result<()> {
        let mut warnings = item.header.warnings.clone();
        if warnings.iter().any(|known| known == why) {
            return Ok(());
        }
        warnings.push(why.into());
        // First, so that it cannot take a name that this run has given.
        self.commit()?;
        let mut filer = Filer::new(self.vault);
        let name =
            filer.redraft(item, item.body(), &warnings, ("No model: the import added a warning.", why))?;
        self.report.remark(format_args!("{} is now {name}. {why}", item.name));
        self.vault.commit(filer.batch)
    }
}
