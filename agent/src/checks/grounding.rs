//! Every price, date and link in a model's draft must come from somewhere.

use super::sums::{self, Sum};
use crate::background::Background;
use crate::case::Case;
use crate::office::Office;
use chrono::{Datelike, NaiveDate};
use vault_core::text;

/// A file's name is likelier to end in these than a site's.
const FILES: [&str; 3] = ["md", "mov", "zip"];
const RESERVED: [&str; 2] = ["example", "test"];

#[derive(Default)]
pub struct Sources {
    text: String,
    links: Vec<String>,
    sums: Vec<Sum>,
    days: Vec<NaiveDate>,
    /// The owner's notes name weekdays, so "Tuesday" may follow from "Monday to Friday".
    has_timetable: bool,
}

/// "14 March" names that day in whichever year the source does.
fn is_same_day(date: &reader::Date, known: NaiveDate) -> bool {
    let numbers = || date.written.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let has_no_year = !date.is_relative && numbers().count() == 1;
    date.day.is_some_and(|day| {
        day == known || has_no_year && (day.month(), day.day()) == (known.month(), known.day())
    })
}

/// Web and mail addresses, without what varies between spellings of one.
fn links(text: &str) -> impl Iterator<Item = String> {
    let words = text
        .split(|c: char| c.is_whitespace() || "<>()[]\"“”|".contains(c))
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_link = |word: &&str| {
        let host = word.split('/').next().and_then(|host| host.rsplit_once('.'));
        let is_domain = host.is_some_and(|(name, ending)| {
            let ending = &*ending.to_lowercase();
            // "B.Sc" has too short a name.
            name.len() > 1 && (tld::exist(ending) && !FILES.contains(&ending) || RESERVED.contains(&ending))
                || word.contains(['/', '@']) && ending.starts_with(char::is_alphabetic)
        });
        word.contains("://") || word.starts_with("www.") || is_domain
    };
    words
        .filter(is_link)
        .map(|link| link.rsplit("://").next().unwrap_or(link).trim_start_matches("www.").to_lowercase())
}

impl Sources {
    pub fn of(office: &Office, case: Option<&Case>, background: &Background, said: &str) -> Self {
        let mut sources = Self { days: background.offered_days.clone(), ..Self::default() };
        let notes = background
            .passages
            .iter()
            .map(|passage| &*passage.text)
            .chain(background.contact.iter().map(|(_, notes)| &**notes));
        for note in notes.chain([&*office.skills().business, said]) {
            sources.has_timetable |= note != said
                && office.mentions(note, office.today).dates.iter().filter(|date| date.is_weekday).count()
                    > 1;
            sources.add(office, note, office.today, true);
        }
        sources.add(office, &office.handbook.signature(), office.today, false);
        for (task, answer) in &background.history {
            sources.add(
                office,
                &format!("{}\n{}", task.words, answer.as_deref().unwrap_or_default()),
                office.written(task),
                false,
            );
        }
        if let Some(case) = case {
            let (task, written) = (&case.task, office.written(&case.task));
            let header = task
                .outside
                .as_ref()
                .map_or(String::new(), |mail| format!("{}\n{}", mail.subject, mail.from));
            for part in [&header, &case.words(), &task.history] {
                sources.add(
                    office,
                    text::head(part, 2 * office.max_task_chars),
                    written,
                    task.outside.is_none(),
                );
            }
            for document in case.documents.iter().filter_map(|document| document.text.as_ref().ok()) {
                sources.add(office, text::head(document, office.max_task_chars), written, true);
            }
            sources
                .days
                .extend(task.outside.as_ref().map(|_| written).filter(|written| *written != office.today));
        }
        sources
    }

    fn add(&mut self, office: &Office, text: &str, written: NaiveDate, has_bare_sums: bool) {
        let mentions = office.mentions(text, written);
        self.sums.extend(sums::named(office, text).iter().flat_map(|amount| Sum::all(amount)));
        if has_bare_sums {
            self.sums.extend(sums::bare(text));
        }
        self.days.extend(mentions.dates.iter().filter_map(|date| date.day));
        self.links.extend(links(text));
        self.text.extend([text, "\n"]);
    }

    pub fn missing(
        &self,
        draft: &str,
        amounts: &[String],
        dates: &[reader::Date],
        today: NaiveDate,
    ) -> Vec<String> {
        let is_known_sum = |amount: &&String| {
            let sums = Sum::all(amount);
            !sums.is_empty() && sums.iter().all(|sum| self.sums.iter().any(|known| known.matches(sum)))
        };
        let prices =
            amounts.iter().filter(|amount| !is_known_sum(amount)).map(|amount| ("price", amount.clone()));
        let is_known_day = |date: &&reader::Date| {
            self.days.iter().any(|known| is_same_day(date, *known))
                || text::has_phrase(&self.text, &date.written)
                || self.has_timetable
                    && (date.is_weekday || date.is_relative && date.day.is_some_and(|day| day <= today))
        };
        let dates =
            dates.iter().filter(|date| !is_known_day(date)).map(|date| ("date", date.written.clone()));
        let is_known_link = |link: &String| {
            self.links.iter().any(|known| known == link || known.split(['/', '@']).any(|part| part == link))
        };
        let links = links(draft).filter(|link| !is_known_link(link)).map(|link| ("link", link));
        let mut found: Vec<String> = prices
            .chain(dates)
            .chain(links)
            .take(8)
            .map(|(kind, claim)| format!("The {kind} {claim} {}. Check it.", super::UNGROUNDED))
            .collect();
        found.dedup();
        found
    }
}
