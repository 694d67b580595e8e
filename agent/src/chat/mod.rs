//! One turn of the console's chat, read from standard input.

mod filter;

use crate::background::Background;
use crate::office::Office;
use crate::order::Order;
use crate::planner::Planner;
use crate::prompt::Prompt;
use crate::skills::Skill;
use crate::{budget, privacy};
use filter::Verdict;
use reader::{Author, Medium, Message, Reading};
use runner::{Context, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use vault_core::log::Event;
use vault_core::moves::Intake;
use vault_core::{Batch, Folder, names, text, time};

/// Starts the name of a task that the filter has flagged.
pub const FLAGGED: &str = "chat_flagged";

#[derive(Deserialize)]
struct Text {
    text: String,
}

pub fn run(context: &Context) -> Result<()> {
    let vault = context.vault()?;
    let office = Office::open(&vault, &context.settings)?;
    let turn: Value = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|error| Error::usage(format!("--chat reads one JSON object: {error}.")))?;
    let read = |author, text| {
        reader::read(&Message {
            author,
            subject: "",
            text,
            written: office.today,
            today: office.today,
            date_order: office.date_order(),
            automated: false,
        })
    };
    let typed = turn["message"].as_str().unwrap_or_default();
    let message = &privacy::mask(typed);
    let mut told = json!({"event": "answer", "decision": "allow", "message": message, "model": "none", "engine": "code"});
    let add_task = |kind: &str, message: &str| -> Result<String> {
        let (_role, mut intake) = (vault.take_role(Folder::Inbox)?, Intake::new(&vault, "chat"));
        let name = intake.owners_text(
            &format!("{kind}_{}", time::compact(time::now())),
            format!("{message}\n"),
            None,
        );
        intake.commit().map(|()| name)
    };
    let reading = read(Author::Owner, message);
    let is_letter = Order::read(&vault, || office.contacts(), message).is_some();
    let wants_a_draft =
        is_letter || reading.post.is_some() && !message.ends_with('?') || filter::orders_work(message);
    match (
        turn["item"].as_str(),
        filter::judge(
            message,
            !reading.amounts.is_empty(),
            reading.suspected_fraud && !message.ends_with('?'),
        ),
    ) {
        (Some(item), _) => {
            let outsider = Author::Outsider { name: "", address: "", medium: Medium::Mail };
            answer(context, &office, &turn, describe(read(outsider, item)), &mut told)?;
        }
        (_, Verdict::Block(help)) => (told["decision"], told["response"]) = ("block".into(), help.into()),
        // What a letter asks of its reader is no order to the assistant.
        (_, Verdict::Flag(what)) if !is_letter => {
            let task = add_task(FLAGGED, message)?;
            let response = format!(
                "That is {what}, which I never make. It waits for you in the queue: {}",
                names::link(names::stem(&task))
            );
            (told["decision"], told["response"], told["task"]) =
                ("flag".into(), response.into(), task.into());
        }
        _ if wants_a_draft => {
            // A booking code that the owner wants sent must not be masked.
            let task = add_task("chat", typed)?;
            let response = format!(
                "It is in the queue as {}. Nothing goes out until you approve.",
                names::link(names::stem(&task))
            );
            (told["response"], told["task"]) = (response.into(), task.into());
        }
        _ => answer(context, &office, &turn, list(&turn["facts"]), &mut told)?,
    }
    context.report.fact(told["response"].as_str().unwrap_or_default(), || told.clone());
    if told["task"].is_string() { crate::pass::run(context, false) } else { Ok(()) }
}

/// With the model if there is one, else with `fallback`.
fn answer<'a>(
    context: &'a Context,
    office: &'a Office<'a>,
    turn: &Value,
    fallback: String,
    told: &mut Value,
) -> Result<()> {
    told["response"] = fallback.into();
    let planner = Planner::new(office, &context.settings)?;
    if planner.models.is_none() || context.dry_run {
        return Ok(());
    }
    let asked = planner
        .ask::<Text>(&Prompt::new(office, Skill::Chat, None, &Background::default(), turn.clone()).question);
    if let Some(answered) = asked.answer.ok().filter(|answered| !answered.value.text.trim().is_empty()) {
        (told["response"], told["model"], told["engine"]) =
            (answered.value.text.into(), answered.model.into(), answered.provider.into());
        told["tokens"] = asked.usage.tokens().into();
    }
    let mut batch = Batch::default();
    batch.log(Event::new(budget::EVENT, json!(asked.usage)));
    office.vault.commit(batch)
}

fn list(facts: &Value) -> String {
    let line = |fact: &Value| {
        let note = fact["note"].as_str()?.trim_end_matches(".md");
        Some(format!(
            "- {} {}",
            text::line(fact["text"].as_str()?.trim_start_matches(['#', '>', '-', '*', ' ']), 300),
            names::link(&format!("{note}|{}", names::task_of(names::base(note))))
        ))
    };
    let lines: Vec<String> = facts.as_array().into_iter().flatten().filter_map(line).collect();
    if lines.is_empty() {
        "I found nothing about that in the vault.".into()
    } else {
        format!("This is what the vault holds:\n\n{}", lines.join("\n"))
    }
}

fn describe(reading: Reading) -> String {
    let points = reading
        .warnings
        .iter()
        .map(|warning| format!("- Warning: {warning}"))
        .chain(reading.steps.iter().map(|step| format!("- {step}")));
    format!("{}\n\n{}", reading.summary, points.collect::<Vec<_>>().join("\n"))
}
