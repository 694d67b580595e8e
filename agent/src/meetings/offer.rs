//! Answers a request to meet: accepts a time that is free, or offers some that are.

use super::Arrangement;
use super::diary::Hold;
use super::wish::Wish;
use crate::office::Office;
use calendar::{Span, free_slots, is_working_time, overlap};
use chrono::{NaiveDate, TimeDelta, Timelike};
use reader::MeetingRequest;
use runner::Result;
use vault_core::notes::{Action, Address, Meeting, Outside, Proposal, Task};
use vault_core::text;
use vault_core::time::{self, When};

const OFFERS: usize = 3;
const SEARCHED_DAYS: usize = 28;
/// The owner has yet to approve the reply, and the sender to read it.
const NOTICE: TimeDelta = TimeDelta::hours(2);

pub fn arrange(
    office: &Office,
    task: &Task,
    sender: &Outside,
    request: &MeetingRequest,
) -> Result<Option<Arrangement>> {
    let Some(diary) = office.diary()? else { return Ok(None) };
    let only_warn = |warning| Ok(Some(Arrangement { warnings: vec![warning], ..Arrangement::default() }));
    let (busy, mut holds) = match diary.consult(task) {
        Ok(known) => known,
        Err(why) => return only_warn(why),
    };
    let (mut wish, whole) = (
        Wish::read(office, &request.wishes, office.written(task)),
        Wish::read(office, &task.words, office.written(task)),
    );
    wish.zone = wish.zone.filter(|zone| whole.zone.is_some() || *zone != office.zone);
    if let Some(words) = whole.unread {
        return only_warn(format!("\"{words}\" may change the time that they mean, so none was offered."));
    }
    if let Some(date) = &wish.unclear {
        return only_warn(format!(
            "The date {date} is unclear or does not exist, so no time was offered. Ask them."
        ));
    }
    if wish.days.iter().any(|day| When::Day(*day).end(office.zone) + TimeDelta::days(1) > diary.window.end) {
        return only_warn("The day is about a year away or more, so your calendar was not checked.".into());
    }
    let (mut warnings, mut times, mut answer) = (Vec::new(), Vec::new(), String::new());
    if let Some(asked) = wish.definite() {
        let when = spoken(office, &asked);
        let obstacle = if asked.start < time::now() {
            "has passed"
        } else if busy.iter().any(|busy| overlap(busy, &asked)) {
            "clashes with something in your calendar"
        } else if !is_working_time(&office.handbook, office.zone, &asked) {
            "is outside your working hours"
        } else {
            holds.push(Hold { task_hash: task.hash.clone(), span: asked.clone() });
            return Ok(Some(Arrangement {
                answer: Some(format!("{when} ({}) works for me.", zone_name(office))),
                event: Some(event(office, sender, &asked)),
                times: vec![asked],
                warnings,
            }));
        };
        warnings.push(format!("The time that they ask for, {when}, {obstacle}."));
        answer = format!("I cannot make {when}. ");
        times.push(asked);
    } else if wish.zone.is_none() {
        warnings.push("Their time is in a zone that could not be told, so it was not checked.".into());
    }
    let ruled_out = Wish::read(office, &request.ruled_out, office.written(task)).days;
    let slots = slots(office, &wish, &ruled_out, &busy, &diary.window);
    let offers: Vec<String> = slots.iter().map(|slot| spoken(office, slot)).collect();
    let answer = (!slots.is_empty()).then(|| {
        format!("{answer}I am free on {} ({}). Would that suit you?", offers.join(", or "), zone_name(office))
    });
    warnings.extend(
        slots.is_empty().then(|| format!("Your calendar has no free slot within {SEARCHED_DAYS} days.")),
    );
    times.extend(slots);
    Ok(Some(Arrangement { answer, times, event: None, warnings }))
}

/// On the days that they name if those have room, and otherwise one a day from then on.
fn slots(office: &Office, wish: &Wish, ruled_out: &[NaiveDate], busy: &[Span], known: &Span) -> Vec<Span> {
    let on = |day: NaiveDate| {
        let mut free = free_slots(&office.handbook, office.zone, day, wish.length, busy);
        let mut earliest = time::now() + NOTICE;
        free.retain(|slot| {
            let is_wished = wish.hours.contains(&slot.start.with_timezone(&office.zone).hour());
            let fits = is_wished && slot.start >= earliest && slot.end <= known.end;
            earliest = if fits { slot.end } else { earliest };
            fits
        });
        free
    };
    let each = OFFERS.div_ceil(wish.days.len().max(1));
    let named: Vec<Span> =
        wish.days.iter().flat_map(|day| on(*day).into_iter().take(each)).take(OFFERS).collect();
    if !named.is_empty() {
        return named;
    }
    let first = wish.days.first().map_or(office.today, |day| office.today.max(*day));
    let days = first.iter_days().skip(1).take(SEARCHED_DAYS).filter(|day| !ruled_out.contains(day));
    days.filter_map(|day| on(day).into_iter().next()).take(OFFERS).collect()
}

fn spoken(office: &Office, span: &Span) -> String {
    span.start.with_timezone(&office.zone).format("%A %-d %B at %R").to_string()
}

fn zone_name(office: &Office) -> String {
    match office.zone.name().rsplit_once('/') {
        Some((area, city)) if area != "Etc" => format!("{} time", city.replace('_', " ")),
        _ => office.zone.name().into(),
    }
}

fn event(office: &Office, sender: &Outside, span: &Span) -> Proposal {
    let [start, end] =
        [span.start, span.end].map(|time| When::Local(time.with_timezone(&office.zone).naive_local()));
    let name = if sender.from_name.is_empty() { &sender.from } else { &sender.from_name };
    // A forward comes from someone other than the person who asks.
    let guest = sender.confidant().filter(|_| !sender.forwarded).and_then(Address::parse);
    let meeting = Meeting {
        title: format!("Meeting with {}", text::line(name, 60)),
        start,
        end,
        location: None,
        guests: guest.into_iter().collect(),
        text: String::new(),
    };
    Proposal { action: Action::Event(meeting), warnings: Vec::new() }
}
