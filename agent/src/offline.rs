//! What code alone makes of a case.

use crate::case::Case;
use crate::documents::Document;
use crate::office::Office;
use crate::planner::NOT_NEEDED;
use reader::{Author, Medium, Message, Reading};
use vault_core::notes::{Automated, Outside, Plan, Priority, SenderCheck, Source, Task};
use vault_core::time::When;
use vault_core::{names, text};

/// A contract's first pages say what it is; its small print would only raise alarms.
const DOCUMENT_CHARS: usize = 6000;

pub const FALLBACK: &str = "plan_fallback";
pub const NO_MODEL: &str = "none";

pub fn read(office: &Office, case: &Case) -> Reading {
    let (outside, words) = (case.task.outside.as_ref(), case.words());
    let message = Message {
        author: outside.map_or(Author::Owner, author),
        subject: outside.map_or("", |outside| &outside.subject),
        text: &words,
        written: office.written(&case.task),
        today: office.today,
        date_order: office.date_order(),
        automated: outside.is_some_and(|outside| outside.automated.is_some() && !outside.wanted),
    };
    let mut reading = reader::read(&message);
    let Some(outside) = outside else { return reading };
    if outside.automated == Some(Automated::OurBounce) {
        reading = bare(
            &message,
            "A mail that you approved did not arrive.".into(),
            "Read the report, check the address, and reach them another way.".into(),
        );
        reading.priority = reader::Priority::High;
    } else if outside.source == Source::Reminder {
        reading = bare(&message, words.clone(), "Do it if it is still open, then close this note.".into());
        (reading.priority, reading.due) = (reader::Priority::High, Some(message.written));
    } else if outside.source == Source::FollowUp {
        let day = message.written.format("%A %-d %B");
        reading = bare(
            &message,
            format!("{} has not answered your question of {day}.", outside.from),
            "Send the nudge, or reject it.".into(),
        );
        reading.reply =
            Some(format!("Hello,\n\nI am following up on my message of {day}:\n\n{words}\n\nBest regards,"));
    } else if outside.source == Source::File && words.is_empty() {
        let name = &outside.subject;
        reading = bare(
            &message,
            format!("The file {name} arrived."),
            format!("Open {name} and decide what it needs."),
        );
    }
    for document in &case.documents {
        add_document(&mut reading, &message, document);
    }
    add_headers(&mut reading, outside);
    reading
}

fn author(outside: &Outside) -> Author<'_> {
    let medium = match outside.source {
        Source::Email | Source::FollowUp => Medium::Mail,
        Source::WhatsApp | Source::LinkedIn => Medium::Chat,
        Source::File | Source::Reminder => Medium::File,
    };
    Author::Outsider { name: &outside.from_name, address: &outside.from, medium }
}

/// The reading of something whose words say nothing.
fn bare(message: &Message, summary: String, step: String) -> Reading {
    let blank = reader::read(&Message { author: Author::Owner, subject: "", text: "", ..*message });
    Reading {
        summary,
        needs_action: true,
        priority: reader::Priority::Normal,
        steps: vec![step],
        checklist: Vec::new(),
        ..blank
    }
}

/// A document brings facts. Its questions are not the sender's, so the reply does not take them up.
fn add_document(reading: &mut Reading, message: &Message, Document { name, text }: &Document) {
    let text = match text {
        Ok(text) => text::head(text, DOCUMENT_CHARS),
        Err(_) if reading.noise.is_some() && message.automated => return,
        Err(why) => {
            return reading
                .warnings
                .push(format!("The attachment {name} could not be read: {why}. Open it yourself."));
        }
    };
    let found = reader::read(&Message { subject: "", text, ..*message });
    let facts =
        [found.amounts.last().cloned(), found.due.map(|due| format!("due {}", due.format("%-d %B %Y")))];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    if !facts.is_empty() {
        reading.summary.push_str(&format!(" {name} says: {}.", facts.join(", ")));
    }
    if found.due.is_some() || !found.warnings.is_empty() {
        (reading.needs_action, reading.noise) = (true, None);
        reading.priority = reading.priority.min(found.priority);
    }
    reading.due = reading.due.into_iter().chain(found.due).min();
    reading.suspected_fraud |= found.suspected_fraud;
    for (known, new) in [(&mut reading.amounts, found.amounts), (&mut reading.warnings, found.warnings)] {
        let new: Vec<String> = new.into_iter().filter(|value| !known.contains(value)).collect();
        known.extend(new);
    }
}

fn add_headers(reading: &mut Reading, mail: &Outside) {
    if mail.wanted {
        (reading.needs_action, reading.noise) = (true, None);
    }
    if mail.automated == Some(Automated::Bulk) && reading.noise.is_some() {
        reading.noise = Some("a newsletter or a mailing list".into());
    }
    if let Some(author) = &mail.forwarded_from {
        reading.summary = format!("Forwarded, and first written by {author}. {}", reading.summary);
    }
    let warnings = [
        (
            mail.garbled,
            "Some characters are not in the character set that the mail names. Read the original.",
        ),
        (
            mail.sender_check == Some(SenderCheck::Failed),
            "Its sender failed the mail server's check, so the address may be forged.",
        ),
        (
            mail.sender_check == Some(SenderCheck::Missing),
            "Nothing shows that it really comes from the allowed domain that it names.",
        ),
    ];
    reading.warnings.extend(mail.missing_file.clone());
    let applying = warnings.into_iter().filter(|(applies, _)| *applies && reading.noise.is_none());
    reading.warnings.extend(applying.map(|(_, warning)| warning.to_string()));
}

pub fn plan(office: &Office, task: &Task, reading: Reading) -> Plan {
    let subject = task.outside.as_ref().map(|outside| outside.subject.trim());
    let lines = task.words.lines().map(|line| line.trim_start_matches(['#', ' ']).trim_end());
    // "Post this on LinkedIn:" would tell no two notes apart.
    let first_line = lines.filter(|line| !line.is_empty()).take(2).min_by_key(|line| line.ends_with(':'));
    let title =
        subject.filter(|subject| !subject.is_empty()).or(first_line).unwrap_or(names::stem(&task.name));
    Plan {
        status: FALLBACK.into(),
        model: NO_MODEL.into(),
        title: text::head(title, 200).to_string(),
        priority: match reading.priority {
            reader::Priority::Urgent => Priority::Urgent,
            reader::Priority::High => Priority::High,
            reader::Priority::Normal => Priority::Normal,
            reader::Priority::Low => Priority::Low,
        },
        send_at: reading
            .post_on
            .filter(|day| *day > office.today)
            .and_then(|day| day.and_hms_opt(9, 0, 0))
            .map(When::Local),
        summary: reading.summary,
        needs_action: reading.needs_action,
        noise: reading.noise,
        due: reading.due,
        amounts: reading.amounts,
        warnings: reading.warnings,
        asks: reading.asks,
        steps: reading.steps,
        risks: reading.risks,
        checklist: reading.checklist,
        ..Plan::default()
    }
}

pub fn filed_unread(task: &Task, why: &str) -> Plan {
    Plan {
        status: FALLBACK.into(),
        model: NO_MODEL.into(),
        fallback_reason: Some(NOT_NEEDED.into()),
        summary: format!("Filed with no answer: {why}."),
        noise: Some(why.to_string()),
        priority: Priority::Low,
        steps: vec![format!(
            "If it needs you after all, run `employee bring-back {}`.",
            names::stem(&task.name)
        )],
        ..Plan::default()
    }
}
