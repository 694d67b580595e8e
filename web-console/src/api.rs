//! The HTTP API. `assets/openapi.json` describes it.

use crate::app::App;
use crate::exchange::{Request, Response};
use runner::{Provider, Result};
use serde_json::{Map, Value, json};
use std::io::Read;
use vault_core::{Folder, text, time};

const MOST_ITEMS: usize = 200;
pub const MAX_MESSAGE_CHARS: usize = 20_000;

pub fn service() -> Response {
    let rules = [
        "Nothing goes out unapproved",
        "Payments, deletions and deployments are flagged for the owner",
        "Secrets are never revealed",
    ];
    Response::json(
        json!({"status": "running", "service": "AI Employee", "version": env!("CARGO_PKG_VERSION"), "constitutional_rules": rules}),
    )
}

pub fn health(app: &App) -> Result<Response> {
    let has_model = !app.settings.providers()?.is_empty();
    Ok(Response::json(
        json!({"status": "healthy", "timestamp": time::now().timestamp(), "api_key_configured": has_model}),
    ))
}

pub fn status(app: &App) -> Result<Response> {
    let mut counts = Map::new();
    for folder in ["Inbox", "Needs_Action", "Pending_Approval", "Approved", "Rejected", "Done", "Briefings"] {
        counts.insert(folder.into(), app.size(folder)?.into());
    }
    let providers = app.settings.providers()?;
    let engine = |kinds: [Provider; 2]| json!({"configured": kinds.iter().any(|kind| providers.contains(kind)), "purpose": "Plans, drafts and chat"});
    Ok(Response::json(json!({
        "status": "ok", "vault_path": app.vault.root().to_string_lossy(), "total_items": counts.values().filter_map(Value::as_u64).sum::<u64>(), "counts": counts,
        "ai_engines": {"openai": engine([Provider::OpenAi, Provider::Local]), "claude": engine([Provider::Anthropic, Provider::Claude])},
    })))
}

/// Newest first.
fn items(app: &App, folder: Folder) -> Result<Vec<Value>> {
    let names = app.vault.list(folder.name())?.into_iter();
    let mut files: Vec<_> = names
        .filter_map(|name| {
            Some((app.vault.path(folder.file(&name)).symlink_metadata().ok().filter(|m| m.is_file())?, name))
        })
        .collect();
    files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    let describe = |(metadata, name): (std::fs::Metadata, String)| {
        let mut start = Vec::new();
        std::fs::File::open(app.vault.path(folder.file(&name)))
            .ok()?
            .take(1200)
            .read_to_end(&mut start)
            .ok()?;
        let (preview, modified) =
            (String::from_utf8_lossy(&start), time::iso(metadata.modified().ok()?.into()));
        Some(
            json!({"filename": name, "file": name, "preview": text::head(&preview, 300), "size": metadata.len(), "modified": modified}),
        )
    };
    Ok(files.into_iter().take(MOST_ITEMS).filter_map(describe).collect())
}

pub fn needs_action(app: &App) -> Result<Response> {
    Ok(Response::json(json!({"count": app.size("Needs_Action")?, "items": items(app, Folder::NeedsAction)?})))
}

/// The agent has ranked everything already, so this calls no model.
pub fn triage(app: &App) -> Result<Response> {
    let (queue, inbox, tasks) = (app.queue.read(&app.vault)?, app.size("Inbox")?, app.size("Needs_Action")?);
    let decisions = queue.iter().take(10).map(|waiting| {
        format!(
            "Decide {} ({}): {}",
            waiting.item.name,
            waiting.priority().name(),
            overview::title(&waiting.item)
        )
    });
    let runs = [
        (inbox, "Run watcher-inbox for the files in Inbox/."),
        (tasks, "Run agent for the tasks in Needs_Action/."),
    ];
    let recommendations: Vec<String> = decisions
        .chain(runs.into_iter().filter(|(items, _)| *items > 0).map(|(_, step)| step.into()))
        .collect();
    Ok(Response::json(json!({
        "timestamp": time::iso(time::now()), "engine": "agent", "inbox_items": items(app, Folder::Inbox)?, "needs_action_items": items(app, Folder::NeedsAction)?,
        "recommendations": recommendations, "counts": {"inbox": inbox, "needs_action": tasks, "pending_approval": queue.len()},
    })))
}

/// The body, if its field `key` is text that fits. The error is the refusal.
pub fn body_with(request: &Request, key: &str) -> Result<Value, Response> {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    match body[key].as_str().map(|text| text.trim().chars().count()) {
        None | Some(0) => Err(Response::refusal(422, format!("Send a JSON object with text in `{key}`."))),
        Some(length) if length > MAX_MESSAGE_CHARS => {
            Err(Response::refusal(413, format!("`{key}` is longer than {MAX_MESSAGE_CHARS} characters.")))
        }
        Some(_) => Ok(body),
    }
}

pub fn reason(app: &App, request: &Request) -> Result<Response> {
    let body = match body_with(request, "item_content") {
        Ok(body) => body,
        Err(refusal) => return Ok(refusal),
    };
    let told = crate::chat::ask(app, &json!({"item": body["item_content"]}))?;
    let mut reasoning = json!({"success": true, "reasoning": told["response"], "model": told["model"], "engine": told["engine"]});
    match told["tokens"].as_u64().filter(|tokens| *tokens > 0) {
        Some(tokens) => reasoning["tokens_used"] = tokens.into(),
        None => reasoning["mock"] = true.into(),
    }
    Ok(Response::json(reasoning))
}
