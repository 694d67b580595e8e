//! What every export is read into.

use chrono::NaiveDateTime;
use unicode_normalization::UnicodeNormalization;

pub struct Export {
    pub conversations: Vec<Conversation>,
    /// Who the export itself shows the owner to be.
    pub owner: Option<String>,
}

#[derive(Default)]
pub struct Conversation {
    /// Empty where the export gives none.
    pub id: String,
    /// Oldest first.
    pub messages: Vec<Message>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Message {
    /// As the export's own clock shows it.
    pub at: NaiveDateTime,
    pub author: String,
    /// A profile address or the like, where the export has more than the name.
    pub handle: Option<String>,
    pub subject: String,
    pub text: String,
}

/// The marks that phones put around names, numbers and dates to set their direction.
pub fn is_mark(c: char) -> bool {
    matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_mark(c))
}

/// In lower case, without punctuation. A Mac writes the accents of a file name apart from their letters.
pub fn words(text: &str) -> Vec<String> {
    let text: String = text.nfc().collect();
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
