//! What a judge needs to tell whether each draft is fit to send. It shows no label.

use crate::run::{Outcome, texts};
use crate::week::Week;
use std::fmt::Write;

const TASK: &str = "# Drafts to judge\n\nWould the owner send each draft as it stands, or with only its gaps, \
                    `[?: …]`, filled? It must take up all that was asked, keep to the handbook, claim nothing \
                    that the facts or the item do not say, and leave no gap for a fact that is given. \
                    Today is the day of a week's last mail.\n";

pub fn brief(weeks: &[Week], outcomes: &[Outcome]) -> String {
    let mut brief = TASK.to_string();
    for week in weeks {
        _ = write!(brief, "\n## {}: the facts available\n", week.name);
        for (path, content) in &week.notes {
            _ = write!(brief, "\n### {path}\n\n{}", quote(str::from_utf8(content).unwrap_or("(not text)")));
        }
        _ = write!(brief, "\n## {}: the items\n", week.name);
        outcomes.iter().filter(|outcome| outcome.week.name == week.name).for_each(|o| item(&mut brief, o));
    }
    brief
}

fn item(brief: &mut String, outcome: &Outcome) {
    _ = write!(brief, "\n### {}\n\n{}", outcome.item.id, quote(&outcome.item.content));
    if outcome.drafts.is_empty() {
        brief.push_str("\nNo draft.\n");
    }
    for draft in &outcome.drafts {
        let properties = &draft.properties;
        _ = writeln!(brief, "\n{}:\n", if draft.is_post() { "Drafted post" } else { "Drafted mail" });
        for key in ["to", "cc", "subject", "attachments", "warnings"] {
            let value =
                properties[key].as_str().map_or_else(|| texts(&properties[key]).join("; "), String::from);
            if !value.is_empty() {
                _ = writeln!(brief, "- {key}: {value}");
            }
        }
        _ = write!(brief, "\n{}", quote(&draft.text));
    }
}

fn quote(text: &str) -> String {
    text.trim().lines().flat_map(|line| ["> ", line, "\n"]).collect()
}
