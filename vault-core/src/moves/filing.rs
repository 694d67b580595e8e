//! The agent's moves: a task becomes a plan, a review note and drafts, and goes to `Done/`.

use super::redrafting::free_draft_stem;
use super::{Namer, note_path, plan_path, reviews, source_path};
use crate::layout::PROMPTS;
use crate::log::{Event, Retired};
use crate::notes::plan::Filing;
use crate::notes::{Plan, Proposal, Task};
use crate::{Batch, Folder, Found, Result, Vault, hash, names, text, time};
use serde_json::json;
use std::fmt::Write;

/// The names of a task's notes.
#[derive(Default)]
pub struct Filed {
    pub task: String,
    pub plan: String,
    pub review: Option<String>,
    pub drafts: Vec<String>,
    /// The path and SHA-256 of each, if the plan awaits the model.
    pub written: Vec<(String, String)>,
}

pub struct Filer<'v> {
    pub(super) vault: &'v Vault,
    namer: Namer,
    retired: Retired<'v>,
    pub batch: Batch,
}

impl<'v> Filer<'v> {
    pub fn new(vault: &'v Vault) -> Self {
        Self { vault, namer: Namer::default(), retired: Retired::new(vault), batch: Batch::default() }
    }

    /// `prompt` is what a model was sent for this task: its instructions, then its input.
    pub fn file(&mut self, task: Task, plan: &Plan, prompt: Option<(&str, &str)>) -> Result<Filed> {
        let vault = self.vault;
        for earlier in &plan.covers {
            reviews::withdraw(vault, &mut self.batch, earlier, "a newer message replaces it")?;
        }
        for nudge in &plan.withdraws {
            reviews::withdraw(vault, &mut self.batch, nudge, "the answer has come")?;
        }
        // The owner may have put the task here by hand, under a name that has had its turn.
        let used = |stem: &str| {
            let waits = stem != names::stem(&task.name) && vault.has(&note_path(Folder::NeedsAction, stem));
            waits
                || self.retired.has(&names::source(stem))
                || [source_path(stem), plan_path(stem), note_path(Folder::Pending, stem)]
                    .iter()
                    .any(|p| vault.has(p))
        };
        let stem = self.namer.give(Folder::Plans, names::stem(&task.name), used);
        let filed = self.write(&task, plan, prompt, &stem, false);
        self.batch.carry(task.found, source_path(&stem));
        Ok(filed)
    }

    pub(super) fn write(
        &mut self,
        task: &Task,
        plan: &Plan,
        prompt: Option<(&str, &str)>,
        stem: &str,
        again: bool,
    ) -> Filed {
        let draft_stem = |proposal: &Proposal| {
            let wanted = format!("{}{stem}_{}", proposal.action.channel().draft_prefix(), task.hash);
            if again { free_draft_stem(self.vault, &wanted) } else { wanted }
        };
        let draft_stems: Vec<_> = plan.drafts.iter().map(draft_stem).collect();
        let filing = Filing { task, plan, stem, draft_stems: &draft_stems, created: &time::iso(time::now()) };
        let (name, status) = (format!("{stem}.md"), &plan.status);
        let mut filed = Filed { task: name.clone(), plan: format!("{stem}_Plan.md"), ..Filed::default() };
        let heading =
            format!("PLAN FILE: {}\nTASK FILE: {name}\nMODEL: {}\nSTATUS: {status}", filed.plan, plan.model);
        self.record_prompt(&heading, prompt, text::head(&task.words, 300));
        let mut publish = |batch: &mut Batch, path: String, note: String| {
            filed.written.extend(plan.awaits_model.then(|| (path.clone(), hash::sha256(&note))));
            batch.publish(path, note);
        };

        let mut planned = json!({"file": filed.plan, "status": status, "task": name});
        if let Some(reason) = &plan.fallback_reason {
            planned["reason"] = reason.as_str().into();
        }
        if let Some((_, input)) = prompt {
            planned["prompt_sha256"] = hash::sha256(input).into();
        }
        publish(&mut self.batch, plan_path(stem), filing.plan_note());
        self.batch.log(Event::new("plan_created", planned));
        for (proposal, draft) in plan.drafts.iter().zip(&draft_stems) {
            let file = format!("{draft}.md");
            publish(&mut self.batch, Folder::Pending.file(&file), filing.draft_note(proposal, draft));
            let event = format!("{}_draft_created", proposal.action.channel().name());
            self.batch.log(Event::new(&event, json!({"file": file, "source": name, "status": status})));
            filed.drafts.push(file);
        }
        let mut processed = json!({"file": name, "status": status, "hash": task.hash});
        match &plan.noise {
            Some(reason) => processed["reason"] = reason.as_str().into(),
            None => {
                publish(&mut self.batch, Folder::Pending.file(&name), filing.review_note());
                filed.review = Some(name);
            }
        }
        self.batch.log(Event::new(if again { "task_redone" } else { "task_processed" }, processed));
        self.batch.count_item();
        filed
    }

    /// `unsent` stands in for a prompt when no model was asked.
    pub(super) fn record_prompt(&mut self, heading: &str, prompt: Option<(&str, &str)>, unsent: &str) {
        let shown = match prompt {
            Some((instructions, input)) => {
                // Many tasks share their instructions, so each version is kept once.
                let kept = format!("{PROMPTS}/{}.txt", hash::key(&[instructions]));
                if self.namer.given.insert(kept.clone()) && !self.vault.has(&kept) {
                    self.batch.publish(kept.clone(), instructions.to_string());
                }
                format!("INSTRUCTIONS: {}\nPROMPT_SNIPPET:\n{}", names::link(&kept), text::quote(input))
            }
            None => format!("PROMPT_SNIPPET (not sent):\n{}", text::quote(unsent)),
        };
        _ = write!(self.batch.prompt_history, "[{}] {heading}\n{shown}\n---\n\n", time::spoken(time::now()));
    }

    pub fn quarantine(&mut self, name: &str, file: Found, why: &str) -> String {
        self.namer.quarantine(self.vault, &mut self.batch, name, file.into(), why)
    }

    /// Adds `Logs/summary_<ts>.md` and returns its path.
    pub fn summarise(&mut self, summary: String) -> Result<String> {
        let path = self.vault.own_log(&format!("summary_{}.md", time::compact(time::now())))?;
        let path = names::free_file(&path, |path| self.vault.has(path));
        self.batch.publish(path.clone(), summary);
        Ok(path)
    }
}
