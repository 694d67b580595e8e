//! Calendars with no network: `.ics` text in and out, and the busy and free times in it.

mod agenda;
mod free;
pub mod mirror;
mod read;
mod recurrence;
mod write;
mod zones;

pub use agenda::Agenda;
pub use free::{free_slots, is_working_time};
pub use read::read;
pub use write::{invitation, listing};

use vault_core::Tz;
use vault_core::notes::Meeting;
use vault_core::time::{Time, When};

/// The end is not included.
pub type Span = std::ops::Range<Time>;

/// One event, or one repeat of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Occurrence {
    pub title: String,
    pub location: Option<String>,
    /// Whole days begin and end at the owner's midnight.
    pub span: Span,
    pub is_all_day: bool,
    /// False if its calendar shows it as free.
    pub is_busy: bool,
}

impl Occurrence {
    pub fn of(meeting: &Meeting, zone: Tz) -> Self {
        Self {
            title: meeting.title.clone(),
            location: meeting.location.clone(),
            span: meeting.start.start(zone)..meeting.end.end(zone),
            is_all_day: matches!(meeting.start, When::Day(_)),
            is_busy: true,
        }
    }

    /// Sorts by time, and the same events always in the same order.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        let times = |event: &Self| (event.span.start, event.span.end);
        (times(self), &self.title, &self.location).cmp(&(times(other), &other.title, &other.location))
    }
}

/// A moment with no length overlaps the span that it lies in.
pub fn overlap(one: &Span, other: &Span) -> bool {
    one.contains(&other.start) || other.contains(&one.start)
}
