//! What a model is sent, and the shape of its answer.

use crate::background::Background;
use crate::case::Case;
use crate::office::Office;
use crate::privacy;
use crate::skills::Skill;
use model::Question;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use vault_core::names;
use vault_core::notes::Priority;
use vault_core::text;

const QUOTED_CHARS: usize = 1200;
const HISTORY_CHARS: usize = 280;

pub struct Prompt {
    pub question: Question,
    /// What did not fit, in words.
    pub left_out: Option<String>,
}

/// Untrusted, like the text that it was made from. It has no field for a recipient or a path.
#[derive(Deserialize)]
pub struct Answer {
    pub summary: String,
    pub needs_action: bool,
    #[serde(default)]
    pub priority: Priority,
    pub due: Option<String>,
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(default)]
    pub steps: Vec<String>,
    #[serde(default)]
    pub risks: Vec<String>,
    #[serde(default)]
    pub checklist: Vec<String>,
    pub reply: Option<String>,
    pub post: Option<String>,
}

fn schema(skill: Skill) -> Value {
    let (string, optional) = (json!({"type": "string"}), json!({"type": ["string", "null"]}));
    let list = json!({"type": "array", "items": string});
    let mut fields = vec![
        ("summary", string.clone()),
        ("needs_action", json!({"type": "boolean"})),
        ("priority", json!({"type": "string", "enum": Priority::ALL.map(Priority::name)})),
        ("due", optional.clone()),
    ];
    fields.extend(["warnings", "steps", "risks", "checklist"].map(|name| (name, list.clone())));
    match skill {
        Skill::Plan => {}
        Skill::Post => fields.push(("post", optional)),
        Skill::Reply | Skill::Mail | Skill::FollowUp => fields.push(("reply", optional)),
        Skill::Redraft | Skill::Chat => fields = vec![("text", string)],
    }
    let properties: Map<_, _> = fields.into_iter().map(|(name, kind)| (name.into(), kind)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "required": required, "additionalProperties": false, "properties": properties})
}

fn day(day: chrono::NaiveDate) -> String {
    day.format("%A %F").to_string()
}

impl Prompt {
    /// `more` adds fields to the item.
    pub fn new(
        office: &Office,
        skill: Skill,
        case: Option<&Case>,
        background: &Background,
        more: Value,
    ) -> Self {
        let (mut item, left_out) = case.map_or((json!({}), None), |case| describe(office, case, background));
        let passage = |passage: &search::Passage| json!({"note": format!("{} {}", passage.note, passage.heading).trim(), "text": passage.text});
        let exchange = |(task, answer): &(_, Option<String>)| json!({"day": office.written(task), "they": text::head(&task.words, HISTORY_CHARS), "owner": answer.as_deref().map(|a| text::head(a, HISTORY_CHARS))});
        item["today"] = day(office.today).into();
        item["knowledge"] = background.passages.iter().map(passage).collect();
        item["contact_notes"] = background.contact.as_ref().map(|(_, notes)| &**notes).into();
        item["history"] = background.history.iter().map(exchange).collect();
        let fields = item.as_object_mut().expect("it was made an object");
        fields.extend(more.as_object().cloned().unwrap_or_default());
        fields.retain(|_, value| ![json!(null), json!(""), json!([]), json!({})].contains(value));
        privacy::mask_all(&mut item);
        let instructions = privacy::mask(&office.skills().instructions(skill));
        Self { question: Question { instructions, input: item.to_string(), schema: schema(skill) }, left_out }
    }
}

fn describe(office: &Office, case: &Case, background: &Background) -> (Value, Option<String>) {
    let (task, mut room, mut cut) = (&case.task, office.max_task_chars, Vec::new());
    let mut fit = |what: &str, text: &str| {
        // Masked first, so that no cut leaves half a card number.
        let near = text::head(text, room + 100);
        let masked = privacy::mask(near);
        let kept = text::head(&masked, room).to_string();
        let lost = masked[kept.len()..].chars().count() + text[near.len()..].chars().count();
        cut.extend((lost > 0).then(|| format!("of {what}, the last {lost} were left out")));
        room -= kept.chars().count();
        kept
    };
    let (words, written) = (fit("the text", &case.words()), office.written(task));
    let readable =
        case.documents.iter().filter_map(|document| Some((&document.name, document.text.as_ref().ok()?)));
    let documents: Map<_, _> = readable.map(|(name, text)| (name.clone(), fit(name, text).into())).collect();
    // Code does the date arithmetic.
    let dates = office
        .mentions(&words, written)
        .dates
        .into_iter()
        .take(6)
        .filter_map(|date| Some((date.written, day(date.day?).into())));
    let mut item = match &task.outside {
        None => json!({"author": "owner"}),
        Some(outside) => json!({
            "author": "outsider", "via": outside.source, "from": text::head(&outside.sender(), 200),
            "new_contact": background.is_new_contact(), "subject": text::head(&outside.subject, 300),
            "written": Some(day(written)).filter(|_| written != office.today),
            "attachments": outside.attachments.iter().take(20).map(|path| names::base(path)).collect::<Vec<_>>(),
            "quoted_thread": Some(text::head(&privacy::mask(text::head(&task.history, 2 * QUOTED_CHARS)), QUOTED_CHARS)).filter(|_| !outside.forwarded),
        }),
    };
    (item["dates"], item["text"], item["attachment_text"]) =
        (dates.collect::<Map<_, _>>().into(), words.into(), documents.into());
    let is_too_long = office.handbook.prose.chars().count() > memory::lessons::MOST_PROSE;
    cut.extend(
        is_too_long
            .then(|| format!("of the handbook, all past {} were left out", memory::lessons::MOST_PROSE)),
    );
    let left_out =
        format!("The model saw {} characters (MAX_TASK_CHARS): {}.", office.max_task_chars, cut.join("; "));
    (item, (!cut.is_empty()).then_some(left_out))
}
