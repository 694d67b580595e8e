use crate::layout::{MACHINES, MARKER};
use crate::{At, Error, Folder, Machine, Result, log, names};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

/// The newest vault format that this build reads.
const FORMAT: u32 = 1;

#[derive(Clone)]
pub struct Options {
    /// The program's name in `run_log.md`.
    pub component: &'static str,
    pub machine: Machine,
    /// The user's cache folder for this product.
    pub cache: PathBuf,
    /// Nothing is written and nothing is sent.
    pub dry_run: bool,
}

#[derive(Clone)]
pub struct Vault {
    root: PathBuf,
    pub(crate) options: Options,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Marker {
    format: u32,
    first_machine: Option<String>,
}

impl Vault {
    /// Whether `folder` looks like a vault, ours or one of the Python systems'.
    pub fn is_at(folder: &Path) -> bool {
        [Folder::NeedsAction.name(), crate::notes::Handbook::FILE]
            .iter()
            .any(|name| folder.join(name).exists())
    }

    pub fn open(root: &Path, options: Options) -> Result<Self> {
        if !root.is_dir() {
            let root = root.display();
            return Err(Error::usage(format!(
                "there is no vault at {root}. `employee` sets one up, and `employee init {root}` makes a bare one. Or name yours with --vault or VAULT_PATH."
            )));
        }
        let vault = Self { root: root.canonicalize().at("open", root)?, options };
        if let Some(Marker { format, .. }) = vault.read_json(MARKER)?
            && format > FORMAT
        {
            return Err(Error::usage(format!(
                "{} has vault format {format}, and this build reads up to {FORMAT}. Install a newer release.",
                root.display()
            )));
        }
        for folder in Folder::ALL.map(|folder| vault.path(folder.name())) {
            if !vault.dry_run() && !folder.is_dir() {
                fs::create_dir_all(&folder).at("make", &folder)?;
                // Without it git drops the empty folder, or takes one move for a rename of the whole folder.
                fs::write(folder.join(".gitkeep"), "").at("write in", &folder)?;
            }
        }
        Ok(vault)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn machine(&self) -> &Machine {
        &self.options.machine
    }

    pub fn dry_run(&self) -> bool {
        self.options.dry_run
    }

    pub fn has(&self, relative: &str) -> bool {
        self.path(relative).symlink_metadata().is_ok()
    }

    /// The names in a folder, sorted, without hidden ones.
    pub fn list(&self, folder: &str) -> Result<Vec<String>> {
        self.list_where(folder, |_| true)
    }

    /// The Markdown notes in a folder, sorted.
    pub fn notes(&self, folder: Folder) -> Result<Vec<String>> {
        let mut notes = self.list_where(folder.name(), |kind| kind.is_file())?;
        notes.retain(|name| names::is_note(name));
        Ok(notes)
    }

    fn list_where(&self, folder: &str, wanted: impl Fn(fs::FileType) -> bool) -> Result<Vec<String>> {
        let path = self.path(folder);
        let mut names = Vec::new();
        for entry in fs::read_dir(&path).or_absent("list", &path)?.into_iter().flatten() {
            let entry = entry.at("list", &path)?;
            if let Ok(name) = entry.file_name().into_string()
                && !name.starts_with('.')
                && entry.file_type().is_ok_and(&wanted)
            {
                names.push(name);
            }
        }
        names.sort_unstable();
        Ok(names)
    }

    pub fn read(&self, relative: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path(relative);
        fs::read(&path).or_absent("read", &path)
    }

    pub fn read_json<T: DeserializeOwned>(&self, relative: &str) -> Result<Option<T>> {
        let damaged = |error| {
            Error::failed(format!(
                "{relative} is damaged ({error}). Restore it from a backup or from git, or delete it."
            ))
        };
        self.read(relative)?.map(|bytes| serde_json::from_slice(&bytes).map_err(damaged)).transpose()
    }

    /// What this machine stored with [`crate::Batch::remember`].
    pub fn recall<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        Ok(self.read_json(&self.own_log(name)?)?.unwrap_or_default())
    }

    /// A file of this machine's: the vault's first machine uses `Logs/`, the others a folder in it.
    pub(crate) fn own_log(&self, name: &str) -> Result<String> {
        let first = self.read_json::<Marker>(MARKER)?.and_then(|marker| marker.first_machine);
        Ok(match first {
            Some(first) if first != self.machine().name() => format!("Logs/{}/{name}", self.machine()),
            _ if [log::RUN_LOG, log::PROMPT_HISTORY].contains(&name) => name.to_string(),
            _ => Folder::Logs.file(name),
        })
    }

    pub fn is_own_log_folder(&self, folder: &str) -> bool {
        folder.starts_with(Folder::Logs.name())
            && self.own_log("").is_ok_and(|own| own.trim_end_matches('/') == folder)
    }

    /// A folder for temporary files, on the vault's own disk.
    pub fn scratch(&self) -> Result<PathBuf> {
        let folder = self.path(self.machine().staging()).with_file_name("");
        fs::create_dir_all(&folder).at("make", &folder).map(|()| folder)
    }

    /// Ends the names that two machines could both give before they sync. The first machine needs none.
    pub fn machine_suffix(&self) -> Result<String> {
        let is_first = self.own_log(log::RUN_LOG)? == log::RUN_LOG;
        Ok(if is_first { String::new() } else { format!("_{}", self.machine()) })
    }

    /// The marker that makes this the vault's first machine, unless it has one.
    pub(crate) fn first_marker(&self) -> Result<Option<Marker>> {
        let claimed = self.read_json::<Marker>(MARKER)?.is_some_and(|marker| marker.first_machine.is_some());
        Ok((!claimed).then(|| Marker { format: FORMAT, first_machine: Some(self.machine().to_string()) }))
    }

    /// Every machine's log folder.
    pub fn log_folders(&self) -> Result<Vec<String>> {
        let others = self.list(MACHINES)?.into_iter().map(|file| Folder::Logs.file(names::stem(&file)));
        Ok([Folder::Logs.name().to_string()].into_iter().chain(others).collect())
    }

    /// When this copy of the vault was first written to.
    pub fn created(&self) -> Option<crate::time::Time> {
        self.path(MARKER).metadata().and_then(|marker| marker.modified()).ok().map(Into::into)
    }
}
