//! The passages in SQLite, with a full-text index of their words and their meanings.

use crate::encoder::{self, Encoder, Gist};
use crate::files::File;
use crate::meaning::{self, Meaning, Vector};
use crate::{Passage, cut, words};
use rusqlite::types::{FromSql, FromSqlResult, ValueRef};
use rusqlite::{Connection, Result, Row, Transaction, TransactionBehavior};
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, note TEXT, heading TEXT, text TEXT);
    CREATE INDEX IF NOT EXISTS passages_by_note ON passages (note);
    CREATE TABLE IF NOT EXISTS meanings (id INTEGER PRIMARY KEY, vector BLOB, crowding REAL);
    CREATE TABLE IF NOT EXISTS gists (id INTEGER PRIMARY KEY, vector BLOB, crowding REAL);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
        title, heading, text, content = '', contentless_delete = 1,
        tokenize = 'porter unicode61 remove_diacritics 2'
    );";

/// Waiting longer for another process would cost more than indexing in memory.
const PATIENCE: Duration = Duration::from_millis(250);

const ENCODED_AT_ONCE: usize = 200;

pub type PassageId = i64;

/// What the ranking knows of a passage.
pub struct Entry<V> {
    pub id: PassageId,
    pub vector: V,
    /// See [`meaning::crowding`].
    pub crowding: f32,
}

impl<const N: usize> FromSql for Vector<N> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        FromSql::column_result(value).map(|bytes| Self::from_bytes(&bytes))
    }
}

/// A kind of vector, of which each passage has one.
pub trait Stored: FromSql {
    const TABLE: &str;
}

impl Stored for Meaning {
    const TABLE: &str = "meanings";
}

impl Stored for Gist {
    const TABLE: &str = "gists";
}

pub struct Database(Connection);

/// The database at one moment, whatever other processes do to it.
pub struct Snapshot<'a>(Transaction<'a>);

impl Database {
    pub fn at(path: &Path, files: &[File]) -> Result<Self> {
        Self::holding(Connection::open(path)?, files)
    }

    pub fn in_memory(files: &[File]) -> Result<Self> {
        Self::holding(Connection::open_in_memory()?, files)
    }

    fn holding(mut connection: Connection, files: &[File]) -> Result<Self> {
        connection.busy_timeout(PATIENCE)?;
        // A fresh index takes no write lock. A damaged one fails again in `refresh`.
        let is_fresh = stamps(&connection).is_ok_and(|stamps| {
            stamps.len() == files.len()
                && files.iter().all(|file| stamps.get(&file.name) == Some(&file.stamp))
        });
        if !is_fresh {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            refresh(&transaction, files)?;
            transaction.commit()?;
        }
        Ok(Self(connection))
    }

    /// Encodes the passages that are new. That is slow, so it holds no lock and keeps its work as it goes.
    pub fn encode(&self, encoder: &Encoder) -> Result<()> {
        let sql = "SELECT id, note, heading, text FROM passages WHERE id NOT IN (SELECT id FROM gists)";
        let new: Vec<(PassageId, String, String, String)> =
            self.0.prepare(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_>>()?;
        for some in new.chunks(ENCODED_AT_ONCE) {
            let whole = |(_, note, heading, text): &(_, String, _, _)| {
                format!("{}. {heading}. {text}", Path::new(note).file_stem().unwrap_or_default().display())
            };
            let gists = encoder.gists(&some.iter().map(whole).collect::<Vec<_>>());
            let transaction = self.0.unchecked_transaction()?;
            for ((id, .., text), gist) in some.iter().zip(gists) {
                // Another process may have given the id to another passage meanwhile.
                let sql = "REPLACE INTO gists SELECT id, ?3, NULL FROM passages WHERE id = ?1 AND text = ?2";
                transaction.prepare_cached(sql)?.execute((id, text, gist.to_bytes()))?;
            }
            transaction.commit()?;
        }
        if self.0.prepare("SELECT 1 FROM gists WHERE crowding IS NULL")?.exists([])? {
            let transaction = self.0.unchecked_transaction()?;
            measure_crowding::<{ encoder::DIMENSIONS }>(&transaction)?;
            transaction.commit()?;
        }
        Ok(())
    }

    pub fn snapshot(&self) -> Result<Snapshot<'_>> {
        self.0.unchecked_transaction().map(Snapshot)
    }
}

