//! Signs in to the owner's remote calendar and reads it. Nothing here writes to one.

mod caldav;
mod google;

pub use caldav::CalDav;
pub use google::Google;

use calendar::{Occurrence, Span};
use runner::{Endpoint, RemoteCalendar, Result, Settings};
use vault_core::Tz;
use vault_core::sending::Trouble;
use vault_core::time;

pub const PASSWORD: &str = "CALDAV_PASS";

pub enum Client {
    CalDav(CalDav),
    Google(Box<Google>),
}

impl Client {
    /// `None` if no remote calendar is configured.
    pub fn of(settings: &Settings) -> Result<Option<Self>> {
        let connect = |remote| match remote {
            RemoteCalendar::CalDav => CalDav::new(settings).map(Self::CalDav),
            RemoteCalendar::Google(mailbox) => {
                Google::new(settings, &mailbox).map(|google| Self::Google(google.into()))
            }
        };
        RemoteCalendar::of(settings).map(connect).transpose()
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::CalDav(_) => caldav::NAME,
            Self::Google(_) => google::NAME,
        }
    }

    pub fn endpoint(&self) -> &Endpoint {
        match self {
            Self::CalDav(caldav) => &caldav.endpoint,
            Self::Google(google) => &google.endpoint,
        }
    }

    /// Changes when the credentials do.
    pub fn credentials(&self) -> String {
        match self {
            Self::CalDav(caldav) => caldav.credentials(),
            Self::Google(google) => google.credentials(),
        }
    }

    /// All of them, or trouble: a part would make busy times look free.
    pub fn occurrences(&mut self, zone: Tz, window: &Span) -> Result<Vec<Occurrence>, Trouble> {
        match self {
            Self::CalDav(caldav) => caldav.occurrences(zone, window),
            Self::Google(google) => google.occurrences(zone, window),
        }
    }

    pub fn check(&mut self) -> Result<String, String> {
        let week = time::now()..time::now() + chrono::TimeDelta::weeks(1);
        let events = self.occurrences(Tz::UTC, &week).map_err(|trouble| trouble.1)?;
        Ok(format!("{} in the next seven days", runner::count(events.len(), "event")))
    }
}
