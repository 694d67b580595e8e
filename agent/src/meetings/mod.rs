//! Requests to meet, and the owner's orders for the calendar. Code picks every time.
//!
//! Only free and busy leave `diary`, so no reply, warning or prompt can say what another event is.

mod diary;
mod offer;
mod order;
mod wish;

pub use diary::Diary;

use crate::case::Case;
use crate::office::Office;
use calendar::Span;
use chrono::NaiveDate;
use reader::MeetingRequest;
use runner::Result;
use serde_json::{Value, json};
use vault_core::notes::{Plan, Proposal};

/// What the calendar adds to a case.
#[derive(Default)]
pub struct Arrangement {
    /// The answer about times, for the sender.
    answer: Option<String>,
    /// The times that it names.
    times: Vec<Span>,
    event: Option<Proposal>,
    warnings: Vec<String>,
}

impl Arrangement {
    /// `None` unless it is the owner's order for the calendar, or a request that a calendar can answer.
    pub fn of(office: &Office, case: &Case, request: Option<&MeetingRequest>) -> Result<Option<Self>> {
        match (&case.task.outside, request) {
            (None, _) => order::arrange(office, &case.task),
            (Some(sender), Some(request)) => offer::arrange(office, &case.task, sender, request),
            (Some(_), None) => Ok(None),
        }
    }

    /// Puts the answer in a reply that code wrote.
    pub fn fill(&self, request: &MeetingRequest, reply: &mut String) {
        let Some(answer) = &self.answer else { return };
        let answer =
            if request.is_english { answer.clone() } else { format!("[?: in their language: {answer}]") };
        match request.gap.as_ref().filter(|gap| reply.contains(*gap)) {
            Some(gap) => *reply = reply.replacen(gap, &answer, 1),
            None => match reply.rfind("\n\n") {
                Some(closing) => reply.insert_str(closing, &format!("\n\n{answer}")),
                None => reply.extend(["\n", &answer]),
            },
        }
    }

    pub fn for_model(&self) -> Value {
        match &self.answer {
            Some(answer) => {
                json!({"answer": answer, "rule": "Give this answer with its time zone. Offer no other time."})
            }
            None => json!({"rule": "No time is known to be free. Leave a gap for the time."}),
        }
    }

    pub fn days(&self, office: &Office) -> Vec<NaiveDate> {
        self.times.iter().map(|time| office.zone.day(time.start)).collect()
    }

    /// A warning if a model's reply names a time of day that neither code nor the sender did.
    pub fn check(&self, office: &Office, case: &Case, reply: &str) -> Option<String> {
        let ends = self.times.iter().flat_map(|time| [time.start, time.end]);
        let mut known: Vec<_> = ends.map(|time| time.with_timezone(&office.zone).time()).collect();
        known.extend(wish::clocks(&case.words()));
        let stray = wish::clocks(reply).into_iter().find(|clock| !known.contains(clock))?;
        Some(format!("The time {} {}. Check your calendar.", stray.format("%R"), crate::checks::UNGROUNDED))
    }

    pub fn add_to(self, plan: &mut Plan) {
        plan.needs_action = true;
        plan.warnings.extend(self.warnings);
        if self.event.is_some() {
            // The day in the note is the event's, and not one to wait for.
            plan.send_at = None;
        }
        plan.drafts.extend(self.event);
    }
}
