//! The commands that go over a vault's whole past.

use super::desk::{Desk, Outcome};
use super::history::FIRST_ITEM;
use super::inputs::{self, goods};
use super::mcp;
use super::table::{OLD, Table};
use std::collections::BTreeSet;
use std::path::Path;
use testbed::mcp::{Client, NEW};

pub const VERIFY: &str = "`evidence-pack verify`";
pub const FLOOR: &str = "`sha256sum` over the files that `verify` opens";

pub fn evidence(table: &mut Table) {
    table.command("evidence-pack trace today_0001");
    table.command("evidence-pack verify");
    let listed = table.each(|desk| list_verified_files(desk));
    table.row(FLOOR, |desk, age| {
        listed[age].clone().and_then(|()| desk.run(&["xargs -0a verified sha256sum"]))
    });
    table.once("`evidence-pack`", |desk, _| desk.run(&["evidence-pack --out pack.zip"]));
    table.once("`evidence-pack verify ZIP`", |desk, _| desk.run(&["evidence-pack verify pack.zip"]));
}

fn list_verified_files(desk: &Desk) -> Outcome<()> {
    desk.prepare(&["strace -f --seccomp-bpf -y -e trace=/^open -o opened evidence-pack verify"])?;
    let (opened, vault) = (desk.office.read("../opened"), desk.office.path(""));
    let paths = opened.lines().filter_map(|line| Some(line.strip_suffix('>')?.rsplit_once('<')?.1));
    let files: BTreeSet<&str> =
        paths.filter(|path| Path::new(path).starts_with(&vault) && Path::new(path).is_file()).collect();
    desk.office.write("../verified", Vec::from_iter(files).join("\0"));
    Ok(())
}

pub fn sync(table: &mut Table) {
    table.once("`employee sync`, the first", |desk, _| {
        // A repack in the background would slow the rows that follow.
        let config =
            "[user]\nname = Sam\nemail = owner@bakery.test\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        desk.office.write("../.gitconfig", config);
        desk.prepare(&[
            "git init -q --bare -b main remote.git",
            "git init -q -b main vault",
            "git -C vault remote add origin ../remote.git",
        ])?;
        desk.run(&["employee sync"])
    });
    table.row("`employee sync`, after one item", |desk, _| {
        desk.take(inputs::Kind::Question)?;
        desk.run(&["employee sync"])
    });
}

/// Last, since they change a vault for good.
pub fn archive_and_forget(table: &mut Table) {
    table.ages = OLD..OLD + 1;
    let before = chrono::Utc::now().date_naive() - chrono::Days::new(30);
    table.once("`employee archive`, all but 30 days", |desk, _| {
        desk.run(&[&format!("employee archive --before {before}")])
    });
    let mut clients = table.each(|desk| Client::start(&desk.office, NEW));
    let mut search = |desk: &mut Desk, age: usize| {
        let query = goods(&mut desk.random);
        desk.ask("mcp-server", || mcp::search(&mut clients[age], &query))
    };
    table.once("Archived: the first search", &mut search);
    table.row("Archived: MCP `search_notes`", search);
    clients.into_iter().for_each(|client| drop(client.end()));
    table.row("Archived: `evidence-pack trace` of the oldest item", |desk, _| {
        desk.run(&[&format!("evidence-pack trace {FIRST_ITEM}")])
    });
    table.row("Archived: `evidence-pack verify`", |desk, _| desk.run(&["evidence-pack verify"]));
    table.once("`employee forget CONTACT --yes`", |desk, _| {
        desk.run(&[&format!("employee forget '{}' --yes", inputs::person(1).0)])
    });
    table.once("Forgotten: `evidence-pack verify`", |desk, _| desk.run(&["evidence-pack verify"]));
}
