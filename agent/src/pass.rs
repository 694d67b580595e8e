//! One pass: workers plan the tasks while this thread commits their notes in groups.

use crate::afterwards::{self, reminders};
use crate::budget;
use crate::case::Cases;
use crate::office::Office;
use crate::planner::{Planned, Planner};
use crate::summary::Summary;
use runner::{Beat, Context, Error, Report, Result};
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use vault_core::log::Event;
use vault_core::moves::{Filed, Filer};
use vault_core::notes::{Priority, Source, Task};
use vault_core::{Batch, Folder, Found, Vault, names};

/// A finished draft waits no longer than this for a slower task's answer.
const LONGEST_GROUP: Duration = Duration::from_millis(250);
/// Tasks planned ahead of the committing thread. It bounds memory.
const AHEAD: usize = 256;
/// The tasks that were planned while the model was down, each with its notes as they were written.
const REDO: &str = "redo.json";

enum Work {
    Planned(Vec<Planned>),
    Unreadable { name: String, file: Found, why: String },
    Failed(Error),
}

struct Pass<'a> {
    office: &'a Office<'a>,
    planner: &'a Planner<'a>,
    report: &'a Report,
    filer: Filer<'a>,
    summary: Summary,
    redo: BTreeMap<String, Vec<(String, String)>>,
    redo_changed: bool,
    /// Told only once they are durable.
    untold: Vec<(Filed, String, Priority)>,
}

pub fn run(context: &Context, may_redo: bool) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let (required, has_model) = (
        context.settings.switch("OPENAI_REQUIRED")? == Some(true),
        !context.settings.providers()?.is_empty(),
    );
    if required && !has_model {
        return refuse_without_model(&vault);
    }
    let _role = vault.take_role(Folder::NeedsAction)?;
    let office = Office::open(&vault, &context.settings)?;
    afterwards::catch_up(&office)?;
    Beat::record(&vault, "agent", None);
    let (tasks, redo): (_, BTreeMap<_, _>) = (tasks(&vault, report)?, vault.recall(REDO).unwrap_or_default());
    let may_redo = may_redo && has_model && !redo.is_empty() && !vault.dry_run();
    if tasks.is_empty() && !may_redo {
        report.prose("No tasks in Needs_Action/.");
        return Ok(());
    }
    let planner = Planner::new(&office, &context.settings)?;
    let (filer, summary) = (Filer::new(&vault), Summary::new(planner.model_name(), required));
    let mut pass = Pass {
        office: &office,
        planner: &planner,
        report,
        filer,
        summary,
        redo,
        redo_changed: false,
        untold: Vec::new(),
    };
    let (cases, waiting) = (Cases::new(&office, &tasks), pass.redo.len());
    report.expect(tasks.len());
    pass.work_through(&tasks, |name| match Task::load(&vault, name).transpose()? {
        Ok(Ok(task)) => Some(
            cases
                .open(task)
                .transpose()?
                .and_then(|case| planner.plan(case))
                .map_or_else(Work::Failed, Work::Planned),
        ),
        Ok(Err((file, why))) => Some(Work::Unreadable { name: name.to_string(), file, why }),
        Err(error) => Some(Work::Failed(error)),
    })?;
    if may_redo && pass.redo.len() == waiting {
        pass.try_again(&cases)?;
    }
    pass.finish()
}

fn refuse_without_model(vault: &Vault) -> Result<()> {
    let reason = "OPENAI_REQUIRED is true and OPENAI_API_KEY is not set";
    let mut batch = Batch::default();
    batch.log(Event::new("agent_openai_required_missing", json!({"reason": reason})));
    vault.commit(batch)?;
    Err(Error::usage(format!("{reason}, so no task was touched. Set the key, or unset OPENAI_REQUIRED.")))
}

fn tasks(vault: &Vault, report: &Report) -> Result<Vec<String>> {
    let (notes, others): (Vec<_>, Vec<_>) =
        vault.list(Folder::NeedsAction.name())?.into_iter().partition(|name| names::is_note(name));
    for name in others {
        report
            .remark(format!("Needs_Action/{name} is not a Markdown note. Move it to Inbox/ to make a task."));
    }
    Ok(notes)
}

