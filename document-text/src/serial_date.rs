//! The day numbers that a spreadsheet saves in place of dates.

use std::ops::Range;

use calcard::common::PartialDateTime;

/// From 2000 to 2064. Other numbers are likelier to be something else.
const PLAUSIBLE_DAYS: Range<i64> = 36_526..60_000;
const UNIX_EPOCH_DAY: i64 = 25_569;
const SECONDS_A_DAY: i64 = 86_400;

const DATE_WORDS: &str = "date dates dated due deadline expiry expires until when start end issued \
    datum fällig fälligkeit frist échéance fecha vencimiento vencimento scadenza";
/// "Amount due" and "Paid to date" hold no dates.
const NUMBER_WORDS: &str = "amount total balance sum payment paid sales tax vat net gross price cost rent \
    number no id ref mileage reading to betrag montant importe valor importo bedrag";

/// The cell as an ISO date, if it is a day number and its name is a date's.
pub fn spelled(name: &str, cell: &str) -> Option<String> {
    let (days, time_of_day) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let days = days.parse().ok().filter(|days| PLAUSIBLE_DAYS.contains(days))?;
    if !time_of_day.bytes().all(|byte| byte.is_ascii_digit()) || !names_a_date(name, time_of_day.len() == 2) {
        return None;
    }
    let date = PartialDateTime::from_utc_timestamp((days - UNIX_EPOCH_DAY) * SECONDS_A_DAY);
    Some(format!("{}-{:02}-{:02}", date.year?, date.month?, date.day?))
}

fn names_a_date(name: &str, has_cents: bool) -> bool {
    let name = name.to_lowercase();
    let words = Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    let has_any = |list: &str| list.split(' ').any(|word| words.contains(&word));
    let says_date = words.iter().any(|word| word.ends_with("datum"))
        || has_any("date duedate fecha") && !words.ends_with(&["to", "date"]);
    says_date || has_any(DATE_WORDS) && !has_any(NUMBER_WORDS) && !has_cents
}
