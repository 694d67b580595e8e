//! Cuts text into words, numbers, links and marks.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Letters,
    /// Digits with whatever joins them: 1,240.50, 03/04/2027, 15:30.
    Digits,
    /// A web or mail address.
    Link,
    CurrencySign,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// Its byte offset in the source.
    pub at: usize,
    /// The spaces and punctuation up to the next word.
    pub after: &'a str,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }

    pub fn ends_clause(&self) -> bool {
        self.after != " "
            && (self.after.contains([',', ';', ':', '(', '—', '–', '，', '：', '،'])
                || self.after.contains(" - "))
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

pub fn split(source: &str) -> impl Iterator<Item = Word<'_>> {
    let next_word =
        move |from: usize| source[from..].find(starts_word).map_or(source.len(), |gap| from + gap);
    let mut at = next_word(0);
    let mut checked_for_link = 0;
    std::iter::from_fn(move || {
        let rest = &source[at..];
        let first = rest.chars().next()?;
        let mut link = None;
        if at >= checked_for_link {
            let chunk = &rest[..run(rest, |c| !c.is_whitespace())];
            checked_for_link = at + chunk.len();
            link =
                Some(chunk.trim_end_matches(|c: char| !c.is_alphanumeric())).filter(|chunk| is_link(chunk));
        }
        let (kind, length) = match link {
            Some(link) => (Kind::Link, link.len()),
            None if first.is_ascii_digit() => (Kind::Digits, number_length(rest)),
            None if is_currency_sign(first) => (Kind::CurrencySign, first.len_utf8()),
            None if is_word_by_itself(first) => (Kind::Letters, first.len_utf8()),
            None => (Kind::Letters, run(rest, continues_word)),
        };
        let next = next_word(at + length);
        let word = Word { text: &rest[..length], kind, at, after: &source[at + length..next] };
        at = next;
        Some(word)
    })
}

fn starts_word(c: char) -> bool {
    c.is_alphanumeric() || is_currency_sign(c)
}

fn continues_word(c: char) -> bool {
    is_accent(c) || c.is_alphanumeric() && !c.is_ascii_digit() && !is_word_by_itself(c)
}

/// Chinese, Japanese and Korean do not set every word apart, so their phrases are matched sign by sign.
pub fn is_word_by_itself(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += run(&text[length..], |c| c.is_ascii_digit());
        let mut rest = text[length..].chars();
        match (rest.next(), rest.next()) {
            (Some(joint @ ('.' | ',' | '/' | '-' | ':' | '\'' | '’')), Some('0'..='9')) => {
                length += joint.len_utf8();
            }
            _ => return length,
        }
    }
}

fn is_link(chunk: &str) -> bool {
    let host = chunk.split('/').next().and_then(|host| host.rsplit_once('.'));
    let is_domain = |(name, ending): (&str, &str)| {
        ending.len() >= 2
            && ending.bytes().all(|byte| byte.is_ascii_lowercase())
            && name.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    chunk.contains("://") || host.is_some_and(|host| chunk.contains('@') || is_domain(host))
}

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '£' | '¥' | '฿' | '৳' | '\u{20a0}'..='\u{20bf}')
}

pub fn is_question_mark(c: char) -> bool {
    matches!(c, '?' | '？' | '؟' | '\u{37e}' | '՞' | '፧')
}

/// Combining accents, and the invisible marks that would hide a word from the lexicon.
fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}')
}

/// The letter in lower case and without its accent; nothing for a bare accent.
pub fn fold(c: char) -> Option<char> {
    if c.is_ascii() {
        return Some(c.to_ascii_lowercase());
    }
    Some(match c.to_lowercase().next()? {
        'à'..='å' | 'ª' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' | 'ı' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'º' => 'o',
        'ù'..='ü' => 'u',
        accent if is_accent(accent) => return None,
        other => other,
    })
}

/// One line of at most `limit` bytes and an ellipsis, cut at a space where there is one.
pub fn clip(text: &str, limit: usize) -> String {
    let mut line = String::with_capacity(text.len().min(limit + 4));
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        if line.len() + word.len() >= limit {
            if line.len() < limit / 2 {
                line.push_str(&word[..word.floor_char_boundary(limit - line.len())]);
            }
            return format!("{}…", line.trim_end());
        }
        line.push_str(word);
        line.push(' ');
    }
    line.pop();
    line
}

/// Closes a sentence, unless it or the quotation that ends it is closed already.
pub fn with_full_stop(text: String) -> String {
    let is_closed = text.trim_end_matches('”').ends_with(|c| ".!…".contains(c) || is_question_mark(c));
    if is_closed { text } else { text + "." }
}

pub fn capitalise(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().to_string() + letters.as_str())
}
