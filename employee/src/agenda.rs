//! `employee agenda`: the events of every calendar in the vault.

use calendar::{Agenda, Occurrence};
use chrono::{Datelike, Days, NaiveDate, TimeDelta};
use runner::{Context, Error, Result};
use serde_json::{Value, json};
use vault_core::Tz;
use vault_core::notes::Handbook;
use vault_core::text;
use vault_core::time::{self, Time, When};

#[derive(clap::Args)]
pub struct Period {
    /// The first day, such as 2027-01-31, tomorrow or monday [default: today]
    #[arg(long, value_name = "DATE")]
    from: Option<String>,
    /// The last day, which is included
    #[arg(long, value_name = "DATE", conflicts_with = "days")]
    to: Option<String>,
    /// How many days
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u16).range(1..))]
    days: u16,
}

pub fn run(context: &Context, period: Period) -> Result<()> {
    let (vault, report) = (context.vault()?, context.report);
    let zone = Handbook::load(&vault)?.zone();
    let named = |flag: &str, typed: String| {
        let when = When::spoken(&typed, zone).map_err(|why| Error::usage(format!("{flag}: {why}.")));
        when.map(|when| day(when.start(zone), zone))
    };
    let first = period.from.map_or(Ok(day(time::now(), zone)), |typed| named("--from", typed))?;
    let last =
        period.to.map_or(Ok(first + Days::new((period.days - 1).into())), |typed| named("--to", typed))?;
    if last < first || last.year() > 9000 {
        return Err(Error::usage(format!("{first} to {last} is not a period to list. Mend --from or --to.")));
    }
    let window = When::Day(first).start(zone)..When::Day(last).end(zone);
    let Some(agenda) = Agenda::load(&vault, &context.settings, zone, &window)? else {
        report.prose("There is no calendar. Put an .ics file in Calendars/, or set CALDAV_URL.");
        return Ok(());
    };
    for event in &agenda.events {
        report.fact(line(event, zone), || object(event, zone));
    }
    if agenda.events.is_empty() && agenda.doubts.is_empty() {
        report.prose(format_args!("No events from {first} to {last}."));
    }
    agenda.doubts.iter().for_each(|doubt| report.error(doubt));
    Ok(())
}

fn day(time: Time, zone: Tz) -> NaiveDate {
    zone.day(time)
}

fn last_day(event: &Occurrence, zone: Tz) -> NaiveDate {
    day(event.span.start.max(event.span.end - TimeDelta::seconds(1)), zone)
}

fn line(event: &Occurrence, zone: Tz) -> String {
    let [start, end] = [event.span.start, event.span.end].map(|time| time.with_timezone(&zone).format("%R"));
    let (first, last) = (day(event.span.start, zone), last_day(event, zone));
    let hours = if event.is_all_day { "all day".into() } else { format!("{start}-{end}") };
    let remarks = [
        (first < last).then(|| format!("until {last}")),
        event.location.as_ref().map(|place| text::line(place, 100)),
        (!event.is_busy).then(|| "free".into()),
    ];
    let remarks: String = remarks.iter().flatten().map(|remark| format!(" ({remark})")).collect();
    format!("{}  {hours:11}  {}{remarks}", first.format("%a %F"), text::line(&event.title, 200))
}

/// As in a draft, the `end` of whole days is the last of them.
fn object(event: &Occurrence, zone: Tz) -> Value {
    let [start, end] = match event.is_all_day {
        true => [day(event.span.start, zone), last_day(event, zone)].map(|day| day.to_string()),
        false => [event.span.start, event.span.end].map(|time| time.with_timezone(&zone).to_rfc3339()),
    };
    json!({
        "event": "occurrence", "summary": event.title, "start": start, "end": end,
        "all_day": event.is_all_day, "busy": event.is_busy, "location": event.location,
    })
}
