//! `employee` with no vault: a few questions, and then the first draft.

use crate::connect::store::Store;
use crate::connect::{Imap, Server, address, check, model, search};
use crate::{ask, init};
use runner::{Context, Error, Provider, Result};
use serde_json::json;
use std::io::{self, IsTerminal};
use std::process::Stdio;
use vault_core::notes::{Handbook, Waiting};
use vault_core::{At, Fault, Tz, Vault};

const KEEPING_IT_ON: &str = "
It works only while this computer is awake. Asleep, nothing is read, drafted or sent, and it catches up on waking.
`employee service install` keeps it running here. For the other hours, the manual's \"The cloud run\" has GitHub read
and draft, and \"On a server\" runs all of it day and night.
";

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "With no vault yet, it asks for these; an empty one is skipped")]
pub struct Answers {
    /// Your name
    #[arg(long)]
    name: Option<String>,
    /// Your business's name
    #[arg(long)]
    business: Option<String>,
    /// Such as Europe/London
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// Your mail address. A script pipes its password in
    #[arg(long, value_name = "ADDRESS")]
    mailbox: Option<String>,
    /// The server that mail is read from [default: the provider's]
    #[arg(long, value_name = "HOST[:PORT]", value_parser = Server::parse, requires = "mailbox")]
    imap_host: Option<Server>,
    /// The server that mail is sent through [default: the provider's]
    #[arg(long, value_name = "HOST[:PORT]", value_parser = Server::parse, requires = "mailbox")]
    smtp_host: Option<Server>,
    /// openai, anthropic, local, claude, qwen or none. A script pipes the key in
    #[arg(long, value_name = "ENGINE")]
    model: Option<String>,
}

fn zone(typed: &str) -> Result<Tz, String> {
    Tz::named(&typed.replace(' ', "_"))
        .or_else(|| Tz::of_city(typed))
        .ok_or("Write a zone such as Europe/London, or its city".into())
}

impl Answers {
    pub fn run(mut self, context: &Context) -> Result<()> {
        let (report, here) = (context.report, Handbook::default().zone());
        let root = std::path::absolute(&context.root).at("open", &context.root)?;
        let is_visible = |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        if std::fs::read_dir(&root).is_ok_and(|entries| entries.flatten().any(is_visible)) {
            let root = root.display();
            return Err(Error::usage(format!(
                "{root} holds other files. Name a new folder with --vault, or run `employee init {root}` to use it."
            )));
        }
        report.prose(format_args!(
            "There is no vault at {} yet. Five questions set it up, and Enter skips any.\n",
            root.display()
        ));
        if !io::stdin().is_terminal() && (self.mailbox.is_some() || self.model.is_some()) {
            // What is piped in is then a password or a key, and must not be taken for a name.
            for answer in
                [&mut self.name, &mut self.business, &mut self.time_zone, &mut self.mailbox, &mut self.model]
            {
                answer.get_or_insert_default();
            }
        }
        report.flush();
        let text = |typed: &str| Ok(typed.to_string());
        let name = ask::or_skip(self.name, "Your name", "--name", text)?;
        let business = ask::or_skip(self.business, "Your business", "--business", text)?;
        let zone = ask::or_skip(self.time_zone, &format!("Your time zone [{here}]"), "--time-zone", zone)?;
        // Asked together, so that a mistyped flag leaves no half-made vault.
        let mailbox = ask::or_skip(self.mailbox, "Your mail address", "--mailbox", address)?;
        let question = format!("A model to draft with ({})", model::ENGINES);
        let engine = ask::or_skip(self.model, &question, "--model", model::engine)?;

        let facts = json!({"name": name, "business": business, "time_zone": zone.unwrap_or(here).name()});
        init::furnish(context, &context.root, &facts)?;
        report.result(
            format_args!("Your vault is {}.", root.display()),
            || json!({"event": "vault_ready", "vault": root.to_string_lossy()}),
        );
        if context.dry_run {
            return Ok(());
        }
        if !context.settings.is_set("VAULT_PATH") {
            Store::find(context)?.save(context, &[("VAULT_PATH".into(), root.to_string_lossy().into())])?;
        }
        // A second try asks for the address too, in case that was the slip.
        let mut imap = mailbox.map(|address| Imap::at(&address, self.imap_host, self.smtp_host));
        let has_mailbox =
            imap.is_some() && attempt(context, "imap", || imap.take().unwrap_or_default().connect(context));
        engine.into_iter().for_each(|engine| connect_model(context, engine));
        report.prose("");
        show(context, "employee", &["doctor"]);
        report.prose(KEEPING_IT_ON);
        first_draft(context, &context.vault()?, has_mailbox)
    }
}

/// A step that fails costs only itself.
fn attempt(context: &Context, service: &str, mut step: impl FnMut() -> Result<()>) -> bool {
    loop {
        context.report.flush();
        let Err(error) = step() else { return true };
        context.report.remark(&error);
        if !io::stdin().is_terminal() || !ask::yes_or_no("Try again?", "", true).unwrap_or(false) {
            context.report.remark(format!("skipped. `employee connect {service}` does it later."));
            context.report.fault(Fault::Failed);
            return false;
        }
    }
}

fn connect_model(context: &Context, engine: Provider) {
    if attempt(context, "model", || model::connect(context, Some(engine))) && search::is_wanted(context) {
        attempt(context, "search", || search::connect(context));
    }
}

fn show(context: &Context, program: &str, arguments: &[&str]) {
    run(context, program, arguments, Stdio::inherit());
}

/// As a child, which reads the settings that were just stored. It tells its own faults.
fn run(context: &Context, program: &str, arguments: &[&str], output: Stdio) {
    context.report.flush();
    let mut child = check::sibling(context, program, None);
    child.args(context.report.is_json().then_some("--json")).args(arguments).stdout(output);
    if let Err(error) = child.status() {
        context.report.error(&Error::usage(check::cannot_run(program, &error)));
    }
}

fn first_draft(context: &Context, vault: &Vault, has_mailbox: bool) -> Result<()> {
    let draft_after = |watcher| -> Result<_> {
        [watcher, "agent"].into_iter().for_each(|program| run(context, program, &[], Stdio::null()));
        Ok(Waiting::all(vault)?.into_iter().find(|waiting| waiting.item.draft().is_some()))
    };
    if has_mailbox {
        context.report.prose("Reading the last seven days' unread mail…");
    }
    let mut first = draft_after("watcher-imap")?;
    if first.is_none() {
        context.report.prose("No mail wants an answer yet, so here is a sample.");
        let sample = vault.path("Inbox/sample.eml");
        let mail = "From: Sample Customer <customer@example.test>\nSubject: A sample question\n\n\
                    Hello,\n\nAre you open on Saturdays?\n\nSam\n";
        std::fs::write(&sample, mail).at("write", &sample)?;
        first = draft_after("watcher-inbox")?;
    }
    first.iter().for_each(|first| show(context, "approve", &["--show", &first.item.name]));
    context.report.prose(
        "\nNothing goes out until you approve it. Next: `employee approve --review`, then `employee post-approved`.",
    );
    Ok(())
}
