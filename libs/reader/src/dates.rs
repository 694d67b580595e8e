//! Finds the dates that a sentence mentions.

use std::ops::Range;

use chrono::{Datelike, Days, Months, NaiveDate};

use crate::{
    DateOrder,
    cue::Cue,
    text::{Hit, Sentence},
    words::{Kind, Word},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// Named by its day and month.
    Calendar(NaiveDate),
    /// "Friday", "tomorrow", "in three days".
    Relative(NaiveDate),
    /// Two dates, depending on whether the day or the month comes first.
    Ambiguous,
    Impossible,
}

pub struct Calendar {
    pub written: NaiveDate,
    pub order: Option<DateOrder>,
}

/// In days, for a date with no year.
const FURTHEST_BACK: i64 = 120;

/// A date and the word after it.
type Parsed = Option<(When, usize)>;
/// The two or three numbers of a date, in the order written.
type Figures = (u32, u32, Option<u32>);

impl Calendar {
    pub fn mentions(&self, sentence: &Sentence) -> Vec<(When, Range<usize>)> {
        let mut mentions = Vec::new();
        let mut at = 0;
        while at < sentence.words.len() {
            let found = self.absolute(sentence, at).or_else(|| self.relative(sentence, at));
            mentions.extend(found.map(|(when, end)| (when, at..end)));
            at = found.map_or(at + 1, |(_, end)| end);
        }
        mentions
    }

    fn absolute(&self, sentence: &Sentence, at: usize) -> Parsed {
        self.with_month_name(sentence, at).or_else(|| self.numeric(sentence, at))
    }

    /// "14th of January 2027" or "January 14, 2027".
    fn with_month_name(&self, sentence: &Sentence, at: usize) -> Parsed {
        let (day, month, end) = if let Some(month) = sentence.starting(at, &[Cue::Month]) {
            let (day, end) = day_number(sentence, sentence.skip(month.end, &[Cue::DateFiller]))?;
            (day, month, end)
        } else {
            let (day, end) = day_number(sentence, at)?;
            let last_day = sentence
                .starting(end, &[Cue::Through])
                .filter(|_| !sentence.has(Cue::Reschedule))
                .and_then(|to| day_number(sentence, to.end));
            let end = last_day.map_or(end, |(_, end)| end);
            let month = sentence.starting(sentence.skip(end, &[Cue::DateFiller]), &[Cue::Month])?;
            (day, month, month.end)
        };
        let year_at = sentence.skip(end, &[Cue::DateFiller]);
        let year = sentence.words.get(year_at).and_then(|word| word.text.parse().ok());
        let year = year.filter(|year: &i32| year.abs_diff(self.written.year()) <= 30);
        let date = self.complete(sentence, at, (day, u32::from(month.meaning.value) + 1), year);
        Some((date.map_or(When::Impossible, When::Calendar), if year.is_some() { year_at + 1 } else { end }))
    }

    fn numeric(&self, sentence: &Sentence, at: usize) -> Parsed {
        let word = &sentence.words[at];
        let (separator, parts) = numeric_parts(word)?;
        let date = match parts {
            (year @ 1900..2200, month, Some(day)) => NaiveDate::from_ymd_opt(year as i32, month, day),
            (first @ 1..=31, second @ 1..=31, year @ (None | Some(20..=60 | 1900..2200))) => {
                // With no year it may as well be a fraction, a range, a time or a price.
                let is_introduced = [Cue::Deadline, Cue::Weekday, Cue::DateFiller]
                    .iter()
                    .any(|&cue| sentence.precedes(cue, at, 0));
                let looks_like_one = match separator {
                    '/' => word.text != "24/7" && (is_introduced || word.text.len() == 5),
                    '.' => {
                        is_introduced
                            && word.after.starts_with('.')
                            && self.order == Some(DateOrder::DayFirst)
                    }
                    _ => false,
                };
                if year.is_none() && !looks_like_one {
                    return None;
                }
                let year = year.map(|year| if year < 100 { year + 2000 } else { year } as i32);
                let day_first = self.complete(sentence, at, (first, second), year);
                let month_first = self.complete(sentence, at, (second, first), year);
                match (
                    day_first,
                    month_first,
                    if separator == '.' { Some(DateOrder::DayFirst) } else { self.order },
                ) {
                    (Some(one), Some(other), None) if one != other => return Some((When::Ambiguous, at + 1)),
                    (_, Some(date), Some(DateOrder::MonthFirst)) => Some(date),
                    _ => day_first.or(month_first),
                }
            }
            _ => return None,
        };
        Some((date.map_or(When::Impossible, When::Calendar), at + 1))
    }

