//! A committed batch: a list of acts, each safe to repeat after a crash.

use super::{Found, Stamp};
use crate::{At, Error, Result, Vault, names};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub(super) const NAME: &str = "journal";
const UNCOMMITTED: &str = "journal.new";

#[derive(Serialize, Deserialize)]
pub(super) struct Journal(pub Vec<Act>);

#[derive(Serialize, Deserialize)]
pub(super) enum Act {
    /// A staged file, and its place.
    Publish(String, String),
    Replace(String, String),
    Revise(String, String, Stamp),
    Move(AnyPath, Stamp, String),
    Discard(AnyPath, Stamp),
    /// A log, its length before, and the lines to add.
    Append(String, u64, String),
}

/// The name of a dropped file need not be UTF-8.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum AnyPath {
    Text(String),
    Raw(OsString),
}

impl From<PathBuf> for AnyPath {
    fn from(path: PathBuf) -> Self {
        path.into_os_string().into_string().map_or_else(Self::Raw, Self::Text)
    }
}

impl AnyPath {
    fn path(&self) -> &Path {
        match self {
            Self::Text(text) => Path::new(text),
            Self::Raw(raw) => Path::new(raw),
        }
    }
}

impl Journal {
    pub fn left_behind(vault: &Vault) -> Result<Option<Self>> {
        vault.read_json(&vault.machine().staging().join(NAME).to_string_lossy())
    }

    /// Writes the journal under a name that recovery ignores.
    pub fn write(&self, vault: &Vault) -> Result<PathBuf> {
        let path = vault.path(vault.machine().staging()).join(UNCOMMITTED);
        fs::write(&path, serde_json::to_vec(self).expect("acts are plain data")).at("write", &path)?;
        Ok(path)
    }

    /// The commit point: from this rename on, the batch happens.
    pub fn commit(&self, vault: &Vault) -> Result<()> {
        let staging = vault.path(vault.machine().staging());
        fs::rename(staging.join(UNCOMMITTED), staging.join(NAME)).at("write in", &staging)?;
        crash_point();
        system::sync(vault.root(), &[&staging]).at("sync", &staging)
    }

    pub fn apply(&self, vault: &Vault) -> Result<()> {
        let staging = vault.path(vault.machine().staging());
        let mut touched: Vec<&Path> = self.folders().into_iter().collect();
        for act in &self.0 {
            act.apply(vault, &staging).map_err(|error| Error::later(format!("{error} Nothing is lost.")))?;
            crash_point();
            if let Act::Append(log, ..) = act {
                touched.push(Path::new(log));
            }
        }
        touched.retain(|path| vault.path(path).exists());
        system::sync(vault.root(), &touched).at("sync", vault.root())?;
        fs::remove_file(staging.join(NAME)).at("write in", &staging)?;
        crash_point();
        Ok(())
    }

    /// The folders whose entries change, and those above them that may be new.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let paths = self.0.iter().flat_map(|act| match act {
            Act::Publish(_, to) | Act::Replace(_, to) | Act::Revise(_, to, _) | Act::Append(to, ..) => {
                [Some(Path::new(to)), None]
            }
            Act::Move(from, _, to) => [Some(from.path()), Some(Path::new(to))],
            Act::Discard(path, _) => [Some(path.path()), None],
        });
        let parents: std::collections::HashSet<_> =
            paths.flatten().filter_map(Path::parent).map(Path::as_os_str).collect();
        let nested = |folder: &&Path| !folder.as_os_str().is_empty();
        let with_ancestors = |parent| [parent].into_iter().chain(Path::ancestors(parent).filter(nested));
        parents.into_iter().map(Path::new).flat_map(with_ancestors).collect()
    }
}

impl Act {
    fn apply(&self, vault: &Vault, staging: &Path) -> Result<()> {
        let unchanged = |path: &AnyPath, stamp| Found { path: path.path().into(), stamp }.is_unchanged(vault);
        let (done, path) = match self {
            Self::Publish(staged, to) => (place(&staging.join(staged), vault, to), Path::new(to)),
            Self::Replace(staged, to) => (fs::rename(staging.join(staged), vault.path(to)), Path::new(to)),
            Self::Revise(staged, to, stamp) if unchanged(&AnyPath::Text(to.clone()), *stamp) => {
                (fs::rename(staging.join(staged), vault.path(to)), Path::new(to))
            }
            Self::Move(from, stamp, to) if unchanged(from, *stamp) => {
                (place(&vault.path(from.path()), vault, to), from.path())
            }
            Self::Discard(file, stamp) if unchanged(file, *stamp) => {
                (fs::remove_file(vault.path(file.path())), file.path())
            }
            // Already done, or the owner has saved a newer version, which stays for the next pass.
            Self::Revise(..) | Self::Move(..) | Self::Discard(..) => return Ok(()),
            Self::Append(to, length, lines) => {
                (append(&vault.path(to), *length, lines.as_bytes()), Path::new(to))
            }
        };
        done.or_absent("write", path).map(drop)
    }
}

/// Renames without overwriting. A source that has gone was placed before a crash.
fn place(from: &Path, vault: &Vault, to: &str) -> io::Result<()> {
    let target = vault.path(to);
    match system::rename_new(from, &target) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            place(from, vault, &names::free_file(to, |name| vault.has(name)))
        }
        Err(error) if error.kind() == ErrorKind::NotFound && from.exists() => {
            fs::create_dir_all(target.parent().unwrap_or(vault.root()))?;
            system::rename_new(from, &target)
        }
        done => done,
    }
}

/// Appends those of `lines` that are not there yet. It never cuts a log.
fn append(path: &Path, length_before: u64, lines: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut present = Vec::new();
    file.seek(SeekFrom::Start(length_before))?;
    file.read_to_end(&mut present)?;
    if let Some(missing) = lines.strip_prefix(&*present).filter(|_| !present.is_empty()) {
        return file.write_all(missing);
    }
    let agreed = present.iter().zip(lines).take_while(|(old, new)| old == new).count();
    let whole = lines[..agreed].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    file.write_all(&lines[whole..])
}

/// In debug builds, `EMPLOYEE_CRASH_AT=N` ends the process at the Nth of these, as a kill would.
pub(super) fn crash_point() {
    #[cfg(debug_assertions)]
    {
        use std::sync::LazyLock;
        use std::sync::atomic::{AtomicU64, Ordering};
        static CHOSEN: LazyLock<Option<u64>> =
            LazyLock::new(|| std::env::var("EMPLOYEE_CRASH_AT").ok()?.parse().ok());
        static PASSED: AtomicU64 = AtomicU64::new(1);
        if *CHOSEN == Some(PASSED.fetch_add(1, Ordering::Relaxed)) {
            std::process::exit(137);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interrupted_append_is_finished_and_never_repeated() {
        let path = std::env::temp_dir().join(crate::hash::unique());
        for (before, left_by_crash, expected) in [
            ("a\n", "", "a\nb\nc\n"),
            ("a\n", "b\nc", "a\nb\nc\n"),
            ("a\n", "b\nc\n", "a\nb\nc\n"),
            ("a\n", "b\n\0\0", "a\nb\n\0\0\nc\n"),
            ("torn", "", "torn\nb\nc\n"),
        ] {
            fs::write(&path, format!("{before}{left_by_crash}")).unwrap();
            append(&path, before.len() as u64, b"b\nc\n").unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        }
        fs::remove_file(path).unwrap();
    }
}
