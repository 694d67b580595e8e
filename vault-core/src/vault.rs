use crate::layout::{MACHINES, MARKER};
use crate::notes::Item;
use crate::{At, Error, Folder, Machine, Result, hash, log, names, system};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::Write;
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

/// Held while a process plays a role; the kernel frees it when the process dies.
pub struct Lock(#[expect(unused, reason = "dropping it unlocks")] Option<File>);

impl Vault {
    /// Whether `folder` looks like a vault, ours or one of the originals'.
    pub fn is_at(folder: &Path) -> bool {
        [Folder::NeedsAction.name(), crate::notes::Handbook::FILE]
            .iter()
            .any(|name| folder.join(name).exists())
    }

    pub fn open(root: &Path, options: Options) -> Result<Self> {
        if !root.is_dir() {
            let root = root.display();
            return Err(Error::usage(format!(
                "there is no vault at {root}. Make one with `employee init {root}`, or name yours with --vault."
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

    /// The note that the owner means: the one with this name, else the only one whose name starts so.
    /// A path in one of the folders will do too.
    pub fn named(&self, folders: &[Folder], typed: &str) -> Result<Option<(Folder, String)>> {
        let typed = names::unlink(typed);
        let (parent, wanted) =
            typed.rsplit_once(['/', '\\']).map_or((None, typed), |(parent, name)| (Some(parent), name));
        let folders = folders
            .iter()
            .filter(|folder| !wanted.is_empty() && parent.is_none_or(|p| p.ends_with(folder.name())));
        let (lower, exact) = (wanted.to_lowercase(), [wanted.to_string(), format!("{wanted}.md")]);
        for &folder in folders {
            if let Some(name) = exact.iter().find(|name| names::is_note(name) && self.has(&folder.file(name)))
            {
                return Ok(Some((folder, name.clone())));
            }
            let mut matches = self.notes(folder)?;
            matches.retain(|name| name.to_lowercase().starts_with(&lower));
            if matches.len() > 1 {
                let (all, some) = (matches.len(), matches[..matches.len().min(5)].join(", "));
                return Err(Error::failed(format!(
                    "{all} names start with {wanted}: {some}. Type more of one."
                )));
            } else if let Some(name) = matches.pop() {
                return Ok(Some((folder, name)));
            }
        }
        Ok(None)
    }

    /// Like [`Vault::named`], for a note that must be there.
    pub fn waiting(&self, folders: &[Folder], typed: &str) -> Result<Item> {
        let found = self.named(folders, typed)?.map(|(folder, name)| Item::load(self, folder, &name));
        let missing = || {
            Error::failed(format!("nothing in {} is called {typed}. `approve` lists what waits.", folders[0]))
        };
        found.transpose()?.flatten().ok_or_else(missing)
    }

    /// The stem of the finished task that the owner means, by its own name or that of one of its notes.
    pub fn finished_task(&self, typed: &str) -> Result<Option<String>> {
        let stem = names::task_of(names::unlink(typed).rsplit('/').next().unwrap_or(typed));
        Ok(self
            .named(&[Folder::Done], &format!("_source_{stem}"))?
            .map(|(_, name)| names::task_of(&name).to_string()))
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

    /// Where this machine keeps a cache of this vault, unsynced. Its folder may not exist yet.
    pub fn cache_file(&self, name: &str) -> PathBuf {
        self.options.cache.join(hash::key(&[&self.root.to_string_lossy()])).join(name)
    }

    /// A hint kept outside the vault. A missing or damaged one reads as the default.
    pub fn cached<T: DeserializeOwned + Default>(&self, name: &str) -> T {
        fs::read(self.cache_file(name))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Caches are safe to lose, so a failure to write one is no error.
    pub fn cache(&self, name: &str, value: &impl Serialize) {
        self.cache_bytes(name, &serde_json::to_vec(value).unwrap_or_default());
    }

    pub(crate) fn cache_bytes(&self, name: &str, bytes: &[u8]) {
        if !self.dry_run() {
            // Emptying the file first would make some file systems flush it.
            let open =
                || File::options().write(true).create(true).truncate(false).open(self.cache_file(name));
            let file = open().or_else(|_| fs::create_dir_all(self.cache_file("")).and_then(|()| open()));
            _ = file
                .and_then(|mut file| file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64)));
        }
    }

    /// Waits to be the only process that takes files from `folder`, and finishes what a dead one began.
    pub fn take_role(&self, folder: Folder) -> Result<Lock> {
        let lock = self.lock(&self.path(folder.name()))?;
        self.recover()?;
        Ok(lock)
    }

    /// `None` if another orchestrator holds it.
    pub fn only_orchestrator(&self) -> Result<Option<Lock>> {
        if self.dry_run() {
            return Ok(Some(Lock(None)));
        }
        let folder = self.path(Folder::Plans.name());
        let file = system::lockable(&folder).at("lock", &folder)?;
        Ok(file.try_lock().ok().map(|()| Lock(Some(file))))
    }

    /// When this copy of the vault was first written to.
    pub fn created(&self) -> Option<crate::time::Time> {
        self.path(MARKER).metadata().and_then(|marker| marker.modified()).ok().map(Into::into)
    }

    pub(crate) fn lock(&self, folder: &Path) -> Result<Lock> {
        if self.dry_run() {
            return Ok(Lock(None));
        }
        let file = system::lockable(folder).at("lock", folder)?;
        file.lock().at("lock", folder)?;
        Ok(Lock(Some(file)))
    }

    /// Half-merged files may hold words that the owner never saw.
    pub fn refuse_unfinished_merge(&self) -> Result<()> {
        let Some(mut git) = self.root.ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())
        else {
            return Ok(());
        };
        // In a linked work tree or a submodule, `.git` is a file that names the real folder.
        if let Ok(pointer) = fs::read_to_string(&git) {
            git.pop();
            git.push(pointer.trim_start_matches("gitdir:").trim());
        }
        let marks = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];
        match marks.iter().find(|mark| git.join(mark).exists()) {
            None => Ok(()),
            Some(mark) => Err(Error::failed(format!(
                "a git merge is unfinished ({}), so nothing is approved or sent. Finish or abort it first.",
                git.join(mark).display()
            ))),
        }
    }
}
