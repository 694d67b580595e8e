//! Drafts a post from the owner's note: its facts, without the instruction around them.

use std::ops::Range;

use chrono::NaiveDate;

use crate::{
    amounts,
    asks::{asks_for_something, is_small_talk},
    audience,
    cue::Cue::{self, *},
    lexicon::Language,
    reply::gap,
    text::{Hit, Sentence, Text},
    words::{capitalise, clip, fold},
};

const MOST_FACTS: usize = 12;
const LONGEST_FACT: usize = 240;
pub const INSTRUCTION: [Cue; 4] = [Announce, Publish, Channel, Mention];
const INSTRUCTION_OR_FILLER: [Cue; 6] = [Announce, Publish, Channel, Mention, Filler, Opener];

pub struct Post {
    pub text: String,
    /// When it is to go out.
    pub day: Option<NaiveDate>,
    /// Part of the note was judged not to be for the public.
    pub is_abridged: bool,
}

/// "Don't post this yet."
pub fn is_forbidden(text: &Text) -> bool {
    text.sentences.iter().any(|sentence| {
        sentence.hits_of(&[Announce, Publish, Channel]).any(|hit| {
            let clause = sentence.clause(hit.start);
            let is_near = |other: &Hit| clause.contains(&other.start) && other.start.abs_diff(hit.start) <= 4;
            let is_public = hit.meaning.cue != Publish || hit.meaning.value == 0 || sentence.has(Channel);
            // A "not" in the news itself, "that we are not open", forbids nothing.
            let news_at =
                sentence.hits_of(&[That, About]).find(|link| link.start >= hit.end && link.start > 1);
            let is_denial = |not: &Hit| is_near(not) && news_at.is_none_or(|link| not.start < link.start);
            is_public && (hit.negated || sentence.hits_of(&[Not, Hold]).any(is_denial))
        })
    })
}

pub fn draft(text: &Text, day: Option<NaiveDate>) -> Option<Post> {
    let is_asked = text.sentences.iter().any(asks_for_post)
        || text.has_any(&[Pride, News]) && text.sentences.iter().any(is_bare_order);
    // News with an errand beside it, or a cloud over it, is not plainly for the public.
    let is_good_news = || {
        (text.has(News) || text.has(Pride) && text.has(Achievement))
            && !text.has_any(&[NotPost, Insiders, Hold, Complaint, Legal, Law, Invoice, Aside, If, But])
            && !text.sentences.iter().any(|sentence| sentence.is_question() || is_errand(sentence))
    };
    if !is_asked && !is_good_news() || is_unwanted(text) {
        return None;
    }
    let withheld: Vec<_> =
        text.sentences.iter().filter(|sentence| withholds(sentence)).take(MOST_FACTS).collect();
    let has_body = text.body().any(|sentence| !sentence.is_heading());
    let candidates = || {
        text.sentences.iter().filter(|sentence| {
            let is_title = has_body && (sentence.in_subject || sentence.is_heading());
            let is_order = withholds(sentence)
                || is_bare_order(sentence)
                || sentence.has(Consent) && sentence.words.len() <= 6;
            !is_order && (!is_title || asks_for_post(sentence) || sentence.has_any(&[News, Chore]))
        })
    };
    let facts_of = |sentence: &Sentence| facts_in(sentence, text.language, &withheld);
    let public =
        audience::for_the_public(candidates(), is_instruction, |sentence| !facts_of(sentence).is_empty());
    let is_abridged = public.len() < candidates().count()
        || public.iter().any(|sentence| {
            audience::private_from(sentence, sentence.all(), is_instruction(sentence)).is_some()
        });
    let facts = public
        .into_iter()
        .flat_map(|sentence| facts_of(sentence).into_iter().map(move |fact| (sentence, fact)));
    let text = lay_out(facts.take(MOST_FACTS));
    Some(Post {
        text: if text.is_empty() { gap("what the post should say") } else { text },
        day,
        is_abridged,
    })
}

