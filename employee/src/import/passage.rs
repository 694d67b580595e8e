//! Finds, among an old draft's headings and hints, the words that were to be sent.

use super::note::{self, heading, is_label, is_rule};
use serde_json::Value;
use vault_core::notes::Item;

const HEADERS: [&str; 8] = ["To", "From", "Cc", "Bcc", "Reply-To", "Subject", "Attachment", "Attachments"];

#[derive(Default)]
pub struct Passage<'t> {
    /// The lines between the heading and the words, where a mail is addressed.
    pub head: Vec<&'t str>,
    pub words: String,
    /// What follows its end is no footer that the originals wrote.
    pub is_cut: bool,
}

/// The lines below a heading. A second one may be a stranger's, so then nothing is sure.
fn below<'t>(body: &'t str, title: &str) -> Option<Vec<&'t str>> {
    let is_it = |line: &&str| heading(line).is_some_and(|heading| heading.contains(title));
    (body.lines().filter(is_it).count() == 1)
        .then(|| body.lines().skip_while(|line| !is_it(line)).skip(1).collect())
}

fn split<'l, 't>(lines: &'l [&'t str], at: impl Fn(&str) -> bool) -> Option<(&'l [&'t str], &'l [&'t str])> {
    lines.iter().position(|line| at(line)).map(|at| (&lines[..at], &lines[at + 1..]))
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```")
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Whether these lines are none, or open with the originals' hints on how to approve.
fn is_footer(lines: &[&str]) -> bool {
    lines.iter().find(|line| !is_blank(line)).is_none_or(|line| {
        let line = line.trim().to_lowercase();
        let is_hint = line.starts_with('*') && !line.starts_with("* ") && line.contains("to approve");
        is_hint || heading(&line) == Some("to approve")
    })
}

fn closing_rule(lines: &[&str]) -> Option<usize> {
    (0..lines.len()).find(|&at| is_rule(lines[at]) && is_footer(&lines[at + 1..]))
}

/// A second footer means that the first was part of the words.
fn goes_on(rest: &[&str]) -> bool {
    let has_more = |at: usize| rest[at + 1..].iter().any(|line| !is_blank(line));
    !is_footer(rest) || closing_rule(rest).is_some_and(has_more)
}

/// How many of the first lines are surely headers. `From: Paris` is not one.
fn headers(lines: &[&str]) -> usize {
    let block = &lines[..lines.iter().take_while(|line| is_label(line, &HEADERS)).count()];
    let is_addressed = block.iter().any(|line| note::label([*line], "To").is_some_and(|to| to.contains('@')));
    let is_sure = |line: &&&str| {
        note::label([**line], "Subject").is_some_and(|subject| subject.to_lowercase().starts_with("re:"))
            || is_label(line, &["Cc", "Bcc"]) && line.contains('@')
    };
    if is_addressed { block.len() } else { block.iter().take_while(is_sure).count() }
}

impl<'t> Passage<'t> {
    /// silver-vault's: up to the next rule. With no heading it posted the whole file.
    pub fn of_post(body: &'t str) -> Option<Self> {
        let Some(lines) = below(body, "Generated Post Text") else { return Self::plain(body.trim().into()) };
        let (words, rest) = split(&lines, |line| line.starts_with("---"))?;
        Some(Self { is_cut: goes_on(rest) || !is_rule(lines[words.len()]), ..Self::plain(words.join("\n"))? })
    }

    /// email-employee's script's: between two rules.
    pub fn between_rules(body: &'t str) -> Option<Self> {
        let lines = below(body, "Email Draft")?;
        let is_head = |line: &&str| is_blank(line) || is_label(line, &HEADERS);
        let (head, rest) = split(&lines, is_rule).filter(|(head, _)| head.iter().all(is_head))?;
        let end = closing_rule(rest).or(rest.iter().position(|line| is_rule(line)))?;
        let (words, rest) = (&rest[..end], &rest[end + 1..]);
        Some(Self { is_cut: goes_on(rest), ..Self::mail(head, words)? })
    }

    /// Qwen's: the only fenced block of its section.
    pub fn fenced(body: &'t str) -> Option<Self> {
        let lines = below(body, "Draft Response")?;
        let (head, rest) =
            split(&lines, is_fence).filter(|(head, _)| !head.iter().any(|line| heading(line).is_some()))?;
        let (words, rest) = split(rest, is_fence)?;
        let mut rest = rest.iter().take_while(|line| heading(line).is_none());
        let has_another = rest.clone().any(|line| is_fence(line));
        let is_cut = rest.any(|line| !is_blank(line) && !is_rule(line) && !line.contains("Approved"));
        Some(Self { is_cut, ..Self::mail(head, words).filter(|_| !has_another)? })
    }

    fn mail(head: &[&'t str], lines: &[&'t str]) -> Option<Self> {
        let lines = &lines[lines.iter().take_while(|line| is_blank(line)).count()..];
        let (more, words) = lines.split_at(headers(lines));
        let all = words.join("\n");
        let (first, others) = all.trim().split_once('\n').unwrap_or((all.trim(), ""));
        let words = match note::label([first], "Body") {
            Some(start) if start.is_empty() || !more.is_empty() => format!("{start}\n{others}"),
            _ => all,
        };
        // A mail may hold a rule or a line like a label, and is told from a post by its properties.
        let prose = words.lines().filter(|line| !is_rule(line) && !is_label(line, &HEADERS));
        Self::plain(prose.collect::<Vec<_>>().join("\n"))?;
        Some(Self { head: [head, more].concat(), words: words.trim().into(), is_cut: false })
    }

    pub fn opens_like_header(&self) -> bool {
        self.words.lines().take(1).any(|line| is_label(line, &HEADERS) || is_label(line, &["Body"]))
    }

    /// Whether its head says something that these properties do not.
    pub fn says_more(&self, properties: &Value) -> bool {
        let is_kept = |line: &str, key: &str| {
            let kept = properties[key].as_str().or(properties[key][0].as_str()).unwrap_or_default();
            note::label([line], key)
                .is_some_and(|value| kept.contains(value) || value.ends_with(&format!("<{kept}>")))
        };
        let is_idle = |line: &str| is_blank(line) || is_rule(line) || is_label(line, &["From", "Body"]);
        self.head
            .iter()
            .any(|line| !is_idle(line) && !["to", "cc", "subject"].iter().any(|key| is_kept(line, key)))
    }

    /// It must pass as a post that the owner wrote by hand: no heading, label or property.
    fn plain(words: String) -> Option<Self> {
        let is_marked_up = words.lines().any(|line| is_fence(line) || is_rule(line));
        let is_plain = !is_marked_up && Item::parse("linkedin_draft_.md", words.clone()).draft().is_some();
        (is_plain && !words.trim().is_empty()).then(|| Self { words: words.trim().into(), ..Self::default() })
    }

    pub fn label(&self, key: &str) -> Option<&'t str> {
        note::label(self.head.iter().copied(), key).filter(|value| !value.is_empty())
    }
}
