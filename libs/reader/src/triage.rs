//! Decides whether a message needs the owner, and how soon.

use crate::{
    Findings, Priority,
    asks::{TROUBLE, asks_for_something, substance},
    cue::Cue,
    model::Concern,
    text::Sentence,
    warnings::Warning,
};

/// The reason to file a message unread. A person's must be unmistakable, since a mistake loses a customer.
pub fn noise(found: &Findings) -> Option<&'static str> {
    let text = found.text;
    if found.by_owner() || !found.warnings.is_empty() {
        return None;
    }
    let is_auto_reply = text.sentences.iter().take(2).any(|sentence| sentence.has(Cue::AutoReply));
    // "Unsubscribe me" is a request; "if you'd rather not hear from me" is a footer.
    let is_footer = |sentence: &Sentence| {
        sentence.has(Cue::Unsubscribe) && (!sentence.has(Cue::Me) || sentence.pairs(Cue::If, Cue::Not, 5))
    };
    let has_footer = text.body().skip(1).any(is_footer);
    let is_mailshot = has_footer && text.has(Cue::Promotion);
    let is_noise = if found.message.automated {
        is_auto_reply || !states_a_duty(found, is_mailshot)
    } else if is_auto_reply {
        !text
            .sentences
            .iter()
            .any(|sentence| sentence.is_question() || sentence.has_any(&[Cue::Price, Cue::Complaint]))
    } else {
        let asks_in_person =
            found.asks.iter().filter(|ask| !is_footer(ask.sentence)).any(|ask| {
                ask.sentence.has(Cue::Me) || ask.topic.is_some() && ask.sentence.has(Cue::Request)
            });
        has_footer && !asks_in_person && !text.has_any(&TROUBLE) && !states_a_duty(found, true)
    };
    is_noise.then_some(match (is_auto_reply, has_footer || text.has(Cue::Promotion)) {
        (true, _) => "an automatic reply",
        (_, true) => "a newsletter or promotion",
        _ => "an automatic notice that asks for nothing",
    })
}

/// Whether a robot's text needs the owner all the same.
fn states_a_duty(found: &Findings, is_mailshot: bool) -> bool {
    let text = found.text;
    let names_amount = !found.amounts.is_empty();
    let is_concrete = names_amount || found.due.date.is_some();
    if text.has_any(&[Cue::Failed, Cue::Overdue]) && (is_concrete || !is_mailshot)
        || text.has(Cue::NewBusiness)
    {
        return true;
    }
    let sets_deadline = found.due.is_deadline && !text.has_any(&[Cue::Promotion, Cue::Delivery]);
    // A bill in an unknown language still shows its amount.
    let may_be_bill = text.has(Cue::Invoice) && is_concrete || !text.readable && names_amount;
    let has_sign = text.has_any(&[Cue::Stop, Cue::Outage, Cue::Obligation, Cue::Urgent, Cue::Complaint])
        || sets_deadline
        || may_be_bill;
    has_sign && !is_mailshot && !text.has(Cue::Settled)
}

/// In English the models decide. In other languages a person's message needs action unless it shows otherwise.
pub fn needs_action(found: &Findings) -> bool {
    let text = found.text;
    if !found.warnings.is_empty() || found.message.automated {
        return true;
    }
    if found.by_owner() {
        let only_informs =
            text.sentences.first().is_some_and(|first| first.starting(0, &[Cue::Fyi]).is_some());
        return !text.sentences.is_empty() && (!only_informs || substance(text).any(asks_for_something));
    }
    if text.sentences.is_empty() {
        // Emoji need no answer, but a bare "?" or an empty mail with an attachment may.
        return found.message.text.trim().is_ascii();
    }
    if found.is_modelled {
        let is_near = found.due.soonest.is_some_and(|date| (date - found.message.today).num_days() <= 1);
        let is_due = is_near && (found.due.is_deadline || substance(text).any(asks_for_something));
        let is_worrying =
            found.concerns.iter().any(|&concern| concern != Concern::Unusual || !text.has(Cue::Fyi));
        let is_alarmed = text.has(Cue::Urgent) && !text.has_any(&[Cue::Calm, Cue::Thanks, Cue::Fyi]);
        return !found.asks.is_empty() || is_worrying || is_alarmed || is_due;
    }
    // A bare "Thanks" under a statement is a sign-off, not what the message says.
    let closes = |(at, sentence): (usize, &Sentence)| {
        sentence.has_any(&[Cue::Fyi, Cue::Settled])
            || sentence.has(Cue::Thanks) && (at == 0 || sentence.words.len() > 3)
    };
    let is_closed =
        substance(text).enumerate().any(closes) || substance(text).next().is_none() && text.has(Cue::Thanks);
    let has_reservation = text.has_any(&[Cue::But, Cue::Urgent]) && !text.has(Cue::Calm);
    !found.asks.is_empty() || !text.readable || !is_closed || has_reservation
}

pub fn priority(found: &Findings) -> Priority {
    let text = found.text;
    let days_left = found.due.soonest.map(|date| (date - found.message.today).num_days());
    let is_grave = found.warnings.iter().any(|warning| matches!(warning, Warning::Harm | Warning::Distress));
    let is_calm = text.has(Cue::Calm);
    let notice_needed = if found.due.is_deadline || text.has(Cue::Complaint) { 2 } else { 1 };
    if is_grave
        || !is_calm && (text.has_any(&[Cue::Urgent, Cue::Outage]) || days_left.is_some_and(|days| days <= 0))
    {
        Priority::Urgent
    } else if found.suspected_fraud()
        || found.concerns.contains(&Concern::Urgent)
        || found.warnings.contains(&Warning::Legal)
        || text.pairs(Cue::Data, Cue::Complaint)
        || text.has_any(&[Cue::Overdue, Cue::Stop, Cue::Failed, Cue::Angry])
        || !is_calm && days_left.is_some_and(|days| days <= notice_needed)
    {
        Priority::High
    } else if is_calm && days_left.is_none() {
        Priority::Low
    } else {
        Priority::Normal
    }
}
