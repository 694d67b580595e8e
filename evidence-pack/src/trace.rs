//! One act's story.

use archive::Zip;
use runner::{Context, Error, Report, Result};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use vault_core::log::{self, PROMPT_HISTORY};
use vault_core::moves::source_path;
use vault_core::notes::{Item, Task};
use vault_core::sending::{Attempt, Shown};
use vault_core::{Fault, Folder, Vault, names, text};

const SOURCE_CHARS: usize = 4000;

pub fn tell(context: &Context, typed: &str) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    vault.recover()?;
    let (stem, asked) = resolve(&vault, typed)?;
    let mut drafts = BTreeSet::from([asked]);
    let events = events(&vault, &stem, &mut drafts)?;
    let part = |part: &str, place: &str, text: &str| {
        let heading = format!("{}{}", part[..1].to_uppercase(), &part[1..]);
        report.fact(
            format_args!("{heading}: {place}\n    {}\n", text.trim().replace('\n', "\n    ")),
            || json!({"event": part, "file": place, "text": text}),
        );
    };
    match note(&vault, &source_path(&stem))?.and_then(|source| Task::from_text(&stem, &source)) {
        Some(task) => {
            let from = task.outside.as_ref().map_or("the owner".to_string(), |outside| outside.sender());
            part(
                "source",
                &source_path(&stem),
                &format!("From {from}\n{}", text::head(&task.words, SOURCE_CHARS)),
            );
        }
        None => part("source", "none", "The owner wrote this draft by hand."),
    }
    if let Some((log, record)) = prompt(&vault, &stem, &events)? {
        part("prompt", &log, &record);
    }
    let attempts: Vec<Attempt> =
        events.iter().filter_map(|event| serde_json::from_value(event.clone()).ok()).collect();
    for (folder, name) in drafts.iter().flat_map(|name| Folder::DECISIONS.map(|folder| (folder, name))) {
        let Some(item) = item(&vault, folder, name)? else { continue };
        let Some(draft) = item.draft() else { continue };
        let to = Some(draft.action.recipients().join(", ")).filter(|to| !to.is_empty());
        let to = to.map_or(String::new(), |to| format!(" to {to}"));
        part(
            "draft",
            &folder.file(name),
            &format!("{}{to}\n{}", draft.action.channel(), draft.action.text()),
        );
        let Some(shown) = Shown::by(&item) else { continue };
        if let Some(sent) = attempts.iter().rfind(|sent| sent.attempt == shown.receipt.attempt) {
            let approval = format!("By {} at {}", sent.approved_by, sent.approved_at);
            part("approval", &format!("SHA-256 {}", sent.sha256), &approval);
            let difference = shown.difference(sent).inspect(|_| report.fault(Fault::Failed));
            let verdict =
                difference.map_or("It matches the approval.".into(), |why| format!("BROKEN: {why}."));
            let reference = sent.reference.as_ref().or(sent.reason.as_ref()).map_or("", |text| text);
            part("receipt", &folder.file(name), &format!("Sent at {}: {reference}\n{verdict}", sent.at));
        }
    }
    timeline(report, events);
    Ok(())
}

/// Wherever it is now.
fn note(vault: &Vault, path: &str) -> Result<Option<String>> {
    let loose = vault.read(path)?.map(|bytes| text::decode(&bytes).unwrap_or_default().into_owned());
    Ok(loose.or_else(|| archive::note(vault, path)))
}

fn item(vault: &Vault, folder: Folder, name: &str) -> Result<Option<Item>> {
    Ok(note(vault, &folder.file(name))?.map(|text| Item::parse(name, text)))
}

