//! The briefing's money: revenue against the target, recurring charges and price rises.

use crate::bank::{Books, Transaction};
use crate::briefing::Findings;
use crate::goals::{self, Goals};
use crate::recurring::Recurring;
use crate::{chart, sums};
use chrono::{Datelike, Days, Months, NaiveDate};
use overview::markdown::{MOST_SHOWN, link, list, plain, section, table};
use runner::count;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use vault_core::names;

const MONTHS_SHOWN: usize = 6;

/// The days of one currency's transactions from `first` to `last`.
struct Period<'a> {
    first: NaiveDate,
    entries: Vec<&'a Transaction>,
}

impl<'a> Period<'a> {
    fn of(entries: &'a [Transaction], first: NaiveDate, last: NaiveDate) -> Self {
        Self { first, entries: entries.iter().filter(|entry| (first..=last).contains(&entry.day)).collect() }
    }

    fn money_in(&self) -> i64 {
        self.entries.iter().map(|entry| entry.cents.max(0)).sum()
    }

    fn money_out(&self) -> i64 {
        self.entries.iter().map(|entry| (-entry.cents).max(0)).sum()
    }

    fn sources(&self) -> String {
        let files: BTreeSet<_> = self.entries.iter().map(|entry| &*entry.file).collect();
        files.into_iter().map(file_link).collect::<Vec<_>>().join(", ")
    }
}

fn file_link(file: &str) -> String {
    link(file, names::base(file))
}

fn units(cents: i64) -> f64 {
    cents as f64 / 100.0
}

pub fn report(books: &Books, goals: &Goals, today: NaiveDate, findings: &mut Findings) -> String {
    let (mut body, mut figures, mut remarks) = (String::new(), Vec::new(), Vec::new());
    let only_currency = books.by_currency.keys().next().filter(|_| books.by_currency.len() == 1);
    let target_currency = goals.currency.as_ref().or(only_currency);
    for (currency, entries) in &books.by_currency {
        if only_currency.is_none() {
            body += &format!("### {}\n\n", if currency.is_empty() { "No currency named" } else { currency });
        }
        let target = goals.target.filter(|_| target_currency == Some(currency));
        let account = Account { currency, entries, target, today, is_whole: books.problems.is_empty() };
        let (text, object) = account.report(findings);
        body += &text;
        figures.push(object);
    }
    if !books.problems.is_empty() {
        remarks.push(format!(
            "**{} left out**; the recommendations say why.",
            count(books.problems.len(), "export")
        ));
    } else if books.files.is_empty() {
        remarks.push(
            "There is no bank export in Accounting/, so there are no figures. Save one there as CSV.".into(),
        );
    }
    if let Some(target) =
        goals.target.filter(|_| target_currency.is_none_or(|own| !books.by_currency.contains_key(own)))
    {
        let (target, source) =
            (sums::show(target, target_currency.map_or("", |own| own)), link(goals::FILE, "target"));
        remarks.push(format!("Your {source} is {target} a month. No export is known to be in its currency."));
    }
    if books.repeats > 0 {
        remarks.push(format!("{} in overlapping exports counted once.", count(books.repeats, "transaction")));
    }
    if books.assumes_currency {
        remarks.push("An export that names no currency is taken to be in that of your target.".into());
    }
    remarks.extend(
        books.passed_over.iter().map(|file| format!("{} is not read. Save it as CSV.", file_link(file))),
    );
    findings.figures["money"] = figures.into();
    section("Money", &(body + &list(&remarks, String::clone)))
}

/// All the money in one currency.
struct Account<'a> {
    currency: &'a str,
    entries: &'a [Transaction],
    target: Option<i64>,
    today: NaiveDate,
    /// No export was left out.
    is_whole: bool,
}

