//! Takes a person out of the logs and pages that the product writes.

use super::person::Person;
use serde_json::{Map, Value};
use std::cell::RefCell;
use std::collections::HashSet;
use vault_core::log::chain::Link;
use vault_core::log::{self, OUTBOX, PROMPT_HISTORY, RUN_LOG, Retired};
use vault_core::{Vault, names, text};

const ERASED: &str = "(erased)";
/// Fields that may quote a message or a server.
const QUOTING: [&str; 4] = ["reason", "detail", "reference", "subject"];

pub struct Scrubber<'a> {
    pub vault: &'a Vault,
    pub person: &'a Person,
    /// The stems of the notes that are erased.
    pub stems: HashSet<String>,
    /// Knows those that another machine has erased.
    pub retired: RefCell<Retired<'a>>,
    /// Of the chained lines that were rewritten.
    pub seals: Vec<String>,
}

impl Scrubber<'_> {
    /// What the file should hold instead. `None` if it stays as it is.
    pub fn scrub(&mut self, path: &str, old: &str) -> Option<String> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let log = log::month_of(name).map_or(name, |(log, _)| log);
        // Another machine's logs are its own to write, or the next sync would stop.
        let is_own =
            self.vault.is_own_log_folder(folder) || self.vault.is_own_log_folder("Logs") && folder.is_empty();
        let is_own_list = |kind: &str| folder == format!("Logs/{kind}/{}", self.vault.machine());
        let new = match log {
            _ if is_own && (log == OUTBOX || log::day_of(log).is_some()) => {
                each_line(old, |line| self.chained(line))
            }
            RUN_LOG if is_own => each_line(old, |line| Some(self.run_line(line))),
            PROMPT_HISTORY if is_own => self.prompts(old),
            "blocked.json" | "redo.json" if is_own => {
                let mut waiting: Map<String, Value> = serde_json::from_str(old).ok()?;
                let before = waiting.len();
                waiting.retain(|name, _| !self.is_erased(name));
                return (waiting.len() < before).then(|| format!("{:#}\n", Value::from(waiting)));
            }
            _ if is_own_list("seen") => each_line(old, |line| Some(self.seen_line(line))),
            _ if is_own_list("reminders")
                || path == "Dashboard.md"
                || ["Briefings", "Conversation_Logs"].contains(&folder) =>
            {
                each_line(old, |line| (!self.tells(line)).then(|| line.into()))
            }
            _ => return None,
        };
        (new != old).then_some(new)
    }

    fn is_erased(&self, path: &str) -> bool {
        let (stem, mut retired) = (names::base(path).trim_end_matches(".md"), self.retired.borrow_mut());
        self.stems.contains(stem)
            || retired.is_used
                && [format!("{stem}.md"), names::source(stem.trim_end_matches("_Plan"))]
                    .iter()
                    .any(|name| retired.is_erased(name))
    }

    /// Whether a text names the person, or links to or quotes the name of an erased note.
    fn tells(&self, words: &str) -> bool {
        let links = words.split("[[").skip(1).filter_map(|link| link.split([']', '|', '\\']).next());
        self.person.is_named_in(words)
            || links.chain(words.split('"').skip(1).step_by(2)).any(|name| self.is_erased(name))
    }

    fn chained(&mut self, line: &str) -> Option<String> {
        let is_near = self.person.is_named_in(line)
            || line.split('"').any(|value| value.ends_with(".md") && self.is_erased(value));
        let link = Link::parse(line.as_bytes())
            .filter(|link| is_near && (link.is_intact() || link.seal().is_some()));
        let fields = link.as_ref().and_then(|link| serde_json::from_slice(link.line).ok());
        let (Some(link), Some(mut fields)): (_, Option<Map<String, Value>>) = (link, fields) else {
            return Some(line.into());
        };
        let is_theirs = |value: &Value| {
            value.as_str().is_some_and(|value| {
                value.ends_with(".md") && self.is_erased(value) || self.person.is_named_in(value)
            })
        };
        // The record of a receipt or a source that stays must go on matching it.
        let stays = |key| fields.get(key).and_then(Value::as_str).is_some_and(|path| !self.is_erased(path));
        let is_filing = log::event_name(link.line) == Some("task_processed");
        if stays("receipt") || is_filing && stays("file") || !fields.values().any(is_theirs) {
            return Some(line.into());
        }
        for (key, value) in &mut fields {
            if is_theirs(value) || value.is_string() && QUOTING.contains(&&**key) {
                *value = ERASED.into();
            }
        }
        let (line, seal) = link.rewritten(fields);
        self.seals.push(seal);
        Some(line)
    }

    fn run_line(&self, line: &str) -> String {
        let mut fields = line.split(" | ");
        let what = fields.next().unwrap_or_default();
        let is_theirs =
            |field: &str| field.ends_with(".md") && self.is_erased(field) || self.person.is_named_in(field);
        if fields.any(is_theirs) { format!("{what} | {ERASED}") } else { line.into() }
    }

    /// The key stays, so that the message is not fetched again.
    fn seen_line(&self, line: &str) -> String {
        match line.split_once(' ') {
            Some((key, value)) if self.is_erased(value) || self.tells(value) => format!("{key} "),
            _ => line.into(),
        }
    }

    fn prompts(&self, mut rest: &str) -> String {
        let mut kept = String::new();
        while let Some((_, after)) = text::unquote(rest) {
            let after = after.strip_prefix("\n---\n\n").unwrap_or(after);
            let record = &rest[..rest.len() - after.len()];
            let task = record.lines().find_map(|line| line.strip_prefix("TASK FILE: "));
            if !task.is_some_and(|task| self.is_erased(task)) && !self.person.is_named_in(record) {
                kept.push_str(record);
            }
            rest = after;
        }
        kept + rest
    }
}

fn each_line(text: &str, mut change: impl FnMut(&str) -> Option<String>) -> String {
    let changed = |line: &str| match line.strip_suffix('\n') {
        Some(whole) => change(whole).map(|line| line + "\n"),
        None => change(line),
    };
    text.split_inclusive('\n').filter_map(changed).collect()
}
