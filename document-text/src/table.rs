//! CSV and TSV, with each value next to its column's name.

use std::collections::BTreeMap;

use crate::{Unreadable, limits, serial_date, text};

/// The comma is first, and so loses a tie, because it also stands inside numbers.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_ROWS: usize = 50;

type Row = Vec<String>;

pub fn read(bytes: &[u8]) -> Result<String, Unreadable> {
    let text = text::read(bytes)?;
    let sample = |separator| rows(&text, separator).take(SAMPLE_ROWS).collect::<Vec<_>>();
    let separator = SEPARATORS.into_iter().max_by_key(|&separator| usual_width(&sample(separator)).0);
    let separator = separator.unwrap_or(b',');
    let sample = sample(separator);
    let header_at = header_position(&sample);
    let mut output = String::new();
    for (at, row) in rows(&text, separator).enumerate() {
        let line = match header_at {
            Some(header_at) if at == header_at => continue,
            Some(header_at) if at > header_at => labelled(&row, &sample[header_at]),
            _ => unlabelled(&row),
        };
        output.extend([&line, "\n"]);
        if output.len() > limits::ENOUGH_BYTES {
            break;
        }
    }
    Ok(output)
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Flexible reading of valid text in memory cannot fail.
    let records = reader.into_records().flatten();
    let rows =
        records.map(|record| record.iter().map(|cell| cell.trim().replace(['\r', '\n'], " ")).collect());
    rows.filter(|row: &Row| filled(row).next().is_some())
}

fn filled(row: &Row) -> impl Iterator<Item = &str> {
    row.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

/// How many rows have the commonest width above one, and that width.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for row in rows.iter().filter(|row| row.len() > 1) {
        *counts.entry(row.len()).or_insert(0) += 1;
    }
    counts.into_iter().map(|(width, count)| (count, width)).max().unwrap_or_default()
}

/// The first row that is mostly filled, if it holds only names and has rows below it.
fn header_position(rows: &[Row]) -> Option<usize> {
    let widest = rows.iter().map(|row| filled(row).count()).max()?;
    let at = rows.iter().position(|row| filled(row).count() * 3 > widest * 2)?;
    let is_name =
        |cell: &str| cell.matches(char::is_alphabetic).count() > cell.matches(char::is_numeric).count();
    // Two columns may as well be labels and values, which read well as they are.
    let is_list = widest == 2 && rows[at..].len() > 2 && rows[at..].iter().all(|row| is_name(&row[0]));
    (filled(&rows[at]).all(is_name) && !is_list && at + 1 < rows.len()).then_some(at)
}

fn labelled(row: &Row, header: &Row) -> String {
    let cells = row.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let cells = cells.map(|(at, cell)| match header.get(at).filter(|name| !name.is_empty()) {
        Some(name) => format!("{name}: {}", value(name, cell)),
        None => cell.clone(),
    });
    cells.collect::<Vec<_>>().join("; ")
}

/// With no header, a cell's name may be the cell before it.
fn unlabelled(row: &Row) -> String {
    let names = [""].into_iter().chain(filled(row));
    names.zip(filled(row)).map(|(name, cell)| value(name, cell)).collect::<Vec<_>>().join(" | ")
}

fn value(name: &str, cell: &str) -> String {
    serial_date::spelled(name, cell).unwrap_or_else(|| cell.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stand_next_to_their_names() {
        for separator in [",", ";", "\t", "|"] {
            let table =
                "Invoice 7~\n~\n\nAmount~Due date\n\"£1,120.00\"~2027-02-01\n".replace('~', separator);
            assert_eq!(
                read(table.as_bytes()).unwrap(),
                "Invoice 7\nAmount: £1,120.00; Due date: 2027-02-01\n"
            );
        }
    }

    #[test]
    fn day_numbers_become_dates_only_under_a_dates_name() {
        let table = b"Invoice,Amount due,Paid to date,Due,Payment date\n46391,46391,46391,46391,46392.75";
        assert_eq!(
            read(table).unwrap(),
            "Invoice: 46391; Amount due: 46391; Paid to date: 46391; Due: 2027-01-04; Payment date: 2027-01-05\n"
        );
        assert_eq!(read(b"Due;46391,50\nDue date;46391").unwrap(), "Due | 46391,50\nDue date | 2027-01-04\n");
    }

    #[test]
    fn rows_without_a_header_stay_rows() {
        assert_eq!(read(b"Amount;120,00\nDue;2027-02-01").unwrap(), "Amount | 120,00\nDue | 2027-02-01\n");
    }
}