    /// A missing year is the one that fits the weekday beside the date. Failing that, the date is the
    /// next of its name, unless the sentence may be looking back to the last.
    fn complete(
        &self,
        sentence: &Sentence,
        at: usize,
        (day, month): (u32, u32),
        year: Option<i32>,
    ) -> Option<NaiveDate> {
        let in_year = |year| NaiveDate::from_ymd_opt(year, month, day);
        if let Some(year) = year {
            return in_year(year);
        }
        let this_year = self.written.year();
        let mut dates = (this_year - 1..=this_year + 4).filter_map(in_year);
        let days_ago = |date: &NaiveDate| (self.written - *date).num_days();
        let weekday = sentence
            .hits_of(&[Cue::Weekday])
            .find(|hit| hit.end <= at && sentence.skip(hit.end, &[Cue::DateFiller]) >= at);
        let fits_weekday = |date: &NaiveDate| {
            (-365..=FURTHEST_BACK).contains(&days_ago(date))
                && weekday
                    .is_some_and(|hit| u32::from(hit.meaning.value) == date.weekday().num_days_from_monday())
        };
        let look_back = look_back(sentence, at);
        dates.clone().find(fits_weekday).or_else(|| dates.find(|date| days_ago(date) <= look_back))
    }

    fn relative(&self, sentence: &Sentence, at: usize) -> Parsed {
        let Some(hit) =
            sentence.starting(at, &[Cue::Day, Cue::Weekday, Cue::MonthEnd, Cue::WeekEnd, Cue::In])
        else {
            return self.day_of_month(sentence, at);
        };
        let value = u32::from(hit.meaning.value);
        let date = match hit.meaning.cue {
            Cue::Day => self.after(value),
            Cue::WeekEnd => self.after(4u32.saturating_sub(self.weekday())),
            Cue::MonthEnd => self.written.with_day(self.written.num_days_in_month().into()),
            Cue::In => return self.span(sentence, hit.end),
            _ => {
                // In "Thursday 14 January" the weekday only decorates the date.
                let next = sentence.skip(hit.end, &[Cue::DateFiller]);
                if next < sentence.words.len()
                    && let Some(date) =
                        self.absolute(sentence, next).or_else(|| self.day_of_month(sentence, next))
                {
                    return Some(date);
                }
                let is_next = sentence.precedes(Cue::Next, at, 0) && value <= self.weekday();
                let in_next_week = is_next || sentence.has(Cue::NextWeek);
                let days = (value + 7 - self.weekday()) % 7;
                self.after(if in_next_week || days == 0 { value + 7 - self.weekday() } else { days })
            }
        };
        Some((When::Relative(date?), hit.end))
    }

    /// The "three days" of "in three days".
    fn span(&self, sentence: &Sentence, at: usize) -> Parsed {
        let spelled = sentence.starting(at, &[Cue::Number]).map(|number| u32::from(number.meaning.value) + 1);
        let count = spelled.or_else(|| sentence.words.get(at)?.text.parse::<u16>().ok().map(u32::from))?;
        let unit = sentence.starting(at + 1, &[Cue::Unit])?;
        let date = match unit.meaning.value {
            0 => self.after(count / 24),
            1 => self.after(count),
            2 => self.after(count * 7),
            3 => self.written.checked_add_months(Months::new(count)),
            _ => {
                let working_days =
                    self.written.iter_days().skip(1).filter(|day| day.weekday().number_from_monday() < 6);
                working_days.take(count.min(250) as usize).last()
            }
        };
        Some((When::Relative(date?), unit.end))
    }

