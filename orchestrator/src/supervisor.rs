//! Each job runs at most once at a time, in a process of its own, so a slow one holds up no other.

use crate::alerts::Alerts;
use crate::child::{self, Lifeline, Said};
use crate::jobs::{self, Job, MODEL_RETRY, Role};
use crate::{Orchestrator, watching};
use runner::{Beat, Context, Error, Report, Result};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::process::Command;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, SystemTime};
use vault_core::time::Time;
use vault_core::{Vault, hash};

/// No timer runs while a laptop sleeps, so the clock is read this often.
const TICK: Duration = Duration::from_secs(5);
const FIRST_BACK_OFF: Duration = Duration::from_millis(500);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(300);
/// Lets a burst of work end before the dashboard is drawn.
const SETTLE: Duration = Duration::from_secs(1);

pub enum Signal {
    Changed(usize),
    Said(usize, Said),
    /// With the exit status, unless it was killed.
    Ended(usize, Option<i32>),
    Stop,
}

struct State {
    job: Job,
    running: Option<Lifeline>,
    next: SystemTime,
    /// Events do not wake a job before this, while it keeps crashing.
    not_before: SystemTime,
    started: SystemTime,
    back_off: Duration,
    /// What this run and the last one said, so that a standing condition is told once.
    said: [HashSet<String>; 2],
}

struct Supervisor<'a> {
    vault: &'a Vault,
    report: &'a Report,
    options: &'a Orchestrator,
    states: Vec<State>,
    signals: Sender<Signal>,
    watcher: Option<notify::RecommendedWatcher>,
    alerts: Alerts,
    model_tried: SystemTime,
    briefing: Option<Time>,
}

pub fn run(context: &Context, options: &Orchestrator) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let _only = vault
        .only_orchestrator()?
        .ok_or_else(|| Error::failed("another orchestrator runs on this vault. Stop that one first."))?;
    let (jobs, (signals, heard)) = (jobs::all(context, &vault, options)?, mpsc::channel());
    let stop = signals.clone();
    context.stop.when(move || _ = stop.send(Signal::Stop));
    let watcher = watching::start(&vault, &jobs, signals.clone()).inspect_err(|error| {
        report
            .remark(format!("file events are not available ({error}), so work is found by --check-interval."))
    });
    let names: Vec<&str> = jobs.iter().map(|job| job.program).collect();
    report.fact(
        format_args!("Watching {} with {}.", vault.root().display(), names.join(", ")),
        || json!({"event": "started", "programs": names}),
    );
    let never = SystemTime::UNIX_EPOCH;
    let state = |job| State {
        job,
        running: None,
        next: never,
        not_before: never,
        started: never,
        back_off: FIRST_BACK_OFF,
        said: Default::default(),
    };
    let states = jobs.into_iter().map(state).collect();
    let mut supervisor = Supervisor {
        vault: &vault,
        report,
        options,
        states,
        signals,
        watcher: watcher.ok(),
        alerts: Alerts::default(),
        model_tried: never,
        briefing: None,
    };
    let mut beaten = never;
    loop {
        if !beaten.elapsed().is_ok_and(|since| since < TICK) {
            Beat::record(&vault, "orchestrator", None);
            beaten = SystemTime::now();
        }
        let wait = supervisor.start_due();
        supervisor.alerts.warn_of_expiry(&vault, report, context.settings.expiry_warning());
        report.flush();
        let first = heard.recv_timeout(wait).ok();
        if first.into_iter().chain(heard.try_iter()).any(|signal| !supervisor.handle(signal)) {
            break;
        }
    }
    let mut running = supervisor.states.iter_mut().filter_map(|state| state.running.take()).count();
    while running > 0 {
        let Ok(signal) = heard.recv() else { break };
        running -= usize::from(matches!(signal, Signal::Ended(..)));
        supervisor.handle(signal);
    }
    report.fact("Stopped.", || json!({"event": "stopped"}));
    Ok(())
}

