//! Writes the zip.

use crate::audit::Audit;
use crate::files::Files;
use crate::manifest::{self, Manifest};
use crate::period::Period;
use crate::report;
use archive::Packer;
use chrono::NaiveDate;
use runner::{Context, Error, Result, count};
use serde_json::json;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use vault_core::log::Event;
use vault_core::{At, Batch, hash, names, time};

pub fn write(context: &Context, out: Option<PathBuf>, since: Option<NaiveDate>) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let path = destination(out)?;
    let still = vault.hold_still()?;
    let mut files = Files::folder(vault.root(), &crate::files::ALL)?;
    files.names.retain(|name| ![manifest::NAME, report::NAME].contains(&&**name));
    let period = Period::select(&mut files, since)?;
    let (audit, total) = (Audit::of(&mut files, &period)?, files.names.len());
    if !vault.dry_run() {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let made = std::fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder));
        let temporary = made.at("write in", folder)?;
        report.expect(total);
        fill(temporary.as_file(), &path, &mut files, period, &audit, || report.advance(1))?;
        temporary.persist(&path).map_err(io::Error::from).at("write", &path)?;
    }
    drop(still);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut batch = Batch::default();
    batch.log(Event::new("evidence_packed", json!({"file": name, "files": total, "since": since})));
    vault.commit(batch)?;
    let (sends, problems) = (audit.sends.len(), audit.problems.len());
    report.result(format_args!("{} ({}, {})", path.display(), count(total, "file"), count(sends, "send")), || {
        json!({"event": "evidence_packed", "file": path.to_string_lossy(), "files": total, "sends": sends, "problems": problems})
    });
    match problems {
        0 => Ok(()),
        _ => Err(Error::failed(format!(
            "the evidence has {}. `evidence-pack verify` names each.",
            count(problems, "problem")
        ))),
    }
}

fn destination(out: Option<PathBuf>) -> Result<PathBuf> {
    let in_folder = |folder: &Path| {
        let name = format!("evidence_{}.zip", time::compact(time::now()));
        folder.join(names::free_file(&name, |name| folder.join(name).exists()))
    };
    match out {
        None => Ok(in_folder(Path::new(""))),
        Some(folder) if folder.is_dir() || folder.to_string_lossy().ends_with('/') => Ok(in_folder(&folder)),
        // Scripts write one name again and again, but a slip must not destroy something else.
        Some(path) if path.metadata().is_ok_and(|file| file.len() > 0) && !is_evidence(&path) => {
            Err(Error::usage(format!(
                "{} exists and is not an evidence pack. Give --out another name.",
                path.display()
            )))
        }
        Some(path) => Ok(path),
    }
}

fn is_evidence(path: &Path) -> bool {
    Files::zip(path).is_ok_and(|zip| zip.names.contains(manifest::NAME))
}

fn fill(
    file: &File,
    path: &Path,
    files: &mut Files,
    period: Period,
    audit: &Audit,
    advance: impl Fn(),
) -> Result<()> {
    let mut zip = Packer::new(BufWriter::new(file));
    let mut add = |name: &str, content: &mut dyn Read| {
        zip.start(name).and_then(|to| hash::sha256_copy(content, to)).at("write", path)
    };
    let page = report::render(audit, files.names.len());
    let mut sha256 = BTreeMap::from([(report::NAME.to_string(), add(report::NAME, &mut page.as_bytes())?)]);
    for name in files.names.clone() {
        let hash = match period.start_in(files, &name)? {
            Some(part) => add(&name, &mut &*part)?,
            // The owner may move a note at any moment.
            None => match files.open(&name).or_absent("read", Path::new(&name))? {
                Some(mut content) => add(&name, &mut content)?,
                None => continue,
            },
        };
        sha256.insert(name, hash);
        advance();
    }
    let manifest = serde_json::to_vec_pretty(&Manifest { created: time::now(), period, sha256 });
    add(manifest::NAME, &mut &*manifest.expect("a manifest is plain data"))?;
    let written = zip.finish().and_then(|out| out.into_inner().map_err(io::Error::from));
    written.and_then(File::sync_all).at("write", path)
}
