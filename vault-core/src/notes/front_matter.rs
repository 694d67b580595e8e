//! A note's YAML properties.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::fmt::Write;

const NO_BREAK: char = '\u{a0}';

/// The properties, if there are any, and the body. Only an unindented `---` ends the properties.
pub fn split(note: &str) -> (Option<&str>, &str) {
    let is_rule = |line: &str| line.trim_end() == "---";
    let Some((_, rest)) = note.trim_start().split_once('\n').filter(|(first, _)| is_rule(first)) else {
        return (None, note);
    };
    let mut at = 0;
    for line in rest.split_inclusive('\n') {
        if is_rule(line) {
            return (Some(&rest[..at]), &rest[at + line.len()..]);
        }
        at += line.len();
    }
    (None, note)
}

/// The key that a line starts, as programs spell it, and the rest of the line. `Time Zone` is `time_zone`.
fn key_of(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once(':').filter(|_| line.starts_with(char::is_alphabetic))?;
    Some((key.trim_end().to_lowercase().replace([' ', NO_BREAK, '-'], "_"), value))
}

pub fn keys(yaml: &str) -> impl Iterator<Item = String> {
    yaml.lines().filter_map(key_of).map(|(key, _)| key)
}

/// YAML would end `Order #1042` at the mark, and refuse `Re: Order`. People mean the whole line.
fn is_unquoted_prose(key: &str, value: &str) -> bool {
    let has_number_sign =
        value.match_indices('#').any(|(at, _)| key == "subject" || !value[at + 1..].starts_with(' '));
    ["subject", "title", "name", "business", "signature"].contains(&key)
        && !value.starts_with(['"', '\'', '|', '>'])
        && (has_number_sign || value.contains(": ") || value.starts_with(['[', '*', '@']) && key == "subject")
}

/// A key that is nearly one of `known`. Passing over it would drop what the owner meant.
pub(crate) fn check_spelling(yaml: &str, known: &[&str]) -> Result<(), String> {
    let is_near = |key: &str, known: &str| {
        key.len() >= 6 && (strsim::levenshtein(key, known) <= 2 || known.starts_with(key))
    };
    let mut strange = keys(yaml).filter(|key| !known.contains(&&**key));
    match strange.find_map(|key| Some((known.iter().find(|known| is_near(&key, known))?, key))) {
        Some((meant, key)) => {
            Err(format!("`{}` is not a property; `{meant}` is", crate::text::line(&key, 40)))
        }
        None => Ok(()),
    }
}

/// An error names the line of the note.
pub fn parse<T: DeserializeOwned>(yaml: &str) -> Result<T, String> {
    let mut spelled = String::from("\n");
    for line in yaml.lines() {
        // Pasted text brings no-break spaces, which YAML takes for letters. Within quotes they are meant.
        let (bare, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        let line = &*(bare.replace(NO_BREAK, " ") + quoted);
        match key_of(line) {
            Some((key, value)) if is_unquoted_prose(&key, value.trim()) => {
                _ = writeln!(spelled, "{key}: {}", Value::from(value.trim()));
            }
            Some((key, value)) => spelled.extend([&key, ": ", value, "\n"]),
            None => spelled.extend([line, "\n"]),
        }
    }
    if spelled.lines().all(|line| line.trim().is_empty() || is_comment(line)) {
        spelled.push_str("{}");
    }
    serde_saphyr::from_str(&spelled).map_err(|error| {
        let message = error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
        crate::text::line(message.rsplit_once(", column").map_or(&*message, |(start, _)| start), 300)
    })
}

/// Reads a list that the owner may have written as one value, or left empty.
pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    // `[[note]]` without quotes is a list in a list.
    fn flatten(value: Value) -> Vec<String> {
        match value {
            Value::Null => Vec::new(),
            Value::Array(values) => values.into_iter().flat_map(flatten).collect(),
            Value::String(text) if text.trim().is_empty() => Vec::new(),
            Value::String(text) => vec![text],
            other => vec![other.to_string()],
        }
    }
    Value::deserialize(deserializer).map(flatten)
}

/// A note with these properties; null ones are left out.
pub fn render(properties: &impl Serialize, body: &str) -> String {
    update(body, None, properties)
}

/// Sets properties, and removes null ones. Every other line stays as the owner wrote it.
pub fn amend(note: &str, changes: &impl Serialize) -> String {
    let (yaml, body) = split(note);
    update(body, yaml.map(at_margin).as_deref(), changes)
}

/// Properties that were indented, or written as one `{…}`, as lines that more lines can follow.
fn at_margin(yaml: &str) -> String {
    let first = yaml.lines().find(|line| !line.trim().is_empty() && !is_comment(line)).unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start().len()];
    if first.trim_start().starts_with('{')
        && let Ok(properties @ Value::Object(_)) = parse(yaml)
    {
        return split(&render(&properties, "")).0.unwrap_or_default().into();
    }
    yaml.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line)).collect()
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

