//! A simulated send: evidence of what would have gone out, and nothing marked as sent.

use super::{Approval, Sealed, Simulation};
use crate::log::Event;
use crate::notes::Action;
use crate::{Batch, Result, Vault, names, time};
use serde_json::json;
use std::collections::HashSet;

/// Writes the evidence, notes it in the approval, and returns its path.
pub(super) fn rehearse(
    vault: &Vault,
    batch: &mut Batch,
    sealed: &Sealed,
    approval: &Approval,
    mode: &Simulation,
    uncommitted: &mut HashSet<String>,
) -> Result<String> {
    let (name, now, channel) = (&sealed.item.name, time::now(), sealed.draft.action.channel().name());
    let path = vault.own_log(&format!("{channel}_simulated_{}.json", time::compact(now)))?;
    let path = names::free_file(&path, |path| uncommitted.contains(path) || vault.has(path));
    uncommitted.insert(path.clone());
    let present = |key: &str| mode.missing.iter().all(|missing| missing != key);
    let (event, details) = match &sealed.draft.action {
        Action::Chat(chat) => {
            ("whatsapp_send_simulated", json!({"to": chat.to, "body": chat.text, "link": chat.link()}))
        }
        Action::Event(meeting) => ("calendar_event_simulated", json!(meeting)),
        Action::Post(post) => (
            "linkedin_not_posted_kept",
            json!({
                "post_text": post.text, "link": post.link, "image": post.image, "token_present": present("LINKEDIN_ACCESS_TOKEN"),
                "person_urn_present": present("LINKEDIN_PERSON_URN"),
            }),
        ),
        Action::Email(email) => (
            "email_send_simulated",
            json!({
                "to": email.to, "cc": email.cc, "subject": email.subject, "body": email.text,
                "in_reply_to": email.in_reply_to, "attachments": email.attachments, "missing": mode.missing,
            }),
        ),
    };
    let mut evidence =
        json!({"ts": now, "mode": "simulated", "reason": mode.reason, "file": name, "sha256": sealed.sha256});
    for (key, value) in details.as_object().into_iter().flatten() {
        evidence[key] = value.clone();
    }
    batch.publish(path.clone(), format!("{evidence:#}\n"));
    Approval { trial: true, rehearsal: Some(path.clone()), ..approval.clone() }.store(vault, batch, name);
    let fields =
        json!({"file": name, "reason": mode.reason, "evidence": path, "approval": approval.approval});
    batch.log(Event::new(event, fields));
    Ok(path)
}
