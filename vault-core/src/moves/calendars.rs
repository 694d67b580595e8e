//! What the product writes in `Calendars/`: the copy of a remote calendar, and the local store's events.

use crate::Tz;
use crate::log::Event;
use crate::notes::Meeting;
use crate::time::{self, When};
use crate::{Batch, Result, Vault};
use serde_json::{Value, json};

pub const FOLDER: &str = "Calendars";
pub const MIRROR: &str = "Calendars/remote_mirror.ics";
const STORE: &str = "calendar_events.json";

/// Returns whether the copy changed. If not, nothing is written.
pub fn mirror(vault: &Vault, ics: String, events: usize) -> Result<bool> {
    // Git may have changed its line ends.
    if vault.read(MIRROR)?.is_some_and(|old| String::from_utf8_lossy(&old).lines().eq(ics.lines())) {
        return Ok(false);
    }
    let mut batch = Batch::default();
    batch.replace(MIRROR.into(), ics);
    batch.log(Event::new("calendar_events_read", json!({"file": MIRROR, "count": events})));
    vault.writer()?.commit(batch).map(|()| true)
}

/// Adds an event to the local store, unless it is there, and returns the path of its file.
pub(crate) fn keep(vault: &Vault, id: &str, meeting: &Meeting, zone: Tz, ics: String) -> Result<String> {
    let (writer, mut batch, path) = (vault.writer()?, Batch::default(), format!("{FOLDER}/event_{id}.ics"));
    let mut events: Vec<Value> = vault.recall(STORE)?;
    if !events.iter().any(|event| event["id"] == id) {
        let written = |when: When| match when {
            When::Day(day) => day.to_string(),
            _ => when.start(zone).with_timezone(&zone).to_rfc3339(),
        };
        events.push(json!({
            "id": id, "title": meeting.title, "start": written(meeting.start), "end": written(meeting.end),
            "description": meeting.text, "created_at": time::iso(time::now()), "mode": "local",
        }));
        batch.remember(vault, STORE, &events)?;
    }
    if !vault.has(&path) {
        batch.publish(path.clone(), ics);
    }
    writer.commit(batch).map(|()| path)
}
