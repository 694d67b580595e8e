//! Keeps the index of the whole vault in step with its files.

use crate::{files, words};
use archive::Zip;
use rusqlite::{Connection, OptionalExtension, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use vault_core::moves::source_path;
use vault_core::notes::front_matter;
use vault_core::{ARCHIVE, Folder, Stamp, Vault, log, names, text};
use walkdir::WalkDir;

/// Finished notes have a table of their own, so that their number cannot crowd the others out.
pub const TABLES: [&str; 2] = ["current", "finished"];
/// Plans repeat their sources, and the rest is not notes.
const UNSEARCHED: [&str; 8] = [
    "Plans",
    "Logs",
    "Attachments",
    "Quarantine",
    "Conversation_Logs",
    "Dashboard.md",
    log::RUN_LOG,
    log::PROMPT_HISTORY,
];
const CURRENT: &str = "";
const DONE: &str = "Done";
const READ_AT_ONCE: usize = 256;
const NOTE_CHARS: usize = 20_000;

/// A note's shelf is [`CURRENT`], [`DONE`] or the path of its zip.
pub struct Shelves<'a> {
    pub vault: &'a Vault,
    pub database: &'a Connection,
}

pub fn prepare(database: Connection) -> Result<Connection> {
    database.execute_batch(
        "PRAGMA synchronous = OFF;
         CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, shelf TEXT, path TEXT, stamp TEXT, UNIQUE (shelf, path));
         CREATE TABLE IF NOT EXISTS listed (shelf TEXT PRIMARY KEY, stamp TEXT);",
    )?;
    let create = |table| {
        format!(
            "CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5 (title, text, tokenize = 'porter unicode61 remove_diacritics 2');
             INSERT INTO {table} ({table}, rank) SELECT 'hashsize', 16000000 WHERE NOT EXISTS (SELECT 1 FROM listed);"
        )
    };
    database.execute_batch(&TABLES.map(create).concat()).map(|()| database)
}

/// The files and folders at the top of the vault whose notes may be edited.
fn places(vault: &Vault) -> impl Iterator<Item = String> {
    let names = vault.list("").unwrap_or_default().into_iter();
    names.filter(|name| !UNSEARCHED.contains(&&**name) && name != DONE)
}

/// Every folder whose changes matter.
pub fn folders(vault: &Vault) -> Vec<PathBuf> {
    let below =
        places(vault).flat_map(|place| WalkDir::new(vault.path(place)).follow_root_links(false)).flatten();
    let below = below.filter(|entry| entry.file_type().is_dir());
    let below = below.filter_map(|entry| Some(entry.path().strip_prefix(vault.root()).ok()?.into()));
    below.chain(["".into(), DONE.into()]).collect()
}

/// A closed review note only repeats its source.
fn is_worth_finding(path: &str, exists: impl Fn(&str) -> bool) -> bool {
    let Some((folder, name)) = path.split_once('/') else { return false };
    [DONE, Folder::Rejected.name()].contains(&folder)
        && names::is_note(name)
        && !exists(&source_path(names::stem(name)))
}

