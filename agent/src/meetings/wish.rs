//! When someone wants to meet, as far as their words say.

use crate::office::Office;
use calendar::Span;
use chrono::{Datelike, Days, NaiveDate, NaiveTime, TimeDelta, Timelike};
use regex::{Captures, Regex, RegexBuilder};
use std::sync::LazyLock;
use vault_core::Tz;
use vault_core::text::has_phrase;
use vault_core::time::When;

const USUAL_LENGTH: TimeDelta = TimeDelta::hours(1);
const ABBREVIATIONS: [(&str, &str); 10] = [
    ("ET EST EDT Eastern", "America/New_York"),
    ("CT CST CDT Central", "America/Chicago"),
    ("MT MST MDT Mountain", "America/Denver"),
    ("PT PST PDT Pacific", "America/Los_Angeles"),
    ("UTC GMT", "UTC"),
    ("BST UK", "Europe/London"),
    ("CET CEST", "Europe/Berlin"),
    ("PKT", "Asia/Karachi"),
    ("JST", "Asia/Tokyo"),
    ("AEST AEDT", "Australia/Sydney"),
];

pub fn pattern(source: &str) -> Regex {
    let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]");
    RegexBuilder::new(&ascii).case_insensitive(true).build().expect("the pattern is valid")
}

/// "3pm", "15:30", "at 3", "2-4pm" and "noon". A bare number is matched too, and is no time.
pub static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?<at>at )?(?:(?<noon>noon|midday)\b|(?:(?<first>\d{1,2})(?::(?<first_minute>\d\d))? ?(?:-|–|to) ?)?(?<hour>\d{1,2})(?:(?<mark>[:.h])(?<minute>\d\d))?(?: ?(?<half>[ap])\.?m\b\.?| ?(?<word>o'clock|uhr)\b|\b))",
    )
});
pub static LENGTH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:for )?(?:(?<half>half an hour)|(?<count>\d{1,3}(?:\.\d)?|an|one|two)[ -](?<unit>min(?:ute)?|hour)s?(?<more> and a half)?)\b(?<distance> (?:away|from|late|early|drive|walk|ago))?",
    )
});
/// What makes a time a limit or one of several.
static VAGUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:after|before|between|until|till|by|from|or|and|except) (?:at )?(?:\d|noon)|\b(?:onwards?|or later|or earlier)\b",
    )
});
/// What changes the meaning of a day or a time in a way that is not read here.
static UNREAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:(?:quarter|half|five|ten|twenty) (?:to|past)|half \d|(?:weeks?|fortnight|days?) (?:from|on|after|before) day|day week",
        r"|(?:every|each) (?:other|[a-z]*day|week|month)|(?:except|apart from|other than) (?:on |for )?[a-z]*days?|make (?:that|it) (?:\d[a-z]*|day)|forget it|never mind|scratch that|found someone else",
        r"|at \d+ (?:[a-z]+ ){1,2}(?:street|st|road|rd|lane|avenue|ave|way|place|square|drive|close))\b",
    ))
});
static EVENING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:evening|tonight|at night)\b"));
/// What follows a time and says that it is not the owner's.
static ELSEWHERE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[ ,(]*(?:(?<place>[a-z]+(?: [a-z]+)?) time\b|(?<word>[a-z]+)(?<offset> ?[+-]\d)?)")
});

pub struct Wish {
    pub days: Vec<NaiveDate>,
    /// A date that does not exist, or may be either of two.
    pub unclear: Option<String>,
    pub clocks: Vec<NaiveTime>,
    pub length: TimeDelta,
    /// The hours of the day that they prefer.
    pub hours: std::ops::Range<u32>,
    /// `None` if the times are in a zone that cannot be told.
    pub zone: Option<Tz>,
    is_vague: bool,
    /// Words that may change the day or the time.
    pub unread: Option<String>,
}

impl Wish {
    pub fn read(office: &Office, words: &str, written: NaiveDate) -> Self {
        let dates = office.mentions(words, written).dates;
        let mut days: Vec<_> = dates.iter().filter_map(|date| date.day).collect();
        let next_monday = written + Days::new((7 - written.weekday().num_days_from_monday()).into());
        if days.is_empty() && has_phrase(words, "next week") {
            days.extend(next_monday.iter_days().take(7));
        }
        days.sort_unstable();
        days.dedup();
        let words = &dates.iter().fold(words.to_string(), |words, date| words.replace(&date.written, "day"));
        let late = |clock: NaiveTime| {
            clock
                + TimeDelta::hours(
                    if clock.hour() < 12 && EVENING.is_match(words) && !has_phrase(words, "good evening") {
                        12
                    } else {
                        0
                    },
                )
        };
        let clocks: Vec<_> = clocks(words).into_iter().map(late).collect();
        let limit = |word: &str| clocks.first().filter(|_| has_phrase(words, word)).map(|clock| clock.hour());
        let hours = match (has_phrase(words, "morning"), has_phrase(words, "afternoon"), &clocks[..]) {
            (_, _, [first, last]) if first < last => first.hour()..last.hour() + 1,
            (true, false, _) => 0..12,
            (false, true, _) => 12..24,
            _ => limit("after").unwrap_or(0)..limit("before").unwrap_or(24),
        };
        Self {
            unclear: dates.into_iter().find(|date| date.day.is_none()).map(|date| date.written),
            length: LENGTH.captures_iter(words).find_map(|found| length(&found)).unwrap_or(USUAL_LENGTH),
            zone: zone(words, office.zone),
            unread: UNREAD.find(words).map(|found| found.as_str().replace(" day", " …")),
            is_vague: VAGUE.is_match(words),
            days,
            clocks,
            hours,
        }
    }

