//! A message of any type, as words for a task.

use super::notice::{handle, list, text};
use serde_json::Value;
use vault_core::hash;
use vault_core::moves::{Arrival, Original};
use vault_core::notes::{Automated, Outside, Source};
use vault_core::time::{self, Time, When};

pub struct Message {
    pub id: String,
    pub arrival: Arrival,
    file: Option<File>,
}

/// One that Meta still holds.
struct File {
    id: String,
    name: Option<String>,
}

impl Message {
    pub fn read(message: &Value, contacts: &[Value]) -> Self {
        let is_sender = |contact: &&Value| {
            [("wa_id", "from"), ("user_id", "from_user_id")]
                .iter()
                .any(|&(theirs, ours)| contact[theirs].is_string() && contact[theirs] == message[ours])
        };
        let contact = contacts.iter().find(is_sender).unwrap_or(&Value::Null);
        let id = message["id"].as_str().map_or_else(|| hash::sha256(message.to_string()), String::from);
        let (kind, profile) = (text(&message["type"]), &contact["profile"]);
        let content = &message[kind];
        let facts = Outside {
            source: Source::WhatsApp,
            from: handle([&message["from"], &contact["wa_id"], &message["from_user_id"]]).unwrap_or_default(),
            from_name: profile["name"].as_str().unwrap_or(text(&profile["username"])).into(),
            received: Some(When::Instant(sent_at(message).unwrap_or_else(time::now))),
            message_id: Some(id.clone()),
            automated: match kind {
                "reaction" => Some(Automated::Reaction),
                "system" => Some(Automated::Robot),
                _ => None,
            },
            ..Outside::default()
        };
        let has_file = matches!(kind, "image" | "audio" | "video" | "document" | "sticker");
        let file = has_file.then(|| File {
            id: text(&content["id"]).into(),
            name: content["filename"].as_str().map(String::from),
        });
        let words = if has_file {
            content["caption"].as_str().map_or_else(|| format!("[{kind}]"), String::from)
        } else {
            words(kind, content, message)
        };
        Self { id, file, arrival: Arrival { facts, words, ..Arrival::default() } }
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// Adds its file, or says why that is missing and how to get it.
    pub fn attach(&mut self, fetch: impl FnOnce(&str) -> Result<(String, Vec<u8>), String>) {
        let Some(File { id, name }) = self.file.take() else { return };
        match fetch(&id) {
            Ok((usual, bytes)) => {
                self.arrival.attachments.push((name.unwrap_or(usual), Original::Bytes(bytes)))
            }
            Err(why) => {
                self.arrival.facts.missing_file = Some(format!(
                    "Its file could not be fetched: {why}. `employee watcher-whatsapp --fetch {id}` tries again."
                ))
            }
        }
    }
}

fn sent_at(message: &Value) -> Option<Time> {
    let stamp = &message["timestamp"];
    Time::from_timestamp(stamp.as_i64().or_else(|| text(stamp).parse().ok())?, 0)
        .map(|at| at.min(time::now()))
}

fn words(kind: &str, content: &Value, message: &Value) -> String {
    let plain = match kind {
        "text" | "system" => &content["body"],
        "button" => &content["text"],
        "interactive" => &content[text(&content["type"])]["title"],
        "reaction" => &content["emoji"],
        _ => &Value::Null,
    };
    match (plain.as_str(), kind) {
        (Some(words), _) => words.into(),
        (None, "location") => {
            let place = [text(&content["name"]), text(&content["address"])].join(" ");
            format!("[location] {}, {} {}", content["latitude"], content["longitude"], place.trim())
        }
        (None, "unsupported" | "unknown") => {
            let why = list(&message["errors"]).first().map(net::graph::explain).unwrap_or(kind.into());
            format!("[WhatsApp did not pass this message on: {why}. Ask for it as text.]")
        }
        // Contact cards, orders, and whatever Meta adds next.
        (None, _) => format!("[{kind}]\n{:#}", if content.is_null() { message } else { content }),
    }
}
