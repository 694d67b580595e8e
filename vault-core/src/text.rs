//! Bytes to text, and strangers' text to text that does nothing.

use std::borrow::Cow;

/// The largest note or input file that is read as text.
pub const MAX_NOTE_BYTES: u64 = 16 << 20;

/// Why a file past a limit in bytes is not read.
pub fn too_large(limit: u64) -> String {
    format!("it is larger than {} MiB. Split it", limit >> 20)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, with any line ends. It guesses no other encoding.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(
            "it is not UTF-8 text; it may use an older encoding such as Windows-1252. Save it as UTF-8",
        );
    }
    if text.contains('\0') {
        return Err(
            "it holds NUL bytes, so it is binary or UTF-16 with no byte-order mark. Save it as UTF-8",
        );
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text })
}

/// Characters that move a terminal's cursor or reorder what the reader sees.
pub fn is_deceptive(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Breaks with a space whatever Obsidian would load or run: embeds, HTML, templates and queries.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let visible: Cow<str> =
        if text.contains(is_deceptive) { text.replace(is_deceptive, "").into() } else { text.into() };
    let mut rest = &*visible;
    while let Some(at) = rest.find(['!', '<', '`', '~', '%']) {
        let (through, after) = rest.split_at(at + 1);
        safe.push_str(through);
        let query = || after.trim_start_matches(' ');
        match through.as_bytes()[at] {
            b'!' if after.starts_with('[') => safe.push(' '),
            b'%' if after.starts_with('%') => safe.push(' '),
            b'<' if opens_markup(after) => safe.push(' '),
            b'`' | b'~' if opens_plugin_block(&safe, after) => safe.push_str("text "),
            b'`' if query().starts_with('=') || query().starts_with("$=") => safe.push('\''),
            _ => {}
        }
        rest = after;
    }
    safe + rest
}

/// `<img …` and `<% …` do; `<name@example.test>` and `<https://…>` do not.
fn opens_markup(after: &str) -> bool {
    let name = after.strip_prefix('/').unwrap_or(after);
    let past_name = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && past_name.chars().next().is_none_or(|c| c.is_whitespace() || c == '/' || c == '>');
    is_tag || after.starts_with(['%', '!', '?'])
}

/// A fence that starts its line and names a language hands the block to a plug-in.
fn opens_plugin_block(before: &str, after: &str) -> bool {
    let language = after.trim_start_matches([' ', '\t']);
    if !language.starts_with(char::is_alphanumeric) || language.starts_with("text ") {
        return false;
    }
    let lead = before.trim_end_matches(['`', '~']);
    let line_start = lead.trim_end_matches(|c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit());
    before.len() - lead.len() >= 3 && (line_start.is_empty() || line_start.ends_with('\n'))
}

/// One inert line of at most `limit` characters.
pub fn line(text: &str, limit: usize) -> String {
    let mut joined = String::with_capacity(text.len().min(limit));
    for word in text.split_whitespace() {
        if !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(word);
        if joined.len() > limit * 4 {
            break;
        }
    }
    let kept = head(&joined, limit);
    inert(kept) + if kept.len() < joined.len() { "…" } else { "" }
}

/// The sentences and lines of a text, trimmed.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    let ends = move |c: char| c == '\n' || (".!?".contains(std::mem::replace(&mut before, c)) && c == ' ');
    text.split(ends).map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// A draft's own words, without the questions that its gaps hold.
pub fn without_gaps(draft: &str) -> String {
    let mut parts = draft.split(crate::notes::GAP);
    parts
        .next()
        .into_iter()
        .chain(parts.map(|part| part.split_once(']').map_or("", |(_, after)| after)))
        .collect()
}

/// Whether `phrase` stands in `text` as whole words, in any letter case and spacing.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    let plain =
        |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('’', "'");
    let (text, phrase) = (plain(text), plain(phrase));
    // Chinese and Japanese set no spaces between words.
    let joins = |a: Option<char>, b: Option<char>| {
        [a, b].iter().all(|c| c.is_some_and(|c| c.is_alphanumeric() && c < '\u{2e80}'))
    };
    !phrase.is_empty()
        && text.match_indices(&phrase).any(|(at, _)| {
            !joins(text[..at].chars().next_back(), phrase.chars().next())
                && !joins(phrase.chars().next_back(), text[at + phrase.len()..].chars().next())
        })
}

/// The first `limit` characters.
pub fn head(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().nth(limit).map_or(text, |(at, _)| &text[..at])
}

/// An inert code block that its own text cannot close.
pub fn quote(text: &str) -> String {
    let text = inert(text.trim_matches('\n'));
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}

/// The text of the first block that [`quote`] wrote, and what follows it.
pub fn unquote(body: &str) -> Option<(&str, &str)> {
    let (opening, rest) = body[body.find("```")?..].split_once('\n')?;
    let fence = opening.strip_suffix("text")?;
    rest.split_once(&format!("\n{fence}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn active_markup_is_broken() {
        for (active, safe) in [
            ("![](http://x.test/a.png)", "! [](http://x.test/a.png)"),
            ("!\u{7}[[secret]]", "! [[secret]]"),
            ("<img src=x>", "< img src=x>"),
            ("<% tp.run() %>", "< % tp.run() %>"),
            ("`$= dv.run()`", "`'$= dv.run()`"),
            ("> ```dataviewjs\nx", "> ```text dataviewjs\nx"),
            ("%%hidden%%", "% %hidden% %"),
        ] {
            assert_eq!(inert(active), safe);
        }
    }

    #[test]
    fn ordinary_text_is_unchanged() {
        let ordinary =
            "Hi! Mail <a@b.test> or <https://b.test>, 3 < 4, ~5% off, `code`, use ```this``` (now).";
        assert_eq!(inert(ordinary), ordinary);
    }

    #[test]
    fn any_text_comes_back_from_its_quote_and_stays_inert() {
        let pieces = ["`", "```", "~~~", "\n", "text", "!", "[", "<", "%", "é", " ", "=", "\u{202e}", "a"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let quoted = quote(&text) + "after";
            assert_eq!(unquote(&quoted), Some((&*inert(text.trim_matches('\n')), "after")), "{text:?}");
            assert!(!quoted.contains("![") && !quoted.contains("<%"), "{text:?}");
        }
    }
}