/// The task's stem, and the name of the note that was asked for.
fn resolve(vault: &Vault, typed: &str) -> Result<(String, String)> {
    let wanted = names::base(names::unlink(typed));
    let wanted = wanted.strip_suffix(".md").unwrap_or(wanted);
    let stem_of = |folder, name: &str| -> Result<Option<(String, String)>> {
        let stem = |item: Item| item.header.task().unwrap_or(names::task_of(name)).to_string();
        Ok(item(vault, folder, name)?.map(|item| (stem(item), name.to_string())))
    };
    let exact = [format!("{wanted}.md"), names::source(names::task_of(wanted))];
    for (name, folder) in exact.iter().flat_map(|name| Folder::DECISIONS.map(|folder| (name, folder))) {
        if let Some(found) = stem_of(folder, name)? {
            return Ok(found);
        }
    }
    let (mut found, mut packed) = (Vec::new(), Vec::new());
    for zip in archive::zips(vault.root()) {
        packed.extend(Zip::open(&vault.path(zip))?.names().into_iter().filter(|path| path.contains(wanted)));
    }
    for folder in Folder::DECISIONS {
        let mut names = vault.notes(folder)?;
        names.extend(
            packed.iter().filter_map(|path| path.strip_prefix(&folder.to_string())).map(String::from),
        );
        let starts =
            |name: &&String| !wanted.is_empty() && name.trim_start_matches(names::SOURCE).starts_with(wanted);
        for name in names.iter().filter(starts).take(5) {
            found.extend(stem_of(folder, name)?);
        }
    }
    found.sort();
    found.dedup_by(|a, b| a.0 == b.0);
    let names: Vec<String> = found.iter().map(|(_, name)| name.clone()).collect();
    match found.pop() {
        Some(only) if found.is_empty() => Ok(only),
        Some(_) => Err(Error::failed(format!(
            "several names start with {wanted}: {}. Type more of one.",
            names.join(", ")
        ))),
        None => {
            Err(Error::failed(format!("no task or draft is called {typed}. Look in Done/ for its name.")))
        }
    }
}

/// The events about a task and its drafts, oldest first. It adds each draft's names to `drafts`.
fn events(vault: &Vault, stem: &str, drafts: &mut BTreeSet<String>) -> Result<Vec<Value>> {
    let task = format!("{stem}.md");
    let needles: Vec<String> = drafts
        .iter()
        .filter(|name| !name.contains(stem))
        .map(|name| names::stem(name))
        .chain([stem])
        .map(String::from)
        .collect();
    let finders: Vec<_> = needles.iter().map(memchr::memmem::Finder::new).collect();
    let is_near = |text: &&[u8]| finders.iter().any(|finder| finder.find(text).is_some());
    let is_first = |event: &Value| {
        event["file"] == task && event["event"].as_str().is_some_and(|name| name.ends_with("_task_ingested"))
    };
    let mut candidates = Vec::new();
    for folder in vault.log_folders()? {
        // Newest first, since nothing about a task comes before it was taken in.
        for path in log::event_files(vault, &folder)?.iter().rev() {
            let bytes = vault.read(path)?.unwrap_or_default();
            let lines = Some(&*bytes).filter(is_near).into_iter().flat_map(log::chain::lines).filter(is_near);
            let found: Vec<Value> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
            let has_begun = found.iter().any(is_first);
            candidates.splice(..0, found);
            if has_begun {
                break;
            }
        }
    }
    candidates.sort_by(|a, b| a["ts"].as_str().cmp(&b["ts"].as_str()));
    candidates.retain(|event| {
        let names =
            ["file", "task", "source", "dest", "receipt"].map(|key| event[key].as_str().map(names::base));
        let is_ours = names.iter().flatten().any(|name| **name == task || drafts.contains(*name));
        if is_ours {
            drafts.extend(names.into_iter().flatten().map(String::from));
        }
        is_ours
    });
    Ok(candidates)
}

/// The log that holds the task's prompt, and its record there.
fn prompt(vault: &Vault, stem: &str, events: &[Value]) -> Result<Option<(String, String)>> {
    let heading = format!("] PLAN FILE: {stem}_Plan.md\n");
    let planned = events
        .iter()
        .find(|event| event["event"] == "plan_created")
        .and_then(|event| event["ts"].as_str()?.get(..7));
    let past = format!("{}_{}.md", names::stem(PROMPT_HISTORY), planned.unwrap_or_default());
    let logs = vault
        .log_folders()?
        .into_iter()
        .flat_map(|folder| [&past, PROMPT_HISTORY].map(|log| format!("{folder}/{log}")));
    for path in logs.chain([PROMPT_HISTORY.to_string()]) {
        let history = note(vault, &path)?.unwrap_or_default();
        let mut rest = &*history;
        // Record by record, so that a heading inside a stranger's quoted text is passed over.
        while let Some((quoted, after)) = text::unquote(rest) {
            let fields = &rest[..rest.find("```").unwrap_or(0)];
            if let Some((_, fields)) = fields.split_once(&heading) {
                return Ok(Some((path, format!("{fields}{quoted}"))));
            }
            rest = after;
        }
    }
    Ok(None)
}

fn timeline(report: &Report, events: Vec<Value>) {
    report.prose("Events:");
    for event in events {
        let fields = ["ts", "event", "file", "by", "status", "reason", "reference", "evidence"];
        let line: Vec<&str> = fields.iter().filter_map(|key| event[key].as_str()).collect();
        report.fact(format_args!("    {}", line.join("  ")), || event.clone());
    }
}
