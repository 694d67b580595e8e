//! Chat. This finds the facts and keeps the record; the agent filters, answers and drafts.

use crate::api::{MAX_MESSAGE_CHARS, body_with};
use crate::app::App;
use crate::exchange::{Request, Response};
use crate::{markdown, pages};
use runner::{Error, Result};
use serde_json::{Value, json};
use vault_core::notes::Task;
use vault_core::{Batch, Folder, hash, names, text, time};

const FOLDER: &str = "Conversation_Logs";
const OWNER: &str = "owner";
const FACTS: usize = 5;
const BILLS: [&str; 7] = ["invoice", "bill", "pay", "payment", "overdue", "owe", "renewal"];

pub fn ask(app: &App, question: &Value) -> Result<Value> {
    let told = runner::tell_sibling(&app.vault, "agent", &["--chat"], &question.to_string())?;
    let drafts: Vec<Value> =
        told.iter().filter_map(|object| object["drafts"].as_array()).flatten().cloned().collect();
    let mut answer = told
        .into_iter()
        .find(|object| object["event"] == "answer")
        .ok_or_else(|| Error::later("The agent gave no answer. Ask again."))?;
    answer["drafts"] = drafts.into();
    Ok(answer)
}

/// What is due or waits, if the question is about that, and then what a search finds.
fn facts(app: &App, message: &str) -> Result<Vec<Value>> {
    let has = |words: &str| words.split(' ').any(|word| text::has_phrase(message, word));
    let (about_money, clock) = (has("owe owed owing bills pay invoices"), app.clock()?);
    let (mut facts, mut listed) = (Vec::new(), std::collections::HashSet::new());
    if about_money || has("due deadline deadlines waiting waits urgent pending agenda todo") {
        let (queue, last) = (
            app.queue.read(&app.vault)?,
            clock.today() + chrono::Days::new(if has("week") { 7 } else { 14 }),
        );
        let dated = overview::Due::soon(&app.vault, clock, &queue)?
            .into_iter()
            .filter(|due| due.day <= last)
            .map(|due| (due.path, format!("{}, due {}", due.what, due.day.format("%A %-d %B"))));
        let waiting = queue.iter().map(|w| {
            (
                Folder::Pending.file(&w.item.name),
                format!("{} ({})", overview::title(&w.item), w.priority().name()),
            )
        });
        for (note, what) in dated.chain(waiting).take(100) {
            let stem = names::task_of(names::base(&note));
            let plan = app.vault.read(&vault_core::moves::plan_path(stem))?.unwrap_or_default();
            let properties: Value = vault_core::notes::front_matter::split(&String::from_utf8_lossy(&plan))
                .0
                .and_then(|yaml| vault_core::notes::front_matter::parse(yaml).ok())
                .unwrap_or_default();
            let sums: Vec<&str> =
                properties["amounts"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            let is_bill = || {
                let task = Task::filed(&app.vault, stem);
                let said = task.map(|task| {
                    format!("{} {}", task.outside.map(|mail| mail.subject).unwrap_or_default(), task.words)
                });
                !sums.is_empty()
                    && BILLS.iter().any(|word| text::has_phrase(said.as_deref().unwrap_or_default(), word))
            };
            if listed.insert(stem.to_string()) && (!about_money || is_bill()) {
                let warned = if properties["warnings"].as_array().is_some_and(|all| !all.is_empty()) {
                    " It has a warning."
                } else {
                    ""
                };
                facts.push(json!({"note": note, "text": format!("{what}: {}.{warned}", sums.join(", ")).replace(": .", ".")}));
            }
        }
    }
    if facts.len() > 2 * FACTS {
        let more = facts.split_off(2 * FACTS).len();
        facts
            .push(json!({"note": "Dashboard.md", "text": format!("At least {more} more are in the queue.")}));
    }
    let room = if facts.is_empty() { FACTS } else { 0 };
    facts.extend(
        app.notes
            .find(message, 2 * room)?
            .into_iter()
            .filter(|passage| !passage.note.starts_with("Skills/"))
            .take(room)
            .map(|passage| json!({"note": passage.note, "text": passage.text})),
    );
    Ok(facts)
}

fn log_path(person: &str) -> String {
    format!("{FOLDER}/{}.md", names::safe_stem(person))
}

fn turns(app: &App, path: &str) -> Result<Vec<Value>> {
    let bytes = app.vault.read(path)?.unwrap_or_default();
    let (log, mut turns) = (String::from_utf8_lossy(&bytes), Vec::new());
    let mut rest = &*log;
    while let Some(((message, _), (response, after))) =
        text::unquote(rest).and_then(|first| Some((first, text::unquote(first.1)?)))
    {
        if let [at, id, decision] = rest
            .trim_start()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("## ")
            .split(" · ")
            .collect::<Vec<_>>()[..]
        {
            turns.push(json!({"timestamp": at, "conversation_id": id, "constitutional_decision": decision, "message": message, "response": response}));
        }
        rest = after;
    }
    Ok(turns)
}

fn converse(app: &App, person: &str, conversation: &str, message: &str) -> Result<Value> {
    let (path, conversation) = (log_path(person), names::safe_stem(conversation).replace('·', "_"));
    let mut earlier = turns(app, &path)?;
    earlier.retain(|turn| turn["conversation_id"] == conversation);
    let earlier: Vec<Value> = earlier
        .iter()
        .rev()
        .take(2)
        .rev()
        .map(|turn| json!({"owner": turn["message"], "you": turn["response"]}))
        .collect();
    let told = ask(app, &json!({"message": message, "facts": facts(app, message)?, "earlier": earlier}))?;
    let said = |key: &str| told[key].as_str().unwrap_or_default();
    let drafts = told["drafts"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .filter(|draft| names::task_of(draft) == names::stem(said("task")));
    let response = drafts.fold(said("response").to_string(), |text, draft| {
        format!("{text}\n\nDraft: {}", names::link(names::stem(draft)))
    });
    let mut batch = Batch::default();
    let record = format!(
        "## {} · {conversation} · {}\n\n{}\n{}\n",
        time::iso(time::now()),
        said("decision"),
        text::quote(said("message")),
        text::quote(&response)
    );
    batch.add_to_memory(&path, &record);
    app.vault.commit(batch)?;
    Ok(
        json!({"response": response, "conversation_id": conversation, "constitutional_decision": said("decision"), "logged": !app.vault.dry_run()}),
    )
}

pub fn from_program(app: &App, request: &Request) -> Result<Response> {
    let body = match body_with(request, "message") {
        Ok(body) => body,
        Err(refusal) => return Ok(refusal),
    };
    let field = |key: &str| body[key].as_str().filter(|value| !value.trim().is_empty());
    let conversation = field("conversation_id").map_or_else(hash::unique, String::from);
    converse(app, field("student_id").unwrap_or(OWNER), &conversation, field("message").unwrap_or_default())
        .map(Response::json)
}

pub fn from_page(app: &App, request: &Request) -> Result<Response> {
    let message = text::head(request.field("words").trim(), MAX_MESSAGE_CHARS);
    if !message.is_empty() {
        converse(app, OWNER, "console", &message.replace("\r\n", "\n"))?;
    }
    Ok(Response::redirect("/chat", &[]))
}

pub fn page(app: &App) -> Result<Response> {
    let mut turns = turns(app, &log_path(OWNER))?;
    turns.drain(..turns.len().saturating_sub(20));
    turns
        .iter_mut()
        .for_each(|turn| turn["html"] = markdown::html(turn["response"].as_str().unwrap_or_default()).into());
    pages::render(app, "chat", json!({"turns": turns}))
}

/// By the person's id, or by a conversation's.
pub fn history(app: &App, id: &str) -> Result<Response> {
    let id = percent_encoding::percent_decode_str(id).decode_utf8_lossy();
    let mut found = turns(app, &log_path(&id))?;
    if found.is_empty() {
        for name in app.vault.list(FOLDER)? {
            found.extend(
                turns(app, &format!("{FOLDER}/{name}"))?
                    .into_iter()
                    .filter(|turn| turn["conversation_id"] == names::safe_stem(&id)),
            );
        }
    }
    Ok(Response::json(json!({"student_id": id, "total": found.len(), "conversations": found})))
}
