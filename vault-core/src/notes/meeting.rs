use super::Address;
use crate::time::When;
use serde::Serialize;

/// An event for the owner's calendar. Inviting its guests is a send.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Meeting {
    pub title: String,
    /// Both are days, the last one included, or both are times.
    pub start: When,
    pub end: When,
    pub location: Option<String>,
    pub guests: Vec<Address>,
    pub text: String,
}

impl Meeting {
    /// It names the time, so that the sender can tell whether the owner has had it for this one.
    pub fn clash_warning(&self) -> String {
        format!(
            "Its time, {}, may clash with something in your calendar.",
            String::from(self.start).replace('T', " ")
        )
    }

    /// With no end, it lasts the day or an hour.
    pub fn span(start: When, end: Option<When>) -> Result<(When, When), String> {
        let hour = chrono::TimeDelta::hours(1);
        let end = end.unwrap_or(match start {
            When::Instant(time) => When::Instant(time + hour),
            When::Local(time) => When::Local(time + hour),
            day => day,
        });
        if std::mem::discriminant(&start) != std::mem::discriminant(&end) {
            Err("Its `start` and `end` are written in different ways. Give both as days, or both as times."
                .into())
        } else if end.end(crate::Tz::UTC) <= start.utc() {
            Err("It ends before it starts. Mend `end`.".into())
        } else {
            Ok((start, end))
        }
    }
}
