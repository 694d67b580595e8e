//! Unanswered questions, promises and due dates come back as tasks.

use crate::office::Office;
use chrono::{Datelike, Days, NaiveDate};
use runner::Result;
use serde_json::Value;
use std::cell::LazyCell;
use std::collections::HashSet;
use vault_core::log::Reminder;
use vault_core::moves::{Arrival, Intake};
use vault_core::notes::{Action, Item, Letter, Outside, Plan, Source, Task, Waiting};
use vault_core::time::{Time, When};
use vault_core::{Batch, Folder, names, text};

const PATIENCE_WORKING_DAYS: usize = 3;

/// A date that is near now is in the queue already.
pub fn after_plan(office: &Office, batch: &mut Batch, task: &str, plan: &Plan) {
    let is_post = plan.drafts.iter().any(|draft| matches!(draft.action, Action::Post(_)));
    if let Some(day) =
        plan.due.filter(|day| *day > office.today + Days::new(1) && plan.needs_action && !is_post)
    {
        batch.remind(office.vault, day - Days::new(1), &Reminder::Due { task: task.to_string(), day });
    }
}

pub fn after_send(office: &Office, batch: &mut Batch, receipt: &Item, event: &Value) {
    let Some((draft, sent)) =
        receipt.draft().zip(event["at"].as_str().and_then(|at| at.parse::<Time>().ok()))
    else {
        return;
    };
    let (words, written, name) = (draft.action.text(), office.zone.day(sent), receipt.name.clone());
    for sentence in text::sentences(words).filter(|sentence| is_promise(sentence)).take(3) {
        if let Some(day) = office
            .mentions(sentence, written)
            .dates
            .iter()
            .filter_map(|date| date.day)
            .find(|day| *day > written)
        {
            batch.remind(
                office.vault,
                day,
                &Reminder::Promise { receipt: name.clone(), words: sentence.to_string(), day },
            );
        }
    }
    let source = receipt.header.task().and_then(|stem| Task::filed(office.vault, stem)?.outside);
    let unsigned = words.trim_end().strip_suffix(&office.handbook.signature()).unwrap_or(words);
    let own = unsigned.lines().filter(|line| !line.starts_with('>')).flat_map(text::sentences);
    let questions = Vec::from_iter(own.filter(|sentence| awaits_an_answer(sentence)).take(8));
    // One nudge is enough.
    if !questions.is_empty() && source.is_none_or(|source| source.source != Source::FollowUp) {
        let mut working = written.iter_days().skip(1).filter(|day| office.handbook.works_on(day.weekday()));
        let message_id = event["reference"].as_str().filter(|id| id.starts_with('<')).map(String::from);
        let reminder = Reminder::Question { receipt: name, words: questions.join("\n"), sent, message_id };
        batch.remind(office.vault, working.nth(PATIENCE_WORKING_DAYS - 1).unwrap_or(written), &reminder);
    }
}

fn awaits_an_answer(sentence: &str) -> bool {
    let requests = ["please confirm", "please send", "let me know", "let us know"];
    let offers = [
        "if you need",
        "if anything",
        "if I can",
        "if we can",
        "if there is anything",
        "if there's anything",
        "any questions",
        "other questions",
        "further questions",
        "help with anything",
        "I can do",
        "we can do",
        "I can help",
        "we can help",
    ];
    let is_small_talk = || reader::points(sentence).is_empty();
    let is_question = sentence.ends_with(['?', '？', '؟']) && !is_small_talk();
    sentence.split(" and ").any(|clause| {
        let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| text::has_phrase(clause, phrase));
        (is_question || has_any(&requests)) && !has_any(&offers)
    })
}

fn is_promise(sentence: &str) -> bool {
    let forms = [
        "I will",
        "I'll",
        "we will",
        "we'll",
        "will be",
        "you'll have",
        "you will have",
        "ich werde",
        "wir werden",
        "je vais",
        "nous allons",
    ];
    !sentence.ends_with('?') && forms.iter().any(|form| text::has_phrase(sentence, form))
}

