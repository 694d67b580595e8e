//! File events. They are hints: every job also runs on its timer.

use crate::jobs::Job;
use crate::supervisor::Signal;
use notify::event::{AccessKind, AccessMode, CreateKind, EventKind, ModifyKind, RenameMode};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use vault_core::{Folder, Stamp, Vault};

/// A file that is only just made, or still being written, is not worth a run yet.
fn is_finished(kind: EventKind) -> bool {
    match kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write))
        | EventKind::Create(CreateKind::Folder)
        | EventKind::Remove(_) => true,
        EventKind::Modify(ModifyKind::Name(mode)) => mode != RenameMode::Both,
        EventKind::Access(_) => false,
        _ => !system::TELLS_OF_CLOSING,
    }
}

/// Sends `Changed` for as long as its result lives.
pub fn start(vault: &Vault, jobs: &[Job], signals: Sender<Signal>) -> notify::Result<RecommendedWatcher> {
    let paths: Vec<(usize, PathBuf)> = jobs
        .iter()
        .enumerate()
        .flat_map(|(job, Job { paths, .. })| paths.iter().map(move |path| (job, path.clone())))
        .collect();
    let (wanted, mut stamps) = (paths, HashMap::new());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let Some(event) = event.ok().filter(|event| is_finished(event.kind) || event.need_rescan()) else {
            return;
        };
        for (job, path) in &wanted {
            // A watcher opens its input file for writing, which must not wake it again.
            let mut is_new = |file: &Path| {
                let stamp = file.metadata().ok().map(|metadata| Stamp::of(&metadata));
                stamps.insert((*job, file.to_path_buf()), stamp) != Some(stamp)
            };
            if event.need_rescan()
                || event
                    .paths
                    .iter()
                    .any(|changed| if changed == path { is_new(path) } else { changed.starts_with(path) })
            {
                _ = signals.send(Signal::Changed(*job));
            }
        }
    })?;
    watcher.watch(vault.root(), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

/// Called before each run, since a folder may be new or made afresh. Failing, the job has its timer.
pub fn renew(watcher: &mut RecommendedWatcher, vault: &Vault, job: &Job) {
    for folder in job.paths.iter().filter(|path| path.is_dir()) {
        let is_queue = folder.starts_with(vault.root()) && !folder.ends_with(Folder::Inbox.name());
        _ = watcher
            .watch(folder, if is_queue { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive });
    }
}
