//! The licences of what is built into the programs.

use crate::{Result, output, workspace};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

const NAMES: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];

/// A line for each crate, and then each text once, under the names of those that carry it.
pub fn all() -> Result<String> {
    let cargo = |line: &str| output(Command::new(env!("CARGO")).args(line.split(' ')).arg("--locked"));
    let linked = cargo("tree --workspace --exclude employee-testbed --edges normal --prefix none")?;
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --format-version 1 --filter-platform host-tuple")?)?;
    let mut notices =
        String::from("AI Employee is built with these crates. Their source is at crates.io.\n\n");
    let mut texts = BTreeMap::<String, BTreeSet<String>>::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if package["source"].is_null() || !linked.lines().any(|line| line.starts_with(&name)) {
            continue;
        }
        writeln!(notices, "{name}: {} {}", field("license"), field("repository"))?;
        // The C libraries in a crate have their own, in its subfolders.
        for file in walkdir::WalkDir::new(Path::new(field("manifest_path")).with_file_name("")) {
            let file = file?;
            let file_name = file.file_name().to_string_lossy().to_uppercase();
            if file.file_type().is_file() && NAMES.iter().any(|start| file_name.starts_with(start)) {
                texts.entry(read(file.path())?).or_default().insert(name.clone());
            }
        }
    }
    for (owner, file) in [("reader", "README.md"), ("reader", "LICENSE-APACHE"), ("search", "README.md")] {
        let text = read(&workspace().join(format!("libs/{owner}/models/{file}")))?;
        texts.entry(text).or_default().insert(format!("the {owner}'s weights"));
    }
    for (text, names) in texts {
        writeln!(notices, "\n======== {}\n\n{text}", Vec::from_iter(names).join(", "))?;
    }
    Ok(notices)
}

fn read(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&std::fs::read(path)?).trim().to_string())
}
