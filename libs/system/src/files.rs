//! Renames, syncs, locks and permissions.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

/// The editor that the system is sure to have.
pub const EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Whether file events say when a writer has closed a file.
pub const TELLS_OF_CLOSING: bool = cfg!(target_os = "linux");

/// What can make one name into a path.
pub const SEPARATORS: &[char] = if cfg!(windows) { &['\\', ':'] } else { &['\\'] };

/// Renames, or fails with `AlreadyExists`.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        use rustix::io::Errno;
        match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {}
            done => return Ok(done?),
        }
    }
    // Some file systems lack that call. The vault's lock still keeps our own processes apart.
    if to.symlink_metadata().is_ok() {
        Err(io::ErrorKind::AlreadyExists.into())
    } else {
        fs::rename(from, to)
    }
}

/// Makes files and folders under `root` durable.
pub fn sync(root: &Path, paths: &[impl AsRef<Path>]) -> io::Result<()> {
    // One flush of the whole file system beats many single ones, but waits for other programs' writes.
    if cfg!(target_os = "linux") && paths.len() > 64 {
        #[cfg(target_os = "linux")]
        return Ok(rustix::fs::syncfs(File::open(root)?)?);
    }
    for path in paths.iter().map(|path| root.join(path)) {
        if cfg!(unix) {
            File::open(path)?.sync_all()?;
        } else if path.is_file() {
            File::options().write(true).open(path)?.sync_all()?;
        }
    }
    Ok(())
}

/// Something to lock for `folder` that no clean-up or sync tool replaces.
pub fn lockable(folder: &Path) -> io::Result<File> {
    if cfg!(unix) {
        File::open(folder)
    } else {
        File::options().append(true).create(true).open(folder.join(".lock"))
    }
}

pub fn check_writable(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?);
    #[cfg(not(unix))]
    fs::metadata(folder).map(drop)
}

/// Whether a file got its name or place after its last write.
pub fn renamed_since_written(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec()) > (metadata.mtime(), metadata.mtime_nsec())
    }
    #[cfg(not(unix))]
    matches!((metadata.created(), metadata.modified()), (Ok(created), Ok(modified)) if created > modified)
}

/// A time of change that no program can set back, where the system keeps one.
pub fn changed_at(metadata: &Metadata) -> (i64, i64) {
    #[cfg(unix)]
    return (
        std::os::unix::fs::MetadataExt::ctime(metadata),
        std::os::unix::fs::MetadataExt::ctime_nsec(metadata),
    );
    #[cfg(not(unix))]
    (metadata.len() as i64, 0)
}

/// What the kernel knows of a file's other users.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// None, and a newcomer waits until this handle is closed.
    Alone,
    Shared,
    /// This system, file system or account cannot tell.
    Unknown,
}

/// Keeps writers away from a file opened for reading.
pub fn exclude_writers(file: &File) -> Use {
    lease(file, false)
}

/// Keeps everybody away from a file opened for writing.
pub fn exclude_all(file: &File) -> Use {
    lease(file, true)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn lease(file: &File, exclusive: bool) -> Use {
    use std::os::fd::AsRawFd;
    // A newcomer announces itself with SIGIO, which would end this process.
    static IGNORE_SIGIO: std::sync::Once = std::sync::Once::new();
    // SAFETY: ignoring a signal installs no handler.
    IGNORE_SIGIO.call_once(|| _ = unsafe { libc::signal(libc::SIGIO, libc::SIG_IGN) });
    let kind = if exclusive { libc::F_WRLCK } else { libc::F_RDLCK };
    // SAFETY: the descriptor is open, and this command takes one integer.
    match unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, kind) } {
        0 => Use::Alone,
        _ if io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock => Use::Shared,
        _ => Use::Unknown,
    }
}

#[cfg(not(target_os = "linux"))]
fn lease(_: &File, _: bool) -> Use {
    Use::Unknown
}

/// Whether other accounts can read a file.
pub fn is_open_to_others(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::mode(metadata) & 0o077 != 0;
    #[cfg(not(unix))]
    {
        _ = metadata;
        false
    }
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    #[cfg(not(unix))]
    check_writable(folder)
}
