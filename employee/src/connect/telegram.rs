//! `employee connect telegram`: the bot's token, and the person who sends it a one-time code.

use super::store::Store;
use crate::ask;
use runner::{Context, Error, Result};
use serde_json::json;
use std::time::{Duration, Instant};
use telegram::{Bot, Event, Message, OWNER, TOKEN};

const STEPS: &str = "In Telegram, send /newbot to @BotFather, and copy the token that it gives you.\n\
    Your drafts, and the messages that they answer, will pass through Telegram's servers.";
const PATIENCE: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_secs(20);

pub fn connect(context: &Context) -> Result<()> {
    let (report, store) = (context.report, Store::find(context)?);
    report.remark(STEPS);
    if context.dry_run {
        let place = store.path.display();
        report.result(
            format_args!("{TOKEN} and {OWNER} would be stored in {place}."),
            || json!({"event": "connected"}),
        );
        return Ok(());
    }
    let token = ask::secret("Bot token")?;
    let bot = Bot::new(&context.settings, token.clone().into())?;
    let (name, code) = (bot.name()?, one_time_code()?);
    report.remark(format!("Open https://t.me/{name}?start={code} or send @{name} this code: {code}"));
    let owner = sender_of(&bot, &code)?;
    bot.send(owner, &Message::plain("Connected. Your drafts will come here."))?;
    store.save(context, &[(TOKEN.into(), token), (OWNER.into(), owner.to_string())])?;
    report.result(
        format_args!("@{name} obeys only you ({owner}). Next: start or restart `employee orchestrator`."),
        || json!({"event": "connected", "bot": name, "owner": owner}),
    );
    Ok(())
}

/// Anyone can write to a bot, so the code is too long to guess.
fn one_time_code() -> Result<String> {
    let random = getrandom::u64().map_err(|error| {
        Error::failed(format!("this computer gave no random number: {error}. Try again."))
    })?;
    Ok(format!("{:010}", random % 10_000_000_000))
}

fn sender_of(bot: &Bot, code: &str) -> Result<i64> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        let Some(update) = bot.next_update(POLL)? else { continue };
        bot.acknowledge(&update)?;
        if let (Some(person), Some(Event::Said(said))) = (update.person, update.event)
            && said.text.trim_start_matches("/start").trim() == code
        {
            return Ok(person);
        }
    }
    Err(Error::failed(
        "the code did not reach the bot in ten minutes, so nothing was stored. Run this again.",
    ))
}