impl Pass<'_> {
    fn work_through(
        &mut self,
        names: &[String],
        work: impl Fn(&String) -> Option<Work> + Sync,
    ) -> Result<()> {
        let queue = Mutex::new(names.iter());
        let next = || queue.lock().ok()?.next();
        std::thread::scope(|scope| {
            let (done, results) = mpsc::sync_channel(AHEAD);
            for _ in 0..self.planner.models.as_ref().map_or(1, |models| models.concurrency()).min(names.len())
            {
                let (done, mut work) = (done.clone(), std::iter::from_fn(next).filter_map(&work));
                scope.spawn(move || work.all(|work| done.send(work).is_ok()));
            }
            drop(done);
            self.file_all(results)
        })
    }

    /// One task shows whether the model is back, before the rest are paid for.
    fn try_again(&mut self, cases: &Cases) -> Result<()> {
        self.commit()?;
        let (vault, planner, before) = (self.office.vault, self.planner, self.redo.len());
        self.redo.retain(|_, written| Filed::is_untouched(vault, written));
        self.redo_changed |= self.redo.len() < before;
        let stems: Vec<String> = self.redo.keys().cloned().collect();
        let again = |stem: &String| {
            Some(
                cases
                    .reopen(stem)
                    .transpose()?
                    .and_then(|case| planner.plan(case))
                    .map_or_else(Work::Failed, Work::Planned),
            )
        };
        let (first, rest) = stems.split_at(stems.len().min(1));
        self.work_through(first, again)?;
        if self.redo.len() < stems.len() { self.work_through(rest, again) } else { Ok(()) }
    }

    fn file_all(&mut self, results: Receiver<Work>) -> Result<()> {
        while let Ok(first) = results.recv() {
            self.file(first)?;
            let deadline = Instant::now() + LONGEST_GROUP;
            while !self.filer.batch.is_full() {
                match results.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                    Ok(work) => self.file(work)?,
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
            }
            self.commit()?;
        }
        Ok(())
    }

    fn file(&mut self, work: Work) -> Result<()> {
        self.report.advance(1);
        let error = match work {
            Work::Planned(planned) => return self.file_plans(planned),
            Work::Unreadable { name, file, why } => {
                self.summary.start(&mut self.filer.batch);
                let kept = self.filer.quarantine(&name, file, &why);
                Error::failed(format!("Needs_Action/{name} is kept whole as {kept}, because {why}."))
            }
            Work::Failed(error) => error,
        };
        self.summary.errors += 1;
        self.report.error(&error);
        Ok(())
    }

    fn file_plans(&mut self, planned: Vec<Planned>) -> Result<()> {
        let (vault, Some(Planned { task, plan, question })) = (self.office.vault, planned.last()) else {
            return Ok(());
        };
        if let Some(usage) = plan.usage.filter(|usage| usage.tokens() > 0) {
            let mut call = json!(usage);
            (call["file"], call["model"]) = (task.name.as_str().into(), plan.model.as_str().into());
            self.filer.batch.log(Event::new(budget::EVENT, call));
        }
        if question.is_some() {
            Beat::record(vault, "model", plan.fallback_reason.clone().filter(|_| plan.awaits_model));
        }
        let stem = names::stem(&task.name);
        if task.is_filed() {
            if plan.awaits_model {
                self.report.remark(format!(
                    "the model is still down: {}",
                    plan.fallback_reason.as_deref().unwrap_or_default()
                ));
                return Ok(());
            }
            self.redo_changed = true;
            if !self
                .redo
                .remove(stem)
                .is_some_and(|written| plan.fallback_reason.is_none() && Filed::is_untouched(vault, &written))
            {
                return Ok(());
            }
        // Only a model is slow enough for an edit to fall in between; the commit guards the rest.
        } else if question.is_some() && !task.is_unchanged(vault) {
            self.report.remark(format!("{} changed while it was read; the next pass takes it.", task.name));
            return Ok(());
        }
        planned.into_iter().try_for_each(|planned| self.file_plan(planned))
    }

    fn file_plan(&mut self, Planned { task, plan, question }: Planned) -> Result<()> {
        self.summary.start(&mut self.filer.batch);
        self.summary.count(&plan);
        let prompt = question.as_ref().map(|question| (&*question.instructions, &*question.input));
        let is_new = !task.is_filed()
            && task.outside.as_ref().is_none_or(|outside| outside.source != Source::Reminder);
        let mut filed = if task.is_filed() {
            self.filer.refile(&task, &plan, prompt)?
        } else {
            self.filer.file(task, &plan, prompt)?
        };
        if is_new {
            reminders::after_plan(self.office, &mut self.filer.batch, names::stem(&filed.task), &plan);
        }
        if plan.awaits_model {
            self.redo.insert(names::stem(&filed.task).to_string(), std::mem::take(&mut filed.written));
            self.redo_changed = true;
        }
        self.untold.push((filed, plan.status, plan.priority));
        Ok(())
    }

    fn commit(&mut self) -> Result<()> {
        if std::mem::take(&mut self.redo_changed) {
            self.filer.batch.remember(self.office.vault, REDO, &self.redo)?;
        }
        self.office.vault.commit(std::mem::take(&mut self.filer.batch))?;
        for (Filed { task, plan, review, drafts, .. }, status, priority) in self.untold.drain(..) {
            let made = match (&review, drafts.is_empty()) {
                (None, _) => "filed as noise".to_string(),
                (_, true) => "review note".to_string(),
                (_, false) => drafts.join(", "),
            };
            self.report.result(format_args!("{task} -> {made} ({}, {status})", priority.name()), || {
                json!({"event": "task_processed", "file": task, "plan": plan, "review": review, "drafts": drafts, "status": status, "priority": priority})
            });
        }
        self.report.flush();
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        if self.summary.has_started {
            self.filer.summarise(self.summary.note())?;
            self.filer.batch.log(Event::new("agent_summary", self.summary.fields()));
        }
        self.commit()?;
        for (cause, tasks) in self.summary.model_failures() {
            self.report
                .remark(format!("{} planned without the model: {cause}", runner::count(tasks, "task")));
        }
        self.office.contact_flaws().for_each(|flaw| self.report.remark(flaw));
        self.report.prose(&self.summary);
        Ok(())
    }
}