    /// "By the 15th", but not "on the 2nd floor".
    fn day_of_month(&self, sentence: &Sentence, at: usize) -> Parsed {
        let (day, end) = day_number(sentence, at)?;
        let is_introduced = sentence.precedes(Cue::Deadline, at, 1) || sentence.precedes(Cue::Weekday, at, 1);
        let stands_alone =
            end == sentence.clause(at).end || sentence.skip(end, &[Cue::And, Cue::About]) > end;
        if end == at + 1 || !(is_introduced || stands_alone && sentence.precedes(Cue::DateFiller, at, 0)) {
            return None;
        }
        let date = self.written.iter_days().take(62).find(|date| date.day() == day)?;
        Some((When::Relative(date), end))
    }

    fn after(&self, days: u32) -> Option<NaiveDate> {
        self.written.checked_add_days(Days::new(days.into()))
    }

    fn weekday(&self) -> u32 {
        self.written.weekday().num_days_from_monday()
    }
}

/// How many days ago the date at this word may be. The plainer its past tense, the more.
fn look_back(sentence: &Sentence, at: usize) -> i64 {
    const PAST: [Cue; 2] = [Cue::Past, Cue::Issued];
    // In "we booked for 4 September" and "we met and marry on 4 September", the tense is not the date's.
    let is_beside = |past: &Hit| {
        let between = past.start.min(at)..past.start.max(at);
        !sentence.precedes(Cue::About, at, 1)
            && !sentence.has_within(&[Cue::And, Cue::But, Cue::If], between)
            && (past.start > at || sentence.clause(at).contains(&past.start))
    };
    if sentence.has(Cue::Overdue) || sentence.has_any(&PAST) && sentence.hits_of(&PAST).any(is_beside) {
        FURTHEST_BACK
    } else if sentence.has_any(&PAST) {
        FURTHEST_BACK / 2
    } else if sentence.has_any(&[Cue::Booking, Cue::Availability, Cue::Next]) {
        0
    } else {
        // "Due 29 December", written in the new year.
        21
    }
}

/// A day's number with its ordinal ending, and the word after it.
fn day_number(sentence: &Sentence, at: usize) -> Option<(u32, usize)> {
    let word = sentence.words.get(at).filter(|word| word.kind == Kind::Digits)?;
    // Of the range "12-14 March", the first day.
    let day =
        word.text.split('-').next().filter(|day| day.len() <= 2 && word.text.len() <= 5)?.parse().ok()?;
    let has_ending = word.after.is_empty() && sentence.starting(at + 1, &[Cue::DateFiller]).is_some();
    Some((day, at + 1 + usize::from(has_ending)))
}

fn numeric_parts(word: &Word) -> Option<(char, Figures)> {
    let digits = Some(word.text).filter(|_| word.kind == Kind::Digits)?;
    let separator = digits.chars().find(|c| matches!(c, '/' | '.' | '-'))?;
    let mut parts = digits.splitn(3, separator).map(str::parse);
    Some((separator, (parts.next()?.ok()?, parts.next()?.ok()?, parts.next().transpose().ok()?)))
}

pub fn may_be_month_and_year(word: &Word) -> bool {
    matches!(numeric_parts(word), Some((_, (1..=12, 20..=99, None))))
}

/// The order that a date such as 25/03/2027 gives away.
pub fn order_shown_by(word: &Word) -> Option<DateOrder> {
    match numeric_parts(word)?.1 {
        (13..=31, 1..=12, Some(_)) => Some(DateOrder::DayFirst),
        (1..=12, 13..=31, Some(_)) => Some(DateOrder::MonthFirst),
        _ => None,
    }
}
