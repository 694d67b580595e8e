//! One export's transactions. Anything unclear is an error, since a wrong figure is worse than none.

use super::columns::{Columns, Row, simplified};
use super::{Transaction, amounts};
use crate::{dates, sums};
use chrono::NaiveDate;
use std::collections::BTreeSet;
use vault_core::notes::DateOrder::{self, DayFirst, MonthFirst};
use vault_core::notes::Handbook;

const BALANCES: [&str; 19] = [
    "brought forward",
    "carried forward",
    "balance b/f",
    "balance c/f",
    "b/f",
    "previous balance",
    "starting balance",
    "opening balance",
    "closing balance",
    "beginning balance",
    "ending balance",
    "balance brought forward",
    "balance carried forward",
    "anfangssaldo",
    "endsaldo",
    "saldo inicial",
    "saldo final",
    "solde initial",
    "solde final",
];
const TOTALS: [&str; 9] =
    ["total", "totals", "subtotal", "sum", "summe", "balance", "saldo", "solde", "kontostand"];
const UNSETTLED: [&str; 8] =
    ["pending", "declined", "reverted", "failed", "cancelled", "canceled", "vorgemerkt", "umsatz vorgemerkt"];

pub fn read(file: &str, text: &str, order: Option<DateOrder>) -> Result<Vec<Transaction>, String> {
    let (columns, mut rows) = Columns::find(text).ok_or(
        "no row names a date column and an amount column. Add a first row such as Date,Description,Amount, \
         or move the file out of Accounting/",
    )?;
    if let Some(row) = lost_amount(&columns, &rows) {
        return Err(format!("on line {}, the balance moves and there is no amount. Fill it in", row.line));
    }
    rows.retain(|row| has_amount(&columns, row) && is_entry(&columns, row));
    let width = columns.header.cells.len();
    if let Some(row) = rows.iter().find(|row| row.cells.iter().skip(width).any(|cell| !cell.is_empty())) {
        return Err(format!(
            "line {} has more cells than the header. Put quotes round a cell that holds the separator",
            row.line
        ));
    }
    let (days, amounts) = (days(&columns, &rows, order)?, amounts::read(&columns, &rows)?);
    let currencies = currencies(&columns, &rows)?;
    let transaction = |(((row, day), cents), currency): (((&Row, _), _), _)| {
        let mut descriptions = columns.descriptions.iter().map(|&column| row.cell(Some(column)));
        let description = descriptions.find(|cell| !cell.is_empty()).unwrap_or_default().to_string();
        Transaction { day, cents, currency, description, file: file.to_string() }
    };
    without_totals(rows.iter().zip(days).zip(amounts).zip(currencies).map(transaction))
}

/// A dated row named `Total` is one if it adds up the rows above. Otherwise it may be the petrol station.
fn without_totals(rows: impl Iterator<Item = Transaction>) -> Result<Vec<Transaction>, String> {
    let (mut kept, mut in_all, mut since_last) = (Vec::new(), 0, 0);
    for row in rows {
        let name = simplified(&row.description);
        let name = name.trim_start_matches("grand ").split(" for ").next().unwrap_or_default();
        if !TOTALS.contains(&name) || row.cents < 0 && ![in_all, since_last].contains(&row.cents) {
            (in_all, since_last) = (in_all + row.cents, since_last + row.cents);
            kept.push(row);
        } else if [in_all, since_last].contains(&row.cents) {
            since_last = 0;
        } else {
            return Err(format!(
                "the row \"{name}\" of {} does not add up the rows above it. Remove or rename it",
                row.day
            ));
        }
    }
    Ok(kept)
}

fn has_amount(columns: &Columns, row: &Row) -> bool {
    columns.of_money().iter().any(|&column| !row.cell(column).is_empty())
}

