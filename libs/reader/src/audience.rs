//! Tells what in the owner's note is for the public from the chores, secrets and asides beside it.

use std::ops::Range;

use crate::{
    cue::Cue::{self, *},
    text::Sentence,
    words::Kind,
};

const NOT_PUBLIC: [Cue; 7] = [Chore, Internal, Secret, BankDetails, Overdue, Legal, Law];
const FOR_READERS: [Cue; 9] = [Promotion, Hours, Booking, News, Pride, Thanks, Thanking, New, Invitation];

/// Drops the lists of chores, and the asides that follow news already told.
pub fn for_the_public<'a>(
    sentences: impl Iterator<Item = &'a Sentence<'a>>,
    is_instruction: impl Fn(&Sentence) -> bool,
    tells_news: impl Fn(&Sentence) -> bool,
) -> Vec<&'a Sentence<'a>> {
    let mut kept: Vec<&Sentence> = Vec::new();
    let (mut is_told, mut is_elsewhere, mut under_chores) = (false, false, false);
    for sentence in sentences {
        let is_item = sentence.bullet().is_some() || sentence.is_item_number();
        if sentence.opens_paragraph() && !is_item {
            is_elsewhere = is_told && !sentence.has_any(&FOR_READERS) && !continues(sentence, &kept);
            under_chores = false;
        }
        under_chores |= sentence.starting(0, &[Chore]).is_some_and(|label| label.end == sentence.words.len());
        let is_personal = sentence.has_any(&[Me, Complaint, Angry, Invoice, Insiders, Hold])
            && !sentence.has_any(&FOR_READERS);
        if is_instruction(sentence) {
            (is_elsewhere, under_chores) = (false, false);
        } else if under_chores || is_elsewhere || is_told && is_personal || sentence.is_checkbox() {
            continue;
        }
        is_told = is_told || tells_news(sentence);
        kept.push(sentence);
    }
    kept
}

/// Whether a new paragraph gives a link, or takes up a word of the news.
fn continues(sentence: &Sentence, news: &[&Sentence]) -> bool {
    let told = || news.iter().take(12).flat_map(|sentence| &sentence.words);
    sentence.words.iter().any(|word| {
        word.kind == Kind::Link && !word.text.contains('@')
            || word.text.len() > 5 && told().any(|other| other.text.eq_ignore_ascii_case(word.text))
    })
}

/// Where these words stop being public. What the owner dictated may begin with anything.
pub fn private_from(sentence: &Sentence, words: Range<usize>, is_dictated: bool) -> Option<usize> {
    sentence.hits_of(&NOT_PUBLIC).filter(|hit| words.contains(&hit.start)).find_map(|hit| {
        if !is_dictated {
            return Some(words.start);
        }
        let joint = sentence.hits_of(&[And, But]).filter(|joint| joint.end <= hit.start).last();
        let start = sentence.clause(hit.start).start.max(joint.map_or(0, |joint| joint.start));
        (start > words.start).then_some(start)
    })
}
