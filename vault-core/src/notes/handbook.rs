use super::{Address, front_matter};
use crate::Tz;
use crate::{Error, Result, Vault, money, text};
use chrono::{Datelike, Weekday};
use serde::{Deserialize, Deserializer, de};

/// The owner's business rules, and the prose that guides the model.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Handbook {
    pub name: Option<String>,
    pub business: Option<String>,
    signature: Option<String>,
    #[serde(alias = "timezone", deserialize_with = "zone")]
    time_zone: Option<Tz>,
    pub date_order: Option<DateOrder>,
    #[serde(deserialize_with = "count")]
    sends_per_hour: Option<u32>,
    /// The owner's own mail addresses.
    #[serde(deserialize_with = "words")]
    pub addresses: Vec<String>,
    #[serde(deserialize_with = "words")]
    ignore_senders: Vec<String>,
    #[serde(deserialize_with = "front_matter::one_or_many")]
    ignore_subjects: Vec<String>,
    #[serde(deserialize_with = "front_matter::one_or_many")]
    pub banned_phrases: Vec<String>,
    #[serde(deserialize_with = "sum")]
    pub money_threshold: Option<f64>,
    /// In US dollars.
    #[serde(deserialize_with = "sum")]
    pub daily_budget: Option<f64>,
    #[serde(deserialize_with = "sum")]
    pub daily_tokens: Option<f64>,
    #[serde(deserialize_with = "weekdays")]
    working_days: Vec<Weekday>,
    pub working_hours: super::WorkingHours,
    pub briefing: super::Weekly,
    #[serde(deserialize_with = "count")]
    undo_seconds: Option<u32>,
    #[serde(deserialize_with = "count")]
    pub posts_per_week: Option<u32>,
    #[serde(skip)]
    pub prose: String,
}

/// How the owner's correspondents write `03/04/2027`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl TryFrom<String> for DateOrder {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        match &*written.to_lowercase().replace([' ', '-'], "_") {
            "day_first" | "dmy" => Ok(Self::DayFirst),
            "month_first" | "mdy" => Ok(Self::MonthFirst),
            _ => Err(format!("date_order is day_first or month_first, not \"{written}\"")),
        }
    }
}

fn zone<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Tz>, D::Error> {
    let name = Option::<String>::deserialize(deserializer)?.filter(|name| !name.trim().is_empty());
    let unknown = |name| de::Error::custom(format!("\"{name}\" is not a time zone such as Europe/London"));
    name.map(|name| Tz::named(&name.trim().replace(' ', "_")).ok_or_else(|| unknown(name))).transpose()
}

/// A list of things that hold no spaces, however it is separated, in lower case.
fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let written = front_matter::one_or_many(deserializer)?.join(" ").to_lowercase();
    Ok(written.split([' ', ',', ';']).filter(|word| !word.is_empty()).map(String::from).collect())
}

/// Obsidian puts quotes round a number in a text property.
fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    let written = Option::<String>::deserialize(deserializer)?.filter(|written| !written.trim().is_empty());
    let no_number = |written| de::Error::custom(format!("\"{written}\" is not a whole number such as 30"));
    written.map(|written| written.trim().parse().map_err(|_| no_number(written))).transpose()
}

fn sum<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let read = |written: String| {
        money::value(&written)
            .filter(|_| !written.contains('-'))
            .ok_or_else(|| de::Error::custom(format!("\"{written}\" is not an amount such as 500")))
    };
    Option::<String>::deserialize(deserializer)?
        .filter(|written| !written.trim().is_empty())
        .map(read)
        .transpose()
}

/// `mon-fri`, or a list of days.
fn weekdays<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Weekday>, D::Error> {
    let written = words(deserializer)?.join(" ").replace(" to ", "-").replace('–', "-").replace(" - ", "-");
    let day = |name: &str| {
        name.parse::<Weekday>()
            .map_err(|_| de::Error::custom(format!("\"{name}\" is not a day such as Monday")))
    };
    let mut days = Vec::new();
    for span in written.split_whitespace().filter(|word| *word != "and") {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        let (first, last) = (day(first)?, day(last)?);
        days.extend(std::iter::successors(Some(first), |day| (*day != last).then(|| day.succ())));
    }
    Ok(days)
}

impl Handbook {
    pub const FILE: &str = "Company_Handbook.md";
    const RULES: &[&str] = &[
        "time_zone",
        "timezone",
        "date_order",
        "sends_per_hour",
        "ignore_senders",
        "ignore_subjects",
        "banned_phrases",
        "money_threshold",
        "daily_budget",
        "daily_tokens",
        "working_days",
        "working_hours",
        "undo_seconds",
        "posts_per_week",
        "briefing",
    ];
    const SENDS_PER_HOUR: u32 = 30;

