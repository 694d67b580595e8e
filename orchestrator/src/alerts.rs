//! What is worth interrupting the owner for.

use runner::{Beat, Report};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use vault_core::sending::pause::SignedOut;
use vault_core::{Vault, text};

/// A model is down once it has failed in this many passes in a row.
const MODEL_FAILURES: usize = 2;

#[derive(Default)]
pub struct Alerts {
    signed_out: BTreeSet<String>,
    has_told_expiry: bool,
    model: Beat,
    model_failures: usize,
    /// Urgent tasks of the running pass.
    urgent: Vec<String>,
}

fn announce(vault: &Vault, report: &Report, title: &str, body: &str) {
    let body = text::line(body, 200);
    report.result(
        format_args!("{title}: {body}"),
        || json!({"event": "notification", "title": title, "text": body}),
    );
    if !vault.dry_run() {
        system::notify(title, &body);
    }
}

impl Alerts {
    pub fn hear(&mut self, vault: &Vault, report: &Report, object: &Value) {
        let name = object["file"].as_str().unwrap_or_default();
        match object["event"].as_str() {
            Some("task_processed") if object["priority"] == "urgent" => self.urgent.push(name.to_string()),
            Some("unknown") => announce(
                vault,
                report,
                "A send has an unknown outcome",
                &format!("Check {name}. `employee approve` says how."),
            ),
            Some("undelivered") => {
                announce(vault, report, "A WhatsApp message was not delivered", &format!("See {name}."))
            }
            _ => {}
        }
    }

    pub fn warn_of_expiry(&mut self, vault: &Vault, report: &Report, warning: Option<String>) {
        if let Some(warning) = warning.filter(|_| !std::mem::replace(&mut self.has_told_expiry, true)) {
            announce(vault, report, "Sign in again soon", &warning);
        }
    }

    /// After a job has ended or spoken up. Each thing is announced once.
    pub fn review(&mut self, vault: &Vault, report: &Report) {
        if !self.urgent.is_empty() {
            announce(
                vault,
                report,
                &format!("Urgent: {} for you", runner::count(self.urgent.len(), "item")),
                &self.urgent.join(", "),
            );
            self.urgent.clear();
        }
        let signed_out = SignedOut::all(vault);
        for (account, state) in signed_out.iter().filter(|(account, _)| !self.signed_out.contains(*account)) {
            announce(vault, report, &format!("Sign in again ({account})"), &state.reason);
        }
        self.signed_out = signed_out.into_keys().collect();
        let before = std::mem::replace(&mut self.model, Beat::of(vault, "model"));
        match &self.model.error {
            None => self.model_failures = 0,
            Some(cause) if before.last_run != self.model.last_run => {
                self.model_failures += 1;
                if self.model_failures == MODEL_FAILURES {
                    announce(vault, report, "The model is down", cause);
                }
            }
            Some(_) => {}
        }
    }
}
