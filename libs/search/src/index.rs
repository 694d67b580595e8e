//! An index of files cut into passages. It is a cache, so no trouble with its file is an error.

use crate::Passage;
use crate::choose::{Reach, choose};
use crate::database::Database;
use crate::encoder::Encoder;
use crate::files::File;
use rusqlite::ErrorCode::{DatabaseBusy, DatabaseLocked};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use vault_core::{Error, Result, Vault};

/// Raise it when the tables, the cutting or the models change, so that two releases never share a file.
const FORMAT: u32 = 5;

pub struct Index {
    files: Vec<File>,
    encoder: Option<Encoder>,
    /// `None` in a dry run, unless that would encode every note again.
    cache: Option<PathBuf>,
    database: Mutex<Database>,
}

impl Index {
    pub fn open(vault: &Vault, name: &str, files: Vec<File>, encoder: Option<Encoder>) -> Result<Self> {
        let cache = (!vault.dry_run() || encoder.is_some())
            .then(|| vault.cache_file(&format!("{name}-{FORMAT}.sqlite")));
        let database = match cache.as_deref().and_then(|cache| on_disk(cache, &files)) {
            Some(database) => database,
            None => Database::in_memory(&files).map_err(failed)?,
        };
        // If that fails, the search does without the encoder.
        let encoder = encoder.filter(|encoder| database.encode(encoder).is_ok());
        Ok(Self { files, encoder, cache, database: Mutex::new(database) })
    }

    pub fn passages(&self, mail: &str, most: usize, reach: Reach) -> Result<Vec<Passage>> {
        let search = |database: &mut Database| -> rusqlite::Result<Vec<Passage>> {
            let snapshot = database.snapshot()?;
            choose(&snapshot, self.encoder.as_ref(), mail, most, reach)?
                .into_iter()
                .map(|id| snapshot.passage(id))
                .collect()
        };
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let error = match search(&mut database) {
            Ok(passages) => return Ok(passages),
            Err(error) => error,
        };
        // Damage deep in the file shows only now. The next process makes a new one.
        if let Some(cache) = self.cache.as_ref().filter(|_| !is_busy(&error)) {
            _ = fs::remove_file(cache);
        }
        *database = Database::in_memory(&self.files).map_err(failed)?;
        search(&mut database).map_err(failed)
    }
}

fn on_disk(cache: &Path, files: &[File]) -> Option<Database> {
    fs::create_dir_all(cache.parent()?).ok()?;
    match Database::at(cache, files) {
        Ok(database) => Some(database),
        Err(error) if is_busy(&error) => None,
        Err(_) => fs::remove_file(cache).ok().and_then(|()| Database::at(cache, files).ok()),
    }
}

/// Another process holds the file, which is otherwise sound.
fn is_busy(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(DatabaseBusy | DatabaseLocked))
}

fn failed(error: rusqlite::Error) -> Error {
    Error::later(format!("cannot search the notes: {error}. Free some memory, then run this again."))
}
