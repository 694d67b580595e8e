//! Whether each part that the owner uses still runs.

use crate::Clock;
use chrono::{Days, TimeDelta};
use runner::{Beat, RemoteCalendar, Settings, gmail_token};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use vault_core::log::Tail;
use vault_core::notes::Handbook;
use vault_core::sending::pause::SignedOut;
use vault_core::time::Time;
use vault_core::{Batch, Result, Vault};

/// These need no setting, so they count as in use once they have run.
const BUILT_IN: [(&str, &str); 9] = [
    ("orchestrator", "orchestrator"),
    ("inbox", "watcher-inbox"),
    ("manual", "watcher-manual"),
    ("whatsapp", "watcher-whatsapp"),
    ("linkedin", "watcher-linkedin"),
    ("whatsapp_webhook", "watcher-whatsapp --listen"),
    ("sync", "sync"),
    ("agent", "agent"),
    ("sender", "post-approved"),
];
const IN_CLOUD: &str = "cloud_health.json";
type Failing = BTreeMap<String, State>;

/// The silence after which a part is dead: one that the orchestrator keeps running,
const NONSTOP_PATIENCE: TimeDelta = TimeDelta::hours(2);
/// one that the owner may run by hand, and not at weekends,
const PATIENCE: TimeDelta = TimeDelta::days(4);
/// and one known only by its events, which an idle pass does not write.
const EVENT_PATIENCE: TimeDelta = TimeDelta::days(14);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "state")]
pub enum State {
    Working,
    NotRunYet,
    Failing { reason: String },
    SignedOut { reason: String },
    Dead { since: Time },
}

#[derive(Debug, Clone, Serialize)]
pub struct Part {
    /// As in `inbox` or `imap_sales`.
    pub name: String,
    /// The binary that does its work.
    pub program: &'static str,
    #[serde(flatten)]
    pub state: State,
    pub last_success: Option<Time>,
}

impl Part {
    pub fn all(vault: &Vault, settings: &Settings, clock: Clock) -> Result<Vec<Self>> {
        let last_events = LastEvents::read(vault, clock)?;
        let is_always_on = Beat::is_always_on(vault);
        let bad_handbook = Handbook::load(vault).err().map(|error| error.to_string());
        let part = |name: &str, program, patience| {
            let beat = Beat::of(vault, name);
            // Events name a mailbox's service only.
            let last_event = last_events.get(name.split('_').next().unwrap_or(name)).copied();
            let (last_run, last_success, patience) = match beat.last_run {
                Some(at) => (Some(at), beat.last_success, patience),
                None => (last_event, last_event, EVENT_PATIENCE),
            };
            let state = match (
                last_run,
                beat.error.or(bad_handbook.clone().filter(|_| ["agent", "sender"].contains(&name))),
            ) {
                (None, _) => State::NotRunYet,
                (Some(since), _) if clock.now - since > patience => State::Dead { since },
                (_, Some(reason)) => State::Failing { reason },
                (_, None) => State::Working,
            };
            Self { name: name.to_string(), program, state, last_success }
        };
        let built_in = BUILT_IN.map(|(name, program)| {
            part(name, program, if name == "orchestrator" { Beat::PULSE_PATIENCE } else { PATIENCE })
        });
        let mut parts: Vec<_> = built_in.into_iter().filter(|part| part.state != State::NotRunYet).collect();
        let patience = if is_always_on { NONSTOP_PATIENCE } else { PATIENCE };
        let mut accounts = Vec::new();
        // In the cloud, only a mailbox's own step has its settings.
        let ran_in_cloud =
            |name: &str| vault.machine().is_cloud() && Beat::of(vault, name).last_run.is_some();
        for mailbox in settings.mailboxes() {
            if settings.is_set(&mailbox.key("IMAP_HOST")) || ran_in_cloud(&mailbox.label("imap")) {
                accounts.push(part(&mailbox.label("imap"), "watcher-imap", patience));
            }
            if settings.switch(&mailbox.key(gmail_token::ENABLED))? == Some(true)
                || ran_in_cloud(&mailbox.label("gmail"))
            {
                accounts.push(part(&mailbox.label("gmail"), "watcher-gmail", patience));
            }
        }
        let mut signed_out = SignedOut::all(vault);
        for mut account in accounts {
            if let Some(SignedOut { reason, .. }) = signed_out.remove(&account.name) {
                account.state = State::SignedOut { reason };
            }
            parts.push(account);
        }
        if RemoteCalendar::of(settings).is_some() || ran_in_cloud("calendar") {
            parts.push(part("calendar", "watcher-calendar", patience));
        }
        if settings.is_set("TELEGRAM_BOT_TOKEN") {
            parts.push(part("telegram", "approve-telegram", patience));
        }
        if !settings.providers()?.is_empty() || ran_in_cloud("model") {
            // A model is asked only when there is work, so its silence means nothing.
            parts.push(part("model", "agent", TimeDelta::MAX));
        }
        for (route, _) in settings.routes()? {
            if let Some(SignedOut { reason, .. }) = signed_out.remove(&route.name()) {
                let (name, state) = (format!("sending by {route}"), State::SignedOut { reason });
                parts.push(Self { name, program: "post-approved", state, last_success: None });
            }
        }
        if !vault.machine().is_cloud() {
            for folder in vault.log_folders()? {
                let failing: Failing = vault.read_json(&format!("{folder}/{IN_CLOUD}"))?.unwrap_or_default();
                let part = |(name, state)| Self {
                    name: format!("{name} in the cloud"),
                    program: "sync",
                    state,
                    last_success: None,
                };
                parts.extend(failing.into_iter().map(part));
            }
        }
        Ok(parts)
    }

