use crate::Tz;
use crate::time::{Time, When};
use chrono::{Datelike, Days, NaiveTime, Weekday};
use serde::Deserialize;

/// A time in each week, such as `monday 09:00`, or `off`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Option<String>")]
pub struct Weekly(Option<(Weekday, NaiveTime)>);

const NINE: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("it is a time");

impl Default for Weekly {
    fn default() -> Self {
        Self(Some((Weekday::Mon, NINE)))
    }
}

impl TryFrom<Option<String>> for Weekly {
    type Error = String;

    fn try_from(written: Option<String>) -> Result<Self, String> {
        let written =
            written.unwrap_or_default().trim().to_lowercase().replace("days", "day").replace("every ", "");
        let names_a_day = written.split([' ', ',']).any(|word| word.parse::<Weekday>().is_ok());
        match (&*written, When::spoken(&written, Tz::UTC)) {
            ("", _) => Ok(Self::default()),
            ("off" | "never" | "false" | "no", _) => Ok(Self(None)),
            (_, Ok(When::Day(day))) if names_a_day => Ok(Self(Some((day.weekday(), NINE)))),
            (_, Ok(When::Local(time))) if names_a_day => Ok(Self(Some((time.weekday(), time.time())))),
            _ => Err(format!("\"{written}\" is not a weekly time such as monday 09:00, or off")),
        }
    }
}

impl Weekly {
    /// The last such time up to `now`.
    pub fn latest(self, now: Time, zone: Tz) -> Option<Time> {
        let ((weekday, time), today) = (self.0?, zone.day(now));
        let days = (0..=7).map(|back| today - Days::new(back)).filter(|day| day.weekday() == weekday);
        days.map(|day| When::Local(day.and_time(time)).start(zone)).find(|start| *start <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn e1_nine_on_monday_is_local_on_both_sides_of_a_clock_change() {
        let latest = |now: &str| {
            crate::time::iso(
                Weekly::default().latest(now.parse().unwrap(), Tz::named("Europe/Berlin").unwrap()).unwrap(),
            )
        };
        assert_eq!(latest("2027-03-29T06:59:59Z"), "2027-03-22T08:00:00Z");
        assert_eq!(latest("2027-03-29T07:00:00Z"), "2027-03-29T07:00:00Z");
    }
}
