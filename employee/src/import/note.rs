//! An old note, read without trusting its YAML or its bytes.

use vault_core::notes::front_matter;
use vault_core::text;
use vault_core::time::When;

pub struct Note {
    pub name: String,
    pub text: String,
    /// Some of its bytes were no text.
    pub is_garbled: bool,
}

impl Note {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let decoded = text::decode(bytes);
        let is_garbled = decoded.is_err();
        let text = decoded.unwrap_or_else(|_| String::from_utf8_lossy(bytes));
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.into(), text, is_garbled }
    }

    pub fn body(&self) -> &str {
        front_matter::split(&self.text).1
    }

    /// The originals wrote values without quotes, so a value is the rest of its line.
    pub fn property(&self, key: &str) -> Option<&str> {
        let value = label(front_matter::split(&self.text).0?.lines(), key)?;
        let unquoted =
            |mark| value.strip_prefix(mark)?.strip_suffix(mark).filter(|inner| !inner.contains(mark));
        Some(unquoted('"').or(unquoted('\'')).unwrap_or(value)).filter(|value| !value.is_empty())
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        label(self.body().lines(), key)
    }

    pub fn title(&self) -> Option<&str> {
        heading(self.body().trim_start().lines().next()?)
    }

    /// The id of the mail that it holds or answers.
    pub fn gmail_id(&self) -> Option<&str> {
        let in_name = || {
            let name = self.name.trim_start_matches("_source_").strip_suffix(".md")?;
            after_time(name.strip_prefix("email_")?)
        };
        self.property("original_gmail_id").or(self.property("gmail_id")).or_else(in_name)
    }
}

/// What follows `YYYYMMDD_HHMMSS_`.
pub fn after_time(name: &str) -> Option<&str> {
    let (time, rest) = name.split_at_checked(16)?;
    time.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_').then_some(rest)
}

/// The value of the first line like `Key: value` or `**Key:** value`.
pub fn label<'t>(lines: impl IntoIterator<Item = &'t str>, key: &str) -> Option<&'t str> {
    lines.into_iter().find_map(|line| {
        let (written, value) = line.split_once(':')?;
        let is_key = written.trim_start_matches("- ").trim_matches('*').eq_ignore_ascii_case(key);
        is_key.then(|| value.trim_start_matches("**").trim().trim_matches('`'))
    })
}

pub fn is_label(line: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| label([line], key).is_some())
}

pub fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ').map(str::trim)
}

pub fn is_rule(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().bytes().all(|byte| byte == b'-')
}

/// A mail's Date header, or Python's `isoformat`.
pub fn time(written: &str) -> Option<When> {
    let header = chrono::DateTime::parse_from_rfc2822(written).map(|time| When::Instant(time.to_utc()));
    header.ok().or_else(|| written.parse().ok()).or_else(|| written.get(..19)?.parse().ok())
}
