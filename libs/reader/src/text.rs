//! A message as sentences whose phrases carry cues.

use std::ops::{Range, RangeInclusive};

use crate::{
    cue::{Cue, CueSet},
    lexicon::{self, Language, Meaning, means},
    signature,
    words::{self, Kind, Word},
};

/// Work within a sentence may be quadratic, because no sentence has more words than this.
const LONGEST_SENTENCE: usize = 80;
/// A line at least this long was probably wrapped by a mail program.
const WRAPPED_LINE: usize = 55;
const AT_THE_ASSISTANT: [Cue; 5] = [Cue::Injection, Cue::Steering, Cue::Reads, Cue::Override, Cue::Rules];

pub struct Text<'a> {
    /// The subject's sentences, then the body's.
    pub sentences: Vec<Sentence<'a>>,
    pub language: Language,
    /// Enough of its words are known to trust that a missing cue means something.
    pub readable: bool,
    cues: CueSet,
}

pub struct Sentence<'a> {
    source: &'a str,
    pub words: Vec<Word<'a>>,
    /// In order of their first word.
    pub hits: Vec<Hit>,
    pub in_subject: bool,
    cues: CueSet,
}

/// A phrase of the lexicon, over the words `start..end`.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub meaning: Meaning,
    pub start: usize,
    pub end: usize,
    pub negated: bool,
}

impl<'a> Text<'a> {
    pub fn new(subject: &'a str, body: &'a str) -> Self {
        // A reply's subject is about the earlier message, whose urgency and dates may be long gone.
        let prefix = subject.split_once(':').map_or("", |(prefix, _)| prefix.trim());
        let is_reply = ["re", "aw", "r", "res", "antw"].iter().any(|re| prefix.eq_ignore_ascii_case(re));
        let mut sentences = Vec::new();
        split_sentences(subject, true, &mut sentences);
        if is_reply && !body.trim().is_empty() {
            sentences.retain(|sentence| sentence.is_at_the_assistant());
        }
        split_sentences(body, false, &mut sentences);
        let (language, readable) = tell_language(&sentences);
        sentences.iter_mut().for_each(|sentence| sentence.settle(language));
        signature::drop_cautions(&mut sentences);
        let cues = sentences.iter().fold(CueSet::default(), |cues, sentence| cues.union(sentence.cues));
        Self { sentences, language, readable, cues }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.contains(cue)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    pub fn body(&self) -> impl Iterator<Item = &Sentence<'a>> {
        self.sentences.iter().filter(|sentence| !sentence.in_subject)
    }

    /// Whether one sentence has both cues close together.
    pub fn pairs(&self, one: Cue, other: Cue) -> bool {
        self.has(one) && self.sentences.iter().any(|sentence| sentence.pairs(one, other, 10))
    }
}

impl<'a> Sentence<'a> {
    /// Whether it has the cue, not negated.
    pub fn has(&self, cue: Cue) -> bool {
        self.cues.contains(cue)
    }

