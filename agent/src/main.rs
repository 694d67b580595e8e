mod afterwards;
mod background;
mod budget;
mod case;
mod chat;
mod checks;
mod documents;
mod facts;
mod meetings;
mod office;
mod offline;
mod on_request;
mod order;
mod pass;
mod planner;
mod post;
mod privacy;
mod prompt;
mod reply;
mod skills;
mod summary;
mod thread;

use runner::{Context, Program, Result};

/// Turn each task in Needs_Action/ into a plan, a review note and drafts. It sends nothing
#[derive(clap::Parser)]
#[command(group = clap::ArgGroup::new("instead"))]
struct Agent {
    /// Print exactly what would leave this machine for one task
    #[arg(long, value_name = "NAME", group = "instead")]
    preview: Option<String>,
    /// Write a waiting draft again, as the instruction says
    #[arg(long, num_args = 2, value_names = ["NAME", "INSTRUCTION"], group = "instead", allow_hyphen_values = true)]
    redraft: Vec<String>,
    /// Only test the connection to each model
    #[arg(long, group = "instead")]
    check: bool,
    /// Answer one turn of the console's chat, given as JSON on standard input
    #[arg(long, group = "instead")]
    chat: bool,
    /// Do not try again the tasks that were planned while the model was down
    #[arg(long)]
    new_only: bool,
}

impl Program for Agent {
    const COMPONENT: &str = "Agent";
    const SECRETS: &[&str] = model::SECRETS;

    fn run(self, context: &Context) -> Result<()> {
        match (&self.preview, &self.redraft[..]) {
            (Some(name), _) => on_request::preview(context, name),
            (_, [name, instruction]) => on_request::redraft(context, name, instruction),
            _ if self.chat => chat::run(context),
            _ if self.check => model::Models::from_settings(&context.settings)
                .map(|models| models.iter().for_each(|m| m.check(context.report))),
            _ => pass::run(context, !self.new_only),
        }
    }
}

fn main() -> std::process::ExitCode {
    runner::main::<Agent>()
}