fn update(body: &str, yaml: Option<&str>, changes: &impl Serialize) -> String {
    let Ok(Value::Object(changes)) = serde_json::to_value(changes) else {
        unreachable!("properties are a map")
    };
    let mut note = String::with_capacity(512 + body.len());
    note.push_str("---\n");
    let mut replaced = false;
    for line in yaml.unwrap_or_default().split_inclusive('\n') {
        if line.starts_with(|c: char| !c.is_whitespace() && !"-]#".contains(c)) {
            replaced = key_of(line.trim_start_matches(['"', '\'']))
                .is_some_and(|(key, _)| changes.contains_key(key.trim_end_matches(['"', '\''])));
        }
        if !replaced || line.starts_with('#') {
            note.push_str(line);
        }
    }
    for (key, value) in changes.iter().filter(|(_, value)| !value.is_null()) {
        note.extend([key, ": "]);
        write_value(&mut note, value, false);
        note.push('\n');
    }
    note + "---\n" + body
}

/// A YAML library would do, but for one need: a stranger's `<%` or `![` must not appear in the file,
/// where Obsidian's plug-ins look for it, yet the value must read back unchanged.
fn write_value(out: &mut String, value: &Value, in_list: bool) {
    match value {
        Value::String(text) if is_plain(text, in_list) => out.push_str(text),
        Value::String(text) => {
            out.push('"');
            let mut before = '"';
            for c in text.chars() {
                match (before, c) {
                    (_, '"' | '\\') => out.extend(['\\', c]),
                    ('<', '%') | ('!', '[') => _ = write!(out, "\\u{:04x}", c as u32),
                    _ if c.is_control()
                        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') =>
                    {
                        _ = write!(out, "\\u{:04x}", c as u32)
                    }
                    _ => out.push(c),
                }
                before = c;
            }
            out.push('"');
        }
        Value::Array(values) => {
            out.push('[');
            for (index, value) in values.iter().enumerate() {
                out.push_str(if index > 0 { ", " } else { "" });
                write_value(out, value, true);
            }
            out.push(']');
        }
        other => _ = write!(out, "{other}"),
    }
}

/// Whether every YAML reader takes this unquoted for the same text, or for the date that it spells.
fn is_plain(text: &str, in_list: bool) -> bool {
    let all = |allowed: &str| text.chars().all(|c| c.is_alphanumeric() || allowed.contains(c));
    if text.starts_with(char::is_alphabetic) {
        let reserved =
            ["true", "false", "null", "yes", "no", "on", "off", "y", "n", "inf", "nan", "infinity"];
        return all(if in_list { " _-./@+" } else { " _-./@+,'()" })
            && !text.ends_with(' ')
            && !reserved.iter().any(|word| word.eq_ignore_ascii_case(text));
    }
    let is_hash =
        text.len() >= 12 && all("") && !text.starts_with("0b") && text.contains(['a', 'b', 'c', 'd', 'f']);
    let is_date = || text.parse::<chrono::NaiveDate>().is_ok_and(|day| day.to_string() == text);
    let is_time = || text.parse().is_ok_and(|time| crate::time::iso(time) == text);
    !in_list
        && ((is_hash && !text.starts_with("0x"))
            || (text.len() == 10 && is_date())
            || (text.len() == 20 && is_time()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn any_text_reads_back_unchanged_and_adds_no_property() {
        let pieces = [
            "a",
            "1",
            "e",
            "0x",
            ": ",
            "\n",
            "---",
            "\"",
            "\\",
            "#",
            " ",
            "<%",
            "![",
            "true",
            "é",
            "\u{85}",
            "[",
            ",",
            "'",
            ".",
            "\u{2028}",
            "2027-01-02",
            "~",
            "@",
        ];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let text: String = (0..random.usize(..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let properties = json!({"subject": text, "list": [text, text]});
            let note = render(&properties, "body");
            assert!(!note.contains("<%") && !note.contains("!["), "{note}");
            let (yaml, body) = split(&note);
            assert_eq!((parse::<Value>(yaml.unwrap()), body), (Ok(properties), "body"), "{note}");
        }
    }

    #[test]
    fn amending_keeps_the_owners_lines() {
        let note = "---\n# mine\nWarnings:\n  - old\nto:\n- a@b.test\nstatus: x\n---\nBody\n---\n";
        let amended = amend(note, &json!({"warnings": ["new"], "status": null}));
        assert_eq!(amended, "---\n# mine\nto:\n- a@b.test\nwarnings: [new]\n---\nBody\n---\n");
    }

    #[test]
    fn properties_in_any_layout_can_be_amended() {
        for yaml in [
            "  to: a\n  warnings: [old]",
            r#"{"to": "a", "warnings": ["old"]}"#,
            "to: a\nwarnings:\n# why\n- old",
        ] {
            let amended = amend(&format!("---\n{yaml}\n---\n"), &json!({"warnings": ["new"]}));
            assert_eq!(
                parse(split(&amended).0.unwrap()),
                Ok(json!({"to": "a", "warnings": ["new"]})),
                "{yaml}"
            );
        }
    }

    #[test]
    fn no_break_spaces_are_spaces_outside_quotes() {
        let pasted = "Send at: 2027-03-01 09:00\nto:\n  - a\nsubject: \"5 €\"".replace(' ', "\u{a0}");
        assert_eq!(
            parse(&pasted),
            Ok(json!({"send_at": "2027-03-01 09:00", "to": ["a"], "subject": "5\u{a0}€"}))
        );
    }

    #[test]
    fn an_error_names_its_line() {
        let error = parse::<Value>("a: 1\nb: 2\nA: 3\n").unwrap_err();
        assert!(error.contains("line 4"), "{error}");
    }
}
