//! Finds, among an old draft's headings and hints, the words that were to be sent.

use super::note::{self, heading, is_label, is_rule};
use vault_core::notes::Item;

const ADDRESSING: [&str; 4] = ["To", "From", "Cc", "Subject"];

#[derive(Default)]
pub struct Passage<'t> {
    /// The lines between the heading and the words, where a mail is addressed.
    pub head: Vec<&'t str>,
    pub words: String,
    /// More prose follows the rule that ended it.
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

fn is_addressing(line: &str) -> bool {
    line.trim().is_empty() || is_label(line, &ADDRESSING)
}

fn goes_on(rest: &[&str]) -> bool {
    let next = rest.iter().find(|line| !line.trim().is_empty());
    next.is_some_and(|line| {
        !line.starts_with(['*', '_']) && heading(line).is_none() && !is_label(line, &["Sent"])
    })
}

impl<'t> Passage<'t> {
    /// silver-vault's: up to the next rule. With no heading it posted the whole file.
    pub fn of_post(body: &'t str) -> Option<Self> {
        let Some(lines) = below(body, "Generated Post Text") else { return Self::plain(body.trim().into()) };
        let (words, rest) = split(&lines, |line| line.starts_with("---"))?;
        Some(Self { is_cut: goes_on(rest), ..Self::plain(words.join("\n"))? })
    }

    /// email-employee's script's: between two rules.
    pub fn between_rules(body: &'t str) -> Option<Self> {
        let lines = below(body, "Email Draft")?;
        let (head, rest) =
            split(&lines, is_rule).filter(|(head, _)| head.iter().all(|line| is_addressing(line)))?;
        let (words, rest) = split(rest, is_rule)?;
        Some(Self { is_cut: goes_on(rest), ..Self::mail(head, words)? })
    }

    /// Qwen's: the only fenced block of its section.
    pub fn fenced(body: &'t str) -> Option<Self> {
        let lines = below(body, "Draft Response")?;
        let (head, rest) =
            split(&lines, is_fence).filter(|(head, _)| !head.iter().any(|line| heading(line).is_some()))?;
        let (words, rest) = split(rest, is_fence)?;
        let has_another = rest.iter().take_while(|line| heading(line).is_none()).any(|line| is_fence(line));
        Self::mail(head, words).filter(|_| !has_another)
    }

    fn mail(head: &[&'t str], lines: &[&'t str]) -> Option<Self> {
        let (more, words) = lines.split_at(lines.iter().take_while(|line| is_addressing(line)).count());
        Some(Self { head: [head, more].concat(), ..Self::plain(words.join("\n"))? })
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
