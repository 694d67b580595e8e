//! Heartbeats. They live in the cache, so that a healthy idle system writes nothing to the vault.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use vault_core::Vault;
use vault_core::time::{self, Time};

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Beat {
    pub last_run: Option<Time>,
    pub last_success: Option<Time>,
    /// What ended the last run, if it failed.
    pub error: Option<String>,
}

impl Beat {
    /// `part` is a watcher such as `inbox`, `manual` or `imap_sales`, or `agent`, `model`, `sender` or `orchestrator`.
    pub fn of(vault: &Vault, part: &str) -> Self {
        vault.cached(&format!("health-{part}"))
    }

    /// The orchestrator beats every few seconds.
    pub const PULSE_PATIENCE: TimeDelta = TimeDelta::minutes(1);

    pub fn is_always_on(vault: &Vault) -> bool {
        Self::of(vault, "orchestrator").last_run.is_some_and(|at| time::now() - at < Self::PULSE_PATIENCE)
    }

    pub fn record(vault: &Vault, part: &str, error: Option<String>) {
        let now = Some(time::now());
        let last_success = if error.is_none() { now } else { Self::of(vault, part).last_success };
        vault.cache(&format!("health-{part}"), &Self { last_run: now, last_success, error });
    }
}