    /// One day and one time, beyond doubt.
    pub fn definite(&self) -> Option<Span> {
        let ([day], [clock], None, false) = (&self.days[..], &self.clocks[..], &self.unclear, self.is_vague)
        else {
            return None;
        };
        let start = When::Local(day.and_time(*clock)).start(self.zone?);
        Some(start..start + self.length)
    }
}

pub fn clocks(words: &str) -> Vec<NaiveTime> {
    let mut clocks: Vec<_> = CLOCK.captures_iter(words).flat_map(|found| clocks_in(&found)).collect();
    clocks.dedup();
    clocks
}

/// None, one, or the two ends of a range.
pub fn clocks_in(found: &Captures) -> Vec<NaiveTime> {
    let (has, number) =
        (|name| found.name(name).is_some(), |name| found.name(name)?.as_str().parse::<u32>().ok());
    let is_time = ["noon", "at", "half", "word"].into_iter().any(has) || has("mark") && &found["mark"] != ".";
    let at = |hour: u32, minute: Option<u32>, is_pm: Option<bool>| {
        // Nobody meets at three in the night.
        let hour = match is_pm.or((1..7).contains(&hour).then_some(true)) {
            Some(is_pm) if hour <= 12 => hour % 12 + if is_pm { 12 } else { 0 },
            _ => hour,
        };
        NaiveTime::from_hms_opt(hour, minute.unwrap_or(0), 0)
    };
    let is_pm = found.name("half").map(|half| half.as_str().eq_ignore_ascii_case("p"));
    let last = at(number("hour").unwrap_or(12), number("minute"), is_pm).filter(|_| is_time);
    let first = number("first").and_then(|hour| {
        [is_pm, Some(false)]
            .into_iter()
            .filter_map(|is_pm| at(hour, number("first_minute"), is_pm))
            .find(|first| Some(*first) < last)
    });
    first.into_iter().chain(last).collect()
}

fn length(found: &Captures) -> Option<TimeDelta> {
    if found.name("distance").is_some() {
        return None;
    } else if found.name("half").is_some() {
        return Some(TimeDelta::minutes(30));
    }
    let count = match &*found["count"].to_lowercase() {
        "an" | "one" => 1.0,
        "two" => 2.0,
        digits => digits.parse().ok()?,
    };
    let minutes: f64 = (count + found.name("more").map_or(0.0, |_| 0.5))
        * if found["unit"].eq_ignore_ascii_case("hour") { 60.0 } else { 1.0 };
    (5.0..=720.0).contains(&minutes).then(|| TimeDelta::minutes(minutes as i64))
}

fn zone(words: &str, owners: Tz) -> Option<Tz> {
    // A zone that is named elsewhere may or may not be the time's.
    let is_abbreviation = |word: &str| {
        word.len() > 2
            && ABBREVIATIONS.iter().any(|(names, zone)| {
                *zone != owners.name() && word.ends_with('T') && names.split(' ').any(|name| name == word)
            })
    };
    let unmarked = (!words.split(|c: char| !c.is_alphabetic()).any(is_abbreviation)).then_some(owners);
    let last = CLOCK.captures_iter(words).filter(|found| !clocks_in(found).is_empty()).last();
    let Some(after) = last.and_then(|found| ELSEWHERE.captures(&words[found.get(0)?.end()..])) else {
        return unmarked;
    };
    let name = after.name("place").or(after.name("word"))?.as_str();
    let is_named = |names: &str| names.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    let abbreviated =
        ABBREVIATIONS.iter().find(|(names, _)| is_named(names)).and_then(|(_, zone)| Tz::named(zone));
    let looks_like_one = name.len() <= 4 && name.ends_with('T') && name == name.to_uppercase();
    match (abbreviated, after.name("place")) {
        (Some(zone), _) => after.name("offset").is_none().then_some(zone),
        (None, Some(_)) if is_named("your") => Some(owners),
        (None, Some(_)) => Tz::of_city(name),
        (None, None) => unmarked.filter(|_| !looks_like_one),
    }
}