/// A bank's remark has no amount either, but repeats a balance or has none.
fn lost_amount<'r>(columns: &Columns, rows: &'r [Row]) -> Option<&'r Row> {
    let column = columns.header.cells.iter().position(|name| TOTALS.contains(&&*simplified(name)));
    let known: BTreeSet<_> =
        rows.iter().filter(|row| has_amount(columns, row)).map(|row| row.cell(column)).collect();
    rows.iter().find(|row| {
        let is_dated = row.cell(columns.date).contains(|c: char| c.is_ascii_digit());
        let is_new = !row.cell(column).is_empty() && !known.contains(row.cell(column));
        let is_summary =
            row.cells.iter().any(|cell| simplified(cell).split(' ').any(|word| TOTALS.contains(&word)));
        is_dated && is_new && !is_summary && !has_amount(columns, row) && is_entry(columns, row)
    })
}

/// Not an empty row, a row of names or units, a total, a balance or a payment that did not happen.
fn is_entry(columns: &Columns, row: &Row) -> bool {
    let is_dated = row.cell(columns.date).contains(|c: char| c.is_ascii_digit());
    let is_total =
        |cell: &String| simplified(cell).split(' ').any(|word| TOTALS.contains(&word) || word == "pending");
    let is_balance = |&column: &usize| {
        let description = row.cell(Some(column)).to_lowercase();
        BALANCES.iter().any(|name| description.starts_with(name))
    };
    row.cells.iter().any(|cell| cell.contains(char::is_numeric))
        && (is_dated || !row.cells.iter().any(is_total))
        && !columns.descriptions.iter().any(is_balance)
        && !UNSETTLED.contains(&&*row.cell(columns.status).to_lowercase())
}

fn days(columns: &Columns, rows: &[Row], usual: Option<DateOrder>) -> Result<Vec<NaiveDate>, String> {
    let day = |row: &Row, order| dates::read(row.cell(columns.date), order);
    let place = |row: &Row| row.place(columns.date);
    if let Some(row) = rows.iter().find(|row| day(row, DayFirst).or(day(row, MonthFirst)).is_none()) {
        return Err(format!("{} is not a date. Write it as 2027-01-31", place(row)));
    }
    let misfit = |order| rows.iter().find(|row| day(row, order).is_none());
    let order = match (misfit(DayFirst), misfit(MonthFirst)) {
        (None, Some(_)) => DayFirst,
        (Some(_), None) => MonthFirst,
        (Some(month_first), Some(day_first)) => {
            let (one, other) = (place(day_first), place(month_first));
            return Err(format!("{one} has its day first, but {other} its month. Write all dates one way"));
        }
        (None, None) => match (usual, rows.iter().find(|row| day(row, DayFirst) != day(row, MonthFirst))) {
            (None, Some(row)) => {
                return Err(format!(
                    "{} may have its day or its month first. Set date_order to day_first or month_first in {}",
                    place(row),
                    Handbook::FILE
                ));
            }
            _ => usual.unwrap_or(DayFirst),
        },
    };
    Ok(rows.iter().filter_map(|row| day(row, order)).collect())
}

/// Each row's own, else the header's, else the only one in the file.
fn currencies(columns: &Columns, rows: &[Row]) -> Result<Vec<String>, String> {
    let beside_money =
        |row: &Row| columns.of_money().iter().find_map(|&column| sums::currency(row.cell(column)));
    let own = |row: &Row| {
        let cell = row.cell(columns.currency);
        let is_code = cell.len() == 3 && cell.chars().all(|c| c.is_ascii_alphanumeric());
        match sums::currency(cell).or(is_code.then(|| cell.to_uppercase())) {
            None if !cell.is_empty() => {
                Err(format!("{} is not a currency. Write a code such as EUR", row.place(columns.currency)))
            }
            named => Ok(named.or_else(|| beside_money(row))),
        }
    };
    let own = rows.iter().map(own).collect::<Result<Vec<_>, _>>()?;
    let named: BTreeSet<_> = own.iter().flatten().cloned().collect();
    let usual = beside_money(&columns.header).or(named.first().filter(|_| named.len() == 1).cloned());
    Ok(own.into_iter().map(|own| own.or(usual.clone()).unwrap_or_default()).collect())
}