impl Snapshot<'_> {
    /// Every passage, in the order of their ids.
    pub fn entries<V: Stored>(&self) -> Result<Vec<Entry<V>>> {
        let read = |row: &Row| Ok(Entry { id: row.get(0)?, vector: row.get(1)?, crowding: row.get(2)? });
        let sql = format!("SELECT id, vector, ifnull(crowding, 0) FROM {} ORDER BY id", V::TABLE);
        self.0.prepare_cached(&sql)?.query_map([], read)?.collect()
    }

    /// The passages that hold a form of `phrase`, with their BM25, where more is better.
    pub fn matches(&self, phrase: &str) -> Result<Vec<(PassageId, f32)>> {
        let sql = "SELECT rowid, -bm25(words, 2.0, 2.0, 1.0) FROM words WHERE words MATCH ?";
        self.0.prepare_cached(sql)?.query_map([quoted(phrase)], |row| row.try_into())?.collect()
    }

    /// The passages of the notes whose title holds a form of `word`.
    pub fn titled(&self, word: &str) -> Result<Vec<PassageId>> {
        let sql = "SELECT rowid FROM words WHERE title MATCH ?";
        self.0.prepare_cached(sql)?.query_map([quoted(word)], |row| row.get(0))?.collect()
    }

    pub fn passage(&self, id: PassageId) -> Result<Passage> {
        self.0.query_row("SELECT note, heading, text FROM passages WHERE id = ?", [id], |row| {
            Ok(Passage { note: row.get(0)?, heading: row.get(1)?, text: row.get(2)? })
        })
    }
}

fn quoted(phrase: &str) -> String {
    format!("\"{}\"", phrase.replace('"', "\"\""))
}

fn stamps(connection: &Connection) -> Result<HashMap<String, String>> {
    connection.prepare("SELECT name, stamp FROM notes")?.query_map([], |row| row.try_into())?.collect()
}

fn refresh(connection: &Connection, files: &[File]) -> Result<()> {
    connection.execute_batch(TABLES)?;
    let mut stale = stamps(connection)?;
    let mut changed = Vec::new();
    for file in files {
        if stale.get(&file.name) == Some(&file.stamp) {
            stale.remove(&file.name);
        } else {
            changed.push(file);
        }
    }
    stale.keys().try_for_each(|name| remove(connection, name))?;
    changed.into_iter().try_for_each(|file| add(connection, file))?;
    measure_crowding::<{ meaning::DIMENSIONS }>(connection)
}

/// Any note can change the crowding of any other.
fn measure_crowding<const N: usize>(connection: &Connection) -> Result<()>
where
    Vector<N>: Stored,
{
    let table = Vector::<N>::TABLE;
    let sql = format!("SELECT id, note, vector FROM passages JOIN {table} USING (id) ORDER BY note, id");
    let rows: Vec<(PassageId, String, Vector<N>)> =
        connection.prepare(&sql)?.query_map([], |row| row.try_into())?.collect::<Result<_>>()?;
    let passages: Vec<_> = rows.iter().map(|(_, note, vector)| (note.as_str(), vector)).collect();
    let mut update = connection
        .prepare(&format!("UPDATE {table} SET crowding = ?2 WHERE id = ?1 AND crowding IS NOT ?2"))?;
    let mut measured = rows.iter().zip(meaning::crowding(&passages));
    measured.try_for_each(|((id, ..), crowding)| update.execute((id, crowding)).map(drop))
}

fn remove(connection: &Connection, name: &str) -> Result<()> {
    [
        "DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM meanings WHERE id IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM gists WHERE id IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM passages WHERE note = ?",
        "DELETE FROM notes WHERE name = ?",
    ]
    .iter()
    .try_for_each(|sql| connection.prepare_cached(sql)?.execute([name]).map(drop))
}

fn add(connection: &Connection, file: &File) -> Result<()> {
    // With no stamp stored, it is tried again next time.
    let Some(note) = file.text() else { return Ok(()) };
    let title = words::spaced(&cut::title(&file.name, &note));
    for Passage { note, heading, text } in cut::passages(&file.name, &note) {
        let id = connection
            .prepare_cached("INSERT INTO passages (note, heading, text) VALUES (?, ?, ?)")?
            .insert((&note, &heading, &text))?;
        connection
            .prepare_cached("INSERT INTO meanings (id, vector) VALUES (?, ?)")?
            .execute((id, Meaning::of(&format!("{title} {heading} {text}")).to_bytes()))?;
        connection
            .prepare_cached("INSERT INTO words (rowid, title, heading, text) VALUES (?, ?, ?, ?)")?
            .execute((id, &title, words::spaced(&heading), words::spaced(&text)))?;
    }
    connection.prepare_cached("INSERT INTO notes VALUES (?, ?)")?.execute((&file.name, &file.stamp)).map(drop)
}
