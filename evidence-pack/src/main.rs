mod audit;
mod files;
mod manifest;
mod pack;
mod period;
mod receipts;
mod report;
mod trace;

use audit::Audit;
use files::Files;
use runner::{Context, Error, Program, Result, count};
use serde_json::json;
use std::path::{Path, PathBuf};
use vault_core::time::When;
use vault_core::{Fault, Vault};

/// Write the evidence to a zip with a report and checksums, check it, or trace one act
#[derive(clap::Parser)]
struct EvidencePack {
    /// The zip to write, or its folder [default: evidence_<time>.zip]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Only what happened from this day on (UTC), such as 2027-01-31
    #[arg(long, value_name = "DATE")]
    since: Option<When>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Check logs, approvals and receipts against each other, offline
    Verify {
        /// [default: the vault]
        #[arg(value_name = "ZIP-OR-VAULT")]
        place: Option<PathBuf>,
    },
    /// Tell one act's story: source, prompt, draft, approval, receipt
    Trace {
        /// A task's or a draft's name, or the start of one
        name: String,
    },
}

impl Program for EvidencePack {
    const COMPONENT: &str = "EvidencePack";

    fn run(self, context: &Context) -> Result<()> {
        match self.command {
            None => pack::write(context, self.out, self.since.map(|when| when.utc().date_naive())),
            Some(_) if self.out.is_some() || self.since.is_some() => {
                Err(Error::usage("--out and --since are for writing a zip. Leave them out here."))
            }
            Some(Command::Verify { place }) => verify(context, place.as_deref().unwrap_or(&context.root)),
            Some(Command::Trace { name }) => trace::tell(context, &name),
        }
    }
}

fn verify(context: &Context, place: &Path) -> Result<()> {
    let is_vault = !place.is_file() && (Vault::is_at(place) || !place.join(manifest::NAME).exists());
    let vault = is_vault.then(|| context.vault_at(place)).transpose()?;
    let _still = vault.as_ref().map(Vault::hold_still).transpose()?;
    let folders = if is_vault { &files::AUDITED[..] } else { &files::ALL };
    let mut files = if place.is_file() { Files::zip(place)? } else { Files::folder(place, folders)? };
    let audit =
        if is_vault { Audit::of(&mut files, &Default::default())? } else { manifest::audit(&mut files)? };
    for audit::Problem { place, what } in &audit.problems {
        context.report.fact(
            format_args!("[BROKEN] {place}: {what}."),
            || json!({"event": "broken", "place": place, "problem": what}),
        );
        context.report.fault(Fault::Failed);
    }
    let (events, sends, problems) = (audit.events, audit.sends.len(), audit.problems.len());
    let verdict = if problems == 0 { "Verified".to_string() } else { count(problems, "problem") };
    let since = audit.since.map_or(String::new(), |day| format!(" since {day}"));
    if !audit.rewritten.is_empty() {
        context.report.remark(format!(
            "{} had names erased by `employee forget`.",
            count(audit.rewritten.len(), "line")
        ));
    }
    context.report.fact(format_args!("{verdict}: {} and {}{since}.", count(events, "event"), count(sends, "send")), || {
        json!({"event": "verified", "ok": problems == 0, "events": events, "sends": sends, "since": audit.since})
    });
    Ok(())
}

fn main() -> std::process::ExitCode {
    runner::main::<EvidencePack>()
}
