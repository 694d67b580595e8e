//! One machine sends for a vault. Its claim is a synced file of its own, so two claims merge and both show.

use super::Ledger;
use super::ledger::Mark;
use super::repair::return_all;
use crate::layout::CLAIMS;
use crate::log::Event;
use crate::time::{self, Time};
use crate::{Batch, Error, Folder, Machine, Result, Vault, hash};
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Clone, Serialize, Deserialize)]
pub struct Claim {
    pub machine: String,
    since: Time,
    /// Shared by every copy of the vault made after its first send.
    pub(crate) lineage: String,
    /// The sends that this machine must know of before it adds its own.
    pub(super) outbox: Mark,
    pub(super) handed_over_by: Option<String>,
}

pub enum Role {
    /// Nothing has been sent yet.
    Unclaimed,
    Ours(Claim),
    Theirs(Claim),
    /// Sending is stopped on all of these machines.
    Disputed(Vec<String>),
}

/// Each claim with its path.
fn claims(vault: &Vault) -> Result<Vec<(String, Claim)>> {
    let paths = vault.list(CLAIMS)?.into_iter().map(|name| format!("{CLAIMS}/{name}"));
    paths.filter_map(|path| Some(vault.read_json(&path).transpose()?.map(|claim| (path, claim)))).collect()
}

impl Role {
    pub fn of(vault: &Vault) -> Result<Self> {
        let mut claims: Vec<Claim> = claims(vault)?.into_iter().map(|(_, claim)| claim).collect();
        claims.sort_by(|a, b| a.machine.cmp(&b.machine));
        claims.dedup_by(|a, b| a.machine == b.machine);
        Ok(match claims.pop() {
            None => Self::Unclaimed,
            Some(last) if !claims.is_empty() => {
                Self::Disputed(claims.into_iter().chain([last]).map(|c| c.machine).collect())
            }
            Some(only) if only.machine == vault.machine().name() => Self::Ours(only),
            Some(only) => Self::Theirs(only),
        })
    }

    pub fn dispute(machines: &[String]) -> Error {
        Error::failed(format!(
            "{} each claim to send for this vault, so none does. Run `employee sender NAME` on each machine \
             that should stop, naming the one that should send, and sync.",
            machines.join(" and ")
        ))
    }
}

impl Claim {
    pub(super) fn new(machine: &Machine, lineage: Option<String>, outbox: Mark) -> Self {
        let lineage = lineage.unwrap_or_else(hash::unique);
        Self { machine: machine.to_string(), since: time::now(), lineage, outbox, handed_over_by: None }
    }

    pub(super) fn store(&self, batch: &mut Batch) {
        batch.replace_json(format!("{CLAIMS}/{}.json", self.machine), self);
        batch.log(Event::new("sender_named", json!({"machine": self.machine, "detail": self.machine})));
    }
}

/// Makes `to` the sender. Only a machine's own word ends its claim, unless `force` says that it is gone.
/// Returns the drafts that went back to the owner, because the lost machine may have sent them.
pub fn hand_over(vault: &Vault, to: &Machine, force: bool) -> Result<Vec<String>> {
    let _sender = vault.take_role(Folder::Approved)?;
    let writer = vault.writer()?;
    let (us, claims) = (vault.machine().name(), claims(vault)?);
    let is_claimed_by = |machine: &str| claims.iter().any(|(_, claim)| claim.machine == machine);
    let others: Vec<&str> =
        claims.iter().map(|(_, c)| &*c.machine).filter(|&m| m != us && m != to.name()).collect();
    let gives_up = is_claimed_by(us) && to.name() != us;
    if !(others.is_empty() || gives_up || force) {
        return Err(Error::failed(format!(
            "{} may still be sending. Run `employee sender {to}` there and sync. If it is gone for good, add --force.",
            others.join(" and ")
        )));
    }
    if is_claimed_by(to.name()) && others.is_empty() && !gives_up {
        return Ok(Vec::new());
    }
    let mut batch = Batch::default();
    for (path, _) in
        claims.iter().filter(|(_, claim)| claim.machine != to.name() && (force || claim.machine == us))
    {
        batch.forget(vault, path)?;
    }
    let ledger = Ledger::load(vault)?;
    if claims.iter().any(|(_, claim)| claim.machine == us && !ledger.covers(&claim.outbox)) && !force {
        return Err(Error::later("this machine does not hold the whole outbox yet. Sync, then hand over."));
    }
    let lineage = claims.first().map(|(_, claim)| claim.lineage.clone());
    Claim { handed_over_by: Some(us.to_string()), ..Claim::new(to, lineage, ledger.mark()) }
        .store(&mut batch);
    let mut returned = Vec::new();
    if force && !others.is_empty() {
        let why = format!(
            "{} may have sent it before it lost the sender's role. Check first.",
            others.join(" or ")
        );
        returned = return_all(vault, &mut batch, &why)?;
    }
    writer.commit(batch)?;
    Ok(returned)
}
