//! Checks the three records of every send against each other: events, outbox and receipts.

use crate::files::Files;
use crate::period::Period;
use crate::receipts::{self, Filed};
use chrono::NaiveDate;
use runner::Result;
use serde::Deserialize;
use std::collections::{HashMap, HashSet};
use vault_core::log::chain::{START, Walk};
use vault_core::log::{self, OUTBOX};
use vault_core::moves::source_path;
use vault_core::sending::{Attempt, State};
use vault_core::{Folder, names};

pub struct Problem {
    pub place: String,
    pub what: String,
}

#[derive(Default)]
pub struct Audit {
    pub since: Option<NaiveDate>,
    pub events: usize,
    /// Those that went out or may have, oldest first.
    pub sends: Vec<Attempt>,
    pub problems: Vec<Problem>,
    /// The last hash of each machine's events. Kept elsewhere, it shows a later cut.
    pub heads: Vec<(String, String)>,
    /// The place and seal of each line that was rewritten to forget someone.
    pub rewritten: Vec<(String, String)>,
}

/// The latest line about an attempt, and where it stands.
type Attempts = HashMap<String, (Attempt, String)>;

#[derive(Default)]
struct Events {
    /// The SHA-256 that each approval covers.
    approvals: HashMap<String, String>,
    attempts: Attempts,
    /// Put back by `employee repair`, which may have had only a receipt to go by.
    restored: HashSet<String>,
    /// The tasks that the agent filed, by their hash.
    tasks: HashMap<String, Vec<String>>,
    /// The seals, and the attempts with erased receipts, that `employee forget` has owned up to.
    forgotten: HashSet<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Noted {
    file: Option<String>,
    hash: Option<String>,
    approval: Option<String>,
    sha256: Option<String>,
    restored: Vec<String>,
    seals: Vec<String>,
    receipts: Vec<String>,
}

fn keep_latest(attempts: &mut Attempts, attempt: Attempt, place: String) {
    if attempts.get(&attempt.attempt).is_none_or(|(known, _)| known.state < attempt.state) {
        attempts.insert(attempt.attempt.clone(), (attempt, place));
    }
}

impl Events {
    fn note(&mut self, line: &[u8], place: impl FnOnce() -> String) {
        if log::event_name(line) == Some("task_processed") {
            if let Ok(Noted { file: Some(file), hash: Some(hash), .. }) = serde_json::from_slice(line) {
                self.tasks.entry(hash).or_default().push(names::stem(&file).to_string());
            }
        } else if matches!(
            log::event_name(line),
            Some("file_approved" | "outbox_repaired" | "contact_forgotten")
        ) {
            if let Ok(Noted { approval, sha256, restored, seals, receipts, .. }) =
                serde_json::from_slice(line)
            {
                self.approvals.extend(approval.zip(sha256));
                self.restored.extend(restored);
                self.forgotten.extend(seals.into_iter().chain(receipts));
            }
        } else if let Some(attempt) = Attempt::in_line(line) {
            keep_latest(&mut self.attempts, attempt, place());
        }
    }
}

impl Audit {
    pub fn of(files: &mut Files, period: &Period) -> Result<Self> {
        let is_candidate =
            |path: &&String| names::is_note(path) && !names::base(path).starts_with(names::SOURCE);
        let paths: Vec<_> = files.under(Folder::Done).filter(is_candidate).cloned().collect();
        // One thread starts on the receipts, and this one joins in when it has read the logs.
        let (queue, mut again) = (std::sync::Mutex::new(paths.into_iter()), files.again()?);
        let unread = || std::iter::from_fn(|| queue.lock().ok()?.next());
        std::thread::scope(|scope| {
            let other = scope.spawn(|| receipts::read(&mut again, unread()));
            let (mut audit, events, outbox) = Self::of_logs(files, period)?;
            let mut receipts = receipts::read(files, unread())?;
            receipts.extend(other.join().expect("reading does not panic")?);
            audit.check_receipts(receipts, files, &outbox, &events);
            audit.problems.sort_by(|a, b| a.place.cmp(&b.place));
            Ok(audit)
        })
    }

    fn of_logs(files: &mut Files, period: &Period) -> Result<(Self, Events, Attempts)> {
        let mut audit = Self { since: period.since, ..Self::default() };
        let events = audit.walk_events(files, period)?;
        let mut outbox = Attempts::new();
        for (_, path) in files.logs(|name| name == OUTBOX) {
            audit.walk(&mut Walk::from(START), files, &path, |number, line| {
                if let Some(attempt) = Attempt::in_line(line) {
                    keep_latest(&mut outbox, attempt, format!("{path}, line {number}"));
                }
            })?;
        }
        // A pack may begin after the event that lists a line of the outbox.
        let is_listed = |(place, seal): &&(String, String)| {
            events.forgotten.contains(seal) || period.since.is_some() && place.contains(OUTBOX)
        };
        for (place, _) in audit.rewritten.clone().iter().filter(|line| !is_listed(line)) {
            audit.flag(place, "this line was rewritten, and not by `employee forget`");
        }
        audit.compare(&events, &outbox, period);
        Ok((audit, events, outbox))
    }

