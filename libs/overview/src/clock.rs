use chrono::NaiveDate;
use vault_core::Tz;
use vault_core::notes::Handbook;
use vault_core::time::{self, Time, When};

/// One moment in the owner's time zone, so that all of a page agrees.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub now: Time,
    pub zone: Tz,
}

impl Clock {
    pub fn of(handbook: &Handbook) -> Self {
        Self { now: time::now(), zone: handbook.zone() }
    }

    pub fn today(self) -> NaiveDate {
        self.day(self.now)
    }

    pub fn day(self, time: Time) -> NaiveDate {
        self.zone.day(time)
    }

    pub fn start(self, day: NaiveDate) -> Time {
        When::Day(day).start(self.zone)
    }

    /// A time as a note or a log has it.
    pub fn read(self, written: &str) -> Option<Time> {
        Some(written.parse::<When>().ok()?.start(self.zone))
    }

    /// `2027-01-04 09:00`.
    pub fn show(self, time: Time) -> String {
        time.with_timezone(&self.zone).format("%F %R").to_string()
    }

    /// Coarse, so that a page stays the same while all is well.
    pub fn roughly(self, time: Time) -> String {
        match (self.now - time).num_hours() {
            ..1 => "within the last hour".into(),
            1..24 => "within the last day".into(),
            _ => self.day(time).to_string(),
        }
    }
}
