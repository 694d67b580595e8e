//! What has been seen, looked up by key without reading history.
//!
//! Each machine appends `<key> <value>` lines to its own files, one for each first two digits of the key.

use crate::layout::SEEN;
use crate::{Batch, Result, Vault, hash};
use std::collections::HashMap;

const KEY_DIGITS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub(crate) u64);

impl Key {
    pub fn of(parts: &[&str]) -> Self {
        Self(u64::from_str_radix(&hash::key(parts)[..KEY_DIGITS], 16).expect("a hash is hex"))
    }

    /// A mail that an older vault took. It never noted the account.
    pub fn of_imported_gmail(id: &str) -> Self {
        Self::of(&["imported gmail", id])
    }

    /// The key of the same thing in another role.
    pub fn as_kind(self, kind: &str) -> Self {
        Self::of(&[kind, &self.0.to_string()])
    }

    fn shard(self) -> u8 {
        (self.0 >> 56) as u8
    }
}

pub struct Register<'v> {
    vault: &'v Vault,
    folder: &'static str,
    shards: HashMap<u8, Shard>,
}

#[derive(Default)]
struct Shard {
    text: String,
    /// Where each key's values start.
    values: HashMap<Key, Vec<usize>>,
    /// The length of its files once our own additions are committed.
    bytes: u64,
}

impl Shard {
    fn push(&mut self, lines: &str) {
        let mut at = self.text.len();
        self.text.push_str(lines);
        self.bytes += lines.len() as u64;
        // A line without its end was torn, and comes again whole.
        for line in lines.split_inclusive('\n') {
            let key = line.get(..KEY_DIGITS).and_then(|key| u64::from_str_radix(key, 16).ok());
            if let Some(key) = key.filter(|_| line.ends_with('\n')) {
                self.values.entry(Key(key)).or_default().push(at + KEY_DIGITS);
            }
            at += line.len();
        }
    }
}

fn path(folder: &str, machine: &str, shard: u8) -> String {
    format!("{folder}/{machine}/{shard:02x}.txt")
}

impl<'v> Register<'v> {
    pub fn new(vault: &'v Vault) -> Self {
        Self::within(vault, SEEN)
    }

    pub(super) fn within(vault: &'v Vault, folder: &'static str) -> Self {
        Self { vault, folder, shards: HashMap::new() }
    }

    fn shard(&mut self, key: Key) -> Result<&mut Shard> {
        if !self.shards.contains_key(&key.shard()) {
            let mut shard = Shard::default();
            for machine in self.vault.list(self.folder)? {
                shard.push(&String::from_utf8_lossy(
                    &self.vault.read(&path(self.folder, &machine, key.shard()))?.unwrap_or_default(),
                ));
            }
            self.shards.insert(key.shard(), shard);
        }
        Ok(self.shards.entry(key.shard()).or_default())
    }

    /// Each machine's values, oldest first.
    pub fn get(&mut self, key: Key) -> Result<impl DoubleEndedIterator<Item = &str>> {
        let Shard { text, values, .. } = &*self.shard(key)?;
        Ok(values
            .get(&key)
            .into_iter()
            .flatten()
            .map(|&at| text[at..].lines().next().unwrap_or_default().trim()))
    }

    /// `value` is one line.
    pub fn add(&mut self, batch: &mut Batch, key: Key, value: &str) -> Result<()> {
        let line = format!("{:016x} {value}\n", key.0);
        self.shard(key)?.push(&line);
        batch.append(path(self.folder, self.vault.machine().name(), key.shard()), &line);
        Ok(())
    }

    /// Forgets what another process has added to since it was read.
    pub fn refresh(&mut self) -> Result<()> {
        let (vault, folder, machines) = (self.vault, self.folder, self.vault.list(self.folder)?);
        let length = |machine: &String, shard| {
            vault.path(path(folder, machine, shard)).metadata().map_or(0, |file| file.len())
        };
        self.shards.retain(|&id, shard| {
            shard.bytes == machines.iter().map(|machine| length(machine, id)).sum::<u64>()
        });
        Ok(())
    }
}
