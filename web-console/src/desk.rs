//! The queue's page: one item in full, beside the list.

use crate::app::App;
use crate::exchange::{Request, Response};
use crate::markdown;
use crate::pages::{SHOWN_CHARS, read, render};
use runner::Result;
use serde_json::{Value, json};
use std::sync::Arc;
use vault_core::moves::plan_path;
use vault_core::notes::{Item, Status, Task, Waiting};
use vault_core::sending::pause;
use vault_core::{Folder, names, text};

const LISTED: usize = 50;

fn entry(waiting: &Waiting) -> Value {
    let item = &waiting.item;
    json!({
        "name": item.name, "title": text::line(overview::title(item), 90), "priority": waiting.priority(), "due": item.header.due,
        "channel": item.draft().map_or("Review".into(), |draft| draft.action.channel().to_string()),
        "to": item.draft().map(|draft| draft.action.recipients().join(", ")),
        "warnings": waiting.warnings.len(), "status": Some(item.status()).filter(|status| *status != Status::Pending),
    })
}

fn line(item: &Item, at: Option<String>) -> Value {
    json!({"name": item.name, "title": text::line(overview::title(item), 90), "at": at})
}

pub fn page(app: &App, request: &Request) -> Result<Response> {
    let (vault, clock, all) = (&app.vault, app.clock()?, app.queue.with_snoozed(&app.vault)?);
    let asleep = |waiting: &Arc<Waiting>| {
        Some(line(&waiting.item, Some(clock.show(waiting.snoozed_until(clock.now)?))))
    };
    let snoozed: Vec<Value> = all.iter().filter_map(asleep).collect();
    let (queue, wanted) = (Waiting::arrange(all), request.field("item"));
    let at = queue.iter().position(|waiting| waiting.item.name == wanted);
    let told = match request.field("told") {
        "" if at.is_none() && !wanted.is_empty() => "That one is no longer in the queue",
        told => told,
    };
    let at = at.unwrap_or(0);
    let (first, name) =
        (at / LISTED * LISTED, |at: Option<usize>| queue.get(at?).map(|waiting| &waiting.item.name));
    let listed: Vec<Value> = queue.iter().skip(first).take(LISTED).map(|waiting| entry(waiting)).collect();
    let undo = Some(request.field("undo")).filter(|name| {
        !name.is_empty() && vault.has(&Folder::Approved.file(&names::of_link(names::stem(name))))
    });
    let load = |name: &String| Item::load(vault, Folder::Approved, name).ok().flatten();
    let going = |item: Item| {
        line(
            &item,
            item.draft().and_then(|draft| draft.send_at).map(|when| clock.show(when.start(clock.zone))),
        )
    };
    let approved: Vec<Value> =
        vault.notes(Folder::Approved)?.iter().take(LISTED).filter_map(load).map(going).collect();
    let facts = json!({
        "approved": approved, "snoozed": snoozed, "total": queue.len(), "listed": listed, "shown": queue.get(at).map(|waiting| detail(app, waiting)).transpose()?,
        "previous": name(at.checked_sub(1)), "next": name(Some(at + 1)), "more": name(Some(first + LISTED)),
        "told": told, "undo": undo, "paused": pause::is_paused(vault), "unplanned": app.size("Needs_Action")?,
    });
    render(app, "queue", facts)
}

fn detail(app: &App, waiting: &Waiting) -> Result<Value> {
    let (vault, item, mut facts) = (&app.vault, &waiting.item, entry(waiting));
    let stem = item.header.task();
    let message = |task: Task| {
        let from = task.outside.as_ref().map_or("You".into(), |outside| outside.sender());
        let files = task.outside.as_ref().map(|outside| &outside.attachments);
        json!({"from": from, "subject": task.outside.as_ref().map(|outside| &outside.subject), "text": text::head(&task.words, SHOWN_CHARS), "files": files})
    };
    let plan = stem.and_then(|stem| read(app, &plan_path(stem))).unwrap_or_default();
    let section = |heading: &str| {
        plan.split_once(heading).map_or("", |(_, rest)| rest.split("\n## ").next().unwrap_or(rest).trim())
    };
    let used = section("\n## Notes used\n").lines().map(|line| names::unlink(line.trim_start_matches("- ")));
    facts["originals"] = item
        .header
        .covered_tasks()
        .chain(stem)
        .filter_map(|stem| Task::filed(vault, stem))
        .map(message)
        .collect();
    facts["summary"] = section("\n## 1. Task Analysis\n").lines().next().into();
    facts["sources"] =
        stem.map(|stem| format!("Plans/{stem}_Plan")).into_iter().chain(used.map(String::from)).collect();
    (facts["warnings"], facts["flaw"], facts["shown"]) =
        (item.warnings(vault).into(), item.flaw().into(), app.seal(item).into());
    match item.draft() {
        Some(draft) => {
            let times = [("Send at", draft.send_at), ("Expires", draft.expires)]
                .into_iter()
                .filter_map(|(label, when)| Some((label, when?.into())));
            facts["fields"] = json!(draft.action.fields().into_iter().chain(times).collect::<Vec<_>>());
            let route = draft.action.route();
            (facts["route"], facts["mode"]) =
                (route.to_string().into(), app.settings.mode_of(&draft.action).into());
            facts["text"] = draft.action.text().into();
        }
        None => {
            let paste =
                item.body().split_once("\n## Reply to paste\n").and_then(|(_, rest)| text::unquote(rest));
            facts["paste"] = paste.map(|(reply, _)| reply).into();
            facts["html"] = markdown::html(if stem.is_some() {
                section("\n## 2. Step-by-Step Plan\n")
            } else {
                item.body()
            })
            .into();
        }
    }
    Ok(facts)
}
