//! Hash-chained JSON lines.
//!
//! A line ends `,"prev":"P","chain":"H"}`. P is the hash of the line before, and H is the first 128 bits
//! of SHA-256 over the line up to `,"chain"`.
//!
//! A line that `employee forget` has rewritten keeps P and H, and has `,"seal":"S"` before them. S is the same
//! hash over the new line without that field, and a later line must list it.

use crate::{At, Result};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

const HASH_DIGITS: usize = 32;
/// What a machine's first line follows.
pub const START: &str = "00000000000000000000000000000000";
const PREV: &str = ",\"prev\":\"";
const HASH: &str = "\",\"chain\":\"";
const SEAL: &str = ",\"seal\":\"";
const TRAILER: usize = PREV.len() + HASH.len() + 2 * HASH_DIGITS + "\"}".len();

fn digest(signed: &[u8]) -> String {
    hex::encode(&Sha256::digest(signed)[..HASH_DIGITS / 2])
}

/// Chains JSON objects, each of which starts with `ts`, after `head`.
pub(crate) fn extend(head: Option<String>, records: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut head = head.unwrap_or_else(|| START.to_string());
    let mut lines = String::new();
    for record in records {
        let (start, record) = (lines.len(), record.as_ref());
        lines.extend([&record[..record.len() - 1], PREV, &head, HASH]);
        head = digest(&lines.as_bytes()[start..lines.len() - HASH.len() + 1]);
        lines.extend([&head, "\"}\n"]);
    }
    lines
}

/// A line that has its trailer.
pub struct Link<'a> {
    pub line: &'a [u8],
    pub prev: &'a str,
    pub hash: &'a str,
}

impl<'a> Link<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = line.trim_ascii_end();
        let trailer = str::from_utf8(&line[line.len().checked_sub(TRAILER)?..]).ok()?;
        let (prev, rest) = trailer.strip_prefix(PREV)?.split_at_checked(HASH_DIGITS)?;
        Some(Self { line, prev, hash: rest.strip_prefix(HASH)?.strip_suffix("\"}")? })
    }

    pub fn is_intact(&self) -> bool {
        digest(&self.line[..self.line.len() - TRAILER + PREV.len() + HASH_DIGITS + 1]) == self.hash
    }

    fn split(&self) -> (&'a [u8], &'a [u8]) {
        self.line.split_at(self.line.len() - TRAILER)
    }

    /// The seal of a line that was rewritten, and not changed since.
    pub fn seal(&self) -> Option<&'a str> {
        let (fields, trailer) = self.split();
        let (fields, field) =
            fields.split_at_checked(fields.len().checked_sub(SEAL.len() + HASH_DIGITS + 1)?)?;
        let seal = str::from_utf8(field).ok()?.strip_prefix(SEAL)?.strip_suffix('"')?;
        (digest(&[fields, trailer].concat()) == seal).then_some(seal)
    }

    /// A line with other fields that takes this one's place in the chain, and its seal.
    pub fn rewritten(&self, mut fields: Map<String, Value>) -> (String, String) {
        fields.retain(|key, _| !["seal", "prev", "chain"].contains(&&**key));
        let (record, trailer) = (Value::from(fields).to_string(), String::from_utf8_lossy(self.split().1));
        let fields = &record[..record.len() - 1];
        let seal = digest(format!("{fields}{trailer}").as_bytes());
        (format!("{fields}{SEAL}{seal}\"{trailer}"), seal)
    }
}

pub(crate) fn head(path: &Path) -> Result<Option<String>> {
    Ok(last_line(path)?.and_then(|line| Some(Link::parse(&line)?.hash.to_string())))
}

