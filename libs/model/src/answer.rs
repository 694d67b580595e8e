//! From a model's text to the one object in it, or the reason why there is none.

use serde::de::{DeserializeOwned, IgnoredAny};

pub(crate) fn read<T: DeserializeOwned>(content: &str) -> Result<T, String> {
    let content = content.trim();
    // Local models think aloud first, and their thoughts may hold a trial answer.
    let content = match after_thoughts(content) {
        Some(answer) if !content.starts_with(['{', '`']) => answer,
        _ if content.starts_with("<think") => "",
        _ => content,
    };
    // Reading one value from the first brace passes over a code fence on both sides.
    let start = content.find('{').ok_or("the model's answer holds no JSON")?;
    let first = serde_json::Deserializer::from_str(&content[start..]).into_iter().next();
    first
        .ok_or("the model's answer is empty")?
        .map_err(|error| format!("the model's answer does not fit the schema: {error}"))
}

/// An answer may quote a closing tag, so one inside an object ends nothing.
fn after_thoughts(content: &str) -> Option<&str> {
    let first_object = content.find('{').filter(|_| !content.starts_with("<think")).and_then(|start| {
        let mut values = serde_json::Deserializer::from_str(&content[start..]).into_iter::<IgnoredAny>();
        values.next()?.ok().map(|_| start..start + values.byte_offset())
    });
    let ends = ["</think>", "</thinking>"].into_iter().flat_map(|tag| content.match_indices(tag));
    let (at, tag) =
        ends.filter(|(at, _)| first_object.as_ref().is_none_or(|object| !object.contains(at))).min()?;
    Some(&content[at + tag.len()..])
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    #[test]
    fn a_quoted_tag_ends_no_thought() {
        let answer = json!({"reply": "You wrote </think> {}"});
        for before in ["", "Here it is: ", "<thinking>{}</thinking>", "Perhaps {}.</think>"] {
            assert_eq!(super::read::<Value>(&format!("{before}{answer}")), Ok(answer.clone()), "{before}");
        }
    }
}
