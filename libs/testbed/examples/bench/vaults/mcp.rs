//! Each MCP tool.

use super::desk::{Outcome, ensure};
use super::inputs::{self, Kind, goods};
use super::table::Table;
use serde_json::{Value, json};
use testbed::mcp::{Client, NEW};

fn call(client: &mut Client, tool: &str, arguments: Value) -> Outcome<()> {
    let answer = client.request("tools/call", json!({"name": tool, "arguments": arguments}));
    ensure(answer["result"]["isError"] == false, &answer["result"]["content"][0]["text"])
}

pub fn search(client: &mut Client, query: &str) -> Outcome<()> {
    call(client, "search_notes", json!({"query": query}))
}

pub fn rows(table: &mut Table) {
    let mut clients = table.each(|desk| Client::start(&desk.office, NEW));
    let nothing = |_| json!({});
    type Arguments = fn(String) -> Value;
    let tools: [(&str, Arguments); _] = [
        ("list_waiting", nothing),
        ("read_status", nothing),
        ("read_calendar", nothing),
        ("update_dashboard", nothing),
        ("update_briefing", nothing),
        ("read_briefing", nothing),
        ("read_note", |_| json!({"path": "Done/_source_today_0001.md"})),
        ("search_notes", |words| json!({"query": words})),
        ("list_notes", |_| json!({"folder": "Done", "after": "_source_past_05"})),
        ("write_note", |words| json!({"path": "Notes/Log.md", "text": words})),
        ("add_task", |words| json!({"title": words})),
        ("propose_mail", |words| json!({"to": ["ada@example.test"], "subject": "Order", "text": words})),
        ("propose_post", |words| json!({"text": words})),
        ("propose_whatsapp", |words| json!({"to": "+44 7700 900123", "text": words})),
        ("propose_event", |words| json!({"title": words, "start": "2099-01-31"})),
    ];
    for (tool, arguments) in tools {
        table.row(&format!("MCP `{tool}`"), |desk, age| {
            let arguments = arguments(format!("{} {}", desk.number(), goods(&mut desk.random)));
            desk.ask("mcp-server", || call(&mut clients[age], tool, arguments))
        });
    }
    table.row("MCP `search_notes`, after a new note in `Knowledge/`", |desk, age| {
        let number = 5000 + desk.number();
        let ((path, text), query) = (inputs::knowledge(&mut desk.random, number), goods(&mut desk.random));
        desk.office.write(&path, text);
        desk.ask("mcp-server", || search(&mut clients[age], &query))
    });
    table.row("MCP `search_notes`, after a new note in `Done/`", |desk, age| {
        desk.take(Kind::Newsletter)?;
        let query = goods(&mut desk.random);
        desk.ask("mcp-server", || search(&mut clients[age], &query))
    });
    clients.into_iter().for_each(|client| drop(client.end()));
}
