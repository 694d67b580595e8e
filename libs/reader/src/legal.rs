//! Tells a legal threat from a passing mention of the law.

use crate::{caution, cue::Cue::*, text::Text};

pub fn is_threatened(text: &Text) -> bool {
    let in_earnest =
        |cues| text.sentences.iter().any(|sentence| sentence.has_any(cues) && !sentence.has(SmallPrint));
    // "We accept no liability" reads like standard terms, whatever follows it.
    let disclaims_and_threatens = text
        .sentences
        .iter()
        .any(|sentence| sentence.has(Legal) && sentence.has(Caution) && !caution::is_harmless(sentence));
    in_earnest(&[Legal])
        || disclaims_and_threatens
        || (text.has(Legal) || in_earnest(&[Law]))
            && in_earnest(&[Dispute, Complaint, Angry, Overdue, Harm, Refund])
}
