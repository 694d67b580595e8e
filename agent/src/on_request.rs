//! One task or draft, at the owner's request: a preview of its prompt, or new words.

use crate::background::Background;
use crate::case::{Case, Cases};
use crate::office::Office;
use crate::planner::Planner;
use crate::prompt::Prompt;
use crate::skills::Skill;
use crate::{budget, checks, documents};
use runner::{Context, Error, Result};
use serde_json::json;
use vault_core::log::Event;
use vault_core::moves::Filer;
use vault_core::notes::{Item, Status, Task};
use vault_core::{Folder, names};

pub fn preview(context: &Context, typed: &str) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let office = Office::open(&vault, &context.settings)?;
    let planner = Planner::new(&office, &context.settings)?;
    let task = match vault.named(&[Folder::NeedsAction], typed)? {
        Some((_, name)) => Task::load(&vault, &name)?.and_then(Result::ok),
        None => vault.finished_task(typed)?.and_then(|stem| Task::filed(&vault, &stem)),
    };
    let task = task.ok_or_else(|| {
        Error::failed(format!("no readable task is called {typed}. Look in Needs_Action/ or Done/."))
    })?;
    let waiting = vault.notes(Folder::NeedsAction)?;
    let case = Cases::new(&office, &waiting).open(task)?.filter(|case| case.settled.is_none());
    let Some(Prompt { question, .. }) =
        case.map(|case| planner.brief(&case, true)).transpose()?.and_then(|brief| brief.prompt)
    else {
        report.fact(
            "Nothing would leave this machine: it needs no model.",
            || json!({"event": "preview", "request": null}),
        );
        return Ok(());
    };
    let unsent = || {
        (
            "nobody, as no model is set up".into(),
            json!({"instructions": question.instructions, "input": question.input}).to_string(),
        )
    };
    let (place, request) = planner.models.as_ref().map_or_else(unsent, |models| models.preview(&question));
    report.remark(format!("This would go to {place}."));
    report.fact(&request, || {
        json!({"event": "preview", "to": place, "request": request, "instructions": question.instructions, "input": question.input, "schema": question.schema})
    });
    Ok(())
}

#[derive(serde::Deserialize)]
struct Redraft {
    text: String,
}

pub fn redraft(context: &Context, typed: &str, said: &str) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let item = vault.waiting(&[Folder::Pending], typed)?;
    let item = item.only_draft(&vault)?.unwrap_or(item);
    let refuse = |why: &str| {
        Error::failed(format!("{} was left as it is: {why}. `approve --edit` opens it.", item.name))
    };
    let draft = item.draft().ok_or_else(|| refuse("it is not a draft"))?;
    if item.status() == Status::Unknown {
        return Err(refuse("it may have gone out, and must be settled first"));
    }
    let office = Office::open(&vault, &context.settings)?;
    let planner = Planner::new(&office, &context.settings)?;
    if planner.models.is_none() {
        return Err(refuse("a redraft needs a model, and none is set up (OPENAI_API_KEY or MODEL_PROVIDER)"));
    } else if vault.dry_run() {
        report.result(
            format_args!("{} would be drafted again.", item.name),
            || json!({"event": "redrafted", "source": item.name}),
        );
        return Ok(());
    }
    let (case, background) = case_of(&office, &item)?;
    let old = draft.action.text();
    let Prompt { question, .. } = Prompt::new(
        &office,
        Skill::Redraft,
        case.as_ref(),
        &background,
        json!({"draft": old, "owner_says": said}),
    );
    let (asked, mut filer) = (planner.ask::<Redraft>(&question), Filer::new(&vault));
    let mut call = json!(asked.usage);
    call["file"] = item.name.as_str().into();
    filer.batch.log(Event::new(budget::EVENT, call));
    let words = asked.answer.map_err(|unanswered| unanswered.cause).map(|answered| answered.value.text);
    let name = words
        .and_then(
            |words| if words.trim().is_empty() { Err("the model wrote nothing".into()) } else { Ok(words) },
        )
        .map_err(|why| refuse(&why))
        .and_then(|words| {
            // What the owner has typed into the draft is the owner's word too.
            let typed = item
                .first_words(&vault)
                .map_or(old.to_string(), |first| memory::lessons::additions(&first, old).join("\n"));
            let mut warnings = item.header.warnings.clone();
            warnings.retain(|warning| !checks::is_about_words(warning));
            let found =
                checks::claims(&office, case.as_ref(), &background, &format!("{said}\n{typed}"), &words)
                    .into_iter()
                    .chain(checks::wording(&office, &words));
            warnings.extend(found.filter(|warning| !warnings.contains(warning)).collect::<Vec<_>>());
            filer.redraft(&item, &words, &warnings, (&question.instructions, &question.input))
        });
    vault.commit(filer.batch)?;
    let name = name?;
    report.result(
        format_args!("{} -> {name}", item.name),
        || json!({"event": "redrafted", "source": item.name, "file": name}),
    );
    Ok(())
}

fn case_of(office: &Office, draft: &Item) -> Result<(Option<Case>, Background)> {
    let Some(task) = draft.header.task().and_then(|stem| Task::filed(office.vault, names::unlink(stem)))
    else {
        return Ok((None, Background::default()));
    };
    let earlier = draft.header.covered_tasks().filter_map(|stem| Task::filed(office.vault, stem)).collect();
    let case = Case { earlier, documents: documents::of(office.vault, &task), ..Case::alone(task, None) };
    Background::of(office, &case, None, true).map(|background| (Some(case), background))
}
