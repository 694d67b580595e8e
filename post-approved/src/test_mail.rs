//! A fixed mail to the owner, through the same gate and outbox as any other.

use crate::pass;
use connectors::Connectors;
use runner::{Context, Error, Result};
use serde_json::json;
use vault_core::moves::Decisions;
use vault_core::notes::front_matter;
use vault_core::sending::{self, Route};

const TEXT: &str = "This is a test from AI Employee. Mail goes out as it should.\n";

pub fn send(context: &Context, route: Route, live: Vec<Route>) -> Result<()> {
    let vault = context.vault()?;
    let mut connectors = Connectors::new(&context.settings, live.into_iter().filter(|live| *live == route))?;
    let not_live = || {
        Error::usage(format!(
            "{route} is simulated, so no test is sent. Run `employee connect`, or name another mailbox with --mailbox."
        ))
    };
    let address = connectors.own_address(&route)?.ok_or_else(not_live)?;
    if vault.dry_run() {
        context.report.result(
            format_args!("A test mail would go to {address}."),
            || json!({"event": "sent", "to": address}),
        );
        return Ok(());
    }
    let properties = json!({"action": route.channel, "mailbox": route.mailbox, "to": address, "subject": "Test from AI Employee"});
    let (role, _) = sending::take_role(&vault)?;
    let mut decisions = Decisions::begin(&vault, "the owner with --send-test-email")?;
    let name = decisions.approve_fixed("email_draft_test.md", front_matter::render(&properties, TEXT))?;
    decisions.commit()?;
    pass::dispatch(context, &vault, &role, &mut connectors, &[name], pass::Manner::default())
}
