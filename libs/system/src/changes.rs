//! Which files have changed, asked of the kernel at the moment when it matters, so that the answer is never late.

use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
pub struct Changes {
    queue: std::os::fd::OwnedFd,
    folders: std::collections::HashMap<i32, PathBuf>,
}

#[cfg(target_os = "linux")]
impl Changes {
    /// `None` if the system cannot tell. The folders' own subfolders are not watched.
    pub fn in_folders(root: &Path, folders: impl IntoIterator<Item = PathBuf>) -> Option<Self> {
        use rustix::fs::inotify::{CreateFlags, WatchFlags as On, add_watch, init};
        let queue = init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
        let wanted = On::CREATE | On::MODIFY | On::MOVE | On::DELETE | On::DELETE_SELF | On::MOVE_SELF;
        let watch = |folder: PathBuf| Some((add_watch(&queue, root.join(&folder), wanted).ok()?, folder));
        let folders = folders.into_iter().map(watch).collect::<Option<_>>()?;
        Some(Self { queue, folders })
    }

    /// Since the last call. `None` if a folder has changed, or there were too many to count.
    pub fn take(&mut self) -> Option<Vec<PathBuf>> {
        use rustix::fs::inotify::{ReadFlags, Reader};
        let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
        let (mut reader, mut paths) = (Reader::new(&self.queue, &mut buffer), Vec::new());
        loop {
            let event = match reader.next() {
                Err(rustix::io::Errno::AGAIN) => return Some(paths),
                other => other.ok().filter(|event| !event.events().contains(ReadFlags::ISDIR))?,
            };
            paths.push(self.folders.get(&event.wd())?.join(event.file_name()?.to_str().ok()?));
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub enum Changes {}

#[cfg(not(target_os = "linux"))]
impl Changes {
    pub fn in_folders(_: &Path, _: impl IntoIterator<Item = PathBuf>) -> Option<Self> {
        None
    }

    pub fn take(&mut self) -> Option<Vec<PathBuf>> {
        None
    }
}
