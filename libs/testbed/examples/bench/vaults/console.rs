//! The console's pages and routes.

use super::desk::{Desk, Outcome, ensure};
use super::inputs::{Kind, goods};
use super::table::Table;
use testbed::console::{Console, TOKEN};

const PAGES: [&str; 20] = [
    "/",
    "/health",
    "/console.css",
    "/console.js",
    "/icon.svg",
    "/openapi.json",
    "/queue",
    "/queue?item=queued_0.md",
    "/overview",
    "/briefings",
    "/filed",
    "/note?path=Done/_source_today_0001",
    "/trace?name=today_0001",
    "/chat",
    "/api/conversations/owner",
    "/api/vault/status",
    "/api/vault/triage",
    "/api/vault/needs-action",
    "/signin?token=TOKEN",
    "/search?q=GOODS",
];

const FORMS: [(&str, &str); 4] = [
    ("/task", "words=Order+more+GOODS"),
    ("/chat", "words=What+do+GOODS+cost"),
    ("/api/chat", r#"{"message": "What do GOODS cost?"}"#),
    ("/api/vault/reason", r#"{"item_content": "A customer asks for GOODS."}"#),
];

fn ask(desk: &Desk, console: &Console, path: &str, body: &str) -> Outcome {
    desk.ask("web-console", || {
        let (status, _) = console.as_owner(path, body);
        ensure(status < 400, format!("status {status}"))
    })
}

pub fn rows(table: &mut Table) {
    let consoles = table.each(|desk| Console::start(&desk.office));
    for page in PAGES {
        table.row(&format!("Console `GET {page}`"), |desk, age| {
            let path =
                page.replace("TOKEN", TOKEN).replace("GOODS", &goods(&mut desk.random).replace(' ', "+"));
            ask(desk, &consoles[age], &path, "")
        });
    }
    for (path, body) in FORMS {
        table.row(&format!("Console `POST {path}`"), |desk, age| {
            let body = body.replace("GOODS", &goods(&mut desk.random));
            ask(desk, &consoles[age], path, &body)
        });
    }
    table.row("Console `POST /decide`, approving", |desk, age| {
        let form = consoles[age].form(&desk.draft()?);
        ask(desk, &consoles[age], "/decide", &(form + "&act=approve"))
    });
    table.row("Console `POST /bring-back`", |desk, age| {
        let task = desk.take(Kind::Newsletter)?;
        ask(desk, &consoles[age], "/bring-back", &format!("name={task}"))
    });
}
