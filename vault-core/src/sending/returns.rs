//! When an approval does not hold, and the way back to the owner.

use super::{Approval, Carrier, Sealed};
use crate::Tz;
use crate::log::{Event, Register};
use crate::notes::{Action, Item, Kind, Letter, Status, front_matter};
use crate::time::{self, Time};
use crate::{Batch, Folder, Found, Result, Vault, names, text};
use chrono::TimeDelta;
use serde_json::json;

const LATENESS: TimeDelta = TimeDelta::hours(2);
const CHAT_WINDOW: TimeDelta = TimeDelta::hours(24);
const SHELF_LIFE: TimeDelta = TimeDelta::days(7);

/// Why the file's being in `Approved/` is not, or is no longer, the owner's word for these words.
pub(super) fn objection(
    vault: &Vault,
    sealed: &Sealed,
    records: &[Approval],
    now: Time,
    zone: Tz,
) -> Option<String> {
    let (item, draft) = (sealed.item, sealed.draft);
    let renamed = item.header.written_as.as_ref().filter(|written| *written != names::stem(&item.name));
    let counted_from =
        |record: &Approval| draft.send_at.map_or(record.at, |when| when.start(zone).max(record.at));
    let why = if let Some(flaw) = item.flaw() {
        return Some(flaw);
    } else if records.iter().any(|record| record.sha256 != sealed.sha256) {
        "Its words, recipients or attachments changed after it was approved. Read it again."
    } else if vault.has(&Folder::Rejected.file(&item.name)) {
        "It was in Rejected/ as well as in Approved/. Decide again."
    } else if let Some(doubt) = item.doubt(vault).filter(|_| records.is_empty()) {
        return Some(doubt);
    } else if renamed.is_some() && records.is_empty() {
        "It was written under another name, so a merge or a copy may have put new words here. Read it again."
    } else if draft.expires.is_some_and(|when| when.end(zone) <= now) {
        "It has expired. Change or remove `expires` if it should still go."
    } else if records.first().is_some_and(|record| (now - counted_from(record)) > SHELF_LIFE) {
        "It was approved over seven days ago and not sent. Check that it still holds."
    } else if records.iter().any(|record| record.at - now > SHELF_LIFE) {
        "Its approval is dated in the future, so its age is unknown. Check the clock."
    } else {
        return None;
    };
    Some(why.to_string())
}

/// Why the moment for a send has passed.
pub(super) fn too_late(
    vault: &Vault,
    sealed: &Sealed,
    approval: &Approval,
    zone: Tz,
) -> Result<Option<String>> {
    // An approval that came after the time is the owner's answer to this question.
    let due = sealed.draft.send_at.filter(|when| when.start(zone) > approval.at).map(|when| when.end(zone));
    if let Some(due) = due.filter(|due| time::now() - *due > LATENESS) {
        return Ok(Some(format!(
            "It missed its time, {}, by hours. Approve it again to send it now.",
            time::spoken(due)
        )));
    }
    let Action::Chat(chat) = &sealed.draft.action else { return Ok(None) };
    let letters = Letter::with(&mut Register::new(vault), &chat.to, 50)?;
    let last = letters.iter().filter(|letter| !letter.ours).map(|letter| letter.at).max();
    Ok(last.filter(|last| time::now() - *last >= CHAT_WINDOW).map(|last| {
        format!("It was not delivered: WhatsApp allows a reply for 24 hours after their last message, of {}. Send it from your phone: {}", time::spoken(last), chat.link())
    }))
}

/// What has come to speak against an event since the agent drafted it, unless the owner has been told.
pub(super) fn second_thoughts(
    vault: &Vault,
    sealed: &Sealed,
    carrier: &dyn Carrier,
    zone: Tz,
) -> Option<String> {
    let (Action::Event(meeting), item) = (&sealed.draft.action, sealed.item) else { return None };
    item.header.written_sha.as_ref()?;
    let clash = carrier.may_clash(vault, meeting, zone).then(|| meeting.clash_warning());
    item.lost_partner(vault).into_iter().chain(clash).find(|why| !item.header.warnings.contains(why))
}

/// Returns a draft to `Pending_Approval/` with a warning, and gives its name there.
pub(super) fn give_back(
    vault: &Vault,
    batch: &mut Batch,
    item: &Item,
    found: Found,
    status: Status,
    why: &str,
) -> Result<String> {
    let is_taken = |path: String| found.path != std::path::Path::new(&path) && vault.has(&path);
    let name = names::free_file(&item.name, |name| is_taken(Folder::Pending.file(name)));
    // Nothing but a send settles an unknown one.
    let status =
        if item.status() == Status::Unknown && status == Status::Returned { Status::Unknown } else { status };
    let has_properties = front_matter::split(&item.text).0.is_some() && item.header.has_action();
    if matches!(item.kind, Kind::Unreadable(_)) && !has_properties {
        // There is nowhere to write the warning. It shows wherever the note is read.
        batch.carry(found, Folder::Pending.file(&name));
    } else {
        let (mut warnings, why) = (item.header.warnings.clone(), text::line(why, 900));
        warnings.retain(|warning| *warning != why);
        warnings.push(why);
        let written_as = item.header.written_as.as_ref().map(|_| names::stem(&name));
        let changes = json!({"status": status, "warnings": warnings, "written_as": written_as});
        // In this order, since the draft may be there already. The journal holds its new version.
        batch.discard(found);
        batch.publish(Folder::Pending.file(&name), item.amended(&changes));
    }
    Approval::withdraw(vault, batch, &item.name)?;
    batch.log(Event::new("draft_returned", json!({"file": name, "status": status, "reason": why})));
    Ok(name)
}
