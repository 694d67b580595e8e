//! `.ics` text that any calendar opens. Times are in UTC, so it needs no zone rules.

use crate::Occurrence;
use calcard::common::PartialDateTime;
use calcard::icalendar::{
    ICalendar, ICalendarComponent as Component, ICalendarComponentType, ICalendarEntry, ICalendarParameter,
    ICalendarProperty as Property, ICalendarTransparency, ICalendarValueType, Uri,
};
use vault_core::Tz;
use vault_core::hash;
use vault_core::notes::{Address, Meeting};
use vault_core::time::{self, Time};

/// One event. A server that invites guests does so only for an event that has an organiser.
pub fn invitation(uid: &str, meeting: &Meeting, organiser: Option<&Address>, zone: Tz) -> String {
    let mut event = component(uid, &Occurrence::of(meeting, zone), time::now(), zone);
    if !meeting.text.is_empty() {
        event.add_property(Property::Description, &*meeting.text);
    }
    let mailto = |address: &Address| Uri::Location(format!("mailto:{}", address.as_str()));
    if let Some(organiser) = organiser.filter(|_| !meeting.guests.is_empty()) {
        event.add_property(Property::Organizer, mailto(organiser));
    }
    meeting.guests.iter().for_each(|guest| event.add_property(Property::Attendee, mailto(guest)));
    file(vec![event])
}

/// The same occurrences always give the same bytes.
pub fn listing(mut occurrences: Vec<Occurrence>, zone: Tz) -> String {
    occurrences.sort_by(Occurrence::order);
    occurrences.dedup();
    let event =
        |event: &Occurrence| component(&hash::key(&[&format!("{event:?}")]), event, Time::UNIX_EPOCH, zone);
    file(occurrences.iter().map(event).collect())
}

fn component(uid: &str, occurrence: &Occurrence, written: Time, zone: Tz) -> Component {
    let mut event = Component::new(ICalendarComponentType::VEvent);
    event.add_uid(uid);
    event.add_dtstamp(PartialDateTime::from_utc_timestamp(written.timestamp()));
    for (name, time) in [(Property::Dtstart, occurrence.span.start), (Property::Dtend, occurrence.span.end)] {
        let entry = ICalendarEntry::new(name);
        event.entries.push(if occurrence.is_all_day {
            let midnight = time.with_timezone(&zone).naive_local().and_utc().timestamp();
            entry
                .with_param(ICalendarParameter::value(ICalendarValueType::Date))
                .with_value(PartialDateTime::from_date_timestamp(midnight))
        } else {
            entry.with_value(PartialDateTime::from_utc_timestamp(time.timestamp()))
        });
    }
    event.add_property(Property::Summary, &*occurrence.title);
    if let Some(location) = &occurrence.location {
        event.add_property(Property::Location, &**location);
    }
    if !occurrence.is_busy {
        event.add_property(Property::Transp, ICalendarTransparency::Transparent);
    }
    event
}

fn file(events: Vec<Component>) -> String {
    let mut calendar = Component::new(ICalendarComponentType::VCalendar);
    calendar.add_property(Property::Version, "2.0");
    calendar.add_property(Property::Prodid, "-//AI Employee//EN");
    calendar.component_ids = (1..).take(events.len()).collect();
    ICalendar { components: [calendar].into_iter().chain(events).collect() }.to_string()
}
