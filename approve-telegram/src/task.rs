//! A message to the bot becomes one task, however often Telegram delivers it.

use crate::desk::{Answer, Desk};
use runner::Result;
use serde_json::json;
use telegram::Said;
use vault_core::log::Key;
use vault_core::moves::{Arrival, Intake};
use vault_core::notes::Outside;
use vault_core::time::{self, When};
use vault_core::{Folder, hash};

const GREETING: &str = "Your drafts will come here. Anything that you write or forward to me becomes a task.";
const NO_COMMANDS: &str =
    "That is a command, so no task was made. To redraft, press Edit and answer that message.";
const NO_FILES: &str = "I take only text. Put a file in the vault's Inbox/ instead.";

pub fn take(desk: &Desk, said: &Said) -> Result<Answer> {
    match said.text.split_whitespace().next() {
        None => return Ok(Answer::plain(NO_FILES)),
        // Telegram sends this by itself when the chat is opened.
        Some("/start") => return Ok(Answer::plain(GREETING)),
        Some(word) if word.starts_with('/') && said.forwarded_from.is_none() => {
            return Ok(Answer::plain(NO_COMMANDS));
        }
        Some(_) => {}
    }
    let _only_watcher = desk.vault.take_role(Folder::Inbox)?;
    let (mut intake, key) = (Intake::new(desk.vault, "telegram"), Key::of(&["telegram", &said.identity]));
    let name = match intake.seen(key)? {
        Some(name) => name,
        None => {
            let name = add(&mut intake, said);
            intake.mark_seen(key, &name)?;
            intake.commit()?;
            desk.report.result(
                format_args!("[TASK] {name}"),
                || json!({"event": "telegram_task_ingested", "file": name}),
            );
            name
        }
    };
    Ok(Answer::plain(format!("Added as the task {name}. {}", if said.is_media { NO_FILES } else { "" })))
}

fn add(intake: &mut Intake, said: &Said) -> String {
    let wanted = format!("tg_{}_{}", time::compact(time::now()), &hash::task_hash(&said.text)[..6]);
    let Some(author) = said.forwarded_from.clone() else {
        return intake.owners_text(&wanted, format!("{}\n", said.text), None);
    };
    let facts = Outside {
        from_name: author,
        subject: "Forwarded in Telegram".into(),
        received: Some(When::Instant(time::now())),
        ..Outside::default()
    };
    intake.arrival(&wanted, Arrival { facts, words: said.text.clone(), ..Arrival::default() })
}
