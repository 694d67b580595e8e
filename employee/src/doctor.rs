//! `employee doctor`: the vault, the stored settings and every connection, with how to mend each fault.

use crate::connect::check::{self, Check};
use crate::connect::{search, store::Store};
use crate::sending::describe_role;
use runner::{Context, Error, Result, count};
use vault_core::notes::{Handbook, Mailbox};
use vault_core::sending::pause;
use vault_core::{At, Fault, Folder, Vault, text};

const SENDER: &str = "post-approved";
const MAIL_PROGRAMS: [&str; 3] = ["watcher-imap", "watcher-gmail", SENDER];

#[derive(clap::Args)]
pub struct Doctor {
    /// Then have post-approved send one fixed message to your own address
    #[arg(long)]
    send_test_email: bool,
    /// Only this mailbox; `default` is the one with no name
    #[arg(long, value_name = "NAME")]
    mailbox: Option<Mailbox>,
}

impl Doctor {
    pub fn run(self, context: &Context) -> Result<()> {
        let mailbox = self.mailbox.as_ref();
        let start = |program, mailbox| check::start(program, &mut check::sibling(context, program, mailbox));
        let (mail, model) = (MAIL_PROGRAMS.map(|program| start(program, mailbox)), start("agent", None));
        let calendar = start("watcher-calendar", None);
        let phone = start("approve-telegram", None);
        let mut checks = vault_checks(context);
        checks.push(Check::of("Settings", Store::find(context).and_then(|store| store.privacy())));
        checks.extend(search::damage(context));
        let mut connections: Vec<Check> = mail.into_iter().flat_map(|finish| finish()).collect();
        if let (Some(name), true) = (mailbox, connections.is_empty()) {
            let advice = format!("none is called {name}. `employee connect imap --name {name}` adds it.");
            connections.push(Check::failed("Mailbox", advice));
        }
        connections.extend(calendar());
        connections.extend(model());
        connections.extend(phone());
        let is_connected = !connections.is_empty();
        checks.extend(connections);
        context.report.prose(match check::show(context, &checks) {
            0 if is_connected => "\nAll is well.".into(),
            0 => "\nNothing is connected yet. `employee connect imap` adds a mailbox.".into(),
            failed => format!("\n{} failed.", count(failed, "check")),
        });
        if self.send_test_email { send_test_email(context, mailbox) } else { Ok(()) }
    }
}

fn vault_checks(context: &Context) -> Vec<Check> {
    let vault = match context.vault() {
        Ok(vault) => vault,
        Err(error) => return vec![Check::of("Vault", Err(error))],
    };
    let mut checks = vec![
        Check::of("Vault", writable(&vault)),
        Check::of("Handbook", Handbook::load(&vault).map(|_| "its rules can be read".into())),
        Check::of("Sender", describe_role(&vault).map(|(role, _)| role)),
    ];
    checks.extend(context.settings.expiry_warning().map(|warning| Check::failed("LinkedIn", warning)));
    checks.extend(unread_notes(&vault));
    if pause::is_paused(&vault) {
        checks.push(Check::failed("Sending", "it is paused. `employee resume` goes on.".into()));
    }
    checks
}

/// The agent passes these over.
fn unread_notes(vault: &Vault) -> impl Iterator<Item = Check> {
    let files = ["Knowledge", "Skills"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(vault.path(folder)))
        .flatten();
    let notes = files
        .filter(|file| [".md", ".txt"].iter().any(|kind| file.file_name().to_string_lossy().ends_with(kind)));
    notes.filter(|note| note.metadata().is_ok_and(|note| note.len() > text::MAX_NOTE_BYTES)).map(|note| {
        Check::failed(
            "Notes",
            format!("{} is not read: {}.", note.path().display(), text::too_large(text::MAX_NOTE_BYTES)),
        )
    })
}

fn writable(vault: &Vault) -> Result<String> {
    let folders = Folder::ALL.map(|folder| vault.path(folder.name()));
    for folder in std::iter::once(vault.root()).chain(folders.iter().map(AsRef::as_ref)) {
        // A dry run has not made the missing ones.
        system::check_writable(folder).or_absent("write in", folder)?;
    }
    Ok(format!("{} is writable", vault.root().display()))
}

fn send_test_email(context: &Context, mailbox: Option<&Mailbox>) -> Result<()> {
    context.report.flush();
    let mut sender = check::sibling(context, SENDER, mailbox);
    sender.arg("--send-test-email").args(context.report.is_json().then_some("--json"));
    let status = sender.status().map_err(|error| Error::failed(check::cannot_run(SENDER, &error)))?;
    if !status.success() {
        // It has said why.
        context.report.fault(Fault::Failed);
    }
    Ok(())
}
