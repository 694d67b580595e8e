//! Reads a built program's help back into clap's terms, so that no program has to carry the generators.

use crate::{Result, output};
use clap::{Arg, ArgAction, Command, ValueHint};

const AROUND_A_VALUE: [char; 5] = ['<', '>', '[', ']', '.'];

/// The command that `words` name in `program`, with all those below it.
pub fn read(program: &'static str, words: &[&'static str]) -> Result<Command> {
    let mut asking = std::process::Command::new(runner::sibling(program));
    // So wide that each entry is one line.
    let help: &str = output(asking.args(words).arg("-h").env("COLUMNS", "10000"))?.leak();
    let mut command = Command::new(words.last().unwrap_or(&program));
    command = command.disable_help_flag(true).disable_version_flag(true).disable_help_subcommand(true);
    let mut before_usage = true;
    for paragraph in help.trim_end().split("\n\n") {
        if paragraph.starts_with("Usage: ") {
            before_usage = false;
        } else if let Some((heading, entries)) = paragraph.split_once(":\n") {
            for entry in entries.lines().map(str::trim) {
                let (name, about) = entry.split_once("  ").unwrap_or((entry, ""));
                command = match (heading, name) {
                    ("Commands", "help") => command,
                    ("Commands", _) => command.subcommand(read(program, &[words, &[name]].concat())?),
                    _ => command.arg(argument(name).help(about.trim())),
                };
            }
        } else if before_usage {
            command = command.about(paragraph);
        } else {
            command = command.after_help(paragraph);
        }
    }
    Ok(command)
}

/// From such as `-h, --help`, `--listen [<ADDR>]` or `[NAME]...`.
fn argument(usage: &'static str) -> Arg {
    let (flags, values): (Vec<_>, Vec<_>) = usage.split(' ').partition(|word| word.starts_with('-'));
    let id = usage.trim_matches(AROUND_A_VALUE);
    let mut argument = flags.iter().fold(Arg::new(id), |argument, flag| match flag.strip_prefix("--") {
        Some(long) => argument.long(long.trim_end_matches('.')),
        None => argument.short(flag.chars().nth(1)),
    });
    let names: Vec<_> = values.iter().map(|value| value.trim_matches(AROUND_A_VALUE)).collect();
    let Some(&first) = names.first() else { return argument.action(ArgAction::SetTrue) };
    let is_optional = values[0].starts_with('[');
    argument = match flags.is_empty() {
        true if usage.ends_with("...") => argument.required(!is_optional).num_args(1..),
        true => argument.required(!is_optional),
        false => argument.num_args(names.len() - usize::from(is_optional)..=names.len()),
    };
    argument.value_names(names).value_hint(match first {
        "DIR" => ValueHint::DirPath,
        "FILE" | "PATH" | "ZIP-OR-VAULT" => ValueHint::AnyPath,
        _ => ValueHint::Other,
    })
}
