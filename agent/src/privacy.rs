//! Card numbers and credentials never go to a model.

use regex::{Captures, Regex};
use serde_json::Value;
use std::sync::LazyLock;

const SECRET: &str = "[secret removed]";
/// What people say about a password, rather than of it.
const REMARKS: [&str; 24] = [
    "wrong",
    "incorrect",
    "not",
    "no",
    "expired",
    "invalid",
    "required",
    "needed",
    "the",
    "a",
    "on",
    "in",
    "being",
    "still",
    "too",
    "working",
    "changed",
    "reset",
    "attached",
    "below",
    "fine",
    "correct",
    "missing",
    "lost",
];

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns are fixed")
}

static FIGURES: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:[ .\-\n\t\u{a0}]{1,3}[0-9]+)*"));
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let sure = "password|passwd|passphrase|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|pwd|pw|api[ _-]?key|secret[ _-]key";
    let unsure = "pass|pin|cvv2?|cvc|security code|secret|token|login";
    let (label, joint) =
        (format!("(?:({sure})|({unsure}))"), r#""?[ ]*[:=]| (?:is|was|ist|est|es)(?: now)?:?| -|\t| "#);
    let value = r#""[^"\n]{1,80}"|[^ \n\t;]+(?: / [^ \n\t;]+)?"#;
    pattern(&format!(
        r"(?i)((?:^|[^a-z]){label}(?: (?:for|to|of) [^ \n]+(?: [^ \n]+){{0,3}}?)?)({joint})([ \n\t]*)({value})"
    ))
});
static SELF_EVIDENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*KEY-----|$)",
        r"|(?-u:\b)(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|ya29\.|eyJ|Bearer )[A-Za-z0-9_.\-]{16,}",
        r"|//[^/ \n:@]+:[^/ \n@]+@",
    ))
});

fn is_card(groups: &[&str]) -> bool {
    let digits: Vec<u32> =
        groups.iter().flat_map(|group| group.chars().filter_map(|c| c.to_digit(10))).collect();
    let weigh =
        |(place, digit): (usize, &u32)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit };
    let is_grouped = groups[..groups.len() - 1]
        .iter()
        .all(|group| group.trim_end_matches(|c: char| !c.is_ascii_digit()).len() >= 4);
    is_grouped
        && (13..=19).contains(&digits.len())
        && (2..=6).contains(&digits[0])
        && digits.iter().rev().enumerate().map(weigh).sum::<u32>().is_multiple_of(10)
}

/// Other numbers may stand before a card's and after it, so every run of groups is tried.
fn without_cards(figures: &str) -> String {
    let starts: Vec<usize> = (0..figures.len())
        .filter(|&at| {
            figures.as_bytes()[at].is_ascii_digit()
                && (at == 0 || !figures.as_bytes()[at - 1].is_ascii_digit())
        })
        .collect();
    let groups: Vec<&str> = starts
        .iter()
        .zip(starts.iter().skip(1).chain([&figures.len()]))
        .map(|(start, end)| &figures[*start..*end])
        .collect();
    let mut is_hidden = vec![false; groups.len()];
    for (first, end) in (0..groups.len())
        .flat_map(|first| (first + 1..=groups.len().min(first + 5)).map(move |end| (first, end)))
    {
        if is_card(&groups[first..end]) {
            is_hidden[first..end].fill(true);
        }
    }
    let show = |(at, group): (usize, &&str)| match (is_hidden[at], is_hidden.get(at + 1)) {
        (false, _) => group.to_string(),
        (true, Some(true)) => String::new(),
        (true, _) => {
            format!("[card number removed]{}", group.trim_start_matches(|c: char| c.is_ascii_digit()))
        }
    };
    groups.iter().enumerate().map(show).collect()
}

/// Masking twice changes nothing more.
pub fn mask(text: &str) -> String {
    let labelled = |found: &Captures| {
        let (label, value) = (
            found.get(3).map(|label| label.as_str().to_lowercase()),
            found[6].trim_end_matches(['.', ',', '?', '!', ')']),
        );
        let (has_digit, is_bare) = (value.contains(|c: char| c.is_ascii_digit()), &found[4] == " ");
        let is_secret = match label.as_deref() {
            _ if value.starts_with('[') => false,
            None => has_digit || (!is_bare && !REMARKS.contains(&&*value.to_lowercase())),
            Some("login") => value.contains(" / "),
            Some("pass" | "secret" | "token") => has_digit && !is_bare && value.len() >= 6,
            Some(_) => has_digit && value.len() >= 3,
        };
        if is_secret {
            format!("{}{}{}{SECRET}", &found[1], &found[4], &found[5])
        } else {
            found[0].to_string()
        }
    };
    let text = LABELLED.replace_all(text, labelled);
    FIGURES
        .replace_all(&SELF_EVIDENT.replace_all(&text, SECRET), |found: &Captures| without_cards(&found[0]))
        .into()
}

pub fn mask_all(value: &mut Value) {
    match value {
        Value::String(text) => *text = mask(text),
        Value::Array(values) => values.iter_mut().for_each(mask_all),
        Value::Object(fields) => fields.values_mut().for_each(mask_all),
        _ => {}
    }
}
