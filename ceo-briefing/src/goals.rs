//! `Business_Goals.md`: the revenue target, the time to reply, and the goals that the owner lists.

use crate::briefing::Findings;
use crate::{dates, sums};
use chrono::{Datelike, NaiveDate};
use overview::markdown::{link, list, plain, section};
use runner::{Error, Result};
use vault_core::notes::DateOrder::{DayFirst, MonthFirst};
use vault_core::notes::{DateOrder, front_matter};
use vault_core::{Vault, money, text};

pub const FILE: &str = "Business_Goals.md";
const REVENUE: [&str; 4] = ["REVENUE", "SALES", "INCOME", "TURNOVER"];
const NOT_REVENUE: [&str; 6] = ["COSTS", "EXPENSES", "SPENDING", "BUDGET", "SAVINGS", "PROFIT"];
const TARGET: [&str; 4] = ["GOAL", "GOALS", "TARGET", "TARGETS"];
/// Words for a period, and how many of it make a year.
const PERIODS: [(&[&str], i64); 4] = [
    (&["MONTH", "MONTHLY", "MO"], 12),
    (&["WEEK", "WEEKLY"], 52),
    (&["QUARTER", "QUARTERLY", "Q"], 4),
    (&["YEAR", "YEARLY", "ANNUAL", "ANNUALLY"], 1),
];
const FILLERS: [&str; 14] =
    ["A", "PER", "OUR", "MY", "THE", "THIS", "IS", "OF", "IN", "FOR", "AT", "LEAST", "K", "M"];

#[derive(Default)]
pub struct Goals {
    /// Revenue in a month, in cents.
    pub target: Option<i64>,
    pub currency: Option<String>,
    pub reply_hours: Option<f64>,
    /// Ticked or dated lines, and whether each is done.
    listed: Vec<(String, bool)>,
}

impl Goals {
    pub fn load(vault: &Vault) -> Result<Self> {
        let goals = vault.owners_text(FILE)?.and_then(|note| Self::parse(&note));
        goals.map_err(|why| Error::failed(format!("{FILE} gives no target: {why}.")))
    }

    /// A property, a list item and a table row all give a label and then a value, so they are read alike.
    fn parse(note: &str) -> Result<Self, String> {
        let (mut goals, mut heading, mut targets) = (Self::default(), Vec::new(), Vec::new());
        let property_lines = note.lines().count() - front_matter::split(note).1.lines().count();
        for (index, written) in note.lines().enumerate() {
            let line = sums::narrowed(written)
                .replace(char::is_whitespace, " ")
                .replace(['\\', '`'], "")
                .replace("**", "");
            let entry = without_bullet(&line);
            let (label, value) = split_label(entry);
            // With neither a label nor a currency, a number may be a year or a count.
            let is_labelled = label.len() + value.len() < entry.len();
            let names_a_year = label.split([' ', '_']).any(|word| word.len() == 4 && word.starts_with("20"));
            let label = sums::words(label);
            if line.trim_start().starts_with('#') {
                heading = sums::words(entry);
            }
            let has = |words: &[String], wanted: &[&str]| words.iter().any(|word| wanted.contains(&&**word));
            // A value may stand alone under its heading.
            let label = if label.iter().all(|word| FILLERS.contains(&&**word)) { &heading } else { &label };
            let is_revenue = has(label, &REVENUE) || has(&heading, &REVENUE) || index < property_lines;
            let figure = value
                .split(['(', '|', '#', ';'])
                .next()
                .and_then(|start| start.split(" by ").next())
                .unwrap_or(value);
            let is_target = label.iter().all(|word| is_about_target(word))
                && (has(label, &TARGET)
                    || has(label, &REVENUE) && label.len() > 1
                    || has(label, &["MONTHLY"]) && is_revenue)
                && figure.contains(|c: char| c.is_ascii_digit())
                && (is_revenue && is_labelled || sums::currency(figure).is_some())
                && !has(&heading, &NOT_REVENUE);
            if is_target {
                let unclear = || {
                    format!(
                        "on line {}, \"{}\" is not one amount. Write it as $10,000",
                        index + 1,
                        text::line(figure, 60)
                    )
                };
                let cents = sums::cents(figure).filter(|cents| *cents > 0).ok_or_else(unclear)?;
                let words = [label.clone(), sums::words(figure)].concat();
                let period_in = |words| PERIODS.iter().position(|(names, _)| has(words, names));
                let year = names_a_year.then_some(PERIODS.len() - 1);
                let period = period_in(&words).or(year).or(period_in(&heading)).unwrap_or(0);
                targets.push(((!is_revenue, period), cents * PERIODS[period].1 / 12, sums::currency(entry)));
            } else if label == &["CURRENCY"] {
                goals.currency = sums::currency(value);
            } else if has(label, &["RESPONSE", "REPLY"]) && has(label, &["TIME"]) {
                let hours_each = [(&["H", "HOUR", "HOURS", "HRS"][..], 1.0), (&["DAY", "DAYS"], 24.0)];
                let unit = hours_each.iter().find(|(names, _)| has(&sums::words(figure), names));
                goals.reply_hours = money::value(figure).zip(unit).map(|(number, (_, hours))| number * hours);
            } else if let Some(goal) = ["[x]", "[X]"].iter().find_map(|tick| entry.strip_prefix(tick)) {
                goals.listed.push((goal.trim().into(), true));
            } else if entry.starts_with("[ ]") || entry != line.trim() && text::has_phrase(entry, "due") {
                goals.listed.push((entry.trim_start_matches("[ ]").trim().into(), false));
            }
        }
        if let Some((_, cents, currency)) = targets.into_iter().min_by_key(|(rank, ..)| *rank) {
            (goals.target, goals.currency) = (Some(cents), goals.currency.or(currency));
        }
        Ok(goals)
    }

