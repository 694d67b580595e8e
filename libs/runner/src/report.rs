//! Results on stdout, remarks on stderr, and the exit status that they add up to.

use crate::Error;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use vault_core::{Fault, text};

pub struct Report {
    program: String,
    json: bool,
    on_terminal: bool,
    state: Mutex<State>,
}

struct State {
    out: BufWriter<Stdout>,
    worst: Option<Fault>,
    dry_run: bool,
    bar: Option<ProgressBar>,
}

/// Shows what would move the cursor or reorder the text, instead of obeying it.
pub fn printable(raw: &str) -> Cow<'_, str> {
    if !raw.contains(text::is_deceptive) {
        return raw.into();
    }
    raw.chars()
        .map(|c| if text::is_deceptive(c) { c.escape_unicode().to_string() } else { c.to_string() })
        .collect()
}

impl Report {
    pub(crate) fn new(program: &str, json: bool) -> Self {
        let state = State {
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            worst: None,
            dry_run: false,
            bar: None,
        };
        Self {
            program: program.to_string(),
            json,
            on_terminal: io::stdout().is_terminal(),
            state: Mutex::new(state),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_dry_run(&self, dry_run: bool) {
        self.state().dry_run = dry_run;
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Something that was done, or in a dry run would be.
    pub fn result(&self, text: impl Display, object: impl FnOnce() -> Value) {
        if !self.state().dry_run {
            return self.fact(text, object);
        }
        self.fact(format_args!("[dry run] {text}"), || {
            let mut object = object();
            object["dry_run"] = true.into();
            object
        });
    }

    /// Something that is so.
    pub fn fact(&self, text: impl Display, object: impl FnOnce() -> Value) {
        self.print(&if self.json { object().to_string() } else { text.to_string() });
    }

    /// A line for people only.
    pub fn prose(&self, text: impl Display) {
        if !self.json {
            self.print(&text.to_string());
        }
    }

    // A closed pipe must not stop a pass half way, so write errors are dropped.
    fn print(&self, line: &str) {
        let State { out, bar, .. } = &mut *self.state();
        let mut write = || {
            _ = writeln!(out, "{}", printable(line));
            if self.on_terminal {
                _ = out.flush();
            }
        };
        match bar {
            Some(bar) if self.on_terminal => bar.suspend(write),
            _ => write(),
        }
    }

    /// Shows what has been printed so far, before a wait.
    pub fn flush(&self) {
        _ = self.state().out.flush();
    }

    pub fn remark(&self, text: impl Display) {
        self.flush();
        let write = || _ = writeln!(io::stderr(), "{}: {}", self.program, printable(&text.to_string()));
        match &self.state().bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Input that is not ready. The object tells the orchestrator when to come back.
    pub fn postpone(&self, source: &str, why: &str) {
        self.remark(format_args!("{source} {why}; a later pass takes it."));
        if self.json && std::env::var_os(crate::SUPERVISED).is_some() {
            let until = vault_core::time::exact() + Duration::from_secs(2);
            self.print(&json!({"event": "postponed", "until": until}).to_string());
        }
    }

    pub fn error(&self, error: &Error) {
        self.remark(error);
        self.fault(error.fault);
    }

    /// Sets the exit status for something that a result has already told.
    pub fn fault(&self, fault: Fault) {
        let worst = &mut self.state().worst;
        *worst = (*worst).max(Some(fault));
    }

    /// Starts a progress bar, on a terminal only.
    pub fn expect(&self, items: usize) {
        if items > 1 && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{bar:30} {pos}/{len}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            self.state().bar = Some(ProgressBar::new(items as u64).with_style(style));
        }
    }

    pub fn advance(&self, items: usize) {
        if let Some(bar) = &self.state().bar {
            bar.inc(items as u64);
        }
    }

    pub(crate) fn finish(&self) -> ExitCode {
        self.flush();
        let state = self.state();
        if let Some(bar) = &state.bar {
            bar.finish_and_clear();
        }
        ExitCode::from(match state.worst {
            None => 0,
            Some(Fault::Failed) => 1,
            Some(Fault::Usage) => 2,
            Some(Fault::Later) => 75,
        })
    }
}
