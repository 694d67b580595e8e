//! What the page's forms do.

use crate::app::App;
use crate::exchange::{Request, Response};
use runner::{Error, Result};
use vault_core::moves::{Decision, Decisions, Filer, Intake};
use vault_core::notes::{Handbook, Item};
use vault_core::sending::take_role;
use vault_core::time::{self, When};
use vault_core::{Folder, names};

const BY: &str = "the owner with the web console";

pub fn decide(app: &App, request: &Request) -> Result<Response> {
    let (vault, act, name) =
        (&app.vault, request.field("act"), names::of_link(names::stem(request.field("name"))));
    let words = request.field("words").replace("\r\n", "\n");
    // An undo must not pass a send that is under way.
    let _sender = (act == "undo").then(|| take_role(vault)).transpose()?;
    let folder = if act == "undo" { Folder::Approved } else { Folder::Pending };
    let gone =
        || Error::failed(format!("{name} is no longer in {folder}. It has been decided or sent meanwhile."));
    let item = Item::load(vault, folder, &name)?.ok_or_else(gone)?;
    let comes_back = ["undo", "wake"].contains(&act);
    if !comes_back && app.seal(&item) != request.field("shown") {
        return Err(Error::failed(format!(
            "{name} has changed since it was shown, so nothing was done. Read it again."
        )));
    }
    let when = || {
        When::future(&words, Handbook::load(vault)?.zone())
            .map_err(|why| Error::failed(format!("Nothing was done: {why}.")))
    };
    let (decision, told) = match act {
        "approve" if item.draft().is_some() => (Decision::Approve, "Approved"),
        "approve" | "done" => (Decision::Done, "Closed"),
        "reject" => {
            (Decision::Reject { reason: Some(words.trim()).filter(|reason| !reason.is_empty()) }, "Rejected")
        }
        "schedule" => (Decision::Schedule(when()?), "Scheduled"),
        "snooze" => (Decision::Snooze(when()?), "Snoozed"),
        "wake" => (Decision::Snooze(time::now()), "Brought back"),
        "resend" => (Decision::Resend, "Approved to go again"),
        "mark-sent" => (Decision::MarkSent, "Marked as sent"),
        "undo" => (Decision::Undo, "Taken back"),
        "edit" => {
            let mut filer = Filer::new(vault);
            let new = filer.reword(&item, &words, BY)?;
            vault.commit(filer.batch)?;
            return Ok(Response::redirect("/queue", &[("item", &new), ("told", "Saved")]));
        }
        "redraft" if !words.trim().is_empty() => {
            let new = runner::redraft(vault, &name, &words)?.unwrap_or(name);
            return Ok(Response::redirect("/queue", &[("item", &new), ("told", "Drafted again")]));
        }
        _ => return Err(Error::failed("The form was incomplete, so nothing was done.")),
    };
    let mut decisions = Decisions::begin(vault, BY)?;
    let destination = decisions.decide(&item, decision)?;
    decisions.commit()?;
    let (place, new) = destination.split_once('/').unwrap_or_default();
    let next = if comes_back { new } else { request.field("next") };
    let undo = if place == Folder::Approved.name() { new } else { "" };
    Ok(Response::redirect("/queue", &[("item", next), ("told", told), ("undo", undo)]))
}

pub fn add_task(app: &App, request: &Request) -> Result<Response> {
    let words = request.field("words").trim().replace("\r\n", "\n");
    if words.is_empty() {
        return Err(Error::failed("The task was empty, so none was added."));
    }
    let (_role, mut intake) = (app.vault.take_role(Folder::Inbox)?, Intake::new(&app.vault, "console"));
    intake.owners_text(&format!("console_{}", time::compact(time::now())), words + "\n", None);
    intake.commit()?;
    Ok(Response::redirect("/queue", &[("told", "Task added")]))
}

pub fn bring_back(app: &App, request: &Request) -> Result<Response> {
    runner::run_sibling(&app.vault, "employee", &["bring-back", "--", request.field("name")])?;
    Ok(Response::redirect("/filed", &[("told", "Brought back")]))
}
