//! Runs labelled weeks through the built binaries, and scores the plans and drafts.

mod exchange;
mod judge;
mod run;
mod score;
mod week;

use clap::Parser;
use exchange::Exchange;
use std::path::PathBuf;
use std::process::ExitCode;
use week::Week;

type Result<T> = std::result::Result<T, String>;

/// Score the configured model, or code alone if there is none, on labelled weeks
#[derive(Parser)]
struct Eval {
    /// A `.jsonl` file, or a folder with `week.jsonl` and the vault's notes [default: libs/testbed/weeks/*]
    #[arg(value_name = "WEEK")]
    weeks: Vec<PathBuf>,
    /// Call no model, and write each prompt to a file in DIR
    #[arg(long, value_name = "DIR", conflicts_with = "read")]
    write: Option<PathBuf>,
    /// Call no model, take the answers from DIR, and write DIR/drafts.md for a judge
    #[arg(long, value_name = "DIR")]
    read: Option<PathBuf>,
}

impl Eval {
    fn run(self) -> Result<()> {
        if !cfg!(debug_assertions) {
            return Err("only a debug build can run a week on its own date. Leave out --release.".into());
        }
        let weeks = Week::all(self.weeks)?;
        let writing = self.write.as_deref().map(Exchange::writing).transpose()?;
        let exchange = writing.or(self.read.as_deref().map(Exchange::reading).transpose()?);
        let mut outcomes = Vec::new();
        for week in &weeks {
            outcomes.extend(run::week(week, exchange.as_ref())?);
        }
        if let Some(folder) = self.write {
            let prompts: usize = outcomes.iter().map(|outcome| outcome.calls).sum();
            let folder = folder.display();
            println!("Wrote {prompts} prompts to {folder}. Answer each, then run with --read {folder}.");
            return Ok(());
        }
        score::print(&outcomes);
        if let Some((folder, exchange)) = self.read.zip(exchange) {
            let path = folder.join("drafts.md");
            std::fs::write(&path, judge::brief(&weeks, &outcomes)).map_err(at(&path))?;
            println!("\nTokens are estimated at four bytes each. The drafts are in {}.", path.display());
            let missing = exchange.missing();
            if !missing.is_empty() {
                return Err(format!("code alone planned these, for want of {}", missing.join(", ")));
            }
        }
        Ok(())
    }
}

/// Names the file in an error.
fn at<E: std::fmt::Display>(path: &std::path::Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

fn main() -> ExitCode {
    Eval::parse().run().map_or_else(
        |error| {
            eprintln!("eval: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