impl Supervisor<'_> {
    /// Returns how long nothing more is due.
    fn start_due(&mut self) -> Duration {
        let (now, mut wait) = (SystemTime::now(), TICK);
        for index in 0..self.states.len() {
            let state = &mut self.states[index];
            if state.started > now {
                // The clock was set back.
                (state.started, state.next, state.not_before) = (now, now, now);
            }
            match state.next.duration_since(now) {
                _ if state.running.is_some() => {}
                Ok(left) if !left.is_zero() => wait = wait.min(left),
                _ => self.start(index, now),
            }
        }
        wait
    }

    fn start(&mut self, index: usize, now: SystemTime) {
        let State { job, running, next, started, said, .. } = &mut self.states[index];
        (*started, *next) = (now, now + job.every);
        self.watcher.iter_mut().for_each(|watcher| watching::renew(watcher, self.vault, job));
        let mut command = Command::new(runner::sibling(job.program));
        command
            .args(&job.arguments)
            .arg("--json")
            .arg("--vault")
            .arg(self.vault.root())
            .args(self.vault.dry_run().then_some("--dry-run"));
        match job.role {
            Role::Briefing => {
                // Reading the schedule costs next to nothing, and the agent reports a broken handbook.
                (*next, self.briefing) =
                    (now + job.every.min(TICK), runner::briefing::due(self.vault).unwrap_or_default());
                if self.briefing.is_none() {
                    return;
                }
                *next = now + job.every;
            }
            Role::Agent if self.options.no_claude => {
                _ = command.env("MODEL_PROVIDER", "none").env("OPENAI_REQUIRED", "false")
            }
            Role::Agent
                if now
                    .duration_since(self.model_tried)
                    .is_ok_and(|since| since < MODEL_RETRY.min(job.every * 5)) =>
            {
                _ = command.arg("--new-only")
            }
            Role::Agent => self.model_tried = now,
            _ => {}
        }
        *said = [HashSet::new(), std::mem::take(&mut said[0])];
        match child::start(index, command, self.signals.clone()) {
            Ok(lifeline) => *running = Some(lifeline),
            Err(error) => {
                let remark =
                    format!("cannot run {}: {error}. Install all the programs in one folder.", job.program);
                self.hear(index, Said::Remark(remark));
            }
        }
    }

    /// Returns whether to go on.
    fn handle(&mut self, signal: Signal) -> bool {
        match signal {
            Signal::Stop => return false,
            Signal::Changed(index) => self.wake(index, SystemTime::now()),
            Signal::Said(index, said) => self.hear(index, said),
            Signal::Ended(index, status) => self.end(index, status),
        }
        true
    }

    fn wake(&mut self, index: usize, at: SystemTime) {
        let state = &mut self.states[index];
        let at = if state.job.role == Role::Follower { at + SETTLE } else { at };
        state.next = state.next.min(at.max(state.not_before));
    }

    fn hear(&mut self, index: usize, said: Said) {
        let (now, role) = (SystemTime::now(), self.states[index].job.role);
        if let Said::Object(object) = &said
            && let Some(until) = object["until"].as_str().and_then(|until| until.parse::<Time>().ok())
        {
            self.wake(index, until.into());
        }
        let State { job, said: [this_run, last_run], .. } = &mut self.states[index];
        let line = match &said {
            Said::Object(object) if matches!(object["event"].as_str(), Some("blocked" | "postponed")) => {
                return;
            }
            Said::Object(object) => describe(job.program, object),
            Said::Remark(remark) => remark.clone(),
        };
        let mark = hash::key(&[&line]);
        let is_news = !last_run.contains(&mark);
        // A service's run has no end.
        if role != Role::Service || matches!(said, Said::Remark(_)) && this_run.len() < 100 {
            this_run.insert(mark);
        }
        match said {
            _ if !is_news => return,
            Said::Remark(_) => self.report.remark(line),
            Said::Object(mut object) => {
                object["program"] = job.program.into();
                self.alerts.hear(self.vault, self.report, &object);
                self.report.fact(line, || object);
            }
        }
        if role == Role::Service {
            self.alerts.review(self.vault, self.report);
        }
        for follower in (0..self.states.len()).filter(|_| role != Role::Follower) {
            if self.states[follower].job.role == Role::Follower {
                self.wake(follower, now);
            }
        }
    }

    fn end(&mut self, index: usize, status: Option<i32>) {
        let (now, state) = (SystemTime::now(), &mut self.states[index]);
        state.running = None;
        let has_crashed = !matches!(status, Some(0 | 1 | 2 | 75));
        if now.duration_since(state.started).is_ok_and(|ran| ran > LONGEST_BACK_OFF) {
            state.back_off = FIRST_BACK_OFF;
        }
        if has_crashed || status == Some(75) || state.job.role == Role::Service {
            // A busy service is asked less eagerly than a crashed program is restarted.
            let pause = if has_crashed { state.back_off } else { state.back_off * 10 }.min(LONGEST_BACK_OFF);
            state.back_off = (state.back_off * 2).min(LONGEST_BACK_OFF);
            if has_crashed {
                self.report.remark(format!(
                    "{} crashed, and starts again in {:.1} s.",
                    state.job.program,
                    pause.as_secs_f32()
                ));
                state.not_before = now + pause;
            }
            let is_woken = state.next < state.started + state.job.every && state.job.role != Role::Service;
            state.next =
                if is_woken { state.next.min(now + pause).max(state.not_before) } else { now + pause };
        } else {
            state.back_off = FIRST_BACK_OFF;
        }
        // Exit 1 still leaves a briefing, which names the bank file that it could not read.
        if let Some(scheduled) = self
            .briefing
            .take_if(|_| state.job.role == Role::Briefing)
            .filter(|_| matches!(status, Some(0 | 1)))
            && let Err(error) = runner::briefing::done(self.vault, scheduled)
        {
            self.report.remark(error);
        }
        self.alerts.review(self.vault, self.report);
    }
}

fn describe(program: &str, object: &Value) -> String {
    let fields = ["event", "source", "file", "priority", "status", "reason", "reference"]
        .map(|key| object[key].as_str());
    let prefix = if object["dry_run"] == true { "[dry run] " } else { "" };
    format!("{prefix}{program}: {}", fields.into_iter().flatten().collect::<Vec<_>>().join(" | "))
}
