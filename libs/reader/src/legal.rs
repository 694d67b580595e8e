//! Tells a legal threat from a passing mention of the law.

use crate::{cue::Cue::*, text::Text};

pub fn is_threatened(text: &Text) -> bool {
    let in_earnest =
        |cues| text.sentences.iter().any(|sentence| sentence.has_any(cues) && !sentence.has(SmallPrint));
    // A disclaimer reads like standard terms, but has no reason to threaten.
    let disclaims_and_threatens =
        text.sentences.iter().any(|sentence| sentence.has(Legal) && sentence.has(Caution));
    in_earnest(&[Legal])
        || disclaims_and_threatens
        || (text.has(Legal) || in_earnest(&[Law]))
            && in_earnest(&[Dispute, Complaint, Angry, Overdue, Harm, Refund])
}
