//! Free times within the owner's working hours.

use crate::{Span, overlap};
use chrono::{Datelike, NaiveDate, TimeDelta};
use vault_core::Tz;
use vault_core::notes::Handbook;
use vault_core::time::When;

const STEP: TimeDelta = TimeDelta::minutes(30);

fn working_time(handbook: &Handbook, zone: Tz, day: NaiveDate) -> Option<Span> {
    let (hours, at) = (&handbook.working_hours, |clock| When::Local(day.and_time(clock)).start(zone));
    handbook.works_on(day.weekday()).then(|| at(hours.start)..at(hours.end))
}

pub fn is_working_time(handbook: &Handbook, zone: Tz, span: &Span) -> bool {
    working_time(handbook, zone, zone.day(span.start))
        .is_some_and(|work| work.start <= span.start && span.end <= work.end)
}

/// A day's free slots of this length, earliest first. They begin every half hour, so they may overlap.
pub fn free_slots(
    handbook: &Handbook,
    zone: Tz,
    day: NaiveDate,
    length: TimeDelta,
    busy: &[Span],
) -> Vec<Span> {
    let Some(work) = working_time(handbook, zone, day) else { return Vec::new() };
    std::iter::successors(Some(work.start), |start| Some(*start + STEP))
        .map(|start| start..start + length)
        .take_while(|slot| slot.end <= work.end)
        .filter(|slot| !busy.iter().any(|busy| overlap(busy, slot)))
        .collect()
}