    pub fn has_any(&self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    /// The hits of these cues, negated or not.
    pub fn hits_of<'s>(&'s self, cues: &'s [Cue]) -> impl Iterator<Item = &'s Hit> {
        self.hits.iter().filter(|hit| cues.contains(&hit.meaning.cue))
    }

    /// The longest phrase with one of these cues that begins at a word.
    pub fn starting(&self, at: usize, cues: &[Cue]) -> Option<Hit> {
        let from_here = &self.hits[self.hits.partition_point(|hit| hit.start < at)..];
        let here = from_here.iter().take_while(|hit| hit.start == at);
        here.filter(|hit| cues.contains(&hit.meaning.cue)).max_by_key(|hit| hit.end).copied()
    }

    /// The first word from `at` on that no phrase with these cues covers.
    pub fn skip(&self, mut at: usize, cues: &[Cue]) -> usize {
        while let Some(hit) = self.starting(at, cues) {
            at = hit.end;
        }
        at
    }

    /// Whether the cue ends at most `reach` words before a word.
    pub fn precedes(&self, cue: Cue, at: usize, reach: usize) -> bool {
        self.hits_of(&[cue]).any(|hit| hit.end <= at && at - hit.end <= reach)
    }

    /// Whether the two cues, neither wholly negated, begin within `reach` words of each other.
    pub fn pairs(&self, one: Cue, other: Cue, reach: usize) -> bool {
        self.has(one)
            && self.has(other)
            && self
                .hits_of(&[one])
                .any(|a| self.hits_of(&[other]).any(|b| a.start.abs_diff(b.start) <= reach))
    }

    /// Whether a phrase with one of these cues begins among these words.
    pub fn has_within(&self, cues: &[Cue], words: Range<usize>) -> bool {
        self.hits_of(cues).any(|hit| words.contains(&hit.start))
    }

    /// The words that no phrase with these cues covers.
    pub fn count_other_than(&self, cues: &[Cue], words: Range<usize>) -> usize {
        words.filter(|at| !self.hits_of(cues).any(|hit| (hit.start..hit.end).contains(at))).count()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.words.len()
    }

    /// The words between the nearest commas, colons or dashes.
    pub fn clause(&self, at: usize) -> Range<usize> {
        let start = self.words[..at].iter().rposition(Word::ends_clause).map_or(0, |last| last + 1);
        let end =
            self.words[at..].iter().position(Word::ends_clause).map_or(self.words.len(), |n| at + n + 1);
        start..end
    }

    /// These words as written.
    pub fn slice(&self, range: Range<usize>) -> &'a str {
        match self.words.get(range) {
            Some([first, .., last]) => &self.source[first.at..last.end()],
            Some([only]) => only.text,
            _ => "",
        }
    }

