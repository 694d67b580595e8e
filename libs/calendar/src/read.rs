//! From `.ics` text to the occurrences in a span of time.

use crate::zones::{Zone, Zones};
use crate::{Occurrence, Span, overlap, recurrence};
use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendar, ICalendarComponent as Component, ICalendarEntry, ICalendarParameterName, ICalendarPeriod,
    ICalendarProperty as Property, ICalendarStatus, ICalendarTransparency, ICalendarValue as Value,
};
use calcard::{Entry, Parser};
use chrono::{NaiveDateTime, TimeDelta};
use std::collections::{BTreeMap, HashMap, HashSet};
use vault_core::Tz;
use vault_core::text;
use vault_core::time::Time;

/// More than any two zones differ by.
const MARGIN: TimeDelta = TimeDelta::days(2);
/// Keeps the arithmetic on an absurd duration within range.
const LONGEST: TimeDelta = TimeDelta::days(36_500);

/// Times with no zone, and whole days, are in `zone`. Each error is a clause about something left out.
pub fn read(ics: &str, zone: Tz, window: &Span) -> (Vec<Occurrence>, Vec<String>) {
    let ics = &without_trailing_spaces(ics);
    let (mut parser, mut found, mut errors, mut is_calendar) =
        (Parser::new(ics), Vec::new(), Vec::new(), false);
    // The parser takes a file that was cut short for a whole one.
    let count = |mark: &str| ics.lines().filter(|line| line.trim().eq_ignore_ascii_case(mark)).count();
    if count("BEGIN:VCALENDAR") > count("END:VCALENDAR") || count("BEGIN:VEVENT") != count("END:VEVENT") {
        return (found, vec!["it is cut short".into()]);
    }
    loop {
        match parser.entry() {
            Entry::ICalendar(calendar) => {
                is_calendar = true;
                for series in Reader::new(&calendar, zone, window).all() {
                    series.map_or_else(|why| errors.push(why), |series| found.extend(series));
                }
            }
            Entry::Eof if is_calendar => return (found, errors),
            Entry::InvalidLine(_) => {}
            _ => return (found, vec!["it is not a whole iCalendar file".into()]),
        }
    }
}

/// The parser would pass over `BEGIN:VEVENT ` in silence. Before a folded line, a space is part of the value.
fn without_trailing_spaces(ics: &str) -> String {
    let next_lines = ics.lines().skip(1).chain([""]);
    let tidy = |(line, next): (_, &str)| {
        let is_folded = next.starts_with([' ', '\t']) && !next.trim().is_empty();
        [if is_folded { line } else { str::trim_end(line) }, "\r\n"]
    };
    ics.lines().zip(next_lines).flat_map(tidy).collect()
}

/// A time as the file gives it.
#[derive(Clone)]
struct Moment {
    local: NaiveDateTime,
    zone: Zone,
    is_day: bool,
}

impl Moment {
    fn instant(&self) -> Time {
        self.zone.instant(self.local)
    }

    /// Whole days keep their midnights across a clock change; hours keep their length.
    fn lasting(&self, length: TimeDelta) -> Span {
        let (start, length) = (self.instant(), length.clamp(TimeDelta::zero(), LONGEST));
        start..if self.is_day { self.zone.instant(self.local + length) } else { start + length }
    }

    /// Which instance of the series that begins at `first` this names. Some programs name one by its day.
    fn in_series(&self, first: &Self) -> Time {
        match self.is_day || first.is_day {
            true => first.zone.instant(self.local.date().and_time(first.local.time())),
            false => self.instant(),
        }
    }
}

struct Reader<'c> {
    calendar: &'c ICalendar,
    zones: Zones,
    window: &'c Span,
}

impl<'c> Reader<'c> {
    fn new(calendar: &'c ICalendar, zone: Tz, window: &'c Span) -> Self {
        Self { calendar, zones: Zones::of(calendar, zone, window.end.naive_utc() + MARGIN), window }
    }

    fn all(&self) -> Vec<Result<Vec<Occurrence>, String>> {
        let events = || self.calendar.components.iter().filter(|part| part.component_type.is_event());
        let mut changes: HashMap<_, Vec<_>> = HashMap::new();
        for change in events().filter(|event| event.has_property(&Property::RecurrenceId)) {
            changes.entry(change.uid()).or_default().push(change);
        }
        let one = |event: &Component| {
            let changes = changes.get(&event.uid()).filter(|_| !event.has_property(&Property::RecurrenceId));
            let mut found = self
                .series(event, changes.map_or(&[], Vec::as_slice))
                .map_err(|why| format!("\"{}\" is left out, because {why}", text::line(&title(event), 60)))?;
            found.retain(|occurrence| overlap(&occurrence.span, self.window));
            Ok(found)
        };
        events().map(one).collect()
    }

