mod agenda;
mod ask;
mod connect;
mod doctor;
mod filed;
mod first_run;
mod github;
mod history;
mod import;
mod init;
mod learn;
mod sending;
mod service;
mod status;
mod sync;

use runner::{Context, Error, Program, Result};
use std::path::PathBuf;
use std::process::{Command as Process, ExitCode};
use vault_core::Vault;
use vault_core::time::When;

/// An assistant for a small business: it reads, plans and drafts; you approve; it sends
#[derive(clap::Parser)]
#[command(after_help = format!("`employee NAME …` runs one of: {}.", runner::SIBLINGS.join(", ")))]
struct Employee {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    answers: first_run::Answers,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a vault, or add what one lacks. Nothing is overwritten
    Init {
        /// [default: the vault]
        dir: Option<PathBuf>,
        #[command(flatten)]
        github: github::GitHub,
    },
    /// Bring in a vault of one of the Python originals, and leave it untouched. It can be run again
    Import {
        /// The folder that holds its Needs_Action/
        old: PathBuf,
    },
    /// Commit the vault, merge what other machines pushed, and push. Never a secret or a cache
    Sync,
    /// What waits, what is live, and what to do next
    Status,
    /// List the events in your calendars
    Agenda(agenda::Period),
    /// List what was filed as noise, and why
    Filed {
        /// From this day on [default: a week ago]
        #[arg(long, value_name = "DATE")]
        since: Option<When>,
    },
    /// Make a task again of something that was filed
    BringBack { name: String },
    /// Pack finished items into a zip for each month. They can still be searched, traced and verified
    Archive {
        /// Only what was finished before this day, such as 2026-01-01
        #[arg(long, value_name = "DATE")]
        before: When,
    },
    /// Erase a person's messages, your answers and their note. It shows what it will erase, and asks
    Forget(history::forget::Forget),
    /// Sign in to an account, test it, and store its settings outside the vault
    #[command(subcommand)]
    Connect(connect::Service),
    /// Check the vault and every connection, without sending, and say how to mend each fault
    Doctor(doctor::Doctor),
    /// Learn your tone and contacts from your recent sent mail. Nothing leaves this machine
    Learn,
    /// Keep the orchestrator running
    #[command(subcommand)]
    Service(service::Service),
    /// Stop all sending until `employee resume`
    Pause,
    /// Send again, and let a channel whose sign-in failed try once more
    Resume,
    /// Rebuild a damaged outbox from the logs and receipts
    Repair,
    /// Show which machine sends for this vault, or hand that role over
    Sender {
        /// The machine that sends from now on
        machine: Option<String>,
        /// The old sender is gone for good. Approved drafts return to you, since it may have sent them
        #[arg(long, requires = "machine")]
        force: bool,
    },
}

impl Program for Employee {
    const COMPONENT: &str = "Employee";
    const SECRETS: &[&str] = &[connect::GOOGLE_CLIENT, connect::LINKEDIN_SECRET];

    fn run(self, context: &Context) -> Result<()> {
        if self.command.is_none() && !Vault::is_at(&context.root) {
            return self.answers.run(context);
        } else if self.answers != Default::default() {
            return Err(Error::usage(
                "those options are for the first run. Edit Company_Handbook.md, or run `employee connect`.",
            ));
        }
        match self.command.unwrap_or(Command::Status) {
            Command::Init { dir, github } => {
                let (root, action) = (dir.as_deref().unwrap_or(&context.root), github.action()?);
                init::run(context, root)?;
                action.map_or(Ok(()), |action| action.write_workflow(context, root))
            }
            Command::Import { old } => import::run(context, &old),
            Command::Sync => sync::run(context),
            Command::Status => status::run(context),
            Command::Agenda(period) => agenda::run(context, period),
            Command::Filed { since } => filed::list(context, since),
            Command::BringBack { name } => filed::bring_back(context, &name),
            Command::Archive { before } => history::packing::run(context, before),
            Command::Forget(forget) => forget.run(context),
            Command::Connect(service) => service.connect(context),
            Command::Doctor(doctor) => doctor.run(context),
            Command::Learn => learn::run(context),
            Command::Service(service) => service::run(context, service),
            Command::Pause => sending::pause(context),
            Command::Resume => sending::resume(context),
            Command::Repair => sending::repair(context),
            Command::Sender { machine, force } => sending::sender(context, machine.as_deref(), force),
        }
    }
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    // Options may come before the name, and all but two take a value.
    let takes_value = |at: usize| {
        arguments[at].to_str().is_some_and(|option| {
            option.starts_with("--") && !option.contains('=') && !["--json", "--dry-run"].contains(&option)
        })
    };
    let is_word = |at: &usize| {
        !arguments[*at].as_encoded_bytes().starts_with(b"-") && !at.checked_sub(1).is_some_and(takes_value)
    };
    let sibling = (0..arguments.len())
        .find(is_word)
        .filter(|&at| runner::SIBLINGS.iter().any(|name| arguments[at] == *name));
    let Some(at) = sibling else { return runner::main::<Employee>() };
    let program = runner::sibling(&arguments.remove(at).to_string_lossy());
    let error = system::hand_over(Process::new(&program).args(arguments));
    eprintln!("employee: cannot run {}: {error}. Install all the programs in one folder.", program.display());
    ExitCode::from(2)
}
