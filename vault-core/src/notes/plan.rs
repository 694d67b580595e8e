//! What the agent makes of a task, and the three notes that it becomes.

use super::{Action, Draft, Source, Task, Usage, first_words, front_matter};
use crate::names;
use crate::names::link;
use crate::text::{self, line};
use crate::time::When;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// A review note shows this much of the original, and links to the rest.
const REVIEW_CHARS: usize = 8000;
const LINE_CHARS: usize = 600;

/// Most pressing first.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", from = "String")]
pub enum Priority {
    Urgent,
    High,
    #[default]
    Normal,
    Low,
}

impl Priority {
    pub const ALL: [Self; 4] = [Self::Urgent, Self::High, Self::Normal, Self::Low];

    pub fn name(self) -> &'static str {
        ["urgent", "high", "normal", "low"][self as usize]
    }
}

impl From<String> for Priority {
    fn from(written: String) -> Self {
        Self::ALL
            .into_iter()
            .find(|priority| priority.name().eq_ignore_ascii_case(&written))
            .unwrap_or_default()
    }
}

/// Text in it may come from a stranger or a model; it is made inert as it is written.
#[derive(Debug, Default)]
pub struct Plan {
    /// `<provider>_ok` or `plan_fallback`.
    pub status: String,
    pub model: String,
    /// Why no model's answer was used.
    pub fallback_reason: Option<String>,
    /// The model was down, so the task is worth planning again.
    pub awaits_model: bool,
    pub usage: Option<Usage>,
    /// The notes that it draws on.
    pub notes: Vec<String>,
    /// When its drafts are to go.
    pub send_at: Option<When>,
    /// The stems of nudges that this message makes needless.
    pub withdraws: Vec<String>,
    pub title: String,
    pub summary: String,
    pub needs_action: bool,
    /// Why the task is filed with no review note.
    pub noise: Option<String>,
    pub priority: Priority,
    pub due: Option<NaiveDate>,
    pub amounts: Vec<String>,
    pub warnings: Vec<String>,
    pub asks: Vec<String>,
    pub steps: Vec<String>,
    pub risks: Vec<String>,
    pub checklist: Vec<String>,
    /// An answer for a channel that this product cannot send on.
    pub reply_to_paste: Option<String>,
    pub drafts: Vec<Proposal>,
    /// The stems of earlier, unanswered tasks that this plan takes up too. Their drafts are withdrawn.
    pub covers: Vec<String>,
}

/// A draft before it has a name.
#[derive(Debug)]
pub struct Proposal {
    pub action: Action,
    /// About the draft itself. It carries the plan's warnings as well.
    pub warnings: Vec<String>,
}

/// What a task's notes need to know of each other.
pub(crate) struct Filing<'a> {
    pub task: &'a Task,
    pub plan: &'a Plan,
    pub stem: &'a str,
    pub draft_stems: &'a [String],
    pub created: &'a str,
}

/// The properties of a review note or a draft, in the order in which the owner reads them.
#[derive(Default, Serialize)]
struct Request<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    action: Option<&'a str>,
    id: Option<String>,
    title: String,
    mailbox: Option<&'a super::Mailbox>,
    to: Option<Vec<&'a str>>,
    cc: Option<&'a [super::Address]>,
    subject: Option<&'a str>,
    attachments: Option<&'a [String]>,
    start: Option<When>,
    end: Option<When>,
    location: Option<&'a str>,
    guests: Option<&'a [super::Address]>,
    link: Option<&'a str>,
    image: Option<&'a str>,
    send_at: Option<When>,
    warnings: Vec<String>,
    priority: Priority,
    due: Option<NaiveDate>,
    status: &'a str,
    risk_note: Option<&'a str>,
    source: String,
    covers: Option<Vec<String>>,
    drafts: Option<Vec<String>>,
    task_hash: &'a str,
    created: &'a str,
    written_as: Option<&'a str>,
    written_sha: Option<String>,
    in_reply_to: Option<&'a str>,
    references: Option<&'a [String]>,
    gmail_thread: Option<&'a str>,
}