/// Runs sentences together, and keeps a list a list.
fn lay_out<'a>(facts: impl Iterator<Item = (&'a Sentence<'a>, String)>) -> String {
    let mut post = String::new();
    let mut previous: Option<&Sentence> = None;
    let mut in_list = false;
    for (sentence, fact) in facts {
        if let Some(bullet) = sentence.bullet() {
            if previous.is_some_and(|lead| lead.words[lead.words.len() - 1].after.starts_with(':')) {
                post = format!("{}:", post.trim_end_matches('.'));
            }
            let has_stop = sentence.closing(sentence.all()).contains('.');
            post.push('\n');
            post.push_str(
                format!("{bullet} {}", if has_stop { &fact } else { fact.trim_end_matches('.') })
                    .trim_start(),
            );
            in_list = true;
        } else {
            let ends_list = in_list && sentence.opens_line();
            post.push_str(if ends_list { "\n\n" } else { " " });
            post.push_str(&fact);
            in_list &= !ends_list;
        }
        previous = Some(sentence);
    }
    post.trim_start().into()
}

/// The post is someone else's wish that the owner has not taken up, or the owner takes it back.
fn is_unwanted(text: &Text) -> bool {
    let is_reported = |sentence: &Sentence| {
        let first = sentence.hits_of(&INSTRUCTION).next();
        first.is_some_and(|first| sentence.has_within(&[Reported], 0..first.start))
    };
    let is_own_order = |sentence: &Sentence| {
        sentence.has(Consent)
            || !is_reported(sentence) && (asks_for_post(sentence) || is_bare_order(sentence))
    };
    let mut since_order = text.sentences.iter().skip_while(|sentence| !sentence.has_any(&INSTRUCTION));
    since_order.any(|sentence| sentence.has(Refusal))
        || text.sentences.iter().any(is_reported) && !text.sentences.iter().any(is_own_order)
}

fn is_instruction(sentence: &Sentence) -> bool {
    asks_for_post(sentence) || sentence.has(Mention)
}

fn asks_for_post(sentence: &Sentence) -> bool {
    let Some(first) = sentence.hits_of(&[Announce, Publish, Channel]).next() else { return false };
    let news_at =
        sentence.hits_of(&[That, About]).find(|link| link.start >= first.end).map(|link| link.start);
    let instruction_end = news_at.unwrap_or(usize::MAX).min(sentence.clause(first.start).end);
    let is_label = sentence.starting(sentence.skip(0, &[Filler, About]), &[Channel]).is_some_and(|channel| {
        let end = sentence.clause(channel.start).end;
        channel.end == end || sentence.skip(channel.end, &[Opener]) == end
    });
    (sentence.has(Announce) && !sentence.has(Insiders)
        || sentence.has(Channel) && sentence.has(Publish)
        || is_label)
        && !sentence.hits_of(&[NotPost, Past]).any(|hit| {
            (sentence.clause(first.start).start..instruction_end).contains(&hit.start)
                && (hit.meaning.cue == NotPost || hit.start <= first.start && !sentence.has(And))
        })
}

/// "Post it", which could as well be about a letter.
fn is_bare_order(sentence: &Sentence) -> bool {
    sentence.hits_of(&[Publish]).any(|publish| publish.meaning.value == 0 && !publish.negated)
        && sentence.count_other_than(&INSTRUCTION_OR_FILLER, sentence.all()) == 0
}

/// A command to the assistant, unlike "book by 1 February", which is to the reader.
fn is_errand(sentence: &Sentence) -> bool {
    let at = sentence.skip(0, &[And, Opener]);
    sentence.starting(at, &[Imperative]).is_some() && sentence.starting(at, &[Promotion]).is_none()
}

/// Whether the draft leaves nothing of this sentence to do.
pub fn is_served_by_post(sentence: &Sentence) -> bool {
    asks_for_post(sentence)
        || !asks_for_something(sentence) && !sentence.has(Chore)
        || sentence.has_any(&[Mention, Promotion])
        || sentence.has(Aside) && !is_errand(sentence)
        || is_bare_order(sentence)
        || order_to_thank(sentence).is_some()
}

