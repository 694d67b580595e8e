//! The vault at a glance.

use crate::sending::describe_role;
use runner::{Beat, Context, Provider, Result, Settings, count, gmail_token};
use serde_json::{Map, json};
use vault_core::notes::{Draft, Handbook, Item, Mailbox, Priority, Status, Waiting};
use vault_core::sending::Mode;
use vault_core::sending::pause::{self, SignedOut};
use vault_core::{Folder, Stamp, Vault, log, time};

pub fn run(context: &Context) -> Result<()> {
    let (vault, settings) = (context.vault()?, &context.settings);
    let (queue, paused) = (Waiting::all(&vault)?, pause::is_paused(&vault));
    let mut lines = vec![("Vault".to_string(), vault.root().display().to_string())];
    let mut counts = Map::new();
    let mut size = |folder: Folder| -> Result<usize> {
        let files = vault.list(folder.name())?.iter().filter(|name| !name.ends_with(".why.md")).count();
        counts.insert(folder.name().into(), files.into());
        Ok(files)
    };
    let [inbox, tasks, _, approved, quarantined] =
        [Folder::Inbox, Folder::NeedsAction, Folder::Pending, Folder::Approved, Folder::Quarantine]
            .map(&mut size);
    let (inbox, tasks, approved, quarantined) = (inbox?, tasks?, approved?, quarantined?);
    let urgent = queue.iter().filter(|waiting| waiting.priority() == Priority::Urgent).count();
    let unknown = queue.iter().filter(|waiting| waiting.item.status() == Status::Unknown).count();
    let mut add = |label: &str, text: String| lines.push((label.to_string(), text));
    add(
        "Coming in",
        format!("{} in Inbox/, {} in Needs_Action/", count(inbox, "file"), count(tasks, "task")),
    );
    add(
        "For you",
        format!("{} ({urgent} urgent, {unknown} with an unknown outcome)", count(queue.len(), "item")),
    );
    add("Approved", format!("{approved} not sent yet"));
    if quarantined > 0 {
        add("Quarantine", format!("{}; the note beside each says why", count(quarantined, "file")));
    }
    let models: Vec<&str> = settings.providers()?.into_iter().map(Provider::name).collect();
    let has_model = !models.is_empty();
    add(
        "Model",
        if has_model {
            models.join(", then ")
        } else {
            "none, so code alone reads (`employee connect model` gives better drafts)".into()
        },
    );
    if has_model && !crate::connect::search::is_connected(context) {
        add("Search", "built in (`employee connect search` finds more of Knowledge/)".into());
    }
    let month = (time::now() - std::time::Duration::from_secs(30 * 86_400)).date_naive();
    let approvals = log::events_since(&vault, month, |name| name == "file_approved")?;
    let edited: Vec<bool> = approvals.iter().filter_map(|approval| approval["edited"].as_bool()).collect();
    let share = (!edited.is_empty())
        .then(|| edited.iter().filter(|edited| !**edited).count() as f64 / edited.len() as f64);
    if let Some(share) = share {
        add(
            "Drafts",
            format!(
                "{:.0}% of the {} that you approved in 30 days went unchanged",
                share * 100.0,
                edited.len()
            ),
        );
    }
    let mut channels = Map::new();
    for (route, mode) in settings.routes()? {
        add(&route.to_string(), describe(&mode));
        channels.insert(route.name(), mode.name().into());
    }
    settings.expiry_warning().into_iter().for_each(|warning| add("Soon", warning));
    for (account, signed_out) in SignedOut::all(&vault) {
        add("Signed out", format!("{account}: {}", signed_out.reason));
    }
    let (role, sender) = describe_role(&vault).unwrap_or_else(|dispute| (dispute.to_string(), None));
    add("Sender", role);
    let is_read = |mailbox: &Mailbox| {
        ["IMAP_HOST", gmail_token::KEY].iter().any(|key| settings.is_set(&mailbox.key(key)))
    };
    let (has_mailbox, is_always_on) = (settings.mailboxes().iter().any(is_read), Beat::is_always_on(&vault));
    if !has_mailbox {
        add("Mailbox", "none (`employee connect imap` adds yours)".into());
    }
    let steps = [
        (paused, "Sending is paused. `employee resume` goes on."),
        (unknown > 0, "A send has an unknown outcome. `employee approve` says what to check."),
        (!SignedOut::all(&vault).is_empty(), "A sign-in has failed. `employee doctor` says how to mend it."),
        (!is_always_on && has_work_for_sender(&vault, settings)?, "`employee post-approved`"),
        (!queue.is_empty(), "`employee approve --review`"),
        (inbox > 0, "`employee watcher-inbox`, then `employee agent`"),
        (tasks > 0, "`employee agent`"),
        (quarantined > 0, "Read the notes in Quarantine/."),
        (!has_mailbox, "`employee connect imap` adds your mailbox. Or drop a note or a mail in Inbox/."),
        (!is_always_on, "`employee service install` keeps it running."),
    ];
    let next = steps
        .iter()
        .find(|(applies, _)| *applies)
        .map_or("Nothing. New drafts will wait for you here.", |(_, step)| step);
    let next = Handbook::load(&vault).map_or_else(|broken| broken.to_string(), |_| next.to_string());
    add("Next", next.clone());
    let text: Vec<String> = lines.iter().map(|(label, text)| format!("{label:<11} {text}")).collect();
    context.report.fact(text.join("\n"), || {
        json!({
            "event": "status", "vault": vault.root().to_string_lossy(), "machine": vault.machine().name(), "counts": counts,
            "waiting": queue.len(), "urgent": urgent, "unknown": unknown, "model": has_model, "channels": channels,
            "unchanged_share": share, "paused": paused, "sender": sender, "next": next,
        })
    });
    Ok(())
}

/// A simulated or a scheduled draft stays in `Approved/` after the sender has seen it.
fn has_work_for_sender(vault: &Vault, settings: &Settings) -> Result<bool> {
    let (zone, last_run) =
        (Handbook::load(vault).unwrap_or_default().zone(), Beat::of(vault, "sender").last_run);
    let changed = vault
        .path(Folder::Approved.name())
        .metadata()
        .map(|folder| Stamp::of(&folder).modified().timestamp());
    let is_unseen = changed.ok() > last_run.map(|at| at.timestamp());
    let is_due = |draft: &Draft| {
        settings.mode_of(&draft.action) == "live"
            && draft.send_at.is_none_or(|at| at.start(zone) <= time::now())
    };
    let mut approved = vault
        .notes(Folder::Approved)?
        .into_iter()
        .filter_map(|name| Item::load(vault, Folder::Approved, &name).ok()?);
    Ok(approved.any(|item| is_unseen || item.draft().is_some_and(is_due)))
}

fn describe(mode: &Mode) -> String {
    match mode {
        Mode::Live(_) => "live".to_string(),
        Mode::Simulated(mode) if mode.missing.is_empty() => "simulated, by a setting".to_string(),
        Mode::Simulated(mode) => format!("simulated ({} not set)", mode.missing.join(", ")),
    }
}
