use crate::text;
use serde_json::Value;

/// Something that happened. It is rendered at once, so that a batch holds only text.
pub struct Event {
    fields: String,
    line: String,
}

impl Event {
    /// `fields` is a flat JSON object.
    pub fn new(name: &str, fields: Value) -> Self {
        // Scripts look for `processed` in the run log.
        let mut line = String::from(if name == "task_processed" { "processed" } else { name });
        for key in ["file", "status", "reason", "reference", "evidence", "by", "detail"] {
            if let Some(value) = fields[key].as_str().filter(|value| !value.is_empty()) {
                line.push_str(" | ");
                line.push_str(&text::line(value, 400));
            }
        }
        let fields = fields.to_string();
        let separator = if fields == "{}" { "" } else { "," };
        let fields = format!("\"event\":\"{name}\"{separator}{}", &fields[1..]);
        Self { fields, line }
    }

    pub(super) fn record(&self, time: &str) -> String {
        ["{\"ts\":\"", time, "\",", &self.fields].concat()
    }

    pub(super) fn line(&self) -> &str {
        &self.line
    }
}
