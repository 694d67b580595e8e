//! What every binary shares: flags, settings, finding the vault, output and the exit status.

pub mod briefing;
mod check;
mod endpoint;
mod env_file;
pub mod gmail_token;
mod health;
mod machine;
mod provider;
mod remote_calendar;
mod report;
mod settings;
mod stop;
pub mod whatsapp;

pub use check::Check;
pub use endpoint::Endpoint;
pub use health::Beat;
pub use provider::Provider;
pub use remote_calendar::RemoteCalendar;
pub use report::{Report, printable};
pub use settings::{Secret, Settings};
pub use stop::{SUPERVISED, Stop};
pub use vault_core::{Error, Result};

use clap::{Args, CommandFactory, FromArgMatches};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use vault_core::{Options, Vault};

const PRODUCT: &str = "ai-employee";

/// The programs that `employee NAME` runs.
pub const SIBLINGS: &[&str] = &[
    "agent",
    "approve",
    "approve-telegram",
    "ceo-briefing",
    "dashboard",
    "evidence-pack",
    "mcp-server",
    "orchestrator",
    "post-approved",
    "watcher-calendar",
    "watcher-gmail",
    "watcher-imap",
    "watcher-inbox",
    "watcher-linkedin",
    "watcher-manual",
    "watcher-whatsapp",
    "web-console",
];

/// A binary: its own arguments, the secrets that it may read, and one pass.
pub trait Program: CommandFactory + FromArgMatches {
    /// Its name in `run_log.md`.
    const COMPONENT: &'static str;
    const SECRETS: &'static [&'static str] = &[];

    /// It watches [`Context::stop`] itself, instead of ending at once.
    const FINISHES_FIRST: bool = false;

    fn run(self, context: &Context) -> Result<()>;
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
struct Shared {
    /// The vault [default: VAULT_PATH, else this folder if it is one, else ./vault]
    #[arg(long, global = true, value_name = "DIR")]
    vault: Option<PathBuf>,
    /// Print one JSON object per line
    #[arg(long, global = true)]
    json: bool,
    /// Say what would happen and change nothing [also: DRY_RUN=true]
    #[arg(long, global = true)]
    dry_run: bool,
}

pub struct Context<'r> {
    pub settings: Settings,
    pub report: &'r Report,
    pub dry_run: bool,
    pub stop: Stop,
    /// Where the vault is, or will be.
    pub root: PathBuf,
    component: &'static str,
}

impl Context<'_> {
    pub fn vault(&self) -> Result<Vault> {
        self.vault_at(&self.root)
    }

    pub fn vault_at(&self, root: &Path) -> Result<Vault> {
        let cache = cache_folder();
        let machine = machine::identify(&self.settings, self.dry_run || !root.is_dir())?;
        Vault::open(root, Options { component: self.component, machine, cache, dry_run: self.dry_run })
    }
}

pub fn main<P: Program>() -> ExitCode {
    let own = P::command();
    let about = own.get_about().cloned().unwrap_or_default();
    let mut command = Shared::augment_args(own).about(about).version(env!("CARGO_PKG_VERSION"));
    let matches = command.get_matches_mut();
    let parsed =
        Shared::from_arg_matches(&matches).and_then(|shared| Ok((shared, P::from_arg_matches(&matches)?)));
    let (shared, program) = parsed.unwrap_or_else(|error| error.exit());
    let report = Report::new(command.get_name(), shared.json);
    if let Err(error) = context::<P>(shared, &report).and_then(|context| program.run(&context)) {
        report.error(&error);
    }
    report.finish()
}

fn context<P: Program>(shared: Shared, report: &Report) -> Result<Context<'_>> {
    let (settings, root) = Settings::load(shared.vault, P::SECRETS, report)?;
    system::drop_empty_ca_setting();
    let dry_run = settings.switch("DRY_RUN")? == Some(true) || shared.dry_run;
    report.set_dry_run(dry_run);
    Ok(Context {
        settings,
        report,
        dry_run,
        stop: Stop::listen(P::FINISHES_FIRST),
        root,
        component: P::COMPONENT,
    })
}

/// One of our programs. It is never looked for on the path, where other products put an `agent` too.
pub fn sibling(name: &str) -> PathBuf {
    let own =
        std::env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_else(|_| "./employee".into());
    own.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

/// Runs one of our programs on a vault, and returns the objects that it printed.
pub fn run_sibling(vault: &Vault, name: &str, arguments: &[&str]) -> Result<Vec<serde_json::Value>> {
    tell_sibling(vault, name, arguments, "")
}

/// Like [`run_sibling`], with `input` on its standard input.
pub fn tell_sibling(
    vault: &Vault,
    name: &str,
    arguments: &[&str],
    input: &str,
) -> Result<Vec<serde_json::Value>> {
    let mut command = std::process::Command::new(sibling(name));
    command
        .arg("--vault")
        .arg(vault.root())
        .arg("--json")
        .args(vault.dry_run().then_some("--dry-run"))
        .args(arguments);
    command.env_remove(SUPERVISED).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = command.spawn().and_then(|mut child| {
        // A child that ends without reading says why itself.
        _ = child.stdin.take().map(|mut pipe| pipe.write_all(input.as_bytes()));
        child.wait_with_output()
    });
    let output = output.map_err(|error| {
        Error::usage(format!("cannot run {name}: {error}. Install all the programs in one folder."))
    })?;
    if !output.status.success() {
        return Err(Error::failed(
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches(&format!("{name}: ")),
        ));
    }
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect())
}

/// Has the agent write a draft again, and returns the new one's name. A dry run makes none.
pub fn redraft(vault: &Vault, name: &str, said: &str) -> Result<Option<String>> {
    let told = run_sibling(vault, "agent", &["--redraft", name, said])?;
    Ok(told.iter().find_map(|object| object["file"].as_str()).map(String::from))
}

/// The user's own folder for this product's settings.
pub fn config_folder() -> Option<PathBuf> {
    dirs::config_dir().map(|folder| folder.join(PRODUCT))
}

pub fn cache_folder() -> PathBuf {
    dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join(PRODUCT)
}

/// `1 task`, `2 tasks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