impl Filing<'_> {
    fn source(&self) -> String {
        source_link(self.stem)
    }

    fn request(&self, warnings: &[String]) -> Request<'_> {
        Request {
            title: line(&self.plan.title, 100),
            warnings: lines(self.plan.warnings.iter().chain(warnings)),
            priority: self.plan.priority,
            due: self.plan.due,
            status: "pending",
            source: self.source(),
            covers: filled(&self.plan.covers)
                .map(|stems| stems.iter().map(|stem| source_link(stem)).collect()),
            task_hash: &self.task.hash,
            created: self.created,
            ..Request::default()
        }
    }

    pub fn plan_note(&self) -> String {
        #[derive(Serialize)]
        struct Properties<'a> {
            status: &'a str,
            model: &'a str,
            fallback_reason: Option<&'a str>,
            #[serde(flatten)]
            usage: Option<Usage>,
            needs_action: bool,
            noise: Option<&'a str>,
            priority: Priority,
            due: Option<NaiveDate>,
            amounts: Vec<String>,
            warnings: Vec<String>,
            source: String,
            task_hash: &'a str,
            created: &'a str,
        }
        let plan = self.plan;
        let mut body =
            format!("# Plan: {}\n\n## 1. Task Analysis\n\n{}\n", self.stem, line(&plan.summary, 2000));
        list(&mut body, "What is asked:", "- ", &plan.asks);
        list(&mut body, "## 2. Step-by-Step Plan", "1. ", &plan.steps);
        let risks: Vec<String> = plan.warnings.iter().chain(&plan.risks).cloned().collect();
        let none = ["None seen.".to_string()];
        list(&mut body, "## 3. Risks & Edge Cases", "- ", if risks.is_empty() { &none } else { &risks });
        list(&mut body, "## 4. Output Checklist", "- [ ] ", &plan.checklist);
        list(&mut body, "## Notes used", "- ", &plan.notes.iter().map(|note| link(note)).collect::<Vec<_>>());
        for (proposal, stem) in plan.drafts.iter().zip(self.draft_stems) {
            body.push_str(&first_words::section(stem, proposal.action.text().trim()));
        }
        let properties = Properties {
            status: &plan.status,
            usage: plan.usage,
            model: &plan.model,
            fallback_reason: plan.fallback_reason.as_deref(),
            needs_action: plan.needs_action,
            noise: plan.noise.as_deref(),
            priority: plan.priority,
            due: plan.due,
            amounts: lines(plan.amounts.iter()),
            warnings: lines(plan.warnings.iter()),
            source: self.source(),
            task_hash: &self.task.hash,
            created: self.created,
        };
        front_matter::render(&properties, &body)
    }

    pub fn review_note(&self) -> String {
        let (plan, task) = (self.plan, self.task);
        let drafts: Vec<String> = self.draft_stems.iter().map(|stem| link(stem)).collect();
        let mut body = format!("## Summary\n\n{}\n", line(&plan.summary, 2000));
        list(&mut body, "> [!warning] Check first", "> - ", &plan.warnings);
        _ = write!(body, "\n- Plan: [[{}_Plan]]\n", self.stem);
        for draft in &drafts {
            _ = writeln!(body, "- Draft: {draft}");
        }
        for earlier in &plan.covers {
            _ = writeln!(body, "- Also answers: {}", source_link(earlier));
        }
        if let Some(reply) = &plan.reply_to_paste {
            let why = match task.outside.as_ref().map(|outside| outside.source) {
                Some(Source::LinkedIn) => "LinkedIn offers no way to send messages, so paste this yourself.",
                _ => "There is no sure address or number to send this to, so paste it yourself.",
            };
            _ = write!(body, "\n## Reply to paste\n\n{why}\n\n{}", text::quote(reply));
        }
        body.push_str("\n## Original\n\n");
        if let Some(outside) = task.outside.as_ref().filter(|outside| !outside.sender().is_empty()) {
            _ = write!(body, "From {}\n\n", line(&outside.sender(), 200));
        }
        let shown = text::head(&task.words, REVIEW_CHARS);
        if !shown.is_empty() {
            body.push_str(&text::quote(shown));
        }
        if shown.len() < task.words.len() || !task.history.is_empty() {
            _ = write!(body, "\nThere is more in {}.\n", self.source());
        }
        let files: Vec<String> =
            task.outside.iter().flat_map(|outside| &outside.attachments).map(|f| link(f)).collect();
        list(&mut body, "Files:", "- ", &files);
        front_matter::render(&Request { kind: "review", drafts: Some(drafts), ..self.request(&[]) }, &body)
    }

    pub fn draft_note(&self, proposal: &Proposal, stem: &str) -> String {
        let (channel, words) = (proposal.action.channel(), text::inert(proposal.action.text().trim()));
        let mut request = Request {
            kind: "approval_request",
            action: Some(channel.action()),
            id: Some(Draft::id_for(channel, &self.task.identity())),
            risk_note: Some("Goes to an outside address once approved."),
            written_as: Some(stem),
            written_sha: Some(first_words::mark(&words)),
            send_at: self.plan.send_at,
            ..self.request(&proposal.warnings)
        };
        match &proposal.action {
            Action::Post(post) => {
                request.risk_note = Some("Is published under your name once approved.");
                (request.link, request.image) = (post.link.as_deref(), post.image.as_deref());
            }
            Action::Email(email) => {
                request.to = Some(email.to.iter().map(super::Address::as_str).collect());
                (request.cc, request.subject) = (filled(&email.cc), Some(&*email.subject));
                (request.in_reply_to, request.references) =
                    (email.in_reply_to.as_deref(), filled(&email.references));
                (request.attachments, request.gmail_thread) =
                    (filled(&email.attachments), email.gmail_thread.as_deref());
                request.mailbox = Some(&email.mailbox).filter(|mailbox| !mailbox.is_default());
            }
            Action::Chat(chat) => request.to = Some(vec![&chat.to]),
            Action::Event(meeting) => {
                request.risk_note = Some("Goes in your calendar, and to any guests, once approved.");
                (request.title, request.start, request.end) =
                    (line(&meeting.title, 200), Some(meeting.start), Some(meeting.end));
                (request.location, request.guests) = (meeting.location.as_deref(), filled(&meeting.guests));
            }
        }
        front_matter::render(&request, &(words + "\n"))
    }
}

fn source_link(stem: &str) -> String {
    names::link(&[names::SOURCE, stem].concat())
}

fn filled<T>(values: &[T]) -> Option<&[T]> {
    (!values.is_empty()).then_some(values)
}

fn lines<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    texts.map(|text| line(text, LINE_CHARS)).collect()
}

fn list(body: &mut String, heading: &str, bullet: &str, items: &[String]) {
    if items.is_empty() {
        return;
    }
    body.extend(["\n", heading, if bullet.starts_with('>') { "\n" } else { "\n\n" }]);
    for (number, item) in (1..).zip(items) {
        match bullet {
            "1. " => _ = write!(body, "{number}. "),
            _ => body.push_str(bullet),
        }
        body.extend([&line(item, LINE_CHARS), "\n"]);
    }
}