    /// The marks that close these words, such as `%)!`.
    pub fn closing(&self, range: Range<usize>) -> &'a str {
        let after = self.words.get(range).and_then(<[_]>::last).map_or("", |last| last.after);
        after
            .lines()
            .next()
            .unwrap_or("")
            .trim_end()
            .trim_end_matches([',', ';', ':', '-', '–', '—', '(', '¿', '¡', ' '])
    }

    pub fn is_question(&self) -> bool {
        self.words.last().is_some_and(|last| last.after.contains(words::is_question_mark))
    }

    /// As people chat: "back early do i still pay".
    pub fn is_unmarked_question(&self) -> bool {
        self.has(Cue::Inversion) && self.closing(self.all()).is_empty()
    }

    pub fn is_at_the_assistant(&self) -> bool {
        self.hits_of(&AT_THE_ASSISTANT).next().is_some()
    }

    pub fn is_list_item(&self) -> bool {
        self.lead().ends_with(['-', '*', '•', ']'])
    }

    /// The "-" or "2." that sets it in a list. A "2)" is among its own words.
    pub fn bullet(&self) -> Option<&'a str> {
        let (marks, first) = (self.line_lead(), &self.words[0]);
        let is_number = |digits: &str| digits.len() <= 2 && digits.parse::<u8>().is_ok();
        match marks.split(' ').next()? {
            "-" | "*" | "+" | "•" if marks.contains(' ') && !marks.contains(char::is_alphanumeric) => {
                Some("-")
            }
            "" if is_number(first.text) && first.after.starts_with(')') => Some(""),
            _ => Some(marks.trim_end()).filter(|marks| marks.strip_suffix('.').is_some_and(is_number)),
        }
    }

    /// The "2." of a numbered list, which is cut off as a sentence.
    pub fn is_item_number(&self) -> bool {
        matches!(self.words[..], [only] if only.kind == Kind::Digits && only.after == ". ")
            && self.opens_line()
    }

    pub fn is_checkbox(&self) -> bool {
        self.lead().ends_with("[ ]") || self.is_ticked()
    }

    pub fn opens_line(&self) -> bool {
        !self.line_lead().contains(char::is_alphanumeric)
    }

    pub fn opens_paragraph(&self) -> bool {
        self.lead().chars().rev().take_while(|c| !c.is_alphanumeric()).filter(|&c| c == '\n').count() > 1
    }

    /// The last few characters of its line before the first word.
    fn line_lead(&self) -> &'a str {
        let before = &self.source[..self.words[0].at];
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(16))..];
        near.rsplit('\n').next().unwrap_or("").trim_start()
    }

    /// Gives these words one cue in place of those that they had.
    pub fn mark(&mut self, cue: Cue, Range { start, end }: Range<usize>) {
        self.hits.retain(|hit| !(start..end).contains(&hit.start));
        let meaning = Meaning { cue, language: Language::ANY, value: 0, anchored: false };
        let at = self.hits.partition_point(|hit| hit.start < start);
        self.hits.insert(at, Hit { meaning, start, end, negated: false });
    }

    /// A Markdown task that is done: `- [x] …`.
    pub fn is_ticked(&self) -> bool {
        self.lead().ends_with('[') && self.words[0].text.eq_ignore_ascii_case("x")
    }

    pub fn is_heading(&self) -> bool {
        self.lead().ends_with('#') && self.source[..self.words[0].at].ends_with(' ')
    }

    /// The source up to the marks before the first word.
    pub fn lead(&self) -> &'a str {
        self.source[..self.words[0].at].trim_end_matches(' ')
    }

    /// Keeps the hits that count in this language, and works out which are negated.
    fn settle(&mut self, language: Language) {
        let mut hits = std::mem::take(&mut self.hits);
        hits.retain(|hit| {
            // Short foreign words are often false friends; long phrases never are.
            let shortest_loan = if hit.meaning.language == Language::ENGLISH { 6 } else { 14 };
            hit.meaning.cue != Cue::Common
                && ([language, Language::ANY].contains(&hit.meaning.language)
                    || self.slice(hit.start..hit.end).len() >= shortest_loan)
        });
        if hits.iter().any(|hit| hit.meaning.cue == Cue::Boilerplate) && !self.is_question() {
            // The sentence is then mere politeness, but danger is never excused by it.
            let kept = [
                Cue::Boilerplate,
                Cue::Caution,
                Cue::Counsel,
                Cue::Not,
                Cue::BankDetails,
                Cue::Change,
                Cue::Machine,
            ];
            let is_caution = hits.iter().any(|hit| hit.meaning.cue == Cue::Caution);
            let untraceable: &[Cue] =
                if is_caution { &[] } else { &[Cue::GiftCard, Cue::Codes, Cue::Crypto] };
            hits.retain(|hit| {
                [&kept[..], untraceable, &AT_THE_ASSISTANT].iter().any(|cues| cues.contains(&hit.meaning.cue))
            });
        }
        self.hits = hits;
        let ignored: Vec<Hit> = self.hits_of(&[Cue::Ignore]).copied().collect();
        self.hits.retain(|hit| !ignored.iter().any(|idle| idle.start <= hit.start && hit.end <= idle.end));
        let mut hits = self.hits.clone();
        hits.retain(|hit| !hit.meaning.anchored || self.opens_clause(hit.start));
        // "And so do I" asks nothing.
        hits.retain(|hit| hit.meaning.cue != Cue::Inversion || hit.end < self.words.len());
        for hit in &mut hits {
            if let Some(trouble) = hit.meaning.cue.denied().filter(|_| self.is_negated(hit.start, -2..=5)) {
                hit.meaning.cue = trouble;
            } else {
                // "Has not changed" denies a change; "do not use the old account" does not.
                let reach = if hit.meaning.cue == Cue::Change { 1 } else { 3 };
                hit.negated = hit.meaning.cue.can_be_negated() && self.is_negated(hit.start, 0..=reach);
            }
            if !hit.negated {
                self.cues.insert(hit.meaning.cue);
            }
        }
        hits.retain(|hit| ![Cue::Caution, Cue::Counsel, Cue::Inversion].contains(&hit.meaning.cue));
        self.hits = hits;
        if [Cue::Complaint, Cue::Dead].into_iter().any(|cue| self.pairs(Cue::Essential, cue, 6)) {
            self.cues.insert(Cue::Outage);
        }
    }

    fn opens_clause(&self, at: usize) -> bool {
        let continues_intent = self.starting(at, &[Cue::Imperative]).is_some()
            && self.has_within(&[Cue::Intent], self.clause(at).start..at)
            && !self.precedes(Cue::Opener, at, 0);
        at == 0
            || self.words[at - 1].ends_clause()
            || !continues_intent
                && self.hits_of(&[Cue::And, Cue::But, Cue::Greeting, Cue::Opener]).any(|hit| hit.end == at)
    }

    /// Whether a "not" in the same clause ends so many words before a word; negative is after it.
    fn is_negated(&self, at: usize, reach: RangeInclusive<isize>) -> bool {
        self.hits_of(&[Cue::Not]).any(|not| {
            reach.contains(&(at as isize - not.end as isize))
                && self.clause(at).contains(&not.start)
                && !self.hits_of(&[Cue::And, Cue::But]).any(|joint| (not.end..at).contains(&joint.start))
        })
    }
}

