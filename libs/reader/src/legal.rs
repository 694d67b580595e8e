//! Tells a legal threat from a passing mention of the law.

use crate::{cue::Cue::*, text::Text};

pub fn is_threatened(text: &Text) -> bool {
    let in_earnest =
        |cues| text.sentences.iter().any(|sentence| sentence.has_any(cues) && !sentence.has(SmallPrint));
    in_earnest(&[Legal])
        || (text.has(Legal) || in_earnest(&[Law]))
            && in_earnest(&[Dispute, Complaint, Angry, Overdue, Harm, Refund])
}
