//! The evidence, whether it lies in a folder or in a zip.

use archive::Zip;
use runner::{Error, Result};
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use vault_core::log::{self, PROMPT_HISTORY, RUN_LOG};
use vault_core::{At, Folder};
use walkdir::{DirEntry, WalkDir};

pub const ALL: [Folder; 8] = {
    use Folder::*;
    [NeedsAction, Plans, Pending, Approved, Rejected, Done, Attachments, Logs]
};
/// All that an audit reads.
pub const AUDITED: [Folder; 2] = [Folder::Done, Folder::Logs];
/// The most that is read whole: a day's events, an outbox or a note.
const MAX_READ_BYTES: u64 = 1 << 30;

pub struct Files {
    /// With forward slashes.
    pub names: BTreeSet<String>,
    /// `None` if all is in one zip.
    root: Option<PathBuf>,
    zips: Vec<Zip>,
    /// Which of them holds each file that is not loose.
    packed: Arc<HashMap<String, usize>>,
}

fn is_evidence(entry: &DirEntry, folders: &[Folder]) -> bool {
    let name = entry.file_name().to_string_lossy();
    match entry.depth() {
        1 if entry.file_type().is_dir() => folders.iter().any(|folder| folder.name() == name),
        1 => [RUN_LOG, PROMPT_HISTORY, crate::manifest::NAME, crate::report::NAME].contains(&&*name),
        _ => !name.starts_with('.') && !["credentials.json", "token.json"].contains(&&*name),
    }
}

impl Files {
    /// With what is in its archive. Links are not followed.
    pub fn folder(root: &Path, folders: &[Folder]) -> Result<Self> {
        let mut names = Vec::new();
        for entry in
            WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| is_evidence(entry, folders))
        {
            let entry = entry.map_err(std::io::Error::from).at("list", root)?;
            let name = entry.path().strip_prefix(root).ok().and_then(Path::to_str);
            if let Some(name) = name.filter(|_| entry.file_type().is_file()) {
                names.push(name.replace(std::path::MAIN_SEPARATOR, "/"));
            }
        }
        let mut files = Self {
            names: names.into_iter().collect(),
            root: Some(root.into()),
            zips: Vec::new(),
            packed: Arc::default(),
        };
        for zip in archive::zips(root).iter().rev() {
            files.add(Zip::open(&root.join(zip))?);
        }
        Ok(files)
    }

    pub fn zip(path: &Path) -> Result<Self> {
        let mut files = Self { names: BTreeSet::new(), root: None, zips: Vec::new(), packed: Arc::default() };
        files.add(Zip::open(path)?);
        Ok(files)
    }

    fn add(&mut self, zip: Zip) {
        let new = zip.names().into_iter().filter(|name| self.names.insert(name.clone()));
        Arc::make_mut(&mut self.packed).extend(new.map(|name| (name, self.zips.len())));
        self.zips.push(zip);
    }

    /// The same files, for another thread.
    pub fn again(&self) -> Result<Self> {
        let zips = self.zips.iter().map(Zip::again).collect::<Result<_>>()?;
        Ok(Self { names: BTreeSet::new(), root: self.root.clone(), zips, packed: self.packed.clone() })
    }

    pub fn open(&mut self, name: &str) -> std::io::Result<Box<dyn Read + '_>> {
        Ok(match (self.packed.get(name), &self.root) {
            (Some(&zip), _) => Box::new(self.zips[zip].file(name)?),
            (None, Some(root)) => Box::new(File::open(root.join(name))?),
            (None, None) => return Err(std::io::ErrorKind::NotFound.into()),
        })
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(4096);
        let read = self.open(name).and_then(|file| file.take(MAX_READ_BYTES + 1).read_to_end(&mut bytes));
        if read.at("read", Path::new(name))? as u64 > MAX_READ_BYTES {
            return Err(Error::failed(format!(
                "{name} is larger than 1 GiB, which no log or note is. Check it."
            )));
        }
        Ok(bytes)
    }

    /// The files in a machine's log folder whose own name passes `wanted`, by folder and then by name.
    pub fn logs(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let split = |path: &String| {
            let (folder, name) = path.rsplit_once('/')?;
            (log::is_machine_folder(folder) && wanted(name)).then(|| (folder.to_string(), path.clone()))
        };
        let mut logs: Vec<_> = self.under(Folder::Logs).filter_map(split).collect();
        logs.sort();
        logs
    }

    pub fn under(&self, folder: Folder) -> impl Iterator<Item = &String> {
        let start = folder.to_string();
        self.names.range(start.clone()..).take_while(move |name| name.starts_with(&start))
    }
}