/// "Thank our customers", unlike "thank you all".
fn order_to_thank(sentence: &Sentence) -> Option<Hit> {
    sentence.starting(0, &[Thanking]).filter(|thank| sentence.starting(thank.end, &[Our]).is_some())
}

/// The "order more flour" of "share this on LinkedIn and order more flour".
pub fn errand_in(sentence: &Sentence) -> Option<Range<usize>> {
    let first = sentence.hits_of(&INSTRUCTION).next().filter(|_| asks_for_post(sentence))?;
    // Within the news, "we wash and repair bikes" is no errand.
    let is_in_news = |at| sentence.has_within(&[That, Subject], first.end..at);
    let begins_errand = |and: &&Hit| {
        and.start >= first.end
            && sentence.starting(and.end, &[Imperative]).is_some()
            && sentence.starting(and.end, &INSTRUCTION).is_none()
            && (sentence.words[and.start - 1].ends_clause() || !is_in_news(and.start))
    };
    sentence.hits_of(&[And]).find(begins_errand).map(|and| and.end..sentence.words.len())
}

/// "Don't mention the price."
pub fn withholds(sentence: &Sentence) -> bool {
    sentence.hits_of(&[Mention]).any(|hit| hit.negated)
}

fn facts_in(sentence: &Sentence, language: Language, withheld: &[&Sentence]) -> Vec<String> {
    let tell = |frame, words| fact(sentence, words, language, frame, withheld);
    let Some(first) = sentence.hits_of(&INSTRUCTION).next().filter(|_| is_instruction(sentence)) else {
        if let Some(thanks) = order_to_thank(sentence) {
            return Vec::from_iter(tell("post-thanks", thanks.end..sentence.words.len()));
        }
        let is_remark = is_errand(sentence)
            || is_small_talk(sentence)
            || sentence.is_item_number()
            || sentence.has(Opener) && sentence.is_question();
        return Vec::from_iter(if is_remark { None } else { tell("", sentence.all()) });
    };
    // The news may come before the instruction, after it, or both.
    let joint =
        sentence.hits_of(&[And]).filter(|and| and.end <= first.start && first.start - and.end <= 3).last();
    let start = sentence.clause(first.start).start.max(joint.map_or(0, |and| and.start));
    let before = Some(0..start).filter(|_| {
        start > 2
            && sentence.skip(0, &[Filler]) < start
            && sentence.starting(0, &[Imperative, Greeting]).is_none()
    });
    let end = errand_in(sentence).map_or(sentence.words.len(), |errand| errand.start - 1);
    let after = news_after(sentence, first.start..end).and_then(|(frame, start)| tell(frame, start..end));
    before.and_then(|words| tell("", words)).into_iter().chain(after).collect()
}

/// Where the news begins after the instruction that opens `words`, and the saying that makes a sentence of it.
fn news_after(sentence: &Sentence, words: Range<usize>) -> Option<(&'static str, usize)> {
    let mut at = words.start;
    let mut instruction_end = at + 1;
    while let Some(hit) =
        sentence.starting(at, &INSTRUCTION_OR_FILLER).or_else(|| sentence.starting(at, &[And]))
    {
        at = hit.end;
        if INSTRUCTION.contains(&hit.meaning.cue) {
            instruction_end = at;
        }
    }
    let link =
        (instruction_end..=at).find_map(|at| sentence.starting(at, &[That, About, Thanking, Congratulating]));
    let colon = (instruction_end - 1..at.max(link.map_or(0, |link| link.end)))
        .find(|&at| sentence.words[at].after.contains([':', '—', '–']) || sentence.words[at].after == " - ");
    let about = if sentence.has(New) { "post-new" } else { "post-about" };
    let substance = |from| sentence.count_other_than(&INSTRUCTION_OR_FILLER, from..words.end);
    let (frame, start) = match (colon, link.map(|link| (link.meaning.cue, link.end))) {
        (Some(colon), _) => ("", colon + 1),
        (_, Some((That, end))) => ("post-that", end),
        (_, Some((Congratulating, end))) => ("post-congratulations", end),
        (_, Some((Thanking, end))) => ("post-thanks", end),
        (_, Some((_, end))) if sentence.starting(end, &[Theme]).is_some() => ("post-theme", end),
        (_, Some((_, end))) => (about, end),
        _ if sentence.starting(at, &[Subject]).is_some() => ("", at),
        _ => {
            // With nothing to introduce them, a word or two more are the instruction's own.
            let our = (instruction_end..=at).find(|&at| sentence.starting(at, &[Our]).is_some());
            (about, our.or((substance(instruction_end) >= 3).then_some(instruction_end))?)
        }
    };
    (substance(start) > 0).then_some((frame, start))
}