    pub fn flag(&mut self, place: &str, what: impl Into<String>) {
        self.problems.push(Problem { place: place.to_string(), what: what.into() });
    }

    fn walk(
        &mut self,
        chain: &mut Walk,
        files: &mut Files,
        path: &str,
        visit: impl FnMut(usize, &[u8]),
    ) -> Result<()> {
        for broken in chain.file(&files.read(path)?, visit) {
            self.flag(&format!("{path}, line {}", broken.line), broken.what);
        }
        self.rewritten
            .extend(chain.sealed.drain(..).map(|(line, seal)| (format!("{path}, line {line}"), seal)));
        Ok(())
    }

    fn walk_events(&mut self, files: &mut Files, period: &Period) -> Result<Events> {
        let (mut events, mut count) = (Events::default(), 0);
        for machine in files.logs(|name| log::day_of(name).is_some()).chunk_by(|a, b| a.0 == b.0) {
            let folder = &machine[0].0;
            let mut chain = Walk::from(period.follows.get(folder).map_or(START, |hash| hash));
            for (_, path) in machine {
                self.walk(&mut chain, files, path, |number, line| {
                    count += 1;
                    events.note(line, || format!("{path}, line {number}"));
                })?;
            }
            self.heads.push((folder.clone(), chain.head().to_string()));
        }
        self.events = count;
        Ok(events)
    }

    fn compare(&mut self, events: &Events, outbox: &Attempts, period: &Period) {
        for (id, (attempt, place)) in &events.attempts {
            if outbox.get(id).is_none_or(|(known, _)| known.state < attempt.state) {
                self.flag(place, format!("the outbox lacks this record of sending {}", attempt.file));
            }
        }
        let mut attempts: Vec<_> = outbox.values().filter(|(attempt, _)| period.holds(attempt.at)).collect();
        attempts.sort_by_key(|(attempt, _)| (attempt.at, &attempt.file));
        let mut spent = HashSet::new();
        for (attempt, place) in attempts {
            let (file, logged) = (&attempt.file, events.attempts.get(&attempt.attempt));
            if !events.restored.contains(&attempt.attempt) {
                if logged.is_none_or(|(logged, _)| logged.state <= attempt.state && logged != attempt) {
                    self.flag(
                        place,
                        format!("the event log lacks this record of sending {file}, or differs"),
                    );
                }
                let approved = events.approvals.get(&attempt.approval);
                if approved != Some(&attempt.sha256)
                    && (approved.is_some() || period.holds(attempt.approved_at))
                {
                    self.flag(place, format!("{file} was sent with no matching approval"));
                }
            }
            if attempt.state.may_have_gone() {
                if !spent.insert(&attempt.approval) {
                    self.flag(place, format!("{file} was sent twice on one approval"));
                }
                self.sends.push(attempt.clone());
            }
        }
    }

    fn check_receipts(&mut self, receipts: Vec<Filed>, files: &Files, outbox: &Attempts, events: &Events) {
        let sent = self
            .sends
            .iter()
            .filter(|attempt| attempt.state == State::Sent && !events.forgotten.contains(&attempt.attempt));
        let mut unseen: HashMap<String, String> =
            sent.filter_map(|sent| Some((sent.attempt.clone(), sent.receipt.clone()?))).collect();
        for Filed { path, shown, source } in receipts {
            unseen.remove(&shown.receipt.attempt);
            let Some((attempt, _)) = outbox.get(&shown.receipt.attempt) else {
                self.flag(&path, "the outbox has no record of this send");
                continue;
            };
            shown.difference(attempt).into_iter().for_each(|difference| self.flag(&path, difference));
            let Some(tasks) = attempt.task_hash.as_ref().and_then(|hash| events.tasks.get(hash)) else {
                continue;
            };
            match source.filter(|(task, _)| tasks.contains(task)) {
                None => self.flag(&path, "it names another source than the one that it was drafted from"),
                Some((task, None)) => self.flag(&source_path(&task), "this source of a send is missing"),
                Some((_, hash)) if hash == attempt.task_hash => {}
                Some((task, _)) => self.flag(&source_path(&task), "this source of a send was changed"),
            }
        }
        for path in unseen.values() {
            self.flag(
                path,
                if files.names.contains(path) {
                    "this receipt was altered"
                } else {
                    "this receipt is missing"
                },
            );
        }
    }
}