    /// The cloud's heartbeats end with its job, so what fails there travels in the vault.
    pub fn tell_other_machines(vault: &Vault, parts: &[Self]) -> Result<()> {
        let is_failing = |part: &&Self| matches!(part.state, State::Failing { .. } | State::SignedOut { .. });
        let failing: Failing =
            parts.iter().filter(is_failing).map(|part| (part.name.clone(), part.state.clone())).collect();
        let mut batch = Batch::default();
        if vault.machine().is_cloud() && failing != vault.recall::<Failing>(IN_CLOUD)? {
            batch.remember(vault, IN_CLOUD, &failing)?;
            vault.commit(batch)?;
        }
        Ok(())
    }

    /// What is wrong and what to do, as one inert line.
    pub fn trouble(&self, clock: Clock) -> Option<String> {
        let (name, program, said) = (&self.name, self.program, |reason| crate::markdown::plain(reason, 300));
        match &self.state {
            State::Working | State::NotRunYet => None,
            State::Failing { reason } => Some(format!("**{name}** is failing: {}", said(reason))),
            State::SignedOut { reason } => Some(format!("**{name}** is signed out: {}", said(reason))),
            State::Dead { since } => Some(format!(
                "**{name}** is dead: it has been silent since {}. Run `employee {program}`.",
                clock.show(*since)
            )),
        }
    }
}

/// Each part's last event. It is cached, so that each line of the log is read once.
#[derive(Default, Serialize, Deserialize)]
struct LastEvents {
    tail: Tail,
    by_part: BTreeMap<String, Time>,
}

impl LastEvents {
    const CACHE: &str = "last-events";
    const LOOK_BACK: Days = Days::new(366);

    fn part_of(event: &str) -> Option<&str> {
        event.strip_suffix("_task_ingested").or((event == "agent_summary").then_some("agent"))
    }

    fn read(vault: &Vault, clock: Clock) -> Result<BTreeMap<String, Time>> {
        let mut known: Self = vault.cached(Self::CACHE);
        let before = known.tail.clone();
        for event in known.tail.read::<serde_json::Value>(vault, clock.today() - Self::LOOK_BACK, |name| {
            Self::part_of(name).is_some()
        })? {
            let part = event["event"].as_str().and_then(Self::part_of);
            if let Some((part, at)) = part.zip(event["ts"].as_str().and_then(|at| clock.read(at))) {
                let last = known.by_part.entry(part.to_string()).or_insert(at);
                *last = at.max(*last);
            }
        }
        if known.tail != before {
            vault.cache(Self::CACHE, &known);
        }
        Ok(known.by_part)
    }
}
