//! From a case to its plan: code reads it first, and a model may improve on that.

use crate::background::Background;
use crate::budget::Budget;
use crate::case::Case;
use crate::meetings::Arrangement;
use crate::office::Office;
use crate::order::Order;
use crate::prompt::{Answer, Prompt};
use crate::skills::Skill;
use crate::{checks, offline, reply};
use model::{Answered, Asked, Models, Question, Unanswered};
use reader::Reading;
use runner::{Result, Settings};
use serde::de::DeserializeOwned;
use serde_json::json;
use vault_core::notes::{Action, Automated, Chat, Plan, Priority, Proposal, Source, Task, Usage};
use vault_core::text;

pub const NO_KEY: &str = "no_api_key";
pub const NOT_NEEDED: &str = "no model was needed";

pub struct Planner<'a> {
    pub office: &'a Office<'a>,
    pub models: Option<Models>,
    budget: Budget,
}

pub struct Planned {
    pub task: Task,
    pub plan: Plan,
    /// What left the machine.
    pub question: Option<Question>,
}

/// Everything that code settles before a model is asked.
pub struct Brief {
    plan: Plan,
    skill: Skill,
    /// The draft with no model.
    words: Option<String>,
    order: Option<Order>,
    arrangement: Option<Arrangement>,
    background: Background,
    /// `None` if no model is needed, or there is none.
    pub prompt: Option<Prompt>,
}

impl<'a> Planner<'a> {
    pub fn new(office: &'a Office<'a>, settings: &Settings) -> Result<Self> {
        Ok(Self {
            office,
            models: Models::from_settings(settings)?,
            budget: Budget::load(office.vault, &office.handbook)?,
        })
    }

    pub fn model_name(&self) -> &str {
        self.models.as_ref().map_or(offline::NO_MODEL, Models::name)
    }

    /// The case's own plan comes last.
    pub fn plan(&self, case: Case) -> Result<Vec<Planned>> {
        let unread =
            |task: Task, why| Planned { plan: offline::filed_unread(&task, why), task, question: None };
        if let Some(why) = &case.settled {
            return Ok(vec![unread(case.task, why)]);
        }
        // A call costs money, and a dry run would throw its answer away.
        let (plan, question) =
            self.think(&case, self.brief(&case, self.models.is_some() && !self.office.vault.dry_run())?);
        let replaced =
            case.absorbed.into_iter().map(|task| unread(task, "a newer message in its thread takes it up"));
        Ok(replaced.chain([Planned { task: case.task, plan, question }]).collect())
    }

    pub fn brief(&self, case: &Case, for_model: bool) -> Result<Brief> {
        let (office, task) = (self.office, &case.task);
        let mut reading = offline::read(office, case);
        let request = reading.meeting.take().filter(|_| skill(task, &reading) == Skill::Reply);
        let arrangement = Arrangement::of(office, case, request.as_ref())?;
        if let (Some(arrangement), Some(request), Some(reply)) = (&arrangement, &request, &mut reading.reply)
        {
            arrangement.fill(request, reply);
        }
        let is_for_calendar = task.outside.is_none() && arrangement.is_some();
        let order = (task.outside.is_none() && !is_for_calendar)
            .then(|| Order::read(office.vault, || office.contacts(), &task.words))
            .flatten();
        let (order, unaddressed) = order.map_or((None, None), |order| {
            order.map_or_else(|why| (None, Some(why)), |order| (Some(order), None))
        });
        let skill = if order.is_some() {
            Skill::Mail
        } else if unaddressed.is_some() || is_for_calendar {
            Skill::Plan
        } else {
            skill(task, &reading)
        };
        let words = match &order {
            Some(order) => Some(order.words()),
            None if skill == Skill::Post => reading.post.take(),
            None => reading.reply.take(),
        };
        let mut plan = Plan {
            covers: case.covers(),
            withdraws: case.nudges.clone(),
            ..offline::plan(office, task, reading)
        };
        let is_question = skill == Skill::Reply && words.is_some();
        if plan.noise.is_none() {
            plan.warnings.extend(checks::item(office, case, &plan.amounts)?.into_iter().chain(unaddressed));
            plan.needs_action |= !plan.warnings.is_empty();
        }
        let is_needed = for_model && needs_model(case, &plan, skill);
        let contact = order.as_ref().and_then(|order| order.contact.as_ref());
        let mut background = if is_needed || is_question {
            Background::of(office, case, contact, is_needed)?
        } else {
            Background::default()
        };
        plan.notes = background.notes();
        plan.fallback_reason = Some(if for_model { NOT_NEEDED } else { NO_KEY }.into());
        let mut more = order.as_ref().map_or(
            json!({}),
            |order| json!({"to": order.name, "attached": order.file.as_ref().map(|(thing, _)| thing)}),
        );
        if let Some(arrangement) = arrangement.as_ref().filter(|_| !is_for_calendar) {
            (more["calendar"], background.offered_days) = (arrangement.for_model(), arrangement.days(office));
        }
        let prompt = is_needed.then(|| Prompt::new(office, skill, Some(case), &background, more));
        Ok(Brief { plan, skill, words, order, arrangement, background, prompt })
    }

    /// Within the budget.
    pub fn ask<T: DeserializeOwned>(&self, question: &Question) -> Asked<T> {
        let refuse = |cause| Asked {
            answer: Err(Unanswered { cause, is_outage: false }),
            usage: Usage::default(),
            was_sent: false,
        };
        let Some(models) = &self.models else { return refuse(NO_KEY.into()) };
        let call = || {
            let asked = models.ask(question);
            let usage = asked.usage;
            (asked, usage)
        };
        self.budget.within(models.estimate(question), call).map_or_else(refuse, |(asked, _)| asked)
    }

