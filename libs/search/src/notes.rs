//! Search over the whole vault, for the owner's own eyes.

use crate::{Passage, files, words};
use rusqlite::{Connection, Transaction, TransactionBehavior};
use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};
use vault_core::notes::front_matter;
use vault_core::{Error, Folder, Result, Stamp, Vault, names, text};

/// Finished notes have a table of their own, so that their number cannot crowd the others out.
const TABLES: [&str; 2] = ["current", "finished"];
/// Plans repeat their sources, and the rest is not notes.
const UNSEARCHED: [&str; 6] = ["Done", "Plans", "Logs", "Attachments", "Quarantine", "Conversation_Logs"];
const NOTE_CHARS: usize = 20_000;
/// Of a common word's matches, only the newest are ranked.
const RANKED: usize = 1000;

pub struct Notes {
    vault: Vault,
    database: Mutex<Connection>,
}

impl Notes {
    pub fn open(vault: &Vault) -> Result<Self> {
        let path = vault.cache_file("notes-2.sqlite");
        let on_disk = || {
            std::fs::create_dir_all(path.parent()?).ok()?;
            Connection::open(&path).and_then(prepare).ok()
        };
        let cached = (!vault.dry_run())
            .then(|| on_disk().or_else(|| std::fs::remove_file(&path).ok().and_then(|()| on_disk())))
            .flatten();
        let database =
            cached.map_or_else(|| Connection::open_in_memory().and_then(prepare), Ok).map_err(failed)?;
        Ok(Self { vault: vault.clone(), database: Mutex::new(database) })
    }

    /// The notes that hold all the words, or failing that any of them, as they are now.
    pub fn find(&self, query: &str, most: usize) -> Result<Vec<Passage>> {
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let transaction =
            database.transaction_with_behavior(TransactionBehavior::Immediate).map_err(failed)?;
        self.refresh(&transaction).and_then(|()| transaction.commit()).map_err(failed)?;
        let mut terms = words::split(text::head(query, 500));
        if terms.iter().any(|word| words::says_something(word)) {
            terms.retain(|word| words::says_something(word));
        }
        let terms: Vec<String> =
            terms.iter().take(12).map(|word| format!("\"{}\"", word.replace('"', ""))).collect();
        for joint in [" ", " OR "].into_iter().take(terms.len()) {
            let mut found = matches(&database, &terms.join(joint), most).map_err(failed)?;
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            if !found.is_empty() {
                return Ok(found.into_iter().take(most).map(|(_, passage)| passage).collect());
            }
        }
        Ok(Vec::new())
    }

    fn refresh(&self, database: &Transaction) -> rusqlite::Result<()> {
        let vault = &self.vault;
        let places =
            vault.list("").unwrap_or_default().into_iter().filter(|name| !UNSEARCHED.contains(&&**name));
        let is_log = |name: &str| {
            [vault_core::log::RUN_LOG, vault_core::log::PROMPT_HISTORY, "Dashboard.md"].contains(&name)
        };
        let current = places.flat_map(|place| files::under(vault, &place)).filter(|file| !is_log(&file.name));
        self.update(database, 0, current.map(|file| (file.name, file.stamp)).collect())?;
        // `Done/` may be vast, and its notes are not edited, so it is listed only when it has changed.
        let stamp = vault
            .path(Folder::Done.name())
            .metadata()
            .map(|folder| format!("{:?}", Stamp::of(&folder)))
            .unwrap_or_default();
        if database.execute("UPDATE listed SET stamp = ?1 WHERE stamp != ?1", [stamp])? > 0 {
            let finished = vault.notes(Folder::Done).unwrap_or_default();
            // A closed review note only repeats its source.
            let is_review = |name: &String| finished.binary_search(&format!("_source_{name}")).is_ok();
            self.update(
                database,
                1,
                finished
                    .iter()
                    .filter(|name| !is_review(name))
                    .map(|name| (Folder::Done.file(name), String::new()))
                    .collect(),
            )?;
        }
        Ok(())
    }

