//! `employee forget`: erases a person's items, and takes them out of the logs.

use super::person::Person;
use super::scrub::Scrubber;
use super::store::Store;
use super::task_of;
use crate::ask;
use runner::{Context, Error, Result, count};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use vault_core::log::Retired;
use vault_core::moves::History;
use vault_core::notes::{Item, Status, Task};
use vault_core::sending::Receipt;
use vault_core::{Folder, Vault, names};

#[derive(clap::Args)]
pub struct Forget {
    /// A name in Contacts/, a mail address or a phone number
    contact: String,
    /// Do not ask
    #[arg(long)]
    yes: bool,
}

/// For each file, its new bytes, or `None` to erase it.
type Changes = BTreeMap<String, Option<Vec<u8>>>;

#[derive(Default)]
struct Erasure {
    /// By zip. The empty path stands for the vault itself.
    changes: BTreeMap<String, Changes>,
    seals: Vec<String>,
    /// The attempts whose receipts go.
    attempts: Vec<String>,
    /// Files that name the person, and are not theirs alone.
    kept: Vec<String>,
    /// Drafts whose send has an unknown outcome.
    unsettled: Vec<String>,
}

impl Forget {
    pub fn run(self, context: &Context) -> Result<()> {
        let (vault, report) = (context.vault()?, context.report);
        let mut history = History::open(&vault)?;
        let mut erasure = Erasure::of(&vault, &self.contact)?;
        erasure.show(context);
        let shown = erasure.erased();
        if erasure.changes.is_empty() {
            return Err(Error::failed(format!(
                "the vault holds nothing of {} to erase. Try their address.",
                self.contact
            )));
        } else if vault.dry_run() {
            return Ok(());
        } else if !self.yes {
            // Mail goes on arriving while the owner thinks.
            drop(history);
            report.flush();
            if !ask::yes_or_no("Erase all this for good?", "--yes", false)? {
                return Err(Error::failed("nothing was erased."));
            }
            history = History::open(&vault)?;
            erasure = Erasure::of(&vault, &self.contact)?;
            if !erasure.erased().is_subset(&shown) {
                return Err(Error::failed(
                    "more of theirs has come meanwhile, so nothing was erased. Run this again.",
                ));
            }
        }
        erasure.apply(&vault, history)?;
        report.result(
            format_args!("Erased {}. Your mailbox, git's history, backups and earlier evidence zips keep their copies.", count(shown.len(), "file")),
            || json!({"event": "contact_forgotten", "files": shown.len()}),
        );
        Ok(())
    }
}

fn place(zip: &str, path: &str) -> String {
    if zip.is_empty() { path.into() } else { format!("{path} in {zip}") }
}

fn is_in_queue(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, name)| {
        [Folder::NeedsAction].iter().chain(&Folder::DECISIONS).any(|queue| queue.name() == folder)
            && names::is_note(name)
    })
}

impl Erasure {
    fn of(vault: &Vault, typed: &str) -> Result<Self> {
        let (mut person, mut erasure) = (Person::called(vault, typed)?, Self::default());
        let zips: Vec<String> = [String::new()].into_iter().chain(archive::zips(vault.root())).collect();
        let (mut tasks, mut drafts) = (HashSet::new(), HashSet::new());
        let mut search = |person: &mut Person| -> Result<bool> {
            zips.iter().try_for_each(|zip| {
                find_theirs(&mut Store::open(vault, zip)?, person, &mut tasks, &mut drafts)
            })?;
            Ok(!tasks.is_empty())
        };
        // "Will" in a chat export is not the contact Will Smith.
        let mut sender = Person::known_as(typed);
        if !person.is_exactly(typed) && search(&mut sender)? {
            person = sender;
        } else {
            search(&mut person)?;
        }
        let mut stems = tasks.clone();
        for zip in &zips {
            let mut store = Store::open(vault, zip)?;
            for path in store.paths()? {
                let is_of_task = tasks.contains(task_of(&path))
                    && (is_in_queue(&path) || path.starts_with("Plans/") || path.starts_with("Attachments/"));
                if !is_of_task && !drafts.contains(&path) && person.note.as_ref() != Some(&path) {
                    continue;
                }
                let item = Item::parse(names::base(&path), store.text(&path)?.unwrap_or_default());
                // A draft that the owner wrote may have any name.
                if is_in_queue(&path)
                    && item.draft().is_some()
                    && item.header.task().is_none()
                    && !drafts.contains(&path)
                {
                    continue;
                }
                erasure.unsettled.extend((item.status() == Status::Unknown).then(|| path.clone()));
                erasure.attempts.extend(Receipt::read(&item).map(|receipt| receipt.attempt));
                stems
                    .extend((!path.starts_with("Attachments/")).then(|| names::stem(&item.name).to_string()));
                erasure.changes.entry(zip.clone()).or_default().insert(path, None);
            }
        }
        let mut scrubber = Scrubber {
            vault,
            person: &person,
            stems,
            retired: Retired::new(vault).into(),
            seals: Vec::new(),
        };
        zips.iter().try_for_each(|zip| erasure.scrub(zip, &mut scrubber))?;
        Ok(Self { seals: scrubber.seals, ..erasure })
    }

