//! File names: safe everywhere, never reused, and told apart from a sync tool's copies.

use crate::notes::Channel;

/// Leaves room for the longest prefix and suffix within the 255 bytes that file systems allow.
const MAX_STEM_BYTES: usize = 150;

/// A stem that every file system accepts and that Obsidian can link to.
pub fn safe_stem(wanted: &str) -> String {
    let unsafe_char = |c: char| crate::text::is_deceptive(c) || "\n\t/\\:*?\"<>|[]#^`%".contains(c);
    let clean = wanted[..wanted.floor_char_boundary(MAX_STEM_BYTES)].replace(unsafe_char, "_");
    let clean = clean.trim_matches(|c: char| c == '.' || c.is_whitespace()).trim_start_matches(['-', '~']);
    let device = |name: &str| {
        let name = name.to_ascii_lowercase();
        matches!(&*name, "con" | "prn" | "aux" | "nul")
            || matches!(name.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9'])
    };
    match clean {
        "" => "untitled".to_string(),
        name if name.len() <= 4 && device(name) => format!("{name}_"),
        name => name.to_string(),
    }
}

/// `report.pdf` gives `report` and `.pdf`.
pub fn split_extension(name: &str) -> (&str, &str) {
    match name.rfind('.') {
        Some(dot)
            if dot > 0 && name.len() - dot <= 12 && name[dot + 1..].chars().all(char::is_alphanumeric) =>
        {
            name.split_at(dot)
        }
        _ => (name, ""),
    }
}

pub fn stem(name: &str) -> &str {
    split_extension(name).0
}

/// The last part of a path in the vault.
pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Starts the name of a task's own note once it is in `Done/`.
pub const SOURCE: &str = "_source_";

pub fn source(stem: &str) -> String {
    [SOURCE, stem, ".md"].concat()
}

pub fn is_note(name: &str) -> bool {
    !name.starts_with('.') && split_extension(name).1.eq_ignore_ascii_case(".md")
}

/// `stem`, else a free `stem_N`. It bisects, so a name that was used 10,000 times costs 28 looks.
pub fn free(stem: &str, mut taken: impl FnMut(&str) -> bool) -> String {
    if !taken(stem) {
        return stem.to_string();
    }
    let numbered = |n: u64| format!("{stem}_{n}");
    let (mut used, mut unused) = (1, 2);
    while taken(&numbered(unused)) {
        (used, unused) = (unused, unused * 2);
    }
    while unused - used > 1 {
        let middle = used.midpoint(unused);
        *if taken(&numbered(middle)) { &mut used } else { &mut unused } = middle;
    }
    numbered(unused)
}

/// [`free`] for a name with an extension.
pub fn free_file(name: &str, mut taken: impl FnMut(&str) -> bool) -> String {
    let (stem, extension) = split_extension(name);
    free(stem, |stem| taken(&format!("{stem}{extension}"))) + extension
}

/// Whether a name is that of a copy. A numbered name is one only if its original `exists`.
pub(crate) fn is_copy(name: &str, exists: impl Fn(&str) -> bool) -> bool {
    let (stem, extension) = split_extension(name);
    let lower = stem.to_lowercase();
    if [".sync-conflict-", "conflicted copy", "(conflict", "[conflict", "_conflict-"]
        .iter()
        .any(|m| lower.contains(m))
    {
        return true;
    }
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == ')');
    let endings = [" - Copy (", " - Copy", " copy ", " copy", " (copy", " (", "(", " "];
    endings
        .iter()
        .filter_map(|ending| unnumbered.strip_suffix(ending))
        .any(|first| exists(&format!("{first}{extension}")))
}

/// The task that a file is named after: a draft, a source, a plan, or the task's own note.
pub fn task_of(name: &str) -> &str {
    let name = name.strip_suffix(".md").unwrap_or(name);
    let in_draft = || {
        let rest = Channel::ALL.iter().find_map(|channel| name.strip_prefix(&channel.draft_prefix()))?;
        let is_hash = |part: &str| part.len() == 12 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        // A number may follow the hash.
        let ends = rest.rmatch_indices('_').take(2).map(|(at, _)| rest.split_at(at));
        ends.into_iter().find(|(_, end)| end.split('_').nth(1).is_some_and(is_hash)).map(|(task, _)| task)
    };
    name.strip_prefix(SOURCE).or_else(in_draft).or(name.strip_suffix("_Plan")).unwrap_or(name)
}

/// `[[name]]`, an Obsidian link.
pub fn link(target: &str) -> String {
    format!("[[{target}]]")
}

/// The file name of the note in the same folder that a link points to.
pub fn of_link(link: &str) -> String {
    format!("{}.md", unlink(link).replace(['/', '\\'], "_"))
}

/// The target of `[[target|label]]`; other text is its own target.
pub fn unlink(text: &str) -> &str {
    let inner = text.trim().strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
    inner.map_or(text.trim(), |inner| inner.split('|').next().unwrap_or(inner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_are_safe_and_short() {
        assert_eq!(safe_stem("../a/b: [c]#"), "_a_b_ _c__");
        assert_eq!(safe_stem("Réunion mardi"), "Réunion mardi");
        assert_eq!(safe_stem(".."), "untitled");
        assert_eq!(safe_stem("CON"), "CON_");
        assert_eq!(safe_stem(&"é".repeat(200)).len(), MAX_STEM_BYTES);
    }

    #[test]
    fn the_next_free_number_is_found() {
        let mut used = std::collections::HashSet::new();
        for _ in 0..40 {
            assert!(used.insert(free("a", |name| used.contains(name))));
        }
        assert!(used.contains("a") && used.contains("a_2") && used.contains("a_40"));
    }

    #[test]
    fn copies_are_recognised() {
        let exists = |name: &str| name == "a.md";
        for copy in [
            "a 2.md",
            "a (1).md",
            "a copy.md",
            "a - Copy.md",
            "b (conflicted copy).md",
            "b.sync-conflict-1.md",
        ] {
            assert!(is_copy(copy, exists), "{copy}");
        }
        for own in ["a.md", "a_2.md", "post 2.md", "a2.md"] {
            assert!(!is_copy(own, exists), "{own}");
        }
    }
}