    /// Without the instances that `changes` replace, which are events of their own.
    fn series(&self, event: &Component, changes: &[&Component]) -> Result<Vec<Occurrence>, String> {
        let (first, length) = self.timing(event)?;
        if event.has_property(&Property::RecurrenceId) {
            return Ok(occurrence(event, &first, length).into_iter().collect());
        }
        let (mut gone, mut onwards) = (HashSet::new(), BTreeMap::new());
        for entry in event.properties(&Property::Exdate) {
            for value in entry.values.iter().filter(|value| value.as_text() != Some("")) {
                gone.insert(self.moment(entry, value.as_partial_date_time(), &first.zone)?.in_series(&first));
            }
        }
        for change in changes {
            let Some(entry) = change.property(&Property::RecurrenceId) else { continue };
            let replaced = self.first_moment(entry, &first.zone)?.in_series(&first);
            gone.insert(replaced);
            if entry.has_parameter(&ICalendarParameterName::Range) {
                let (start, length) = self.timing(change)?;
                let [old, new] =
                    [replaced, start.instant()].map(|time| first.zone.wall_clock(time.naive_utc()));
                onwards.insert(replaced, (*change, new - old, length));
            }
        }
        let brought_forward = onwards.values().map(|(_, shift, _)| -*shift).fold(TimeDelta::zero(), Ord::max);
        let last = self.window.end.naive_utc() + MARGIN + brought_forward;
        let repeats = recurrence::starts(event, first.local, last, |utc| first.zone.wall_clock(utc))?;
        let mut instances = self.listed(event, &first, length)?;
        instances.extend(repeats.into_iter().map(|local| (Moment { local, ..first.clone() }, length)));
        let place = |(start, length): (Moment, TimeDelta)| match onwards.range(..start.instant()).next_back()
        {
            Some((_, &(change, shift, length))) => {
                occurrence(change, &Moment { local: start.local + shift, ..start }, length)
            }
            None => occurrence(event, &start, length),
        };
        // Marking each as gone also drops one that is both listed and ruled.
        Ok(instances
            .into_iter()
            .filter(|(start, _)| gone.insert(start.instant()))
            .filter_map(place)
            .collect())
    }

    /// The instances that RDATE adds.
    fn listed(
        &self,
        event: &Component,
        first: &Moment,
        usual: TimeDelta,
    ) -> Result<Vec<(Moment, TimeDelta)>, String> {
        let mut listed = Vec::new();
        for entry in event.properties(&Property::Rdate) {
            let at = |time| self.moment(entry, time, &first.zone);
            for value in &entry.values {
                listed.push(match value {
                    Value::Period(ICalendarPeriod::Range { start, end }) => {
                        (at(Some(start))?, at(Some(end))?.instant() - at(Some(start))?.instant())
                    }
                    Value::Period(ICalendarPeriod::Duration { start, duration }) => {
                        (at(Some(start))?, duration.to_time_delta().unwrap_or(usual))
                    }
                    _ => (at(value.as_partial_date_time())?, usual),
                });
            }
        }
        Ok(listed)
    }

    fn timing(&self, event: &Component) -> Result<(Moment, TimeDelta), String> {
        let start = event.property(&Property::Dtstart).or(event.property(&Property::RecurrenceId));
        let start = self.first_moment(start.ok_or("it has no start")?, &self.zones.owners)?;
        let end =
            event.property(&Property::Dtend).map(|end| self.first_moment(end, &start.zone)).transpose()?;
        let length = match (end, event.property(&Property::Duration).and_then(|entry| entry.values.first())) {
            (Some(end), _) if start.is_day => end.local - start.local,
            (Some(end), _) => end.instant() - start.instant(),
            (None, Some(Value::Duration(duration))) => duration.to_time_delta().unwrap_or(LONGEST),
            (None, Some(_)) => return Err("its duration cannot be read".into()),
            (None, None) => TimeDelta::zero(),
        };
        let length = if start.is_day { length.max(TimeDelta::days(1)) } else { length };
        Ok((start, length))
    }

    fn first_moment(&self, entry: &ICalendarEntry, floating: &Zone) -> Result<Moment, String> {
        self.moment(entry, entry.values.first().and_then(Value::as_partial_date_time), floating)
    }

    fn moment(
        &self,
        entry: &ICalendarEntry,
        time: Option<&PartialDateTime>,
        floating: &Zone,
    ) -> Result<Moment, String> {
        let written = time.and_then(PartialDateTime::to_date_time);
        let written = written.ok_or_else(|| format!("its {} is not a date", entry.name.as_str()))?;
        let is_day = time.is_some_and(|time| time.hour.is_none());
        let zone = match (written.offset, entry.tz_id()) {
            _ if is_day => self.zones.owners.clone(),
            (Some(offset), _) => Zone::Fixed(offset),
            (None, Some(id)) => self.zones.named(id)?,
            (None, None) => floating.clone(),
        };
        Ok(Moment { local: written.date_time, zone, is_day })
    }
}

/// `None` if it is cancelled.
fn occurrence(event: &Component, start: &Moment, length: TimeDelta) -> Option<Occurrence> {
    (event.status() != Some(&ICalendarStatus::Cancelled)).then(|| Occurrence {
        title: title(event),
        location: words(event, &Property::Location),
        span: start.lasting(length),
        is_all_day: start.is_day,
        is_busy: event.transparency() != Some(&ICalendarTransparency::Transparent),
    })
}

fn title(event: &Component) -> String {
    words(event, &Property::Summary).unwrap_or_default()
}

fn words(event: &Component, name: &Property) -> Option<String> {
    let parts: Vec<&str> = event.property(name)?.values.iter().filter_map(Value::as_text).collect();
    Some(parts.join(",").trim().to_string()).filter(|words| !words.is_empty())
}
