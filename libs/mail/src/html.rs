//! HTML to the text that a reader sees, with quotes as `>` lines.

use std::cell::Cell;
use std::sync::LazyLock;

use html2text::{Handle, RcDom};
use html5ever::ParseOpts;
use html5ever::interface::Tracer;
use html5ever::tendril::TendrilSink;
use regex::bytes::Regex;

use crate::Unreadable;
use crate::markup::{self, HISTORY_MARK};

/// Tags times the elements open around them, which is what parsing costs.
const MAX_WORK: usize = 3_000_000;
/// A tag takes over a kilobyte while it is laid out.
const MAX_TAGS: usize = 200_000;
/// The names and values within each tag, squared: the parser compares every attribute with those before it.
const MAX_COMPARISONS: usize = 20_000 * 20_000;
const TAGS_PER_CHECK: usize = 64;
/// A line is indented once for each list or quote around it, which costs less than a tag does.
const LINES_PER_TAG: usize = 8;
/// Wide enough that no paragraph wraps.
const WIDTH: usize = 1 << 30;
/// Newsletters pad with these by the hundred.
const INVISIBLE: [char; 4] = ['\u{200B}', '\u{FEFF}', '\u{034F}', '\u{AD}'];

pub fn to_text(html: &str) -> Result<String, Unreadable> {
    let page = parse(html)?;
    markup::simplify(&page);
    let config = html2text::config::plain_no_decorate().use_doc_css();
    let text = config.dom_to_render_tree(&page).and_then(|tree| config.render_to_string(tree, WIDTH));
    let text = text.map_err(|_| Unreadable::TooMuchHtml)?.replace(INVISIBLE, "").replace('\u{A0}', " ");
    Ok(match text.split_once(HISTORY_MARK) {
        Some((new, old)) => {
            format!("{new}\n> {}", old.replace(HISTORY_MARK, "").trim().replace('\n', "\n> "))
        }
        None => text,
    })
}

/// Parses piece by piece, to give up early on nesting that would take quadratic time.
fn parse(html: &str) -> Result<RcDom, Unreadable> {
    if memchr::memchr_iter(b'<', html.as_bytes()).count() > MAX_TAGS || comparisons(html) > MAX_COMPARISONS {
        return Err(Unreadable::TooMuchHtml);
    }
    let mut parser = html5ever::parse_document(RcDom::default(), ParseOpts::default());
    let (mut start, mut work, mut open_before) = (0, 0, 0);
    for end in memchr::memchr_iter(b'<', html.as_bytes()).step_by(TAGS_PER_CHECK).chain([html.len()]) {
        let piece = &html[std::mem::replace(&mut start, end)..end];
        parser.process(piece.into());
        let open = OpenElements::default();
        parser.tokenizer.sink.trace_handles(&open);
        // An entity may be a line end too.
        let lines = memchr::memchr3_iter(b'\n', b'\r', b'&', piece.as_bytes()).count();
        work += (TAGS_PER_CHECK + lines / LINES_PER_TAG) * open.0.get().max(open_before);
        open_before = open.0.get();
        if work > MAX_WORK {
            return Err(Unreadable::TooMuchHtml);
        }
    }
    Ok(parser.finish())
}

fn comparisons(html: &str) -> usize {
    const VALUE: &str = r#"=\s*"[^"]*"|=\s*'[^']*'|=\s*[^\s>]*"#;
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [format!("(?-u)</?[A-Za-z](?:{VALUE}|[^>])*"), format!(r"(?-u){VALUE}|[^\s/=]+")]
            .map(|pattern| Regex::new(&pattern).expect("it is valid"))
    });
    let [tag, word] = &*PATTERNS;
    // Ordinary mail is too short to be worth the search.
    let tags = (html.len() > 64 << 10).then(|| tag.find_iter(html.as_bytes())).into_iter().flatten();
    tags.map(|tag| word.find_iter(tag.as_bytes()).count().saturating_pow(2)).fold(0, usize::saturating_add)
}

#[derive(Default)]
struct OpenElements(Cell<usize>);

impl Tracer for OpenElements {
    type Handle = Handle;

    fn trace_handle(&self, _: &Handle) {
        self.0.update(|count| count + 1);
    }
}
