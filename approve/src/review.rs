//! The queue, one note at a time and one key for each decision.

use crate::desk::Desk;
use crate::edit::{edit, fill_gaps};
use runner::{Result, count};
use std::io::{self, IsTerminal, Read};
use vault_core::moves::Decision;
use vault_core::notes::{GAP, Item, Status, Waiting};

pub fn run(desk: &Desk) -> Result<()> {
    let queue = Waiting::all(desk.vault)?;
    let (total, mut decided) = (queue.len(), 0);
    'queue: for (number, Waiting { mut item, .. }) in (1..).zip(queue) {
        desk.report.prose(format_args!("\n{number} of {total}"));
        if let Some(original) = item.quoted_original(desk.vault) {
            desk.report.prose(format_args!("{original}\n"));
        }
        desk.show(&item);
        if number > 1 {
            // A key pressed twice must not approve words that were not on the screen.
            system::discard_typed_ahead();
        }
        loop {
            let choices = choices(&item);
            let has_gaps = item.draft().is_some() && item.body().contains(GAP);
            let labels: Vec<&str> = has_gaps
                .then_some("[f]ill the gaps")
                .into_iter()
                .chain(choices.iter().map(|(_, label, _)| *label))
                .collect();
            desk.report.prose(format_args!("{}  [e]dit  [s]kip  [q]uit", labels.join("  ")));
            desk.report.flush();
            match key() {
                None | Some('q') => break 'queue,
                Some('s') => break,
                Some(key @ ('e' | 'f')) if key == 'e' || has_gaps => {
                    match if key == 'e' { edit(desk, &item) } else { fill_gaps(desk, &item) } {
                        Ok(edited) => {
                            item = edited;
                            desk.show(&item);
                        }
                        Err(error) => desk.report.error(&error),
                    }
                }
                Some(pressed) => {
                    if let Some((.., decision)) = choices.iter().find(|(key, ..)| *key == pressed) {
                        decided += desk.decide([&item].into_iter(), *decision)?;
                        break;
                    }
                }
            }
        }
    }
    desk.report.prose(format_args!("\n{} decided, {} left.", count(decided, "item"), total - decided));
    Ok(())
}

fn choices(item: &Item) -> Vec<(char, &'static str, Decision<'static>)> {
    let keyed = |decision| match decision {
        Decision::Done => ('a', "[a]ccept", decision),
        Decision::MarkSent => ('m', "[m]ark sent", decision),
        Decision::Resend => ('g', "send a[g]ain", decision),
        Decision::Reject { .. } => ('r', "[r]eject", decision),
        _ => ('a', "[a]pprove", decision),
    };
    let mut choices: Vec<_> = item.choices().into_iter().map(keyed).collect();
    choices.extend((item.status() != Status::Unknown).then_some(('d', "[d]one", Decision::Done)));
    choices
}

/// `None` when the input ends.
fn key() -> Option<char> {
    let key = if io::stdin().is_terminal() && io::stderr().is_terminal() {
        console::Term::stderr().read_char().ok()
    } else {
        io::stdin()
            .lock()
            .bytes()
            .map_while(|byte| byte.ok())
            .map(char::from)
            .find(|key| !key.is_whitespace())
    };
    key.map(|key| key.to_ascii_lowercase())
}
