//! The owner's own "put the dentist in my calendar Thursday 3pm".

use super::Arrangement;
use super::diary::Hold;
use super::wish::{CLOCK, LENGTH, Wish, clocks_in, pattern};
use crate::office::Office;
use calendar::{Occurrence, overlap};
use regex::{Captures, Regex};
use runner::Result;
use std::sync::LazyLock;
use vault_core::notes::{Action, Meeting, Proposal, Task};
use vault_core::time::{self, When};

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^[ *-]*(?:please )?(?:put|add|enter) (?<what>.*?) ?\b(?:in|into|on|to) (?:my|the|our) (?:calendar|diary)\b(?<rest>.*)",
    )
});
/// What is left dangling once the day and the time are taken out of a title.
const JOINERS: [&str; 8] = ["on", "at", "for", "from", "to", "next", "this", "please"];

pub fn arrange(office: &Office, task: &Task) -> Result<Option<Arrangement>> {
    // Most notes are spared the pattern.
    let lower = task.words.to_lowercase();
    let may_be_one = lower.contains("calendar") || lower.contains("diary");
    let Some(order) = may_be_one.then(|| ORDER.captures(&task.words)).flatten() else { return Ok(None) };
    let meeting = match meeting(office, &order) {
        Ok(meeting) => meeting,
        Err(why) => {
            let warning = format!(
                "No event was drafted, because {why}. Write it like: put the dentist in my calendar Thursday 3pm."
            );
            return Ok(Some(Arrangement { warnings: vec![warning], ..Arrangement::default() }));
        }
    };
    let (span, mut warnings) = (Occurrence::of(&meeting, office.zone).span, Vec::new());
    warnings.extend((span.end < time::now()).then(|| "That time has passed.".to_string()));
    match office.diary()?.map(|diary| diary.consult(task)) {
        Some(Ok((busy, mut holds))) => {
            let clashes = busy.iter().any(|busy| overlap(busy, &span));
            warnings.extend(clashes.then(|| meeting.clash_warning()));
            holds.push(Hold { task_hash: task.hash.clone(), span });
        }
        Some(Err(why)) => warnings.push(why),
        None => {}
    }
    Ok(Some(Arrangement {
        event: Some(Proposal { action: Action::Event(meeting), warnings }),
        ..Arrangement::default()
    }))
}

fn meeting(office: &Office, order: &Captures) -> Result<Meeting, String> {
    let wish = Wish::read(office, &order[0], office.today);
    if let Some(date) = wish.unclear {
        return Err(format!("the date {date} is unclear or does not exist"));
    } else if let Some(words) = wish.unread {
        return Err(format!("\"{words}\" may change the time"));
    }
    let zone = wish.zone.ok_or("its time zone could not be told")?;
    let at = |time| When::Local(When::Local(time).start(zone).with_timezone(&office.zone).naive_local());
    let (start, end) = match (&wish.days[..], &wish.clocks[..]) {
        ([], _) => return Err("it names no day".into()),
        ([day], []) => (When::Day(*day), When::Day(*day)),
        ([day], [clock]) => (at(day.and_time(*clock)), at(day.and_time(*clock) + wish.length)),
        ([day], [first, last]) if first < last => (at(day.and_time(*first)), at(day.and_time(*last))),
        _ => return Err("it names several days or times".into()),
    };
    let title = [&order["what"], &order["rest"]].into_iter().find_map(|words| title(office, words));
    let title = title.ok_or("it does not say what the event is")?;
    Ok(Meeting { title, start, end, location: None, guests: Vec::new(), text: String::new() })
}

fn title(office: &Office, words: &str) -> Option<String> {
    let dates = office.mentions(words, office.today).dates;
    let words = dates.iter().fold(words.to_string(), |words, date| words.replace(&date.written, ""));
    let unless_time =
        |found: &Captures| if clocks_in(found).is_empty() { found[0].to_string() } else { String::new() };
    let words = CLOCK.replace_all(&words, unless_time);
    let words = LENGTH.replace_all(&words, "");
    let words: Vec<&str> = words.split_whitespace().collect();
    let says_something =
        |word: &&str| word.contains(char::is_alphanumeric) && !JOINERS.contains(&&*word.to_lowercase());
    let title =
        words[words.iter().position(says_something)?..=words.iter().rposition(says_something)?].join(" ");
    let mut letters = title.trim_matches([',', '.', '"']).chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}
