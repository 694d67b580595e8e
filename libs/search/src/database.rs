//! The passages in SQLite, with a full-text index of their words and their meanings.

use crate::encoder::{self, Encoder, Gist};
use crate::files::File;
use crate::meaning::{self, BuiltIn, Meaning};
use crate::model::Model;
use crate::vector::{self, Vector};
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
    CREATE TABLE IF NOT EXISTS encoded_words (id INTEGER PRIMARY KEY, vectors BLOB);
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
    /// See [`vector::crowding`].
    pub crowding: f32,
}

impl<const N: usize> FromSql for Vector<N> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        FromSql::column_result(value).map(|bytes| Self::from_bytes(&bytes))
    }
}

/// A kind of vector, of which each passage has one.
trait Stored: FromSql {
    const TABLE: &str;
}

impl Stored for Meaning {
    const TABLE: &str = "meanings";
}

impl Stored for Gist {
    const TABLE: &str = "gists";
}

pub struct Database {
    connection: Connection,
    /// As the last search read them, with SQLite's number for that state of the file.
    entries: Option<(i64, Entries)>,
}

/// Every passage, in the order of their ids.
pub struct Entries {
    pub meanings: Vec<Entry<Meaning>>,
    pub gists: Vec<Entry<Gist>>,
}

/// The database at one moment, whatever other processes do to it.
pub struct Snapshot<'a> {
    connection: Transaction<'a>,
    pub entries: &'a Entries,
}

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
        Ok(Self { connection, entries: None })
    }

    /// Encodes the passages that are new. That is slow, so it holds no lock and keeps its work as it goes.
    pub fn encode(&self, encoder: &Encoder) -> Result<()> {
        let sql = "SELECT note, heading, text, id FROM passages WHERE id NOT IN (SELECT id FROM gists)";
        let new: Vec<(PassageId, Passage)> = self
            .connection
            .prepare(sql)?
            .query_map([], |row| Ok((row.get(3)?, passage(row)?)))?
            .collect::<Result<_>>()?;
        for some in new.chunks(ENCODED_AT_ONCE) {
            let texts = some.iter().map(|(_, passage)| encoder.tokens(&passage.with_names()));
            let read = encoder.read_all(&Vec::from_iter(texts));
            let transaction = self.connection.unchecked_transaction()?;
            for ((id, passage), words) in some.iter().zip(read) {
                // Another process may have given the id to another passage meanwhile.
                let sql = "REPLACE INTO gists SELECT id, ?3, NULL FROM passages WHERE id = ?1 AND text = ?2";
                if transaction.prepare_cached(sql)?.execute((
                    id,
                    &passage.text,
                    Gist::of(&words).to_bytes(),
                ))? > 0
                {
                    let bytes: Vec<_> =
                        words.iter().flat_map(|word| word.direction.to_half_bytes()).collect();
                    transaction
                        .prepare_cached("REPLACE INTO encoded_words VALUES (?, ?)")?
                        .execute((id, bytes))?;
                }
            }
            transaction.commit()?;
        }
        if self.connection.prepare("SELECT 1 FROM gists WHERE crowding IS NULL")?.exists([])? {
            let transaction = self.connection.unchecked_transaction()?;
            measure_crowding::<{ encoder::DIMENSIONS }>(&transaction)?;
            transaction.commit()?;
        }
        Ok(())
    }

    pub fn snapshot(&mut self) -> Result<Snapshot<'_>> {
        let connection = self.connection.transaction()?;
        let version = connection.pragma_query_value(None, "data_version", |row| row.get(0))?;
        let known = match self.entries.take().filter(|(known, _)| *known == version) {
            Some(known) => known,
            None => (version, Entries { meanings: entries(&connection)?, gists: entries(&connection)? }),
        };
        Ok(Snapshot { connection, entries: &self.entries.insert(known).1 })
    }
}

impl Snapshot<'_> {
    /// The passages that hold a form of `phrase`, with their BM25, where more is better.
    pub fn matches(&self, phrase: &str) -> Result<Vec<(PassageId, f32)>> {
        let sql = "SELECT rowid, -bm25(words, 2.0, 2.0, 1.0) FROM words WHERE words MATCH ?";
        self.connection.prepare_cached(sql)?.query_map([quoted(phrase)], |row| row.try_into())?.collect()
    }

    /// The passages of the notes whose title holds a form of `word`.
    pub fn titled(&self, word: &str) -> Result<Vec<PassageId>> {
        let sql = "SELECT rowid FROM words WHERE title MATCH ?";
        self.connection.prepare_cached(sql)?.query_map([quoted(word)], |row| row.get(0))?.collect()
    }

    pub fn passage(&self, id: PassageId) -> Result<Passage> {
        self.connection
            .prepare_cached("SELECT note, heading, text FROM passages WHERE id = ?")?
            .query_row([id], passage)
    }

    pub fn encoded_words(&self, id: PassageId) -> Result<Vec<Gist>> {
        let read = |row: &Row| Ok(Gist::all_from_half_bytes(row.get_ref(0)?.as_blob()?));
        self.connection
            .prepare_cached("SELECT vectors FROM encoded_words WHERE id = ?")?
            .query_row([id], read)
    }
}

fn entries<V: Stored>(connection: &Connection) -> Result<Vec<Entry<V>>> {
    let read = |row: &Row| Ok(Entry { id: row.get(0)?, vector: row.get(1)?, crowding: row.get(2)? });
    let sql = format!("SELECT id, vector, ifnull(crowding, 0) FROM {} ORDER BY id", V::TABLE);
    connection.prepare(&sql)?.query_map([], read)?.collect()
}

fn passage(row: &Row) -> Result<Passage> {
    Ok(Passage { note: row.get(0)?, heading: row.get(1)?, text: row.get(2)? })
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
    // One gap has `encode` measure them all again, even if notes were only deleted.
    connection.execute("UPDATE gists SET crowding = NULL WHERE id = (SELECT min(id) FROM gists)", [])?;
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
    let mut measured = rows.iter().zip(vector::crowding(&passages));
    measured.try_for_each(|((id, ..), crowding)| update.execute((id, crowding)).map(drop))
}

fn remove(connection: &Connection, name: &str) -> Result<()> {
    [
        "DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM meanings WHERE id IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM gists WHERE id IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM encoded_words WHERE id IN (SELECT id FROM passages WHERE note = ?)",
        "DELETE FROM passages WHERE note = ?",
        "DELETE FROM notes WHERE name = ?",
    ]
    .iter()
    .try_for_each(|sql| connection.prepare_cached(sql)?.execute([name]).map(drop))
}

fn add(connection: &Connection, file: &File) -> Result<()> {
    // With no stamp stored, it is tried again next time.
    let Some(note) = file.text() else { return Ok(()) };
    let title = words::parted(&cut::title(&file.name, &note));
    for Passage { note, heading, text } in cut::passages(&file.name, &note) {
        let id = connection
            .prepare_cached("INSERT INTO passages (note, heading, text) VALUES (?, ?, ?)")?
            .insert((&note, &heading, &text))?;
        let text = words::priced(text);
        connection
            .prepare_cached("INSERT INTO meanings (id, vector) VALUES (?, ?)")?
            .execute((id, BuiltIn::meaning(&format!("{title} {heading} {text}")).to_bytes()))?;
        connection
            .prepare_cached("INSERT INTO words (rowid, title, heading, text) VALUES (?, ?, ?, ?)")?
            .execute((id, &title, words::parted(&heading), words::parted(&text)))?;
    }
    connection.prepare_cached("INSERT INTO notes VALUES (?, ?)")?.execute((&file.name, &file.stamp)).map(drop)
}
