//! Counts the vault's files that are written or moved. A walk of an old vault would take seconds.

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use std::collections::{HashMap, HashSet};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Watch {
    events: OwnedFd,
    folders: HashMap<i32, PathBuf>,
}

impl Watch {
    pub fn begin(vault: &Path) -> Self {
        let events = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).unwrap();
        let mut folders = HashMap::new();
        let mut walk = WalkDir::new(vault).into_iter().filter_entry(|entry| {
            entry.file_type().is_dir() && (entry.depth() == 0 || !is_hidden(entry.path()))
        });
        while let Some(folder) = walk.next() {
            let folder = folder.unwrap().into_path();
            let changes = WatchFlags::MODIFY | WatchFlags::MOVED_TO | WatchFlags::CREATE;
            // These are vast, and only a new folder in them is written to.
            if ["Attachments", "Done", "Plans"].iter().any(|vast| folder.ends_with(vast)) {
                walk.skip_current_dir();
            }
            folders.insert(inotify::add_watch(&events, &folder, changes).unwrap(), folder);
        }
        Self { events, folders }
    }

    /// Nothing, if there were more changes than the kernel queues.
    pub fn count(self) -> Option<usize> {
        let (mut buffer, mut changed) = ([MaybeUninit::uninit(); 4096], HashSet::new());
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        while let Ok(event) = reader.next() {
            if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                return None;
            }
            changed.extend(
                event.file_name().map(|name| self.folders[&event.wd()].join(&*name.to_string_lossy())),
            );
        }
        let entries = changed.iter().filter(|path| !is_hidden(path)).flat_map(WalkDir::new).flatten();
        Some(entries.filter(|entry| entry.file_type().is_file()).count())
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