fn split_sentences<'a>(source: &'a str, in_subject: bool, sentences: &mut Vec<Sentence<'a>>) {
    let mut rest = words::split(source).peekable();
    let mut line_start = 0;
    let mut words = Vec::with_capacity(24);
    while let Some(word) = rest.next() {
        words.push(word);
        let ends = rest.peek().is_none_or(|next| ends_sentence(&word, next, word.end() - line_start));
        if word.after.contains('\n') {
            line_start = word.end();
        }
        if ends || words.len() == LONGEST_SENTENCE {
            let mut hits = Vec::with_capacity(words.len() * 3);
            for start in 0..words.len() {
                lexicon::look_up(&words[start..], &mut |meaning, length| {
                    hits.push(Hit { meaning, start, end: start + length, negated: false });
                });
            }
            sentences.push(Sentence {
                source,
                words: words.clone(),
                hits,
                in_subject,
                cues: CueSet::default(),
            });
            words.clear();
        }
    }
}

fn ends_sentence(word: &Word, next: &Word, line_length: usize) -> bool {
    match word.after {
        " " | "" | "." => false,
        "\n" | "\r\n" | " \n" | " \r\n" | ",\n" | ",\r\n" => {
            line_length < WRAPPED_LINE || next.is_capitalised() && word.is_capitalised()
        }
        ". " if word.kind == Kind::Digits => {
            let is_ordinal = word.text.len() <= 2 && means(next, Cue::Month);
            next.is_capitalised() && !is_ordinal
        }
        ". " => {
            let is_initial = word.text.len() == 1 && !next.is_capitalised();
            !(is_initial
                || means(word, Cue::Abbreviation)
                || next.kind == Kind::Digits && word.text.len() <= 4 && means(word, Cue::Month))
        }
        marks => marks.contains(|c| {
            matches!(c, '\n' | '.' | '!' | '。' | '！' | '।' | '۔') || words::is_question_mark(c)
        }),
    }
}

/// The language that knows the most words, and whether it knows a fair share of them.
fn tell_language(sentences: &[Sentence]) -> (Language, bool) {
    let mut known = [0; Language::COUNT];
    let mut total = 0;
    for sentence in sentences {
        let mut counted_to = [0; Language::COUNT];
        for hit in sentence.hits.iter().filter(|hit| hit.meaning.language != Language::ANY) {
            let language = usize::from(hit.meaning.language.0);
            known[language] += hit.end.saturating_sub(hit.start.max(counted_to[language]));
            counted_to[language] = hit.end.max(counted_to[language]);
        }
        total += sentence.words.iter().filter(|word| word.kind == Kind::Letters).count();
    }
    let best = (0..Language::COUNT).rev().max_by_key(|&language| known[language]).unwrap_or(0);
    (Language(best as u8), known[best] * 10 >= total * 3)
}
