//! One vault under measurement, and the ways to take one sample on it.

use super::inputs::{self, Kind};
use super::written::Watch;
use crate::measure::settle;
use fastrand::Rng;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};
use testbed::Office;
use testbed::model::Model;
use testbed::smtp::Smtp;

/// In every vault, at the start.
const WAITING: usize = 20;

/// The error says why the work failed.
pub type Outcome<T = Sample> = Result<T, String>;

#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub time: Duration,
    pub peak_kib: u64,
    pub files: Option<usize>,
    pub model_calls: usize,
}

pub struct Desk {
    pub office: Office,
    pub random: Rng,
    pub smtp: Smtp,
    pub model: Option<Model>,
    /// Memory and files are counted in a run of their own, since counting takes time.
    pub is_counting: bool,
    serial: usize,
}

pub fn ensure(holds: bool, otherwise: impl ToString) -> Outcome<()> {
    if holds { Ok(()) } else { Err(otherwise.to_string()) }
}

impl Desk {
    pub fn open(mut office: Office, random: Rng) -> Self {
        let smtp = Smtp::serve(&mut office);
        office.set("MAX_REQUESTS_PER_MINUTE", 1_000_000);
        let mut desk = Self { office, random, smtp, model: None, is_counting: false, serial: 0 };
        // Reminders that have come due would make the queues differ.
        desk.empty_the_queue();
        (0..WAITING).for_each(|_| _ = desk.drop_mail(Kind::Question));
        desk.prepare(&["watcher-inbox", "agent"]).unwrap();
        settle(&desk.office);
        desk
    }

    pub fn empty_the_queue(&self) {
        self.office.ok("agent");
        let waiting = self.office.list("Pending_Approval");
        if !waiting.is_empty() {
            self.office.ok(&format!("approve --done {}", shell_words::join(waiting)));
        }
    }

    /// Never the same twice, since a repeat costs less.
    pub fn number(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    pub fn mail(&mut self, kind: Kind) -> String {
        let from = self.random.usize(..50);
        inputs::mail(&mut self.random, kind, from, chrono::Utc::now())
    }

    /// Returns the name of its task.
    pub fn drop_mail(&mut self, kind: Kind) -> String {
        let (task, mail) = (format!("today_{:04}", self.number()), self.mail(kind));
        self.office.write(&format!("Inbox/{task}.eml"), mail);
        task
    }

    /// Takes a mail through watcher and agent, and returns the name of its task.
    pub fn take(&mut self, kind: Kind) -> Outcome<String> {
        let task = self.drop_mail(kind);
        self.prepare(&["watcher-inbox", "agent"]).map(|()| task)
    }

    /// The name of a new draft that can be sent as it is.
    pub fn draft(&mut self) -> Outcome<String> {
        let task = self.take(Kind::Question)?;
        let name =
            self.office.list(&format!("Pending_Approval/email_draft_{task}")).pop().ok_or("no draft")?;
        let path = format!("Pending_Approval/{name}");
        self.office.write(&path, inputs::answered(&mut self.random, &self.office.read(&path)));
        Ok(name)
    }

    /// Runs the lines without measuring them.
    pub fn prepare(&self, lines: &[&str]) -> Outcome<()> {
        lines.iter().try_for_each(|line| {
            let output =
                self.office.command(line).stdout(Stdio::null()).output().map_err(|e| e.to_string())?;
            let said = String::from_utf8_lossy(&output.stderr);
            ensure(output.status.success(), said.lines().next().unwrap_or(&output.status.to_string()))
        })
    }

    pub fn run(&self, lines: &[&str]) -> Outcome {
        if !self.is_counting {
            return self.time(|| self.prepare(lines));
        }
        // A child of this large process would start with its peak memory. GNU time is small.
        self.office.write("../peaks", "");
        let counted = |line| self.prepare(&[&format!("/usr/bin/time -ao peaks -f %M {line}")]);
        let sample = self.time(|| lines.iter().try_for_each(counted))?;
        let peak_kib = self.office.read("../peaks").lines().filter_map(|kib| kib.parse().ok()).max();
        Ok(Sample { peak_kib: peak_kib.unwrap_or(0), ..sample })
    }

    /// A request to a running program. The memory is its own, without its children's.
    pub fn ask(&self, program: &str, request: impl FnOnce() -> Outcome<()>) -> Outcome {
        let process = self.process(program).ok_or(format!("{program} has ended"))?;
        // Forgets the peak of earlier requests.
        _ = fs::write(process.join("clear_refs"), "5");
        let sample = self.time(request)?;
        let status = fs::read_to_string(process.join("status")).unwrap_or_default();
        let peak = |line: &str| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok();
        Ok(Sample { peak_kib: status.lines().find_map(peak).unwrap_or(0), ..sample })
    }

    pub fn time(&self, work: impl FnOnce() -> Outcome<()>) -> Outcome {
        let calls = || self.model.as_ref().map_or(0, |model| model.requests().len());
        let (watch, before) = (self.is_counting.then(|| Watch::begin(&self.office.path(""))), calls());
        let start = Instant::now();
        work()?;
        let time = start.elapsed();
        Ok(Sample { time, peak_kib: 0, files: watch.and_then(Watch::count), model_calls: calls() - before })
    }

    /// The folder in `/proc` of our child of that name that works on this vault.
    fn process(&self, program: &str) -> Option<PathBuf> {
        let children = fs::read_to_string("/proc/thread-self/children").ok()?;
        children.split_whitespace().map(|id| PathBuf::from("/proc").join(id)).find(|process| {
            process.join("exe").read_link().is_ok_and(|file| file.ends_with(program))
                && process.join("cwd").read_link().is_ok_and(|folder| folder == self.office.home())
        })
    }
}