impl Account<'_> {
    fn show(&self, cents: i64) -> String {
        sums::show(cents, self.currency)
    }

    fn share(&self, month: &Period) -> Option<String> {
        self.target
            .map(|target| format!("{}% of {}", month.money_in() * 100 / target.max(1), self.show(target)))
    }

    /// Those that have transactions, newest first. A month with none may just have no export.
    fn months(&self) -> Vec<Period<'_>> {
        let past = self.entries.iter().filter(|entry| entry.day <= self.today);
        let firsts: BTreeSet<_> = past.filter_map(|entry| entry.day.with_day(1)).collect();
        let month =
            |first| Period::of(self.entries, first, self.today.min(first + Months::new(1) - Days::new(1)));
        firsts.into_iter().rev().take(MONTHS_SHOWN).map(month).collect()
    }

    fn report(&self, findings: &mut Findings) -> (String, Value) {
        let week = |back: u64| {
            Period::of(self.entries, self.today - Days::new(back + 6), self.today - Days::new(back))
        };
        let (weeks, months) = ([("Last 7 days", week(0)), ("The 7 days before", week(7))], self.months());
        let row = |name: String, period: &Period, share: Option<String>| {
            [
                name,
                self.show(period.money_in()),
                self.show(period.money_out()),
                share.unwrap_or_default(),
                period.sources(),
            ]
        };
        let week_rows = weeks.iter().filter(|(_, week)| !week.entries.is_empty());
        let week_rows = week_rows.map(|(name, week)| row(name.to_string(), week, None));
        let month_rows =
            months.iter().map(|month| row(month.first.format("%B %Y").to_string(), month, self.share(month)));
        let bars: Vec<_> = months.iter().rev().map(|month| (month.first, units(month.money_in()))).collect();
        let recurring = Recurring::find(self.entries);
        let text = [
            table(
                ["Period", "Revenue (money in)", "Money out", "Target", "Source"],
                week_rows.chain(month_rows),
            ),
            chart::bars("Revenue by month", "%b %Y", &bars, self.target.map(units)),
            self.charges(&recurring, findings),
        ];
        if let Some(month) = months.first() {
            self.judge(month, findings);
        }
        let object = |period: &Period| json!({"from": period.first, "in": units(period.money_in()), "out": units(period.money_out())});
        let charge = |charge: &Recurring| {
            let was = charge.before_rise.map(|old| units(-old.cents));
            json!({"payee": charge.last.description, "every": charge.every, "amount": units(-charge.last.cents), "was": was})
        };
        let figures = json!({
            "currency": self.currency, "monthly_target": self.target.map(units),
            "months": months.iter().map(object).collect::<Vec<_>>(),
            "recurring": recurring.iter().map(charge).collect::<Vec<_>>(),
        });
        (text.concat(), figures)
    }

    /// Sums up the newest month, as far as the exports go.
    fn judge(&self, month: &Period, findings: &mut Findings) {
        let Some(last) = month.entries.last().map(|entry| entry.day) else { return };
        let share =
            self.share(month).map(|share| format!(", {share} ({})", link(goals::FILE, "your target")));
        findings.summary.push(format!(
            "Revenue in {}, up to {last}: {}{}. From {}{}.",
            month.first.format("%B"),
            self.show(month.money_in()),
            share.unwrap_or_default(),
            month.sources(),
            if self.is_whole { "" } else { "; **some exports are left out**" }
        ));
        let (days, gone) = (i64::from(last.num_days_in_month()), i64::from(last.day()));
        if (self.today - last).num_days() > 7 {
            findings.advice.push(format!("Save a newer bank export: {} ends on {last}.", month.sources()));
        } else if let Some(target) = self.target
            && self.is_whole
            && last.month() == self.today.month()
            && month.money_in() * days < target * gone
        {
            let missing = self.show(target - month.money_in());
            findings.advice.push(format!("Revenue is behind the pace of your target, with {missing} to go this month. Check for unpaid invoices."));
        }
    }

    fn charges(&self, recurring: &[Recurring], findings: &mut Findings) -> String {
        let mut rows = Vec::new();
        for charge in recurring.iter().take(MOST_SHOWN) {
            let (last, payee) = (charge.last, plain(&charge.last.description, 60));
            let (price, source) =
                (self.show(-last.cents), format!("{}, {}", last.day, file_link(&last.file)));
            let rise = charge.before_rise.map(|old| {
                let percent = (last.cents - old.cents) as f64 * 100.0 / old.cents as f64;
                let (rise, yearly) = (
                    format!("up {percent:.0}% from {}", self.show(-old.cents)),
                    (old.cents - last.cents) * charge.times_a_year,
                );
                findings.advice.push(format!(
                    "Review {payee}: it is now {price}, {rise}, or {} more a year ({source}).",
                    self.show(yearly)
                ));
                rise
            });
            let yearly = self.show(-last.cents * charge.times_a_year);
            rows.push([
                payee,
                format!("{price} a {}", charge.every),
                yearly,
                rise.unwrap_or_default(),
                source,
            ]);
        }
        table(["Recurring charge", "Price", "In a year", "Price rise", "Last charged"], rows)
    }
}
