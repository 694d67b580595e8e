//! One pass over `Inbox/` and the drop folders.

use crate::scan;
use intake::{Readiness, Run};
use runner::{Context, Error, Report, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use vault_core::{At, Folder, Stamp, Vault, hash};

const SEEN: &str = "drop_seen.json";

/// The version of a drop folder's file that became a task.
#[derive(Serialize, Deserialize)]
struct Taken {
    version: Stamp,
    /// Sync tools touch files without changing them.
    sha256: String,
}

struct Pass<'a> {
    vault: &'a Vault,
    report: &'a Report,
    run: Run<'a>,
    readiness: Readiness,
    seen: BTreeMap<String, Taken>,
    seen_changed: bool,
}

pub fn pass(context: &Context, drop_folders: &[PathBuf]) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let _role = vault.take_role(Folder::Inbox)?;
    let inside =
        |path: PathBuf| path.strip_prefix(vault.root()).map_or_else(|_| path.clone(), Path::to_path_buf);
    let mut files: Vec<PathBuf> = scan::files(&vault.path(Folder::Inbox.name()), vault.root(), report)
        .into_iter()
        .map(inside)
        .collect();
    for folder in drop_folders {
        match outside_folder(&vault, folder) {
            Ok(folder) => files.extend(scan::files(&folder, vault.root(), report)),
            Err(error) => report.error(&error),
        }
    }
    let seen = if drop_folders.is_empty() { BTreeMap::new() } else { vault.recall(SEEN)? };
    let (run, readiness) = (Run::new(&vault, report, "inbox"), Readiness::load(&vault));
    let mut pass = Pass { vault: &vault, report, run, readiness, seen, seen_changed: false };
    report.expect(files.len());
    let mut writable = PathBuf::new();
    for path in files {
        // A file that cannot be moved would stop its whole batch.
        let folder = path.parent().filter(|folder| path.is_relative() && *folder != writable);
        let movable = folder.map_or(Ok(()), |folder| {
            system::check_writable(&vault.path(folder)).at("take files from", folder)
        });
        if let (Some(folder), Ok(())) = (folder, &movable) {
            writable = folder.into();
        }
        if let Err(error) = movable.and_then(|()| pass.take(&path)) {
            report.error(&error);
        }
        report.advance(1);
        if pass.run.intake.batch.is_full() {
            pass.commit()?;
        }
    }
    pass.commit()?;
    pass.readiness.save(&vault);
    pass.run.finish()
}

fn outside_folder(vault: &Vault, folder: &Path) -> Result<PathBuf> {
    match folder.canonicalize() {
        Ok(real) if real.is_dir() && !real.starts_with(vault.root()) => Ok(real),
        _ => Err(Error::usage(format!(
            "--drop-folder {} is not a folder outside the vault. Check the path.",
            folder.display()
        ))),
    }
}

impl Pass<'_> {
    fn take(&mut self, path: &Path) -> Result<()> {
        let source = path.to_string_lossy();
        let Some((found, file, metadata)) = self.vault.find(path)? else { return Ok(()) };
        let earlier = self.seen.get(&*source);
        if earlier.is_some_and(|taken| taken.version == found.stamp) {
            return Ok(());
        }
        let mut waits = self.readiness.hold(&source, &file, &metadata);
        if waits.is_none() {
            let sha256 =
                path.is_absolute().then(|| hash::sha256_of_file(path).at("read", path)).transpose()?;
            let (version, is_new) =
                (found.stamp, earlier.is_none_or(|taken| Some(&taken.sha256) != sha256.as_ref()));
            if is_new && !intake::take_file(&mut self.run, &source, found, &file)? {
                waits = Some(self.readiness.hold_blank(&source));
            } else if let Some(sha256) = sha256 {
                self.seen.insert(source.to_string(), Taken { version, sha256 });
                self.seen_changed = true;
            }
        }
        if let Some(why) = waits {
            self.report.postpone(&source, why);
        }
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        if std::mem::take(&mut self.seen_changed) {
            self.run.intake.batch.remember(self.vault, SEEN, &self.seen)?;
        }
        self.run.commit()
    }
}
