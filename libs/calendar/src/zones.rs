//! What a TZID means: a zone of the IANA database, else the file's own rules, else a Windows name.

use crate::recurrence;
use calcard::common::timezone::Tz as Known;
use calcard::icalendar::{ICalendar, ICalendarComponent, ICalendarProperty as Property};
use chrono::{FixedOffset, NaiveDateTime, Offset, TimeDelta, TimeZone};
use std::collections::HashMap;
use std::rc::Rc;
use vault_core::Tz;
use vault_core::time::Time;

#[derive(Clone)]
pub enum Zone {
    Iana(Tz),
    Fixed(FixedOffset),
    /// Each change of the clock, in UTC and in order, with the offset from then on. Never empty.
    Own(Rc<[(NaiveDateTime, TimeDelta)]>),
}

impl Zone {
    fn offset(&self, utc: NaiveDateTime) -> TimeDelta {
        let ahead = |offset: FixedOffset| TimeDelta::seconds(offset.local_minus_utc().into());
        match self {
            Self::Iana(zone) => ahead(zone.offset_from_utc_datetime(&utc).fix()),
            Self::Fixed(offset) => ahead(*offset),
            Self::Own(changes) => changes[changes.partition_point(|(at, _)| *at <= utc).saturating_sub(1)].1,
        }
    }

    pub fn wall_clock(&self, utc: NaiveDateTime) -> NaiveDateTime {
        utc + self.offset(utc)
    }

    /// A time that a clock change skips or repeats has the offset from before it, as RFC 5545 says.
    pub fn instant(&self, local: NaiveDateTime) -> Time {
        let [before, after] = [-1, 1].map(|days| local - self.offset(local + TimeDelta::days(days)));
        let is_after = self.wall_clock(before) != local && self.wall_clock(after) == local;
        if is_after { after } else { before }.and_utc()
    }
}

pub struct Zones {
    pub owners: Zone,
    defined: HashMap<String, Zone>,
}

impl Zones {
    /// The file's own rules are worked out until `last`.
    pub fn of(calendar: &ICalendar, owners: Tz, last: NaiveDateTime) -> Self {
        let define = |zone: &ICalendarComponent| {
            let id = zone.property(&Property::Tzid)?.values.first()?.as_text()?;
            let iana = Tz::named(id).map(Zone::Iana);
            Some((plain(id), iana.or_else(|| own_rules(calendar, zone, last))?))
        };
        Self { owners: Zone::Iana(owners), defined: calendar.timezones().filter_map(define).collect() }
    }

    pub fn named(&self, id: &str) -> Result<Zone, String> {
        let other_name = || match id.parse().ok()? {
            Known::Tz(zone) => Tz::named(zone.name()).map(Zone::Iana),
            Known::Fixed(offset) => Some(Zone::Fixed(offset)),
            Known::Floating => None,
        };
        let known = || Tz::named(id).map(Zone::Iana).or_else(other_name);
        self.defined.get(&plain(id)).cloned().or_else(known).ok_or(format!("its time zone {id} is unknown"))
    }
}

/// Exchange escapes a name in one place and quotes it in another.
fn plain(id: &str) -> String {
    id.replace(['\\', '"'], "").to_lowercase()
}

fn own_rules(calendar: &ICalendar, zone: &ICalendarComponent, last: NaiveDateTime) -> Option<Zone> {
    let mut changes = Vec::new();
    for season in zone.component_ids.iter().filter_map(|id| calendar.component_by_id(*id)) {
        let value = |name| season.property(&name)?.values.first()?.as_partial_date_time();
        let offset = |name| {
            let written = value(name)?;
            let minutes = i64::from(written.tz_hour?) * 60 + i64::from(written.tz_minute.unwrap_or(0));
            Some(TimeDelta::minutes(if written.tz_minus { -minutes } else { minutes }))
        };
        let (from, to) = (offset(Property::Tzoffsetfrom)?, offset(Property::Tzoffsetto)?);
        let first = value(Property::Dtstart)?.to_date_time()?.date_time;
        let listed = season.properties(&Property::Rdate).flat_map(|entry| &entry.values);
        let listed = listed.filter_map(|value| Some(value.as_partial_date_time()?.to_date_time()?.date_time));
        let onsets = recurrence::starts(season, first, last, |utc| utc + from).ok()?;
        changes.extend(onsets.into_iter().chain(listed).map(|onset| (onset - from, to)));
    }
    changes.sort_unstable();
    (!changes.is_empty()).then(|| Zone::Own(changes.into()))
}
