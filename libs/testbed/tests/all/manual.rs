//! The manual is true. `UPDATE=1` rewrites the command reference.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use testbed::{Office, workspace};

fn files(ending: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let skipped = ["target", "node_modules", "dist", "vault", "testbed", "tests", ".git"];
    let walk = walkdir::WalkDir::new(workspace()).min_depth(1).into_iter();
    let walk = walk.filter_entry(move |entry| !skipped.iter().any(|name| entry.file_name() == *name));
    let paths = walk
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(move |path| path.to_string_lossy().ends_with(ending));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn page(name: &str) -> String {
    fs::read_to_string(workspace().join("docs").join(name)).unwrap()
}

/// The lines of its `sh` blocks.
fn script(page: &str) -> String {
    page.split("```sh\n").skip(1).filter_map(|block| block.split("```").next()).collect()
}

/// A section for this command, and for each below it.
fn reference(office: &Office, command: &str) -> String {
    let help = office.ok(&format!("env COLUMNS=10000 {command} -h")).out;
    let (mut rows, mut below) = (String::new(), Vec::new());
    for (heading, entries) in help.split("\n\n").filter_map(|paragraph| paragraph.split_once(":\n")) {
        for (name, about) in
            entries.lines().map(|entry| entry.trim().split_once("  ").unwrap_or((entry.trim(), "")))
        {
            match heading {
                "Commands" => below.extend((name != "help").then_some(name)),
                _ if heading == "Shared options"
                    || name.ends_with("--help")
                    || name.ends_with("--version") => {}
                _ => rows += &format!("| `{name}` | {} |\n", about.trim().replace('|', "\\|")),
            }
        }
    }
    below.extend(
        help.split("runs one of: ").skip(1).flat_map(|names| names.trim_end_matches(['.', '\n']).split(", ")),
    );
    let table = if rows.is_empty() { rows } else { format!("\n| Argument | Meaning |\n|---|---|\n{rows}") };
    let own = format!("\n## `{command}`\n\n{}.\n{table}", help.lines().next().unwrap().trim_end_matches('.'));
    below.iter().fold(own, |all, name| all + &reference(office, &format!("{command} {name}")))
}

#[test]
fn the_command_reference_is_the_programs_own_help() {
    let title = "# Commands\n\nEvery command also takes [`--vault`, `--json` and `--dry-run`](settings.md). This page is made from `--help`.\n";
    let expected = title.to_string() + &reference(&Office::new(), "employee");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(workspace().join("docs/commands.md"), &expected).unwrap();
    }
    assert!(page("commands.md") == expected, "run `UPDATE=1 cargo test manual`");
}

/// The quoted words that look like `SMTP_HOST`.
fn settings_in(text: &str, quote: char) -> BTreeSet<String> {
    let is_setting = |word: &&str| {
        word.trim_matches('_') == *word
            && word.contains('_')
            && word.starts_with(|c: char| c.is_ascii_uppercase())
            && word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
    };
    text.split(quote).filter(is_setting).map(String::from).collect()
}

#[test]
fn the_settings_page_names_every_setting_and_no_other() {
    let code: String =
        files(".rs").map(|(_, code)| code.split("#[cfg(test)]").next().unwrap().to_string()).collect();
    let (read, listed) = (settings_in(&code, '"'), settings_in(&page("settings.md"), '`'));
    let services: BTreeSet<_> = listed.iter().filter_map(|name| name.split('_').next()).collect();
    // Set by the programs themselves, or for another product's.
    let internal = [
        "CLAUDE_CO",
        "EMPLOYEE_CLOCK",
        "EMPLOYEE_CRASH",
        "EMPLOYEE_SUPERVISED",
        "GMAIL_ADDRESS",
        "GMAIL_HAS",
        "GMAIL_READ_ONLY",
    ];
    let is_ours = |name: &&String| {
        services.contains(name.split('_').next().unwrap())
            && !internal.iter().any(|start| name.starts_with(start))
    };
    assert_eq!(read.difference(&listed).filter(is_ours).collect::<Vec<_>>(), [""; 0], "not on the page");
    assert_eq!(listed.difference(&read).collect::<Vec<_>>(), [""; 0], "not in the code");
}

#[test]
fn the_handbook_page_names_every_property_and_no_other() {
    let code = fs::read_to_string(workspace().join("vault-core/src/notes/handbook.rs")).unwrap();
    let fields = code.split("pub struct Handbook {").nth(1).unwrap().split("#[serde(skip)]").next().unwrap();
    let read: BTreeSet<_> = fields
        .lines()
        .filter(|line| line.ends_with(','))
        .filter_map(|line| line.split(": ").next()?.rsplit(' ').next())
        .collect();
    let page = page("handbook.md");
    let first_cells = page.lines().filter_map(|row| row.strip_prefix("| `")?.split('|').next());
    assert_eq!(
        first_cells
            .flat_map(|cell| cell.split('`').step_by(2))
            .filter(|name| name.trim() != "")
            .collect::<BTreeSet<_>>(),
        read
    );
}

#[test]
fn every_command_that_a_page_names_is_understood() {
    let (office, mut commands) = (Office::new(), BTreeSet::new());
    for (_, page) in files(".md") {
        let (script, prose) =
            (script(&page).replace("\\\n", ""), page.split("```").step_by(2).collect::<String>());
        let named = script.lines().chain(prose.split('`').skip(1).step_by(2));
        let commands_here =
            named.filter_map(|line| line.split(" #").next()?.trim().strip_prefix("employee "));
        commands.extend(
            commands_here
                .filter(|rest| !rest.starts_with(char::is_uppercase) && !rest.contains('…'))
                .map(String::from),
        );
    }
    assert!(commands.len() > 50);
    for command in commands {
        let ran = office.run(&format!(
            "employee {} --help",
            command.replace("DATE", "2027-01-31").replace(['[', ']'], "")
        ));
        assert!(ran.code == 0 || ran.err.contains("value"), "employee {command}\n{}", ran.err);
    }
}

#[test]
fn the_pages_scripts_run() {
    let office = Office::bare(&std::env::temp_dir(), "laptop");
    let setting_up = ["make ", "employee connect", "employee service", "employee approve --review"];
    let scripts =
        ["getting-started.md", "calendars.md", "history.md"].map(|name| script(&page(name))).concat();
    let lines: Vec<_> =
        scripts.lines().filter(|line| !setting_up.iter().any(|start| line.starts_with(start))).collect();
    office.shell(&lines.join("\n")).says("[SIMULATED]").says("Verified").says("To erase:");
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in files(".md") {
        let links = page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"));
        for link in links {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name("").join(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            let slug = |heading: &str| {
                heading
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(anchor.is_empty() || has_heading(), "{}: {link}", path.display());
        }
    }
}
