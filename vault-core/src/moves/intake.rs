//! The watchers' moves: into `Needs_Action/`, `Attachments/` and `Quarantine/`.

use super::{Namer, note_path, source_path};
use crate::log::{Event, Key, Register, Retired};
use crate::notes::{Outside, Task, front_matter};
use crate::store::Content;
use crate::{Batch, Folder, Found, Result, Vault, names};
use serde_json::json;

/// Input as it arrived.
pub enum Original {
    /// A file in the vault is moved; one outside it is copied.
    File(Found),
    Bytes(Vec<u8>),
}

impl Original {
    pub(super) fn keep(self, batch: &mut Batch, to: String) {
        match self {
            Self::File(found) => batch.carry(found, to),
            Self::Bytes(bytes) => batch.publish(to, Content::Bytes(bytes)),
        }
    }
}

/// Something that a stranger sent.
#[derive(Default)]
pub struct Arrival {
    pub facts: Outside,
    pub words: String,
    pub history: String,
    /// Names as sent, with the files.
    pub attachments: Vec<(String, Original)>,
    /// The mail or file that all this was read from.
    pub original: Option<(String, Original)>,
}

/// Collects new tasks. Each method returns the name of what it made.
pub struct Intake<'v> {
    pub(super) vault: &'v Vault,
    pub(super) register: Register<'v>,
    pub(super) retired: Retired<'v>,
    event: String,
    pub(super) namer: Namer,
    pub batch: Batch,
}

impl<'v> Intake<'v> {
    /// `watcher` names the event, as in `whatsapp_task_ingested`.
    pub fn new(vault: &'v Vault, watcher: &str) -> Self {
        Self {
            vault,
            register: Register::new(vault),
            retired: Retired::new(vault),
            event: format!("{watcher}_task_ingested"),
            namer: Namer::default(),
            batch: Batch::default(),
        }
    }

    /// The owner's note, moved as it is.
    pub fn owners_file(&mut self, wanted: &str, file: Found) -> String {
        let stem = self.name(wanted);
        self.batch.carry(file, note_path(Folder::NeedsAction, &stem));
        self.announce(stem)
    }

    /// The owner's note as clean text, in place of the file that held it.
    pub fn owners_text(&mut self, wanted: &str, text: String, file: Option<Found>) -> String {
        let stem = self.name(wanted);
        self.batch.publish(note_path(Folder::NeedsAction, &stem), text);
        if let Some(file) = file {
            self.batch.discard(file);
        }
        self.announce(stem)
    }

    pub fn arrival(&mut self, wanted: &str, arrival: Arrival) -> String {
        let Arrival { mut facts, words, history, attachments, original } = arrival;
        let stem = self.name(wanted);
        let mut files = Namer::default();
        let mut place = |name: &str| {
            let (name, extension) = names::split_extension(name);
            // Obsidian would render a stranger's note, and its plug-ins would run it.
            let inert =
                if matches!(&*extension.to_lowercase(), ".md" | ".canvas" | ".base") { ".txt" } else { "" };
            let path = |name: &str| Folder::Attachments.file(&format!("{stem}/{name}{extension}{inert}"));
            let name = names::free(&names::safe_stem(name), |name| {
                files.given.contains(&path(name).to_lowercase()) || self.vault.has(&path(name))
            });
            files.given.insert(path(&name).to_lowercase());
            path(&name)
        };
        facts.attachments = attachments.iter().map(|(name, _)| place(name)).collect();
        facts.original = original.as_ref().map(|(name, _)| place(name));
        // The task comes first, so that no source is given up before it.
        self.batch.publish(note_path(Folder::NeedsAction, &stem), facts.render(&words, &history));
        let paths = facts.attachments.into_iter().chain(facts.original);
        for ((_, file), path) in attachments.into_iter().chain(original).zip(paths) {
            file.keep(&mut self.batch, path);
        }
        self.announce(stem)
    }

    /// Removes a dropped file whose task holds all that is to be kept of it.
    pub fn let_go(&mut self, file: Found) {
        self.batch.discard(file);
    }

    /// Makes a new task of a finished one, past every filter.
    pub fn bring_back(&mut self, stem: &str) -> Result<Option<String>> {
        let Some((_, Ok(note))) = self.vault.find_note(&source_path(stem))? else { return Ok(None) };
        let is_outside = Task::filed(self.vault, stem).is_some_and(|task| task.outside.is_some());
        let note = if is_outside { front_matter::amend(&note, &json!({"wanted": true})) } else { note };
        let key = Key::of(&["brought back", stem]);
        if let Some(task) = self.seen(key)?.filter(|task| {
            [Folder::NeedsAction, Folder::Pending].iter().any(|f| self.vault.has(&f.file(task)))
        }) {
            return Err(crate::Error::failed(format!("{stem} is back already, as {task}.")));
        }
        let task = self.owners_text(stem, note, None);
        self.batch.log(Event::new("brought_back", json!({"file": format!("{stem}.md"), "detail": task})));
        self.mark_seen(key, &task).map(|()| Some(task))
    }

    pub fn quarantine(&mut self, name: &str, original: Original, why: &str) -> String {
        self.namer.quarantine(self.vault, &mut self.batch, name, original, why)
    }

    /// Catches up with what other processes have done while the role was not held.
    pub fn refresh(&mut self) -> Result<()> {
        self.retired = Retired::new(self.vault);
        self.register.refresh()
    }

    pub fn commit(&mut self) -> Result<()> {
        self.vault.commit(std::mem::take(&mut self.batch))
    }

    fn name(&mut self, wanted: &str) -> String {
        // In the order in which a task moves, so that one in motion is not missed.
        let used = |stem: &str| {
            self.vault.has(&note_path(Folder::NeedsAction, stem))
                || self.vault.has(&source_path(stem))
                || self.retired.has(&names::source(stem))
        };
        self.namer.give(Folder::NeedsAction, wanted, used)
    }

    fn announce(&mut self, stem: String) -> String {
        let name = stem + ".md";
        self.batch.log(Event::new(&self.event, json!({"file": name})));
        self.batch.count_item();
        name
    }
}