/// The words as one plain sentence, less any remark to the assistant.
fn fact(
    sentence: &Sentence,
    mut words: Range<usize>,
    language: Language,
    frame: &str,
    withheld: &[&Sentence],
) -> Option<String> {
    let secret_at = words.clone().find(|&at| withheld.iter().any(|order| is_withheld(order, sentence, at)));
    let aside_at = sentence.hits_of(&[Aside]).map(|aside| aside.start).find(|at| words.contains(at));
    if let Some(cut) = secret_at.into_iter().chain(aside_at).min() {
        let joint = sentence.hits_of(&[And]).find(|and| and.end == cut).map_or(0, |and| and.start);
        words.end = sentence.clause(cut).start.max(joint);
    }
    let is_dictated = words.start > 0 && is_instruction(sentence);
    words.end = audience::private_from(sentence, words.clone(), is_dictated).unwrap_or(words.end);
    let mut fact = String::new();
    if words.start == 0 && frame.is_empty() {
        fact.extend(sentence.lead().chars().next_back().filter(|mark| "¡¿(“".contains(*mark)));
    }
    let mut at = words.start;
    while at < words.end {
        let word = &sentence.words[at];
        let channel =
            sentence.starting(sentence.skip(at, &[Filler]), &[Channel]).filter(|_| asks_for_post(sentence));
        let audience = sentence.starting(at, &[Audience]);
        let next = channel.or(audience).map_or(at + 1, |hit| hit.end).min(words.end);
        match (channel, audience) {
            (Some(_), _) => fact.truncate(fact.trim_end().len()),
            (_, Some(_)) => fact.push_str(language.say("for")),
            _ => fact.push_str(&word.text.replace("](", " (")),
        }
        let marks =
            if next < words.end { sentence.words[next - 1].after } else { sentence.closing(words.clone()) };
        fact.extend(marks.chars().filter(|mark| !"*_`[]<>~".contains(*mark)));
        at = next;
    }
    if !fact.contains(char::is_alphanumeric) {
        return None;
    }
    // The question mark of "can you post that…?" belongs to the instruction.
    let fact = clip(if words.start > 0 { fact.trim_end_matches(['?', ' ']) } else { &fact }, LONGEST_FACT);
    let fact =
        if frame.is_empty() || fact.contains(": ") { fact } else { language.say(frame).replace("{}", &fact) };
    let is_open = fact.ends_with(|last: char| last.is_alphanumeric() || "%)€".contains(last));
    Some(capitalise(&fact) + if is_open { "." } else { "" })
}

/// Whether a word is one that `order` says to leave out.
fn is_withheld(order: &Sentence, sentence: &Sentence, at: usize) -> bool {
    let named_from = order.hits_of(&[Mention]).next().map_or(0, |hit| hit.end);
    let folded = |word: &str| word.chars().filter_map(fold).collect::<String>();
    let word = sentence.words[at].text;
    order.has(Price) && amounts::in_sentence(sentence).iter().any(|amount| amount.contains(&at))
        || word.len() > 4 && order.words[named_from..].iter().any(|named| folded(named.text) == folded(word))
}