impl Shelves<'_> {
    pub fn look_at_all(&self) -> Result<()> {
        let vault = self.vault;
        let current = places(vault).flat_map(|place| files::under(vault, &place));
        self.fill(CURRENT, current.map(|file| (file.name, file.stamp)).collect(), |path| {
            text_of(vault, path)
        })?;
        // The rest may be vast and is not edited, so a shelf is listed only when it has changed.
        let mut listed: HashMap<String, String> = self
            .database
            .prepare("SELECT * FROM listed")?
            .query_map([], |row| row.try_into())?
            .collect::<Result<_>>()?;
        for shelf in archive::zips(vault.root()).iter().map(String::as_str).chain([DONE]) {
            let stamp = format!("{:?}", vault.path(shelf).metadata().ok().map(|found| Stamp::of(&found)));
            if listed.remove(shelf).as_ref() != Some(&stamp) {
                self.fill_finished(shelf)?;
                self.database.execute("REPLACE INTO listed VALUES (?, ?)", [shelf, &stamp])?;
            }
        }
        for gone in listed.keys() {
            self.fill(gone, HashMap::new(), |_| String::new())?;
            self.database.execute("DELETE FROM listed WHERE shelf = ?", [gone])?;
        }
        Ok(())
    }

    pub fn look_at(&self, mut changed: Vec<PathBuf>) -> Result<()> {
        if changed.iter().any(|path| path.starts_with(ARCHIVE)) {
            return self.look_at_all();
        }
        changed.sort();
        changed.dedup();
        for path in changed.iter().filter_map(|path| path.to_str()).filter(|path| !UNSEARCHED.contains(path))
        {
            let shelf = if Path::new(path).starts_with(DONE) { DONE } else { CURRENT };
            let mut known =
                self.database.prepare_cached("SELECT id FROM notes WHERE shelf = ? AND path = ?")?;
            known
                .query_row([shelf, path], |row| row.get(0))
                .optional()?
                .map_or(Ok(()), |id| self.remove(shelf, id))?;
            for file in files::under(self.vault, path) {
                if shelf == CURRENT {
                    self.add(shelf, path, &file.stamp, &text_of(self.vault, path))?;
                } else if is_worth_finding(path, |path| self.vault.has(path)) {
                    self.add(shelf, path, "", &text_of(self.vault, path))?;
                }
            }
        }
        Ok(())
    }

    fn fill_finished(&self, shelf: &str) -> Result<()> {
        let vault = self.vault;
        let mut zip = (shelf != DONE).then(|| Zip::open(&self.vault.path(shelf)).ok()).flatten();
        let mut paths = match &zip {
            Some(zip) => zip.names(),
            None => self
                .vault
                .list(shelf)
                .unwrap_or_default()
                .iter()
                .map(|name| Folder::Done.file(name))
                .collect(),
        };
        paths.sort_unstable();
        let exists = |path: &str| paths.binary_search_by(|own| own.as_str().cmp(path)).is_ok();
        let wanted = paths.iter().filter(|path| is_worth_finding(path, exists));
        self.fill(shelf, wanted.map(|path| (path.clone(), String::new())).collect(), |path| match &mut zip {
            Some(zip) => zip.text(path).unwrap_or_default(),
            None => text_of(vault, path),
        })
    }

    /// Makes a shelf hold the notes that are `present`, each with its stamp.
    fn fill(
        &self,
        shelf: &str,
        mut present: HashMap<String, String>,
        mut text: impl FnMut(&str) -> String + Send,
    ) -> Result<()> {
        let mut stale = Vec::new();
        let mut known = self.database.prepare_cached("SELECT id, path, stamp FROM notes WHERE shelf = ?")?;
        let mut rows = known.query([shelf])?;
        while let Some(row) = rows.next()? {
            let (path, stamp) = (row.get_ref(1)?.as_str()?, row.get_ref(2)?.as_str()?);
            if present.get(path).is_some_and(|now| now == stamp) {
                present.remove(path);
            } else {
                stale.push(row.get(0)?);
            }
        }
        stale.into_iter().try_for_each(|id| self.remove(shelf, id))?;
        let mut new: Vec<_> = present.into_iter().collect();
        new.sort_unstable();
        // Reading the files takes as long as indexing them.
        let (new, (read, notes)) = (&new, std::sync::mpsc::sync_channel(4));
        std::thread::scope(|scope| {
            scope.spawn(move || {
                new.chunks(READ_AT_ONCE).try_for_each(|some| {
                    read.send(
                        some.iter()
                            .map(|(path, _)| text::head(&text(path), NOTE_CHARS).to_string())
                            .collect::<Vec<_>>(),
                    )
                })
            });
            new.iter()
                .zip(notes.into_iter().flatten())
                .try_for_each(|((path, stamp), note)| self.add(shelf, path, stamp, &note))
        })
    }

    fn remove(&self, shelf: &str, id: i64) -> Result<()> {
        self.database.prepare_cached("DELETE FROM notes WHERE id = ?")?.execute([id])?;
        self.database
            .prepare_cached(&format!("DELETE FROM {} WHERE rowid = ?", table(shelf)))?
            .execute([id])
            .map(drop)
    }

    fn add(&self, shelf: &str, path: &str, stamp: &str, note: &str) -> Result<()> {
        let (yaml, body) = front_matter::split(text::head(note, NOTE_CHARS));
        let is_telling = |line: &&str| {
            ["title:", "subject:", "from", "to:", "name:", "email:"].iter().any(|key| line.starts_with(key))
        };
        let about = yaml
            .unwrap_or_default()
            .lines()
            .filter(is_telling)
            .filter_map(|line| Some(line.split_once(':')?.1));
        let title: Vec<&str> = [names::task_of(names::base(path))].into_iter().chain(about).collect();
        let id = self
            .database
            .prepare_cached("INSERT INTO notes (shelf, path, stamp) VALUES (?, ?, ?)")?
            .insert((shelf, path, stamp))?;
        let sql = format!("INSERT INTO {} (rowid, title, text) VALUES (?, ?, ?)", table(shelf));
        self.database
            .prepare_cached(&sql)?
            .execute((id, title.join(" "), words::spaced(&prose(body))))
            .map(drop)
    }
}

fn text_of(vault: &Vault, path: &str) -> String {
    text::decode(&vault.read(path).ok().flatten().unwrap_or_default()).unwrap_or_default().into()
}

fn table(shelf: &str) -> &'static str {
    TABLES[usize::from(shelf != CURRENT)]
}

/// Without the marks that would be noise in a line of results.
fn prose(body: &str) -> String {
    let lines = body.lines().filter(|line| !line.starts_with("```"));
    let lines: Vec<_> = lines.map(|line| line.trim_start_matches(['#', '>', '-', '*', ' '])).collect();
    lines.join("\n").replace("[[", "").replace("]]", "").replace("**", "")
}
