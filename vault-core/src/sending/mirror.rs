//! A copy of this machine's attempts in its cache folder.
//!
//! A vault that was copied or restored agrees with itself, so only something outside it can show that
//! it lacks a send. The mirror is a help and never needed: losing it loses nothing else.

use super::{Attempt, Ledger};
use crate::Vault;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};

/// While it is open, no copy of the vault sends from this machine.
pub(crate) struct Mirror(Option<File>);

fn path(vault: &Vault, lineage: &str) -> std::path::PathBuf {
    vault.options.cache.join("sent").join(crate::hash::key(&[lineage, vault.machine().name()]) + ".jsonl")
}

impl Mirror {
    /// Takes the outbox's wording of each attempt that it has, so that an erased name is gone here too.
    pub fn reword(&mut self, ledger: &Ledger) {
        let attempts = self.all();
        if self.0.as_ref().is_some_and(|file| file.set_len(0).is_ok()) {
            attempts.iter().for_each(|own| self.add(ledger.get(&own.attempt).unwrap_or(own)));
        }
    }

    /// `lineage` is shared by all copies of a vault.
    pub fn open(vault: &Vault, lineage: &str) -> Self {
        let path = path(vault, lineage);
        if vault.dry_run() {
            return Self(File::open(path).ok());
        }
        let file = fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| File::options().read(true).append(true).create(true).open(path));
        Self(file.and_then(|file| file.lock().map(|()| file)).ok())
    }

    pub fn add(&mut self, attempt: &Attempt) {
        if let Some(file) = &mut self.0 {
            _ = file.write_all(format!("\n{}", attempt.line()).as_bytes());
        }
    }

    pub fn last(&mut self) -> Option<Attempt> {
        self.tail(1 << 16).rsplit(|&byte| byte == b'\n').find_map(Attempt::in_line)
    }

    pub fn all(&mut self) -> Vec<Attempt> {
        self.tail(u64::MAX).split(|&byte| byte == b'\n').filter_map(Attempt::in_line).collect()
    }

    fn tail(&mut self, length: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Some(file) = &mut self.0 {
            let start = file.metadata().map_or(0, |metadata| metadata.len().saturating_sub(length));
            _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut bytes));
        }
        bytes
    }
}
