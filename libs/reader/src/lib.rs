//! Reads a message with no language model: who asks for what, by when, and whether to trust it.
//!
//! `words` cuts the text up, `lexicon` marks phrases with cues, and everything after reasons about cues
//! alone, so the logic is written once for all languages.

mod amounts;
mod asks;
mod audience;
mod caution;
mod cue;
mod dates;
mod due;
mod fraud;
mod gist;
mod injection;
mod legal;
mod lexicon;
mod lure;
mod meeting;
mod mentions;
#[doc(hidden)]
pub mod model;
mod plan;
mod points;
mod post;
mod reply;
mod schedule;
mod signature;
mod summary;
mod text;
mod triage;
mod warnings;
mod words;

use chrono::NaiveDate;
pub use meeting::MeetingRequest;
pub use mentions::{Date, Mentions, mentions};
pub use model::WordVectors;
pub use points::{Point, points};

use crate::{
    cue::Cue,
    lure::Lure,
    model::{Concern, Models},
    text::Text,
    warnings::Warning,
};

/// One mail, chat message, file or note.
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    pub author: Author<'a>,
    pub subject: &'a str,
    /// The newest words only: no quoted history and no front matter.
    pub text: &'a str,
    /// Relative dates count from here.
    pub written: NaiveDate,
    pub today: NaiveDate,
    /// How the owner reads 03/04/2027.
    pub date_order: Option<DateOrder>,
    /// The headers show that a robot or a list sent it.
    pub automated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author<'a> {
    Owner,
    /// The name and the address may each be empty.
    Outsider {
        name: &'a str,
        address: &'a str,
        medium: Medium,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Mail,
    Chat,
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Sorts the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Urgent,
    High,
    Normal,
    Low,
}

/// What a message means for the owner. Its strings quote the message, so they are no safer than it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub summary: String,
    pub needs_action: bool,
    /// The reason to file it with no review.
    pub noise: Option<String>,
    pub priority: Priority,
    pub due: Option<NaiveDate>,
    /// As written, with their currency.
    pub amounts: Vec<String>,
    pub warnings: Vec<String>,
    pub suspected_fraud: bool,
    /// The owner says to keep it private or not to post it.
    pub private: bool,
    pub asks: Vec<String>,
    pub steps: Vec<String>,
    pub risks: Vec<String>,
    pub checklist: Vec<String>,
    /// Unsigned, with a `[?: …]` gap for each unknown answer.
    pub reply: Option<String>,
    pub meeting: Option<MeetingRequest>,
    pub post: Option<String>,
    /// The day on which the owner wants the post to go out.
    pub post_on: Option<NaiveDate>,
}

/// What the text says, before any decision about it.
struct Findings<'a> {
    message: &'a Message<'a>,
    text: &'a Text<'a>,
    asks: Vec<asks::Ask<'a>>,
    due: due::Due<'a>,
    amounts: Vec<String>,
    warnings: Vec<Warning>,
    /// The asks are the trained model's, so having none means something.
    is_modelled: bool,
    concerns: Vec<Concern>,
}

impl Findings<'_> {
    fn by_owner(&self) -> bool {
        self.message.author == Author::Owner
    }

    fn suspected_fraud(&self) -> bool {
        self.warnings.iter().any(|warning| warning.is_fraud())
    }

    /// Nothing that it asks for is answered or planned.
    fn is_hostile(&self) -> bool {
        self.suspected_fraud() || self.warnings.contains(&Warning::Injection)
    }
}

/// Reads a message. Pure, and linear in the length of its text.
pub fn read(message: &Message) -> Reading {
    read_with(message, &model::EMBEDDED)
}

fn read_with(message: &Message, models: &Models) -> Reading {
    let mut text = Text::new(message.subject, message.text);
    let by_owner = message.author == Author::Owner;
    let due = due::find(&text, message);
    let post_on = if by_owner { schedule::set_aside(&mut text, message) } else { None };
    let text = &text;
    let is_message = matches!(message.author, Author::Outsider { medium: Medium::Mail | Medium::Chat, .. });
    let models = Some(models).filter(|_| is_message && model::can_read(text));
    let asks = if by_owner {
        asks::owners_tasks(text)
    } else {
        asks::outsiders_asks(text, message.automated, models)
    };
    let amounts = amounts::find(text);
    let lure = lure::find(text, !amounts.is_empty());
    let concerns = match models {
        Some(models) => models.concerns(text, lure, message.automated),
        None if is_message && !message.automated && lure == Lure::Baited => vec![Concern::Fraud],
        None => vec![],
    };
    let warnings = warnings::find(text, message.author, !amounts.is_empty(), &concerns);
    let found =
        Findings { message, text, asks, due, amounts, warnings, is_modelled: models.is_some(), concerns };

    let noise = triage::noise(&found);
    let needs_action = noise.is_none() && triage::needs_action(&found);
    let private = by_owner && (text.has(Cue::Private) || post::is_forbidden(text));
    let post = if by_owner && !private { post::draft(text, post_on) } else { None };
    let reply = if needs_action { reply::draft(&found) } else { None };
    let plan = if needs_action {
        plan::for_action(&found, reply.as_deref(), post.as_ref(), private)
    } else {
        plan::for_filing(&found, noise)
    };
    Reading {
        meeting: reply.as_ref().and_then(|_| meeting::find(&found)),
        summary: plan.summary,
        needs_action,
        noise: noise.map(String::from),
        priority: if needs_action { triage::priority(&found) } else { Priority::Low },
        due: found.due.date.filter(|_| needs_action),
        warnings: found.warnings.iter().map(|warning| warning.sentence().into()).collect(),
        suspected_fraud: found.suspected_fraud(),
        private,
        asks: found.asks.iter().filter(|_| needs_action).map(|ask| ask.quote.clone()).collect(),
        amounts: found.amounts,
        steps: plan.steps,
        risks: plan.risks,
        checklist: plan.checklist,
        reply,
        post_on: post.as_ref().and_then(|post| post.day),
        post: post.map(|post| post.text),
    }
}