    /// A broken handbook is an error, because running without it could loosen a rule.
    pub fn load(vault: &Vault) -> Result<Self> {
        let Some((_, text)) = vault.find_note(Self::FILE)? else { return Ok(Self::default()) };
        let handbook = text.map_err(String::from).and_then(|text| Self::parse(&text));
        handbook.map_err(|why| {
            Error::usage(format!("{} cannot be read: {why}. Mend it and run this again.", Self::FILE))
        })
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let (yaml, prose) = front_matter::split(text);
        // Rules below a title, or in properties that never close, would otherwise be passed over.
        let is_rule = |key: &str| Self::RULES.contains(&key);
        if let Some(key) = front_matter::keys(prose).find(|key| yaml.is_none() && is_rule(key)) {
            return Err(format!("{key} must stand between two --- lines at the very top"));
        }
        front_matter::check_spelling(yaml.unwrap_or_default(), Self::RULES)?;
        Ok(Self { prose: prose.trim().to_string(), ..front_matter::parse(yaml.unwrap_or_default())? })
    }

    /// The handbook's zone, else this computer's.
    pub fn zone(&self) -> Tz {
        let local = || Tz::named(&std::env::var("TZ").or_else(|_| iana_time_zone::get_timezone()).ok()?);
        self.time_zone.or_else(local).unwrap_or(Tz::UTC)
    }

    /// What ends a mail: the signature, else the owner's name and business.
    pub fn signature(&self) -> String {
        match &self.signature {
            Some(signature) => signature.trim().to_string(),
            None => {
                [&self.name, &self.business].into_iter().flatten().cloned().collect::<Vec<_>>().join("\n")
            }
        }
    }

    /// The rule by which the owner ignores a mail. Only whole addresses, domains and words match.
    pub fn ignores(&self, from: &str, subject: &str) -> Option<String> {
        let from = from.to_lowercase();
        let is_sender = |rule: &&String| {
            **rule == from
                || Address::is_at(&from, rule)
                || from.split('@').next() == Some(rule.trim_end_matches('@'))
        };
        let sender = self
            .ignore_senders
            .iter()
            .find(is_sender)
            .map(|rule| format!("the handbook ignores mail from {rule}"));
        let phrase = || self.ignore_subjects.iter().find(|phrase| text::has_phrase(subject, phrase));
        sender.or_else(|| phrase().map(|phrase| format!("the handbook ignores subjects with \"{phrase}\"")))
    }

    pub fn undo_window(&self) -> chrono::TimeDelta {
        chrono::TimeDelta::seconds(self.undo_seconds.unwrap_or(20).into())
    }

    pub fn banned_in(&self, words: &str) -> impl Iterator<Item = &String> {
        self.banned_phrases.iter().filter(move |phrase| crate::text::has_phrase(words, phrase))
    }

    pub fn works_on(&self, day: Weekday) -> bool {
        if self.working_days.is_empty() {
            day.number_from_monday() <= 5
        } else {
            self.working_days.contains(&day)
        }
    }

    pub fn works_at(&self, time: crate::time::Time) -> bool {
        let (local, hours) = (time.with_timezone(&self.zone()), self.working_hours);
        self.works_on(local.weekday()) && (hours.start..hours.end).contains(&local.time())
    }

    pub fn sends_per_hour(&self) -> u32 {
        self.sends_per_hour.unwrap_or(Self::SENDS_PER_HOUR)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_as_people_type_them() {
        let handbook = Handbook::parse(
            "\n---\nTime Zone: asia/karachi\nsends-per-hour:5\nname:\nversion: 1\n---\nBe kind.",
        );
        let handbook = handbook.unwrap();
        assert_eq!((handbook.zone(), handbook.sends_per_hour()), (Tz::named("Asia/Karachi").unwrap(), 5));
        assert_eq!((handbook.name, &*handbook.prose), (None, "Be kind."));
    }

    #[test]
    fn a_number_may_stand_in_quotes() {
        assert_eq!(Handbook::parse("---\nsends_per_hour: \"5\"\n---\n").unwrap().sends_per_hour(), 5);
    }

    #[test]
    fn a_broken_rule_is_never_passed_over() {
        assert!(Handbook::parse("---\nname: A\nsends_per_hour: few\n---\n").unwrap_err().contains("line 3"));
        assert!(Handbook::parse("---\ntime_zone: Mars\n---\n").unwrap_err().contains("Mars"));
        assert!(Handbook::parse("# Rules\n---\nsends_per_hour: 2\n---\n").is_err());
        assert!(Handbook::parse("---\nsends_per_hour: 2\n").is_err());
    }
}
