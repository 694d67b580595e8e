//! What is run, and what wakes it.

use crate::Orchestrator;
use runner::{Context, RemoteCalendar, Result, gmail_token, whatsapp};
use std::path::PathBuf;
use std::time::Duration;
use vault_core::notes::Handbook;
use vault_core::sending::pause;
use vault_core::{Folder, Vault};

const GMAIL_POLL: Duration = Duration::from_secs(30);
/// How often tasks that wait for the model try it again.
pub const MODEL_RETRY: Duration = Duration::from_secs(300);
const CALENDAR_POLL: Duration = Duration::from_secs(300);
const SYNC: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Agent,
    Sender,
    /// Runs a moment after any other job has done something.
    Follower,
    Briefing,
    /// Keeps running.
    Service,
    Plain,
}

pub struct Job {
    pub program: &'static str,
    pub arguments: Vec<String>,
    pub role: Role,
    /// Files and folders whose changes wake it.
    pub paths: Vec<PathBuf>,
    pub every: Duration,
}

pub fn all(context: &Context, vault: &Vault, options: &Orchestrator) -> Result<Vec<Job>> {
    let (settings, report, rescan) =
        (&context.settings, context.report, Duration::from_secs(options.check_interval));
    let job = |program, arguments: &[&str], role, paths: &[&str]| Job {
        program,
        arguments: arguments.iter().map(|argument| argument.to_string()).collect(),
        paths: paths.iter().map(|path| vault.path(path)).collect(),
        every: rescan,
        role,
    };
    let mut inbox = job("watcher-inbox", &[], Role::Plain, &[Folder::Inbox.name()]);
    inbox
        .arguments
        .extend(options.drop_folder.iter().map(|folder| format!("--drop-folder={}", folder.display())));
    inbox.paths.extend(
        options
            .drop_folder
            .iter()
            .chain(&settings.drop_folders())
            .filter_map(|folder| folder.canonicalize().ok()),
    );
    let mut jobs = vec![
        inbox,
        job("watcher-manual", &[], Role::Plain, &["manual_input.txt"]),
        job("watcher-whatsapp", &[], Role::Plain, &["whatsapp_input.txt"]),
        job("watcher-linkedin", &[], Role::Plain, &["linkedin_input.txt"]),
        job("agent", &[], Role::Agent, &[Folder::NeedsAction.name(), Handbook::FILE]),
        job(
            "post-approved",
            &["--always-on"],
            Role::Sender,
            &[Folder::Approved.name(), Folder::Rejected.name(), pause::FILE, Handbook::FILE],
        ),
        job("dashboard", &[], Role::Follower, &[Folder::Pending.name()]),
        job("ceo-briefing", &[], Role::Briefing, &[]),
    ];
    let service = if context.dry_run { Role::Plain } else { Role::Service };
    let mailboxes = settings.mailboxes();
    if mailboxes.iter().any(|mailbox| settings.is_set(&mailbox.key("IMAP_HOST"))) {
        jobs.push(job("watcher-imap", &["--watch"], service, &[]));
    }
    let has_gmail = mailboxes
        .iter()
        .map(|mailbox| settings.switch(&mailbox.key(gmail_token::ENABLED)))
        .collect::<Result<Vec<_>>>()?;
    if has_gmail.contains(&Some(true)) {
        jobs.push(Job { every: GMAIL_POLL.min(rescan), ..job("watcher-gmail", &[], Role::Plain, &[]) });
    } else if options.gmail {
        report.remark("Gmail is not connected. `employee connect gmail` connects it.");
    }
    if RemoteCalendar::of(settings).is_some() {
        // An event that has just left Approved/ must not look free until the next poll.
        let watcher = job("watcher-calendar", &[], Role::Plain, &[Folder::Approved.name()]);
        jobs.push(Job { every: CALENDAR_POLL, ..watcher });
    }
    if settings.is_set(whatsapp::APP_SECRET) {
        let role = if context.dry_run { Role::Plain } else { Role::Service };
        jobs.push(job("watcher-whatsapp", &["--listen"], role, &[]));
    } else if options.whatsapp {
        report.remark(
            "WhatsApp is not connected. Watching WhatsApp Web by QR code risks your account, so it is left out. \
             Set up the webhook with `employee connect whatsapp`, read a chat export with \
             `employee watcher-whatsapp --import FILE`, or paste messages in whatsapp_input.txt.",
        );
    }
    if settings.is_set("EMPLOYEE_WEB_TOKEN") && !context.dry_run {
        jobs.push(job("web-console", &[], Role::Service, &[]));
    }
    if settings.is_set("TELEGRAM_BOT_TOKEN") {
        jobs.push(job("approve-telegram", &[], service, &[]));
    }
    if options.sync {
        jobs.push(Job { every: SYNC, ..job("employee", &["sync"], Role::Follower, &[]) });
    }
    Ok(jobs)
}
