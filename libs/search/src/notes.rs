//! Search over the whole vault, for the owner's own eyes.

use crate::shelves::{self, Shelves, TABLES, prepare};
use crate::{Passage, words};
use rusqlite::{Connection, TransactionBehavior};
use std::sync::{Mutex, PoisonError};
use system::Changes;
use vault_core::{Error, Result, Vault, text};

const CACHE: &str = "notes-3.sqlite";
/// Of a common word's matches, only the newest are ranked.
const RANKED: usize = 1000;

pub struct Notes {
    vault: Vault,
    /// With what has changed since it was brought up to date, if that is known.
    index: Mutex<(Connection, Option<Changes>)>,
}

fn connect(vault: &Vault) -> Result<Connection> {
    let path = vault.cache_file(CACHE);
    let on_disk = || {
        std::fs::create_dir_all(path.parent()?).ok()?;
        Connection::open(&path).and_then(prepare).ok()
    };
    let cached = (!vault.dry_run())
        .then(|| on_disk().or_else(|| std::fs::remove_file(&path).ok().and_then(|()| on_disk())))
        .flatten();
    cached.map_or_else(|| Connection::open_in_memory().and_then(prepare), Ok).map_err(failed)
}

impl Notes {
    pub fn open(vault: &Vault) -> Result<Self> {
        Ok(Self { vault: vault.clone(), index: Mutex::new((connect(vault)?, None)) })
    }

    /// The notes that hold all the words, or failing that any of them, as they are now.
    pub fn find(&self, query: &str, most: usize) -> Result<Vec<Passage>> {
        let (database, changes) = &mut *self.index.lock().unwrap_or_else(PoisonError::into_inner);
        if database.path().is_some_and(|path| !path.is_empty() && !std::path::Path::new(path).exists()) {
            (*database, *changes) = (connect(&self.vault)?, None);
        }
        self.refresh(database, changes).inspect_err(|_| *changes = None).map_err(failed)?;
        let mut terms = words::split(text::head(query, 500));
        if terms.iter().any(|word| words::says_something(word)) {
            terms.retain(|word| words::says_something(word));
        }
        let terms: Vec<String> =
            terms.iter().take(12).map(|word| format!("\"{}\"", word.replace('"', ""))).collect();
        for joint in [" ", " OR "].into_iter().take(terms.len()) {
            let mut found = matches(database, &terms.join(joint), most).map_err(failed)?;
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            if !found.is_empty() {
                return Ok(found.into_iter().take(most).map(|(_, passage)| passage).collect());
            }
        }
        Ok(Vec::new())
    }

    fn refresh(&self, database: &mut Connection, changes: &mut Option<Changes>) -> rusqlite::Result<()> {
        let (vault, changed) = (&self.vault, changes.as_mut().and_then(Changes::take));
        let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let shelves = Shelves { vault, database: &transaction };
        match changed {
            Some(paths) => shelves.look_at(paths)?,
            None => {
                // First, so that nothing falls in between.
                *changes = Changes::in_folders(vault.root(), shelves::folders(vault));
                shelves.look_at_all()?;
            }
        }
        transaction.commit()
    }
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