    fn update(
        &self,
        database: &Transaction,
        shelf: usize,
        mut present: HashMap<String, String>,
    ) -> rusqlite::Result<()> {
        let (table, mut stale) = (TABLES[shelf], HashSet::<i64>::new());
        let mut known = database.prepare_cached("SELECT id, path, stamp FROM notes WHERE shelf = ?")?;
        let mut rows = known.query([shelf as i64])?;
        while let Some(row) = rows.next()? {
            let (path, stamp) = (row.get_ref(1)?.as_str()?, row.get_ref(2)?.as_str()?);
            if present.get(path).is_some_and(|now| now == stamp) {
                _ = present.remove(path)
            } else {
                _ = stale.insert(row.get(0)?)
            }
        }
        for id in stale {
            database.prepare_cached("DELETE FROM notes WHERE id = ?")?.execute([id])?;
            database.prepare_cached(&format!("DELETE FROM {table} WHERE rowid = ?"))?.execute([id])?;
        }
        for (path, stamp) in present {
            let bytes = self.vault.read(&path).ok().flatten().unwrap_or_default();
            let note = text::decode(&bytes).unwrap_or_default();
            let (yaml, body) = front_matter::split(text::head(&note, NOTE_CHARS));
            let is_telling = |line: &&str| {
                ["title:", "subject:", "from", "to:", "name:", "email:"]
                    .iter()
                    .any(|key| line.starts_with(key))
            };
            let about = yaml
                .unwrap_or_default()
                .lines()
                .filter(is_telling)
                .filter_map(|line| line.split_once(':'))
                .map(|(_, value)| value);
            let title: Vec<&str> =
                [names::task_of(path.rsplit('/').next().unwrap_or(&path))].into_iter().chain(about).collect();
            let id = database
                .prepare_cached("INSERT INTO notes (shelf, path, stamp) VALUES (?, ?, ?)")?
                .insert((shelf as i64, &path, stamp))?;
            let row = (id, title.join(" "), words::spaced(&prose(body)));
            database
                .prepare_cached(&format!("INSERT INTO {table} (rowid, title, text) VALUES (?, ?, ?)"))?
                .execute(row)?;
        }
        Ok(())
    }
}

/// Without the marks that would be noise in a line of results.
fn prose(body: &str) -> String {
    let lines = body.lines().filter(|line| !line.starts_with("```"));
    let lines: Vec<_> = lines.map(|line| line.trim_start_matches(['#', '>', '-', '*', ' '])).collect();
    lines.join("\n").replace("[[", "").replace("]]", "").replace("**", "")
}

fn prepare(database: Connection) -> rusqlite::Result<Connection> {
    database.execute_batch(
        "PRAGMA synchronous = OFF;
         CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, shelf INTEGER, path TEXT, stamp TEXT);
         CREATE INDEX IF NOT EXISTS shelves ON notes (shelf);
         CREATE TABLE IF NOT EXISTS listed AS SELECT '' AS stamp;",
    )?;
    let create = |table| {
        format!(
            "CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5 (title, text, tokenize = 'porter unicode61 remove_diacritics 2');"
        )
    };
    database.execute_batch(&TABLES.map(create).concat()).map(|()| database)
}

/// With their ranks, where less is better.
fn matches(database: &Connection, query: &str, most: usize) -> rusqlite::Result<Vec<(f64, Passage)>> {
    let mut found = Vec::new();
    for table in TABLES {
        let ranked = format!(
            "SELECT * FROM (SELECT rowid, bm25({table}, 3.0, 1.0) AS score FROM {table} WHERE {table} MATCH ? ORDER BY rowid DESC LIMIT {RANKED}) ORDER BY score LIMIT ?"
        );
        let shown = format!(
            "SELECT path, snippet({table}, 1, '', '', '…', 40) FROM {table} JOIN notes ON id = {table}.rowid WHERE {table} MATCH ? AND {table}.rowid = ?"
        );
        let best: Vec<(i64, f64)> = database
            .prepare_cached(&ranked)?
            .query_map((query, most as i64), |row| row.try_into())?
            .collect::<Result<_, _>>()?;
        for (id, score) in best {
            let (note, text): (String, String) =
                database.prepare_cached(&shown)?.query_row((query, id), |row| row.try_into())?;
            found.push((
                score,
                Passage {
                    note,
                    heading: String::new(),
                    text: text.split_whitespace().collect::<Vec<_>>().join(" "),
                },
            ));
        }
    }
    Ok(found)
}

fn failed(error: rusqlite::Error) -> Error {
    Error::later(format!(
        "cannot search the vault: {error}. Try again; if it lasts, delete this product's cache folder."
    ))
}