    pub fn report(&self, today: NaiveDate, order: Option<DateOrder>, findings: &mut Findings) -> String {
        let (source, mut open) = (link(FILE, "your goals"), Vec::new());
        for (goal, _) in self.listed.iter().filter(|(_, is_done)| !is_done) {
            let (shown, days_left) =
                (plain(goal, 160), due(goal, today, order).map(|day| (day - today).num_days()));
            open.push(match days_left {
                Some(..0) => {
                    findings.advice.push(format!("Finish \"{shown}\" or give it a new date in {source}."));
                    format!("{shown}: **overdue**")
                }
                Some(days) => format!("{shown}: {} left", runner::count(days as usize, "day")),
                None => shown,
            });
        }
        if self.listed.is_empty() {
            return String::new();
        }
        let (all, open_list) = (self.listed.len(), list(&open, String::clone));
        section("Goals", &format!("{} of {all} done, from {source}.\n\n{open_list}", all - open.len()))
    }
}

fn is_about_target(word: &str) -> bool {
    let periods = PERIODS.iter().flat_map(|(names, _)| *names);
    REVENUE.iter().chain(&TARGET).chain(&FILLERS).chain(periods).any(|known| *known == word)
        || sums::currency(word).is_some()
}

fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets = [". ", ") "].iter().find_map(|mark| numbered.strip_prefix(mark));
    bullets.unwrap_or(line.trim_start_matches(['-', '*', '+', '•', '–', '|', '>'])).trim()
}

/// At a colon or a table's bar, else where the number begins.
fn split_label(entry: &str) -> (&str, &str) {
    let at_number = || {
        entry.split_at(entry.find(|c: char| c.is_ascii_digit() || "$€£₹¥".contains(c)).unwrap_or(entry.len()))
    };
    entry.split_once([':', '|', '=']).unwrap_or_else(at_number)
}

/// The date after "due". With no year, it is the nearest such day.
fn due(goal: &str, today: NaiveDate, order: Option<DateOrder>) -> Option<NaiveDate> {
    let lower = goal.to_lowercase();
    let words: Vec<_> =
        lower.rsplit_once("due")?.1.trim_start_matches(':').split_whitespace().take(4).collect();
    let read = |written: &str| match order {
        Some(order) => dates::read(written, order),
        None => {
            let (one, other) = (dates::read(written, DayFirst), dates::read(written, MonthFirst));
            one.xor(other).or(one.filter(|_| one == other))
        }
    };
    let starts = || (1..=words.len()).map(|length| words[..length].join(" "));
    let nearest = |start: String| {
        let days = (-1..=1).filter_map(|years| read(&format!("{start} {}", today.year() + years)));
        days.min_by_key(|day| (*day - today).abs())
    };
    starts().find_map(|start| read(&start)).or_else(|| starts().find_map(nearest))
}