    fn scrub(&mut self, zip: &str, scrubber: &mut Scrubber) -> Result<()> {
        let (mut store, mut changes) =
            (Store::open(scrubber.vault, zip)?, self.changes.remove(zip).unwrap_or_default());
        for path in store.paths()? {
            let Some(old) = store.text(&path)?.filter(|_| !changes.contains_key(&path)) else { continue };
            let new = scrubber.scrub(&path, &old);
            let is_named = scrubber.person.is_named_in(new.as_ref().unwrap_or(&old));
            if is_named && path.starts_with("Logs/") && path.contains("_simulated_") {
                changes.insert(path, None);
                continue;
            }
            self.kept.extend(is_named.then(|| place(zip, &path)));
            changes.extend(new.map(|new| (path, Some(new.into_bytes()))));
        }
        self.changes.extend((!changes.is_empty()).then(|| (zip.to_string(), changes)));
        Ok(())
    }

    fn places(&self, is_erased: bool) -> impl Iterator<Item = String> {
        self.changes.iter().flat_map(move |(zip, changes)| {
            changes
                .iter()
                .filter(move |(_, new)| new.is_none() == is_erased)
                .map(|(path, _)| place(zip, path))
        })
    }

    fn erased(&self) -> BTreeSet<String> {
        self.places(true).collect()
    }

    fn show(&self, context: &Context) {
        for (event, heading, places) in [
            ("erase", "To erase:", self.places(true).collect()),
            ("scrub", "To take them out of:", self.places(false).collect()),
            (
                "unsettled",
                "Of those, these may have gone out, and nothing will ask you again:",
                self.unsettled.clone(),
            ),
            ("mention", "These also name them, and are left for you:", self.kept.clone()),
        ] {
            places.first().into_iter().for_each(|_| context.report.prose(heading));
            for place in &places as &Vec<String> {
                context.report.fact(format_args!("    {place}"), || json!({"event": event, "file": place}));
            }
        }
    }

    fn apply(self, vault: &Vault, mut history: History) -> Result<()> {
        let loose: Vec<String> = self.changes.get("").into_iter().flat_map(Changes::keys).cloned().collect();
        for (zip, mut changes) in self.changes {
            if let Store::Packed(mut packed) = Store::open(vault, &zip)? {
                changes = [(zip, Some(packed.changed(&changes)?))].into();
            }
            for (path, new) in changes {
                match (vault.find(path)?, new) {
                    (Some((found, ..)), Some(new)) => history.rewrite(found, new),
                    (Some((found, ..)), None) => history.erase(found)?,
                    (None, _) => {}
                }
            }
        }
        history.forget(&self.seals, &self.attempts)?;
        super::remove_empty_folders(vault, &loose);
        Ok(())
    }
}

/// Adds the tasks that the person wrote, and the drafts to them alone.
fn find_theirs(
    store: &mut Store,
    person: &mut Person,
    tasks: &mut HashSet<String>,
    drafts: &mut HashSet<String>,
) -> Result<()> {
    for path in store.paths()?.into_iter().filter(|path| is_in_queue(path)) {
        let Some(note) = store.text(&path)?.filter(|note| person.may_be_in(note)) else { continue };
        let name = names::base(&path);
        if name.starts_with(names::SOURCE) || path.starts_with(Folder::NeedsAction.name()) {
            let stem = names::stem(name).trim_start_matches(names::SOURCE);
            if let Some(message) =
                Task::from_text(stem, &note).and_then(|task| task.outside).filter(|own| person.wrote(own))
            {
                person.learn_name(&message.from_name);
                tasks.insert(stem.to_string());
            }
            continue;
        }
        let item = Item::parse(name, note);
        if person.alone_receives(&item) {
            drafts.insert(path);
        }
    }
    Ok(())
}
