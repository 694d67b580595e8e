//! The handbook's daily cap on what models may cost.

use runner::Result;
use std::sync::{Mutex, PoisonError};
use vault_core::notes::{Handbook, Usage};
use vault_core::time::{self, When};
use vault_core::{Vault, log};

pub const EVENT: &str = "model_called";

pub struct Budget {
    dollars: Option<f64>,
    tokens: Option<u64>,
    /// Today's, on every machine, with the calls that are under way.
    spent: Mutex<Usage>,
}

impl Budget {
    pub fn load(vault: &Vault, handbook: &Handbook) -> Result<Self> {
        let (mut spent, zone) = (Usage::default(), handbook.zone());
        if handbook.daily_budget.is_some() || handbook.daily_tokens.is_some() {
            let midnight = When::Day(zone.day(time::now())).start(zone);
            let calls = log::events_since(vault, midnight.date_naive(), |name| name == EVENT)?;
            for call in calls.into_iter().filter(|call| call["ts"].as_str() >= Some(&time::iso(midnight))) {
                spent += serde_json::from_value(call).unwrap_or_default();
            }
        }
        Ok(Self {
            dollars: handbook.daily_budget,
            tokens: handbook.daily_tokens.map(|tokens| tokens as u64),
            spent: spent.into(),
        })
    }

    /// Makes a call if its estimate fits, and then counts what it really used.
    pub fn within<T>(
        &self,
        estimate: Usage,
        call: impl FnOnce() -> (T, Usage),
    ) -> Result<(T, Usage), String> {
        let spent = || self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        {
            let mut spent = spent();
            if self.dollars.is_some_and(|cap| spent.cost_usd + estimate.cost_usd > cap) {
                return Err("today's budget is used up (daily_budget in the handbook)".into());
            } else if self.tokens.is_some_and(|cap| spent.tokens() + estimate.tokens() > cap) {
                return Err("today's budget is used up (daily_tokens in the handbook)".into());
            }
            *spent += estimate;
        }
        let (outcome, used) = call();
        let mut spent = spent();
        *spent += used;
        *spent -= estimate;
        Ok((outcome, used))
    }
}