    fn think(
        &self,
        case: &Case,
        Brief { mut plan, skill, mut words, order, arrangement, background, prompt }: Brief,
    ) -> (Plan, Option<Question>) {
        let (mut warnings, mut question) = (Vec::new(), None);
        if let Some(prompt) = prompt {
            let Asked { answer, usage, was_sent } = self.ask::<Answer>(&prompt.question);
            (plan.usage, question) = (was_sent.then_some(usage), was_sent.then_some(prompt.question));
            match answer {
                Ok(mut answered) => {
                    let drafted = if skill == Skill::Post {
                        answered.value.post.take()
                    } else {
                        answered.value.reply.take()
                    };
                    let drafted = drafted.filter(|words| !words.trim().is_empty());
                    if skill == Skill::Post && words.is_none() {
                        warnings.push(
                            "Your note did not clearly ask for a post. Check that it is meant to be public."
                                .into(),
                        );
                    }
                    warnings.extend(
                        drafted.iter().flat_map(|words| {
                            checks::claims(self.office, Some(case), &background, "", words)
                        }),
                    );
                    let times = arrangement.as_ref().zip(drafted.as_ref());
                    warnings.extend(times.and_then(|(times, words)| times.check(self.office, case, words)));
                    // The owner's order stands even if the model sees no need.
                    words = drafted.or(words.filter(|_| matches!(skill, Skill::Mail | Skill::FollowUp)));
                    adopt(&mut plan, answered);
                    plan.warnings.extend(prompt.left_out);
                }
                Err(Unanswered { cause, is_outage }) => {
                    (plan.fallback_reason, plan.awaits_model) = (Some(text::line(&cause, 400)), is_outage)
                }
            }
        }
        if let Some(words) = words.filter(|_| skill != Skill::Plan && plan.noise.is_none()) {
            warnings.extend(checks::wording(self.office, &words));
            warnings.retain(|warning| !plan.warnings.contains(warning));
            match self.propose(&case.task, order.as_ref(), &words) {
                Some(mut proposal) => {
                    proposal.warnings.extend(warnings);
                    plan.drafts.push(proposal);
                }
                None => (plan.reply_to_paste, _) = (Some(words), plan.warnings.extend(warnings)),
            }
        }
        arrangement.into_iter().for_each(|arrangement| arrangement.add_to(&mut plan));
        (plan, question)
    }

    /// `None` for an answer that this product cannot send.
    fn propose(&self, task: &Task, order: Option<&Order>, words: &str) -> Option<Proposal> {
        let signed = || reply::signed(words, &self.office.handbook.signature());
        match (&task.outside, order) {
            (_, Some(order)) => Some(order.proposal(signed())),
            (None, _) => Some(crate::post::proposal(self.office.vault, task, words)),
            (Some(mail), _) if matches!(mail.source, Source::Email | Source::FollowUp) => {
                reply::to_mail(mail, signed(), &self.office.own_addresses)
            }
            (Some(chat), _) if chat.source == Source::WhatsApp => {
                let known = || {
                    self.office
                        .contacts()
                        .all()
                        .iter()
                        .find(|contact| contact.name == chat.from)?
                        .phone
                        .as_deref()
                        .and_then(Chat::handle)
                };
                let to = Chat::handle(&chat.from).or_else(known)?;
                Some(Proposal {
                    action: Action::Chat(Chat { to, text: words.to_string() }),
                    warnings: Vec::new(),
                })
            }
            _ => None,
        }
    }
}

/// Only the owner's words become posts, and only a person who is not a suspect gets a reply.
fn skill(task: &Task, reading: &Reading) -> Skill {
    let Some(outside) = &task.outside else { return if reading.private { Skill::Plan } else { Skill::Post } };
    let is_robot = outside
        .automated
        .is_some_and(|kind| !outside.wanted || !matches!(kind, Automated::Bulk | Automated::Robot));
    match outside.source {
        Source::FollowUp => Skill::FollowUp,
        Source::File | Source::Reminder => Skill::Plan,
        _ if is_robot || reading.suspected_fraud => Skill::Plan,
        _ => Skill::Reply,
    }
}

fn needs_model(case: &Case, plan: &Plan, skill: Skill) -> bool {
    let Some(outside) = &case.task.outside else { return true };
    let is_empty = case.words().is_empty() && case.documents.is_empty() && skill == Skill::Plan;
    !(is_empty
        || plan.noise.is_some()
        || outside.automated == Some(Automated::OurBounce)
        || outside.source == Source::Reminder)
}

/// The model may add to what code found. It cannot hide an item, calm a pressing one or drop a warning.
fn adopt(plan: &mut Plan, Answered { value: answer, provider, model }: Answered<Answer>) {
    let filled = |lines: Vec<String>| lines.into_iter().filter(|line| !line.trim().is_empty()).take(12);
    (plan.status, plan.model, plan.fallback_reason) = (format!("{provider}_ok"), model, None);
    if !answer.summary.trim().is_empty() {
        plan.summary = answer.summary;
    }
    plan.warnings.extend(filled(answer.warnings));
    plan.needs_action = answer.needs_action || !plan.warnings.is_empty() || plan.priority == Priority::Urgent;
    plan.priority =
        if plan.priority <= Priority::High { plan.priority.min(answer.priority) } else { answer.priority };
    plan.due = plan.due.or(answer.due.and_then(|due| due.trim().parse().ok()));
    plan.steps = filled(answer.steps).collect();
    plan.risks = filled(answer.risks).collect();
    plan.checklist = filled(answer.checklist).collect();
}
