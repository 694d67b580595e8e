//! Runs one pass of the sender, and tells the owner what became of each draft.

use crate::pushing::Pushing;
use connectors::Connectors;
use runner::{Beat, Context, Report, Result};
use serde_json::json;
use vault_core::notes::Channel;
use vault_core::sending::{self, Dispatch, Fate, Route, Scope, Trouble, Wait};
use vault_core::{Fault, Folder, Lock, Vault, time};

#[derive(Default, Clone, Copy)]
pub struct Manner {
    pub is_unattended: bool,
    pub push_intents: bool,
}

pub fn run(context: &Context, live: Vec<Route>, manner: Manner) -> Result<()> {
    let report = context.report;
    let vault = context.vault()?;
    let (role, orphan) = sending::take_role(&vault)?;
    if let Some((name, fate)) = orphan {
        tell(report, &name, fate);
    }
    let pending = vault.notes(Folder::Pending)?;
    sending::follow_owners_moves(&vault, &pending)?;
    for name in sending::blocked(&vault, pending)? {
        report.fact(
            format_args!("[BLOCKED] {name} — requires human approval first."),
            || json!({"event": "blocked", "file": name}),
        );
    }
    Beat::record(&vault, "sender", None);
    let approved = vault.notes(Folder::Approved)?;
    if approved.is_empty() {
        report.prose("Nothing in Approved/.");
        return Ok(());
    }
    dispatch(context, &vault, &role, &mut Connectors::new(&context.settings, live)?, &approved, manner)
}

pub fn dispatch(
    context: &Context,
    vault: &Vault,
    role: &Lock,
    connectors: &mut Connectors,
    approved: &[String],
    Manner { is_unattended, push_intents }: Manner,
) -> Result<()> {
    let (report, mut dispatch) =
        (context.report, Dispatch::begin(vault, role, &context.settings, is_unattended)?);
    report.expect(approved.len());
    // Told only once they are durable.
    let mut untold = Vec::new();
    let mut names = approved.iter().peekable();
    while let Some(name) = names.next() {
        let fate = dispatch.handle(name, &mut Pushing::new(connectors, context, vault, push_intents))?;
        let can_wait = dispatch.can_group(&fate) && names.peek().is_some() && !context.stop.is_asked();
        untold.push((name, fate));
        report.advance(1);
        if can_wait {
            continue;
        }
        dispatch.commit()?;
        untold.drain(..).for_each(|(name, fate)| tell(report, name, fate));
        if let Err(Trouble(_, why)) = connectors.tidy() {
            report.remark(format!("{name} was sent, and has no copy in the sent folder: {why}."));
        }
        report.flush();
        if context.stop.is_asked() {
            break;
        }
    }
    if dispatch.finish()? {
        report.remark("posted_ids.json was missing or damaged. It is rebuilt from the outbox, which the receipts confirm.");
    }
    Ok(())
}

fn tell(report: &Report, name: &str, fate: Fate) {
    let (event, text, mut details, fault) = match fate {
        Fate::Gone => return,
        Fate::Closed => {
            ("closed", format!("[DONE] {name} — a review note; nothing is sent."), json!({}), None)
        }
        Fate::WouldSend(channel) => {
            ("sent", format!("[SEND] {name} — would go out on {channel}."), json!({}), None)
        }
        Fate::Sent(sent) => {
            let (receipt, what) = (
                sent.receipt.as_deref().unwrap_or_default(),
                sent.reason.as_ref().or(sent.reference.as_ref()),
            );
            let text =
                format!("[SENT] {name} — {}. Receipt: {receipt}", what.map_or("accepted", |what| what));
            ("sent", text, json!({"reference": sent.reference, "receipt": receipt}), None)
        }
        Fate::Simulated { channel, reason, evidence, before, link } => {
            let verb = if channel == Channel::LinkedIn { "posted" } else { "sent" };
            let written = if before { "Evidence is in" } else { "Evidence written to" };
            let text = format!(
                "[SIMULATED] {name} — Not {verb} ({reason}). File kept in Approved/.\n{written}: {evidence}{}",
                link.as_ref().map_or(String::new(), |link| format!("\nTo send it yourself, open {link}"))
            );
            ("simulated", text, json!({"reason": reason, "evidence": evidence, "link": link}), None)
        }
        Fate::Returned { name: now, status, reason } => {
            let text = format!(
                "[{}] {name} — {reason} It is in Pending_Approval/{now}.",
                status.name().to_uppercase()
            );
            (status.name(), text, json!({"reason": reason, "returned_as": now}), Some(Fault::Failed))
        }
        Fate::Retry(scope, reason) => {
            let next = match scope {
                Scope::Draft | Scope::Channel => "It stays approved for a later pass.",
                Scope::Settings => "It stays approved.",
                Scope::SignIn => {
                    "It stays approved, and its channel is paused until then or `employee resume`."
                }
            };
            (
                "retry",
                format!("[RETRY] {name} — {}. {next}", reason.trim_end_matches('.')),
                json!({"reason": reason}),
                Some(scope.fault()),
            )
        }
        Fate::Waits(wait) => {
            let until = if let Wait::Until(end) | Wait::Undo(end) | Wait::Rest(end) = wait {
                Some(end)
            } else {
                None
            };
            let (reason, fault) = match wait {
                Wait::Undo(end) => (format!("`approve --undo` takes it back until {}.", time::spoken(end)), None),
                Wait::Rest(_) => ("its words are new, and must be left alone for a minute.".to_string(), None),
                Wait::Until(due) => (format!("scheduled for {}.", time::spoken(due)), None),
                Wait::Paused => ("sending is paused until `employee resume`.".to_string(), None),
                Wait::Brake(limit) => {
                    (format!("the limit of {limit} sends an hour is reached (sends_per_hour in the handbook)."), Some(Fault::Later))
                }
                Wait::Sender(machine) => (format!("{machine} sends for this vault. `employee sender` says more."), None),
                Wait::NoSender => {
                    ("CI may not claim the sender's role. Give it with `employee sender NAME`, and commit that.".to_string(), None)
                }
            };
            (
                "waiting",
                format!("[WAITING] {name} — {reason}"),
                json!({"reason": reason, "until": until}),
                fault,
            )
        }
    };
    report.result(text, || {
        (details["event"], details["file"]) = (event.into(), name.into());
        details
    });
    fault.into_iter().for_each(|fault| report.fault(fault));
}
