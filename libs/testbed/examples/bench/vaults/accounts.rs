//! The commands that talk to a service, each to a server on loopback.

use super::desk::{Desk, ensure};
use super::inputs::Kind;
use super::table::Table;
use testbed::calendars;
use testbed::dovecot::Dovecot;
use testbed::gmail::Gmail;
use testbed::meta::{self, Webhook};
use testbed::telegram::Telegram;

pub fn rows(table: &mut Table) {
    let dovecots = table.each(|desk| Dovecot::serve(&mut desk.office));
    mailbox(table, "watcher-imap", |age, mail| dovecots[age].owner().receive(mail));
    let gmails = table.each(|desk| Gmail::serve(&mut desk.office));
    mailbox(table, "watcher-gmail", |age, mail| drop(gmails[age].receive(mail)));
    table.command("employee learn");

    table.each(|desk| calendars::google(&mut desk.office));
    table.row("Daily, idle: `watcher-calendar`", |desk, _| desk.run(&["watcher-calendar"]));

    // The bot would bring each waiting draft, a second apart.
    table.each(|desk| desk.empty_the_queue());
    let phones = table.each(|desk| Telegram::serve(&mut desk.office));
    table.row("`approve-telegram --once`, one message", |desk, age| {
        phones[age].say(&format!("Order flour, batch {}.", desk.number()));
        desk.run(&["approve-telegram --once"])
    });

    let webhooks = table.each(|desk| Webhook::listen(&desk.office));
    table.row("`watcher-whatsapp --listen`, one message", |desk, age| {
        let message = meta::text(&format!("wamid.{}", desk.number()), "Do you deliver on Sundays?");
        let post = || webhooks[age].post(&meta::delivery("messages", &[message]));
        desk.ask("watcher-whatsapp", || ensure(post() == Some(200), "refused"))
    });
    table.each(disconnect);
}

fn mailbox(table: &mut Table, watcher: &str, receive: impl Fn(usize, String)) {
    table.row(&format!("Daily, one mail: `{watcher}`"), |desk, age| {
        receive(age, desk.mail(Kind::Question));
        let tasks = desk.office.list("Needs_Action").len();
        let sample = desk.run(&[watcher])?;
        ensure(desk.office.list("Needs_Action").len() == tasks + 1, "no task").map(|()| sample)
    });
    table.row(&format!("Daily, idle: `{watcher}`"), |desk, _| desk.run(&[watcher]));
}

/// So that no later row waits for a server that has gone, or plans these tasks.
fn disconnect(desk: &mut Desk) {
    for key in ["IMAP_HOST", "IMAP_PORT", "IMAP_USER", "IMAP_PASS", "GMAIL_OAUTH_ENABLED", "GMAIL_TOKEN_JSON"]
    {
        desk.office.unset(key);
    }
    desk.office.ok("agent");
}
