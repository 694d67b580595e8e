//! `employee connect model`: an engine, its key if it needs one, and a test call.

use super::check;
use super::store::Store;
use crate::ask;
use runner::{Context, Error, Provider, Result};
use serde_json::json;

pub const ENGINES: &str = "openai, anthropic, local, claude or qwen";

pub fn engine(typed: &str) -> Result<Provider, String> {
    Provider::named(&typed.to_lowercase()).ok_or(format!("Choose {ENGINES}"))
}

pub fn connect(context: &Context, chosen: Option<Provider>) -> Result<()> {
    let chosen = chosen.map_or_else(|| ask::until(&format!("Model ({ENGINES})"), "ENGINE", engine), Ok)?;
    let (store, name) = (Store::find(context)?, chosen.name());
    let mut settings = vec![("MODEL_PROVIDER".to_string(), name.to_string())];
    if !context.dry_run {
        // One in the environment would outrank a new one.
        if let Some(key) = chosen.key().filter(|key| std::env::var(key).unwrap_or_default().is_empty()) {
            let is_stored = context.settings.is_set(key);
            let keeping = if is_stored { ", or Enter to keep the stored one" } else { "" };
            match ask::secret(&format!("Your API key at {name}{keeping}")) {
                Err(_) if is_stored => {}
                typed => settings.push((key.into(), typed?)),
            }
        }
        // A key goes only to an endpoint from a source as high as its own, here the environment.
        let endpoints = ["OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"].into_iter().filter(|_| settings.len() > 1);
        let endpoints = endpoints.filter_map(|key| Some((key, context.settings.stored(key)?)));
        let mut agent = check::sibling(context, "agent", None);
        if check::show(context, &check::start("agent", agent.envs(settings.clone()).envs(endpoints))()) > 0 {
            return Err(Error::failed(
                "nothing was stored. Mend what failed, then run `employee connect model`.",
            ));
        }
        store.save(context, &settings)?;
    }
    context.report.result(
        format_args!("The agent drafts with {name}. That is stored in {}.", store.path.display()),
        || json!({"event": "connected", "model": name}),
    );
    Ok(())
}