/// Turns the reminders whose day has come into tasks.
pub fn raise(office: &Office) -> Result<()> {
    let (vault, mut intake) = (office.vault, Intake::new(office.vault, "reminder"));
    let mut later = Vec::new();
    // What is snoozed is not among them.
    let in_queue = LazyCell::new(|| {
        let task = |Waiting { item, .. }| item.header.task().unwrap_or(names::stem(&item.name)).to_string();
        HashSet::<_>::from_iter(Waiting::all(vault).unwrap_or_default().into_iter().map(task))
    });
    for reminder in intake.batch.take_reminders(vault, office.today)? {
        let note = |name: &str, about: &str, words: String, day: NaiveDate| {
            let facts = Outside {
                source: Source::Reminder,
                subject: format!("Reminder: {about}"),
                received: Some(When::Day(day)),
                ..Outside::default()
            };
            (format!("reminder_{}", names::task_of(name)), Arrival { facts, words, ..Arrival::default() })
        };
        let (name, arrival) = match &reminder {
            Reminder::Due { task, day } => {
                let is_in_view =
                    in_queue.contains(task) || vault.has(&Folder::Rejected.file(&format!("{task}.md")));
                let Some(source) = Task::filed(vault, task).filter(|_| !is_in_view) else { continue };
                let about = source
                    .outside
                    .as_ref()
                    .map_or(text::line(&source.words, 60), |mail| mail.subject.clone());
                note(
                    task,
                    &about,
                    format!(
                        "This is due on {}, from {task}: {}",
                        day.format("%A %-d %B"),
                        text::line(&source.words, 400)
                    ),
                    *day,
                )
            }
            Reminder::Promise { receipt, words, day } => {
                let Some(sent) = Item::load(vault, Folder::Done, receipt)? else { continue };
                let to = sent.draft().map(|draft| draft.action.recipients().join(", ")).unwrap_or_default();
                note(receipt, &format!("your promise to {to}"), format!("You wrote to {to}: {words}"), *day)
            }
            // The third working day has passed only at the hour of sending.
            Reminder::Question { sent, .. } if is_early(office, *sent) => {
                later.push(reminder);
                continue;
            }
            Reminder::Question { receipt, words, sent, message_id } => {
                let Some(nudge) = nudge(office, receipt, words, *sent, message_id)? else { continue };
                intake.follow_up(&format!("follow_up_{}", names::task_of(receipt)), nudge)?;
                continue;
            }
        };
        intake.arrival(&name, arrival);
    }
    // A day's file stays whole until all of it is due, so that waiting writes nothing.
    if later.is_empty() || intake.batch.items() > 0 {
        later.iter().for_each(|reminder| intake.batch.remind(vault, office.today, reminder));
        intake.commit()?;
    }
    Ok(())
}

fn is_early(office: &Office, sent: Time) -> bool {
    let (sent, now) = (sent.with_timezone(&office.zone), vault_core::time::now().with_timezone(&office.zone));
    let worked = sent
        .date_naive()
        .iter_days()
        .skip(1)
        .take_while(|day| *day < office.today)
        .filter(|day| office.handbook.works_on(day.weekday()));
    worked.count() < PATIENCE_WORKING_DAYS && now.time() < sent.time()
}

/// `None` if anything has passed between the two since.
fn nudge(
    office: &Office,
    receipt: &str,
    words: &str,
    sent: Time,
    message_id: &Option<String>,
) -> Result<Option<Arrival>> {
    let item = Item::load(office.vault, Folder::Done, receipt)?;
    let Some(Action::Email(email)) = item.as_ref().and_then(Item::draft).map(|draft| &draft.action) else {
        return Ok(None);
    };
    let source = item.as_ref().and_then(|item| item.header.task());
    for person in email.to.iter().chain(&email.cc) {
        let letters = Letter::with(&mut office.register(), person.as_str(), 20)?;
        // What came after the message that we answered is news, whatever date its sender gave it.
        let since_source = letters
            .iter()
            .position(|letter| source.is_some() && letter.task.as_deref() == source)
            .map(|at| at + 1);
        if since_source.is_some_and(|at| at < letters.len())
            || letters.iter().any(|letter| letter.at > sent || (letter.at == sent && since_source.is_none()))
        {
            return Ok(None);
        }
    }
    let addresses = |people: &[vault_core::notes::Address]| {
        people.iter().map(|address| address.as_str().to_string()).collect::<Vec<_>>()
    };
    let facts = Outside {
        source: Source::FollowUp,
        from: email.to[0].as_str().to_string(),
        cc: [addresses(&email.to[1..]), addresses(&email.cc)].concat(),
        subject: email.subject.clone(),
        received: Some(When::Instant(sent)),
        // Gmail replaces our Message-ID, so the nudge then answers what we answered.
        message_id: message_id.clone().or(email.in_reply_to.clone()),
        references: email
            .references
            .iter()
            .filter(|id| message_id.is_some() || Some(*id) != email.in_reply_to.as_ref())
            .cloned()
            .collect(),
        mailbox: email.mailbox.clone(),
        gmail_thread: email.gmail_thread.clone(),
        ..Outside::default()
    };
    Ok(Some(Arrival { facts, words: words.to_string(), history: email.text.clone(), ..Arrival::default() }))
}
