//! How times are written in the vault and read from the owner.

use crate::Tz;
use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, SubsecRound, TimeDelta, Utc,
    Weekday,
};
use serde::{Deserialize, Serialize};

pub type Time = DateTime<Utc>;

pub fn now() -> Time {
    exact().trunc_subsecs(0)
}

pub fn exact() -> Time {
    // Lets a test of a debug build live some days later.
    #[cfg(debug_assertions)]
    if let Some(seconds) = std::env::var("EMPLOYEE_CLOCK_AHEAD").ok().and_then(|seconds| seconds.parse().ok())
    {
        return Utc::now() + TimeDelta::seconds(seconds);
    }
    Utc::now()
}

/// `2027-01-02T09:30:00Z`, for front matter and logs.
pub fn iso(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// `20270102_093000`, for file names.
pub fn compact(time: Time) -> String {
    time.format("%Y%m%d_%H%M%S").to_string()
}

/// `2027-01-02 09:30:00Z`, for the logs that people read.
pub fn spoken(time: Time) -> String {
    time.format("%Y-%m-%d %H:%M:%SZ").to_string()
}

/// Reads `15:00`, `3pm` or `3:30pm`.
pub(crate) fn clock(word: &str) -> Option<NaiveTime> {
    let with_minutes = if word.contains(':') {
        word.to_string()
    } else {
        word.replace("am", ":00am").replace("pm", ":00pm")
    };
    ["%H:%M", "%I:%M%P"].iter().find_map(|format| NaiveTime::parse_from_str(&with_minutes, format).ok())
}

/// A time as the owner or an editor writes it. Spellings of the same moment compare equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum When {
    Instant(Time),
    Local(NaiveDateTime),
    Day(NaiveDate),
}

impl When {
    pub fn start(self, zone: Tz) -> Time {
        let local = match self {
            Self::Instant(time) => return time,
            Self::Local(local) => local,
            Self::Day(day) => day.and_time(NaiveTime::MIN),
        };
        // A clock change skips an hour; such a time means the hour after.
        [local, local + TimeDelta::hours(1)]
            .iter()
            .find_map(|time| time.and_local_timezone(zone).earliest())
            .map_or(local.and_utc(), |time| time.to_utc())
    }

    /// For a time that is not the owner's, or a day that is to be read in UTC.
    pub fn utc(self) -> Time {
        self.start(Tz::UTC)
    }

    /// A spoken time that is still to come.
    pub fn future(typed: &str, zone: Tz) -> Result<Time, String> {
        Some(Self::spoken(typed, zone)?.start(zone))
            .filter(|time| *time > now())
            .ok_or_else(|| format!("{typed} has passed"))
    }

    /// Also reads `tomorrow`, `tue 9:00` and `3pm`, as the next such time.
    pub fn spoken(typed: &str, zone: Tz) -> Result<Self, String> {
        let (now, lower) = (
            now().with_timezone(&zone).naive_local(),
            typed.trim().to_lowercase().replace(" am", "am").replace(" pm", "pm"),
        );
        let (mut day, mut weekday, mut clock, mut is_next) = (None, None, None, false);
        for word in lower.split([' ', ',']).filter(|word| !["", "at", "on"].contains(word)) {
            match word {
                "next" => is_next = true,
                "today" => day = Some(now.date()),
                "tomorrow" => day = now.date().succ_opt(),
                _ if word.parse::<Weekday>().is_ok() => weekday = word.parse::<Weekday>().ok(),
                _ => match self::clock(word) {
                    Some(time) => clock = Some(time),
                    None => return typed.parse().map_err(|why| format!("{why}, or tomorrow, or tue 9:00")),
                },
            }
        }
        let is_ahead = |day: &NaiveDate| {
            *day > now.date() || (!is_next && clock.is_some_and(|clock| clock > now.time()))
        };
        let next = || {
            now.date()
                .iter_days()
                .filter(is_ahead)
                .find(|day| weekday.is_none_or(|weekday| day.weekday() == weekday))
        };
        let day = day
            .or_else(next)
            .filter(|_| day.is_some() || weekday.is_some() || clock.is_some())
            .ok_or("it names no time")?;
        Ok(clock.map_or(Self::Day(day), |clock| Self::Local(day.and_time(clock))))
    }

    /// A day lasts until its end.
    pub fn end(self, zone: Tz) -> Time {
        match self {
            Self::Day(day) => Self::Day(day.succ_opt().unwrap_or(day)).start(zone),
            _ => self.start(zone),
        }
    }
}

impl TryFrom<String> for When {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let text = written.trim().replace('/', "-").replacen(' ', "T", 1).to_uppercase();
        let with_offset = ["%FT%T%.f%#z", "%FT%R%#z"].iter();
        let local = ["%FT%T%.f", "%FT%R"].iter();
        let year_first = text.get(..4).is_some_and(|year| year.bytes().all(|b| b.is_ascii_digit()));
        with_offset
            .filter_map(|format| DateTime::parse_from_str(&text, format).ok())
            .map(|time| Self::Instant(time.to_utc()))
            .chain(
                local.filter_map(|format| NaiveDateTime::parse_from_str(&text, format).ok()).map(Self::Local),
            )
            .chain(NaiveDate::parse_from_str(&text, "%F").ok().map(Self::Day))
            .find(|_| year_first)
            .ok_or_else(|| format!("\"{written}\" is not a time such as 2027-01-31 or 2027-01-31 09:00"))
    }
}

impl std::str::FromStr for When {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        written.to_string().try_into()
    }
}

impl From<When> for String {
    fn from(when: When) -> Self {
        match when {
            When::Instant(time) => iso(time),
            When::Local(local) => local.format("%FT%T").to_string(),
            When::Day(day) => day.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn when(text: &str) -> Result<When, String> {
        When::try_from(text.to_string())
    }

    #[test]
    fn spellings_of_one_moment_are_equal() {
        for spelling in ["2027-01-02 09:30:00+00:00", "2027-01-02T10:30+01:00", "2027/01/02t09:30:00.000z"] {
            assert_eq!(when(spelling), when("2027-01-02T09:30:00Z"), "{spelling}");
        }
        assert!(when("2027-01-02T09:30:00Z").is_ok());
    }

    #[test]
    fn unclear_times_are_refused() {
        for unclear in ["banana", "01/02/27", "01/02/2027", "2027-02-30"] {
            assert!(when(unclear).is_err(), "{unclear}");
        }
    }

    #[test]
    fn local_times_follow_the_owners_zone_across_a_clock_change() {
        let start = |text| iso(when(text).unwrap().start(Tz::named("Europe/Berlin").unwrap()));
        assert_eq!(start("2027-01-04 09:00"), "2027-01-04T08:00:00Z");
        assert_eq!(start("2027-03-28 02:30"), "2027-03-28T01:30:00Z");
        assert_eq!(iso(when("2027-01-04").unwrap().end(Tz::UTC)), "2027-01-05T00:00:00Z");
    }
}
