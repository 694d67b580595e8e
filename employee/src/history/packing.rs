//! `employee archive`: finished items go into a zip for each month.

use super::store::files_under;
use super::task_of;
use archive::Packer;
use chrono::{Months, NaiveDate};
use runner::{Context, Result, count};
use serde_json::json;
use std::collections::{BTreeMap, HashSet};
use std::io::BufWriter;
use vault_core::log::{self, Reminder};
use vault_core::moves::History;
use vault_core::notes::{Item, front_matter};
use vault_core::time::When;
use vault_core::{At, Folder, Tz, Vault, names};

const FINISHED: [Folder; 4] = [Folder::Done, Folder::Rejected, Folder::Plans, Folder::Attachments];

pub fn run(context: &Context, before: When) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let zone = vault_core::notes::Handbook::load(&vault)?.zone();
    let before = zone.day(before.start(zone));
    let mut history = History::open(&vault)?;
    let (mut months, mut items) = (BTreeMap::<String, Vec<String>>::new(), 0);
    let mut file_under =
        |day: NaiveDate, paths| months.entry(day.format("%Y-%m").to_string()).or_default().extend(paths);
    for paths in finished(&vault)?.into_values() {
        if let Some(day) = last_day(&vault, &paths, zone)?.filter(|day| *day < before) {
            file_under(day, paths);
            items += 1;
        }
    }
    for folder in vault.log_folders()?.iter().filter(|folder| vault.is_own_log_folder(folder)) {
        for name in vault.list(folder)? {
            if let Some(day) = last_day_of_log(&name).filter(|day| *day < before) {
                file_under(day, vec![format!("{folder}/{name}")]);
            }
        }
    }
    for (month, paths) in &months {
        let zip = pack(&vault, &mut history, month, paths)?;
        report.result(
            format_args!("{zip} holds {}.", count(paths.len(), "file")),
            || json!({"event": "archived", "file": zip, "files": paths.len()}),
        );
        report.flush();
    }
    report.prose(format_args!("{} finished before {before}.", count(items, "item")));
    Ok(())
}

/// The files of each task that nothing waits for.
fn finished(vault: &Vault) -> Result<BTreeMap<String, Vec<String>>> {
    let (open, mut tasks) = (still_needed(vault)?, BTreeMap::<String, Vec<String>>::new());
    for folder in FINISHED {
        for path in
            files_under(vault, folder.name())?.into_iter().filter(|path| !open.contains(task_of(path)))
        {
            tasks.entry(task_of(&path).to_string()).or_default().push(path);
        }
    }
    // What the owner keeps in `Plans/` or `Attachments/` is no item.
    let is_decided = |path: &String| {
        ["Done/", "Rejected/"].iter().any(|folder| {
            path.strip_prefix(folder).is_some_and(|name| !name.contains('/') && names::is_note(name))
        })
    };
    tasks.retain(|_, paths| paths.iter().any(is_decided));
    Ok(tasks)
}

fn still_needed(vault: &Vault) -> Result<HashSet<String>> {
    let mut tasks = HashSet::new();
    for folder in [Folder::NeedsAction, Folder::Pending, Folder::Approved] {
        for name in vault.notes(folder)? {
            tasks.insert(names::task_of(&name).to_string());
            let Some(item) = Item::load(vault, folder, &name)? else { continue };
            tasks.extend(item.header.covered_tasks().chain(item.header.task()).map(String::from));
            tasks.extend(
                item.draft()
                    .iter()
                    .flat_map(|draft| draft.action.attachments())
                    .map(|path| task_of(path).into()),
            );
        }
    }
    tasks.extend(
        log::reminders_until(vault, NaiveDate::from_ymd_opt(9999, 1, 1).unwrap_or_default())?.iter().map(
            |reminder| match reminder {
                Reminder::Due { task, .. } => task.clone(),
                Reminder::Promise { receipt, .. } | Reminder::Question { receipt, .. } => {
                    task_of(receipt).into()
                }
            },
        ),
    );
    Ok(tasks)
}

/// By what its notes say. File times serve only where they say nothing, since a git clone resets them.
fn last_day(vault: &Vault, paths: &[String], zone: Tz) -> Result<Option<NaiveDate>> {
    let (mut written, mut saved) = (None, None);
    for path in
        paths.iter().filter(|path| names::is_note(path) && !path.starts_with(Folder::Attachments.name()))
    {
        let Some((found, file, _)) = vault.find(path)? else { continue };
        saved = saved.max(Some(found.stamp.modified()));
        let bytes = found.read(&file, vault_core::text::MAX_NOTE_BYTES)?.unwrap_or_default();
        let note = String::from_utf8_lossy(&bytes);
        let lines =
            front_matter::split(&note).0.unwrap_or_default().lines().filter_map(|line| line.split_once(':'));
        let times = lines.filter(|(key, _)| ["created", "sent_at"].contains(key));
        let times = times.filter_map(|(_, time)| time.trim_matches([' ', '"', '\'']).parse::<When>().ok());
        written = written.max(times.map(|time| time.start(zone)).max());
    }
    Ok(written.or(saved).map(|time| zone.day(time)))
}

/// Of a pass's summary or a past month's log. The chained logs stay, since every check reads them.
fn last_day_of_log(name: &str) -> Option<NaiveDate> {
    match log::month_of(name) {
        Some((_, first)) => (first + Months::new(1)).pred_opt(),
        None => {
            NaiveDate::parse_from_str(names::base(name).strip_prefix("summary_")?.get(..8)?, "%Y%m%d").ok()
        }
    }
}

fn pack(vault: &Vault, history: &mut History, month: &str, paths: &[String]) -> Result<String> {
    if vault.dry_run() {
        return history.archive(month, vault.root(), Vec::new());
    }
    let scratch = vault.scratch()?;
    let zip = tempfile::NamedTempFile::new_in(&scratch).at("write in", &scratch)?;
    let (mut packer, mut packed) = (Packer::new(BufWriter::new(zip.as_file())), Vec::new());
    for path in paths {
        let Some((found, file, _)) = vault.find(path)? else { continue };
        packer.add(path, &file).at("pack", &found.path)?;
        packed.push(found);
    }
    packer.finish().and_then(|out| Ok(out.into_inner()?)).at("write", zip.path())?;
    let path = history.archive(month, zip.path(), packed)?;
    super::remove_empty_folders(vault, paths);
    Ok(path)
}
