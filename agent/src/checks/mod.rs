//! What code checks, whatever a model says. Each finding is a warning in plain words.

mod grounding;
mod sender;
mod sums;

use crate::background::Background;
use crate::case::Case;
use crate::office::Office;
use runner::Result;
use vault_core::{money, text};

pub const UNGROUNDED: &str = "is in no source";
const BANNED: &str = "which the handbook bans";
const REPEATS_MASK: &str = "It repeats the mark of something that was hidden from the model. Edit that out.";

/// Whether a warning lapses when the draft gets other words.
pub fn is_about_words(warning: &str) -> bool {
    [UNGROUNDED, BANNED, REPEATS_MASK].iter().any(|part| warning.contains(part))
}

/// About the item itself. The reader has already looked at its wording.
pub fn item(office: &Office, case: &Case, amounts: &[String]) -> Result<Vec<String>> {
    let mut amounts = amounts.to_vec();
    if office.handbook.money_threshold.is_some() {
        amounts.extend(sums::named(office, text::head(&case.task.words, office.max_task_chars)));
    }
    let mut warnings = Vec::from_iter(over_threshold(office, &amounts));
    if case.task.name.starts_with(crate::chat::FLAGGED) {
        warnings.push("It asks for a payment, a deletion or a deployment. The assistant never makes one: do it yourself, if it is right.".into());
    }
    if let Some(mail) = &case.task.outside {
        for address in
            mail.reply_to.iter().take(3).filter(|address| **address != mail.from).chain([&mail.from])
        {
            warnings.extend(sender::look_alike(office, mail, address, !amounts.is_empty())?);
        }
        warnings.extend(sender::other_account(office, case, mail)?);
    }
    Ok(warnings)
}

/// About a draft's words, whoever wrote them.
pub fn wording(office: &Office, draft: &str) -> Vec<String> {
    office.handbook.banned_in(draft).map(|phrase| format!("It says \"{phrase}\", {BANNED}.")).collect()
}

/// About a model's words. `said` is what the owner has told it beside the case.
pub fn claims(
    office: &Office,
    case: Option<&Case>,
    background: &Background,
    said: &str,
    draft: &str,
) -> Vec<String> {
    let draft = text::without_gaps(draft);
    let (amounts, dates) = (sums::named(office, &draft), office.mentions(&draft, office.today).dates);
    let mut warnings = grounding::Sources::of(office, case, background, said).missing(
        &draft,
        &amounts,
        &dates,
        office.today,
    );
    warnings.extend(over_threshold(office, &amounts));
    if draft.contains(" removed]") {
        warnings.push(REPEATS_MASK.into());
    }
    warnings
}

fn over_threshold(office: &Office, amounts: &[String]) -> Option<String> {
    let threshold = office.handbook.money_threshold?;
    let amount = amounts.iter().find(|amount| money::value(amount).is_some_and(|value| value > threshold))?;
    Some(format!("It names {amount}, which is over the handbook's threshold of {threshold}."))
}