/// A file's last whole line, read from its end.
pub(crate) fn last_line(path: &Path) -> Result<Option<Vec<u8>>> {
    let Some(mut file) = File::open(path).or_absent("read", path)? else { return Ok(None) };
    let length = file.metadata().at("read", path)?.len();
    let mut window = 4096;
    loop {
        let mut tail = Vec::new();
        let start = SeekFrom::Start(length.saturating_sub(window));
        file.seek(start).and_then(|_| file.read_to_end(&mut tail)).at("read", path)?;
        let last = tail.rsplit(|&byte| byte == b'\n').find_map(Link::parse).map(|link| link.line.to_vec());
        if last.is_some() || window >= length {
            return Ok(last);
        }
        window *= 16;
    }
}

/// Follows a chain through one or more files.
pub struct Walk {
    expected: String,
    /// The number and seal of each rewritten line, until the caller takes them.
    pub sealed: Vec<(usize, String)>,
}

/// Where and how a chain is broken.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {what}")]
pub struct Break {
    pub line: usize,
    pub what: &'static str,
}

impl Walk {
    pub fn from(head: &str) -> Self {
        Self { expected: head.to_string(), sealed: Vec::new() }
    }

    pub fn head(&self) -> &str {
        &self.expected
    }

    /// Hands each intact line and its number to `visit`, and returns the breaks.
    pub fn file<'a>(&mut self, bytes: &'a [u8], mut visit: impl FnMut(usize, &'a [u8])) -> Vec<Break> {
        let mut breaks = Vec::new();
        for (line, text) in (1..).zip(lines(bytes)) {
            let mut broken = |what| breaks.push(Break { line, what });
            let Some(link) = Link::parse(text) else {
                if !is_torn(text) {
                    broken("this line is not part of the chain; it was changed or added");
                }
                continue;
            };
            if let Some(seal) = link.seal() {
                self.sealed.push((line, seal.into()));
            }
            if !link.is_intact() && link.seal().is_none() {
                broken("this line was changed");
            } else {
                if link.prev != self.expected {
                    broken("the line before this one was removed or changed, or lines were reordered");
                }
                visit(line, link.line);
            }
            link.hash.clone_into(&mut self.expected);
        }
        breaks
    }
}

/// Like `split`, but faster.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]);
    ends.scan(0, |start, end| Some(&bytes[std::mem::replace(start, end + 1)..end]))
}

/// A crash leaves the start of a line, perhaps with zeros, but never a whole record.
fn is_torn(line: &[u8]) -> bool {
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
    let opening = b"{\"ts\":";
    (opening.starts_with(written) || written.starts_with(opening))
        && serde_json::from_slice::<serde::de::IgnoredAny>(written).is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines() -> Vec<String> {
        extend(None, (0..4).map(|n| format!("{{\"ts\":\"t\",\"n\":{n}}}")))
            .lines()
            .map(String::from)
            .collect()
    }

    fn broken_lines(lines: &[String]) -> Vec<usize> {
        Walk::from(START)
            .file(lines.join("\n").as_bytes(), |_, _| {})
            .iter()
            .map(|found| found.line)
            .collect()
    }

    #[test]
    fn a_change_a_removal_and_a_swap_are_found() {
        assert!(broken_lines(&lines()).is_empty());
        let mut changed = lines();
        changed[3] = changed[3].replace("\"n\":3", "\"n\":9");
        assert_eq!(broken_lines(&changed), [4]);
        let mut removed = lines();
        removed.remove(0);
        assert_eq!(broken_lines(&removed), [1]);
        let mut swapped = lines();
        swapped.swap(1, 2);
        assert_eq!(broken_lines(&swapped)[0], 2);
    }

    #[test]
    fn a_line_torn_anywhere_is_no_alarm() {
        let whole = lines();
        for length in 0..whole[2].len() {
            let mut torn = whole.clone();
            torn.insert(2, whole[2][..length].to_string());
            assert!(broken_lines(&torn).is_empty(), "{length}");
        }
    }

    #[test]
    fn an_unchained_record_is_no_torn_line() {
        let mut added = lines();
        added.push("{\"ts\":\"t\",\"event\":\"file_approved\"}".to_string());
        assert_eq!(broken_lines(&added), [5]);
    }
}
