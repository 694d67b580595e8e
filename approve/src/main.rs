mod desk;
mod edit;
mod review;
mod show;

use desk::Desk;
use runner::{Context, Error, Program, Result};
use vault_core::Folder;
use vault_core::moves::Decision;
use vault_core::sending::{Fate, take_role};

/// See what waits for you, and decide. With no argument, list the queue, most pressing first
#[derive(clap::Parser)]
#[command(group = clap::ArgGroup::new("one").requires("names").conflicts_with("many"))]
#[command(group = clap::ArgGroup::new("many").conflicts_with("names"))]
struct Approve {
    /// What to approve, or to apply an option to. A unique start of the name will do
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Approve everything that has no warning
    #[arg(long, group = "many")]
    all: bool,
    /// Step through the queue, one key for each decision
    #[arg(long, group = "many")]
    review: bool,
    /// Print exactly what would be sent, and to whom
    #[arg(long, group = "one")]
    show: bool,
    /// Open it in $VISUAL or $EDITOR
    #[arg(long, group = "one")]
    edit: bool,
    /// Move it to Rejected/
    #[arg(long, group = "one")]
    reject: bool,
    /// Why it is rejected
    #[arg(long, requires = "reject", value_name = "TEXT")]
    reason: Option<String>,
    /// Close it and send nothing
    #[arg(long, group = "one")]
    done: bool,
    /// Settle an unknown send that did arrive
    #[arg(long, group = "one")]
    mark_sent: bool,
    /// Approve something that has gone out before, or may have
    #[arg(long, group = "one")]
    resend: bool,
    /// Approve it to go then, such as "tue 9:00" or "2027-01-31 09:00"
    #[arg(long, group = "one", value_name = "TIME")]
    at: Option<String>,
    /// Keep it out of the queue until then, such as 2027-01-31, friday or "tomorrow 14:00"
    #[arg(long, group = "one", value_name = "DATE")]
    snooze: Option<String>,
    /// Have the agent write it again: --redraft NAME "say Thursday, shorter"
    #[arg(long, group = "one")]
    redraft: bool,
    /// Take back an approval that has not been sent yet
    #[arg(long, group = "one")]
    undo: bool,
}

impl Approve {
    fn decision(&self) -> Decision<'_> {
        let chosen = [
            (self.reject, Decision::Reject { reason: self.reason.as_deref() }),
            (self.done, Decision::Done),
            (self.mark_sent, Decision::MarkSent),
            (self.resend, Decision::Resend),
            (self.undo, Decision::Undo),
        ];
        chosen.into_iter().find(|(flag, _)| *flag).map_or(Decision::Approve, |(_, decision)| decision)
    }
}

impl Program for Approve {
    const COMPONENT: &str = "Approved";

    fn run(self, context: &Context) -> Result<()> {
        let vault = context.vault()?;
        vault.recover()?;
        let desk = Desk::new(&vault, context)?;
        if self.review {
            return review::run(&desk);
        } else if self.all {
            return desk.approve_all();
        } else if self.names.is_empty() {
            return desk.list();
        }
        if self.redraft {
            let (name, said) = (&self.names[0], self.names[1..].join(" "));
            if said.trim().is_empty() {
                return Err(Error::usage(
                    "say what to change, as in --redraft NAME \"say Thursday, shorter\".",
                ));
            }
            return edit::redraft(&desk, name, &said).map(|new| new.iter().for_each(|item| desk.show(item)));
        }
        // An undo must not pass a send that is under way.
        let sender = self.undo.then(|| take_role(&vault)).transpose()?;
        if let Some((_, Some((_, Fate::Returned { reason, .. })))) = &sender {
            desk.report.error(&Error::failed(reason));
        }
        let folders: &[Folder] = match (self.undo, self.show) {
            (true, _) => &[Folder::Approved],
            (_, true) => &[Folder::Pending, Folder::Approved],
            _ => &[Folder::Pending],
        };
        let named = self.names.iter().map(|name| vault.waiting(folders, name));
        let items: Vec<_> =
            named.filter_map(|item| item.map_err(|error| desk.report.error(&error)).ok()).collect();
        if self.show {
            items.iter().for_each(|item| desk.show(item));
            Ok(())
        } else if self.edit {
            items.iter().try_for_each(|item| edit::edit(&desk, item).map(|edited| desk.show(&edited)))
        } else if let Some(typed) = &self.at {
            desk.decide(items.iter(), Decision::Schedule(desk.future("--at", typed)?)).map(drop)
        } else if let Some(typed) = &self.snooze {
            let until = desk.future("--snooze", typed)?;
            // A review note is out of view while its draft waits, so the draft is what is put off.
            let items = items
                .into_iter()
                .map(|item| Ok(item.only_draft(&vault)?.unwrap_or(item)))
                .collect::<Result<Vec<_>>>()?;
            desk.decide(items.iter(), Decision::Snooze(until)).map(drop)
        } else {
            desk.decide(items.iter(), self.decision()).map(drop)
        }
    }
}

fn main() -> std::process::ExitCode {
    runner::main::<Approve>()
}
