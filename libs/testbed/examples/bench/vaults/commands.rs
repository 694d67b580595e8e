//! The commands that an owner runs now and then.

use super::inputs::Kind;
use super::table::Table;
use crate::exports::chat;
use testbed::{calendars, samples};

pub fn rows(table: &mut Table) {
    table.each(|desk| {
        let day = calendars::thursday().format("%Y%m%d");
        let event = format!("UID:1|SUMMARY:Tasting|DTSTART:{day}T100000Z|DTEND:{day}T110000Z");
        desk.office.write("Calendars/work.ics", calendars::ics(&[&event]));
        desk.office.write("../prices.csv", "Item,Price\nRye loaf,4\n");
    });
    for line in [
        "employee init",
        "employee agenda --days 31",
        "employee filed",
        "employee doctor",
        "employee sender",
        "employee repair",
        "employee service install --dry-run",
        "employee connect claude --dry-run",
        "ceo-briefing",
        "agent --check",
        "post-approved --check",
        "document-text prices.csv",
    ] {
        table.command(line);
    }
    for (line, before) in [("employee pause", "employee resume"), ("employee resume", "employee pause")] {
        table.row(&format!("`{line}`"), |desk, _| desk.prepare(&[before]).and_then(|()| desk.run(&[line])));
    }
    table.row("`employee bring-back NAME`", |desk, _| {
        let task = desk.take(Kind::Newsletter)?;
        desk.run(&[&format!("employee bring-back {task}")])
    });
    table.row("`agent --preview NAME`", |desk, _| {
        let task = desk.drop_mail(Kind::Question);
        desk.prepare(&["watcher-inbox"])?;
        desk.run(&[&format!("agent --preview {task}")])
    });
    decisions(table);
    imports(table);
    table.row("`orchestrator`, until it watches", |desk, _| {
        desk.office.write("../said", "");
        let mut running = None;
        desk.time(|| {
            running = Some(desk.office.serve("orchestrator"));
            desk.office.hears("Watching");
            Ok(())
        })
    });
}

fn decisions(table: &mut Table) {
    for line in [
        "approve --show NAME",
        "approve --reject NAME",
        "approve --done NAME",
        "approve --snooze 2099-01-31 NAME",
        "approve --redraft NAME shorter",
    ] {
        table.row(&format!("`{line}`"), |desk, _| {
            let name = desk.draft()?;
            desk.run(&[&line.replace("NAME", &name)])
        });
    }
    table.row("`approve --undo NAME`", |desk, _| {
        let name = format!("undone_{}.md", desk.number());
        desk.office.approve(&name, &samples::mail_draft("", &name));
        desk.run(&[&format!("approve --undo {name}")])
    });
}

fn imports(table: &mut Table) {
    table.row("`watcher-whatsapp --import`, 100 messages", |desk, _| {
        let question = format!("[1/31/21, 9:00:00 AM] Jo Doe: And order {}?\n", desk.number());
        desk.office.write("../chat.txt", chat(&mut desk.random, 99) + &question);
        desk.run(&["watcher-whatsapp --import chat.txt --me 'Sam Lee'"])
    });
    table.row("`watcher-linkedin --import`, one message", |desk, _| {
        let (n, at) = (desk.number(), chrono::Utc::now().format("%F %T UTC"));
        let heading =
            "CONVERSATION ID,CONVERSATION TITLE,FROM,SENDER PROFILE URL,TO,DATE,SUBJECT,CONTENT,FOLDER";
        let message = format!("{n},,Jo Doe,,Sam Lee,{at},,Is order {n} ready?,INBOX");
        desk.office.write("../messages.csv", format!("{heading}\n{message}\n"));
        desk.run(&["watcher-linkedin --import messages.csv --me 'Sam Lee'"])
    });
    table.each(|desk| desk.office.ok("agent"));
}
