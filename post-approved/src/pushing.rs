//! Puts each intent on the remote before its send, so that a job which dies with its disk cannot send twice.

use runner::Context;
use sync::Repository;
use vault_core::notes::{Action, Letter, Meeting};
use vault_core::sending::{Approved, Carrier, Live, Outcome, Route, Scope, Trouble};
use vault_core::{Fault, Result, Tz, Vault};

pub struct Pushing<'a> {
    carrier: &'a mut dyn Carrier,
    vault: &'a Vault,
    is_required: bool,
    in_ci: bool,
}

impl<'a> Pushing<'a> {
    pub fn new(carrier: &'a mut dyn Carrier, context: &Context, vault: &'a Vault, asked: bool) -> Self {
        let is_required = asked || vault.machine().is_cloud();
        Self { carrier, vault, is_required, in_ci: vault_core::sending::in_ci(&context.settings) }
    }

    fn push(&self, attempt: &str) -> Result<()> {
        let repository = match (self.is_required, self.in_ci) {
            (true, _) => Some(Repository::of(self.vault)?),
            (_, true) => Repository::find(self.vault)?,
            _ => None,
        };
        repository.map_or(Ok(()), |repository| repository.push_intent(attempt))
    }
}

impl Carrier for Pushing<'_> {
    fn credentials(&self, route: &Route) -> String {
        self.carrier.credentials(route)
    }

    fn thread(&mut self, action: &Action) -> Result<Vec<Letter>, Trouble> {
        self.carrier.thread(action)
    }

    fn may_clash(&self, vault: &Vault, meeting: &Meeting, zone: Tz) -> bool {
        self.carrier.may_clash(vault, meeting, zone)
    }

    fn carry(&mut self, approved: Approved, live: &Live) -> Outcome {
        let Err(error) = self.push(approved.attempt()) else { return self.carrier.carry(approved, live) };
        let scope = if error.fault == Fault::Later { Scope::Channel } else { Scope::Settings };
        Outcome::Retry(scope, format!("its intent was not pushed, so nothing was sent: {error}"))
    }
}
