//! Dates and amounts.

use crate::private::{bank, dates, sums};
use vault_core::notes::DateOrder::{DayFirst, MonthFirst};
use vault_core::time::When;
use vault_core::{Tz, money};

/// A time that is read can be stored, and means the same when it is read back.
pub fn date(text: &str) {
    let zone = Tz::named("America/Santiago").unwrap();
    if let Ok(when) = When::spoken(text, zone) {
        let stored: When = String::from(when).parse().unwrap();
        assert_eq!(stored.start(zone).timestamp(), when.start(zone).timestamp());
        assert!(when.start(zone) <= when.end(zone));
    }
    for order in [DayFirst, MonthFirst] {
        if let Some(day) = dates::read(text, order) {
            assert_eq!(dates::read(&day.to_string(), order), Some(day));
        }
    }
}

/// A sum that is read is a number, and is read again from how it is shown.
pub fn amount(text: &str) {
    assert!(money::value(text).is_none_or(|value| value.is_finite() && value >= 0.0));
    if let Some(cents) = sums::cents(text) {
        let currency = sums::currency(text).unwrap_or_default();
        assert_eq!(sums::cents(&sums::show(cents, &currency)), Some(cents));
    }
}

pub fn bank(text: &str) {
    if let Ok(transactions) = bank::statement::read("bank.csv", text, None) {
        assert!(transactions.len() <= text.lines().count());
    }
}
