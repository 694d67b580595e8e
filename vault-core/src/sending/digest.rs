//! Just enough of the outboxes to tell that a draft repeats nothing, so that a send need not read them.
//!
//! It is a cache. It counts only while every outbox is the very version that it was made from.

use super::ledger::Mark;
use super::{Attempt, Ledger, State};
use crate::log::{Key, OUTBOX};
use crate::time::{self, Time};
use crate::{Result, Stamp, Vault, hash};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;

const CACHE: &str = "outbox-digest";

pub(super) type Versions = BTreeMap<String, Option<(Stamp, (i64, i64))>>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Digest {
    pub of: Versions,
    pub mark: Mark,
    /// The attempts that may have gone out lately, or after `since`.
    recent: BTreeMap<String, Time>,
    since: Time,
    /// Of each attempt's own id, its draft's, its words and its approval. Sorted.
    #[serde(skip)]
    keys: Vec<u64>,
}

pub(super) fn versions(vault: &Vault) -> Result<Versions> {
    let stamp = |path: String| {
        (
            path.clone(),
            vault.path(path).metadata().ok().map(|file| (Stamp::of(&file), system::changed_at(&file))),
        )
    };
    Ok(vault.log_folders()?.into_iter().map(|folder| stamp(format!("{folder}/{OUTBOX}"))).collect())
}

fn keys(attempt: &Attempt) -> [u64; 4] {
    [&attempt.attempt, &attempt.id, &attempt.words, &attempt.approval].map(|key| Key::of(&[key]).0)
}

fn an_hour_ago() -> Time {
    time::now() - TimeDelta::hours(1)
}

impl Digest {
    pub fn new(of: Versions, ledger: &Ledger) -> Self {
        let mut digest = Self { of, mark: ledger.mark(), since: an_hour_ago(), ..Self::default() };
        digest.keys = ledger.attempts.iter().flat_map(keys).collect();
        digest.keys.sort_unstable();
        ledger.attempts.iter().for_each(|attempt| digest.time(attempt));
        digest
    }

    pub fn cached(vault: &Vault, of: &Versions) -> Option<Self> {
        let bytes = fs::read(vault.cache_file(CACHE)).ok()?;
        // A key lost to a power cut would let a repeat through.
        let (sum, rest) =
            bytes.split_at_checked(64).filter(|(sum, rest)| *sum == hash::sha256(rest).as_bytes())?;
        let (head, keys) = bytes[sum.len()..].split_at(memchr::memchr(b'\n', rest)? + 1);
        let keys = keys.as_chunks().0.iter().map(|&key| u64::from_le_bytes(key)).collect();
        let digest = Self { keys, ..serde_json::from_slice(head).ok()? };
        (digest.of == *of && digest.since <= an_hour_ago()).then_some(digest)
    }

    pub fn store(mut self, vault: &Vault) {
        self.since = self.since.max(an_hour_ago());
        self.recent.retain(|_, at| *at > self.since);
        let mut bytes = serde_json::to_vec(&self).expect("a digest is plain data");
        bytes.push(b'\n');
        bytes.extend_from_slice(
            self.keys.iter().map(|key| key.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        );
        vault.cache_bytes(CACHE, &[hash::sha256(&bytes).as_bytes(), &bytes].concat());
    }

    pub fn note(&mut self, attempt: &Attempt) {
        if attempt.state == State::Intent {
            self.mark = Mark { attempts: self.mark.attempts + 1, last: Some(attempt.attempt.clone()) };
        }
        for key in keys(attempt) {
            if let Err(place) = self.keys.binary_search(&key) {
                self.keys.insert(place, key);
            }
        }
        self.time(attempt);
    }

    fn time(&mut self, attempt: &Attempt) {
        if attempt.state.may_have_gone() && attempt.at > self.since {
            self.recent.insert(attempt.attempt.clone(), attempt.at);
        } else {
            self.recent.remove(&attempt.attempt);
        }
    }

    /// `false` is certain.
    pub fn may_know(&self, key: &str) -> bool {
        self.keys.binary_search(&Key::of(&[key]).0).is_ok()
    }

    pub fn covers(&self, mark: &Mark) -> bool {
        self.mark.attempts >= mark.attempts && mark.last.as_ref().is_none_or(|last| self.may_know(last))
    }

    /// Sends within an hour of `now`, on either side in case the clock was set back.
    pub fn sends_around(&self, now: Time) -> usize {
        self.recent.values().filter(|&&at| (now - at).abs() < TimeDelta::hours(1)).count()
    }
}
