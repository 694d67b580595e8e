//! What the logs say happened: counts, spend and sends.

use crate::Clock;
use chrono::NaiveDate;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeBounds;
use vault_core::notes::{Item, Task, Usage};
use vault_core::time::Time;
use vault_core::{Folder, Result, Vault, log, names};

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize)]
pub struct Counts {
    /// Tasks that the agent read, noise included.
    pub handled: usize,
    pub noise: usize,
    pub drafted: usize,
    pub approved: usize,
    pub rejected: usize,
    pub sent: usize,
    pub simulated: usize,
    pub spend: Usage,
}

/// Something that really went out.
#[derive(Debug, Clone, Serialize)]
pub struct Sent {
    pub at: Time,
    /// Its name in `Done/`.
    pub receipt: String,
}

impl Sent {
    /// `None` if the owner has removed it.
    pub fn item(&self, vault: &Vault) -> Option<Item> {
        Item::load(vault, Folder::Done, &self.receipt).ok()?
    }

    /// When the message that it answers came in.
    pub fn asked_at(&self, vault: &Vault) -> Option<Time> {
        let message = Task::filed(vault, self.item(vault)?.header.task()?)?.outside?;
        Some(message.received.filter(|_| crate::is_from_a_person(&message))?.utc())
    }
}

enum Happening {
    Handled { is_noise: bool },
    Drafted,
    Approved,
    Rejected,
    Sent { receipt: String },
    Simulated,
    Spent(Usage),
}

/// The few fields of an event that count.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Logged {
    ts: String,
    event: String,
    file: Option<String>,
    receipt: Option<String>,
    reason: Option<IgnoredAny>,
    input_tokens: u64,
    output_tokens: u64,
    cost_usd: f64,
}

impl Happening {
    fn of(name: &str, event: &Logged) -> Option<Self> {
        Some(match name {
            "task_processed" => Self::Handled { is_noise: event.reason.is_some() },
            "file_approved" => Self::Approved,
            "file_rejected" => Self::Rejected,
            "linkedin_not_posted_kept" => Self::Simulated,
            "model_called" => Self::Spent(Usage {
                input_tokens: event.input_tokens,
                output_tokens: event.output_tokens,
                cost_usd: event.cost_usd,
            }),
            _ if name.ends_with("_draft_created") => Self::Drafted,
            _ if name.ends_with("_simulated") => Self::Simulated,
            _ if name.ends_with("_success") || name == "calendar_event_created" => {
                let path = event.receipt.as_deref().or(event.file.as_deref()).unwrap_or_default();
                Self::Sent { receipt: names::base(path).to_string() }
            }
            _ => return None,
        })
    }

    fn add_to(&self, counts: &mut Counts) {
        match self {
            Self::Handled { is_noise } => {
                counts.handled += 1;
                counts.noise += usize::from(*is_noise);
            }
            Self::Drafted => counts.drafted += 1,
            Self::Approved => counts.approved += 1,
            Self::Rejected => counts.rejected += 1,
            Self::Sent { .. } => counts.sent += 1,
            Self::Simulated => counts.simulated += 1,
            Self::Spent(usage) => counts.spend += *usage,
        }
    }
}

/// Every machine's, oldest first.
pub struct Activity(Vec<(Time, Happening)>);

impl Activity {
    pub fn since(vault: &Vault, clock: Clock, start: Time) -> Result<Self> {
        let events = log::Tail::default()
            .read(vault, start.date_naive(), |name| Happening::of(name, &Logged::default()).is_some())?;
        let happening = |event: &Logged| {
            let at = clock.read(&event.ts).filter(|at| *at >= start)?;
            Some((at, Happening::of(&event.event, event)?))
        };
        Ok(Self(events.iter().filter_map(happening).collect()))
    }

    fn within(&self, period: impl RangeBounds<Time>) -> impl Iterator<Item = &(Time, Happening)> {
        self.0.iter().filter(move |(at, _)| period.contains(at))
    }

    pub fn counts(&self, period: impl RangeBounds<Time>) -> Counts {
        let mut counts = Counts::default();
        self.within(period).for_each(|(_, happening)| happening.add_to(&mut counts));
        counts
    }

    /// For each of the owner's days from `start` to today, quiet ones included.
    pub fn by_day(&self, clock: Clock, start: Time) -> BTreeMap<NaiveDate, Counts> {
        let days = clock.day(start).iter_days().take_while(|day| *day <= clock.today());
        let mut days: BTreeMap<_, _> = days.map(|day| (day, Counts::default())).collect();
        for (at, happening) in self.within(start..) {
            happening.add_to(days.entry(clock.day(*at)).or_default());
        }
        days
    }

    /// Newest first.
    pub fn sent(&self, period: impl RangeBounds<Time>) -> Vec<Sent> {
        let sends = self.within(period).filter_map(|(at, happening)| match happening {
            Happening::Sent { receipt } => Some(Sent { at: *at, receipt: receipt.clone() }),
            _ => None,
        });
        let mut sends: Vec<_> = sends.collect();
        sends.reverse();
        sends
    }
}
