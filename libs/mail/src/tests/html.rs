use super::{mail, multipart};
use crate::{Unreadable, parse};

fn words(html: &str) -> String {
    mail("Content-Type: text/html", html).words
}

#[test]
fn reads_as_plain_text() {
    let html = "<h1>Order &amp; bill</h1><table><tr><td>Tea<td><b>4</b>&euro;<tr><td>Cake</table>\
        <ol><li>One<li>Two</ol><p><a href='https://shop.test/pay'>Pay</a> at\n<a href='https://shop.test/'>shop.test</a>";
    let text = "# Order & bill\n\nTea 4€\nCake\n1. One\n2. Two\n\nPay (https://shop.test/pay) at shop.test";
    assert_eq!(words(html), text);
    assert_eq!(words("<a href=https://shop.test/pay><img src=button.png></a>"), "(https://shop.test/pay)");
}

#[test]
fn drops_what_a_reader_cannot_see() {
    let html = "<title>no</title><style>.x{display:none} @media print{.y{display:none}}</style><script>a<b</script>\
        <p class=x>no<p hidden>no</p><div style='DISPLAY: none !important'><div>no</div>no</div><!-- no -->\
        <div style='max-height:0;overflow:hidden'>no</div><div style='font-size:0'>no<i class=y style='font-size:9pt'>yes";
    assert_eq!(words(html), "yes");
}

#[test]
fn quotes_are_history() {
    for quote in [
        "<div class=gmail_quote>On 4 Jan 2027, Bo wrote:<br><blockquote>Old<p>Old</blockquote></div>",
        "<div class=ydp1yahoo_quoted>Old</div>",
        "<hr><div id=divRplyFwdMsg>Old</div><div>Old</div>",
    ] {
        assert_eq!(words(&format!("New{quote}")), "New");
    }
    assert_eq!(words("<blockquote style='border:none'>Indented</blockquote>"), "Indented");
}

#[test]
fn style_sheets_hide_too() {
    for sheet in [
        "TD.x{display:none}",
        "table td[class]{display:none} p.y, span{display:none}",
        "<!-- /* a, b */ .y, .x { VISIBILITY: hidden } -->",
        "a:hover, :nth-child(99999999999), u ~ div, p[a^=b], .5x {display:none} #t .x{opacity:0}",
        "@import url(//a.test/b); @font-face{src:url(a)} @media print{td{display:none}} tr>.x{display:none;;}",
    ] {
        assert_eq!(
            words(&format!("<style>{sheet}</style><table id=t><td class=x>no<td>yes")),
            "yes",
            "{sheet}"
        );
    }
}

#[test]
fn loses_no_visible_text() {
    for html in [
        "<table><caption>One</caption><tr><td colspan=999999999999>Two<tfoot><tr><td>Three",
        "<ol><li>One</li><ol><li>Two</ol><div>Three</div></ol>",
        "<dl><div><dt>One<dd>Two</div>Three</dl>",
        "<a href=#top><div>One</div></a><ul>Two<li><font>Three",
    ] {
        let words = words(html);
        assert!(["One", "Two", "Three"].iter().all(|word| words.contains(word)), "{html}: {words}");
    }
}

#[test]
fn reads_deep_nesting_up_to_a_limit() {
    for level in ["<div><b>", "<table><td>", "<span><a href=http://a.test><object>"] {
        assert!(words(&(level.repeat(500) + "Deep")).starts_with("Deep"));
        let endless = format!("Content-Type: text/html\n\n{}", level.repeat(100_000));
        assert_eq!(parse(endless.as_bytes()), Err(Unreadable::TooMuchHtml));
    }
}

#[test]
fn refuses_html_that_would_cost_far_more_than_its_size() {
    let attributes: String = (0..50_000).map(|number| format!(" a{number}")).collect();
    let indented = "<blockquote>".repeat(1000) + "<pre>" + &"a\n".repeat(100_000);
    for html in [format!("<p{attributes}>"), indented, "<br>".repeat(200_001)] {
        assert_eq!(crate::html_to_text(&html), Err(Unreadable::TooMuchHtml));
    }
    assert_eq!(words(&format!("<img src='data:image/png;base64,{}'>Hi", "ab/".repeat(50_000))), "Hi");
}

#[test]
fn replaces_only_an_empty_or_stub_plain_part() {
    for (plain, expected) in
        [(" ", "Rich"), ("Please view this email in your browser.", "Rich"), ("Ok", "Ok")]
    {
        let mail = multipart("alternative", &[&format!("\n{plain}"), "Content-Type: text/html\n\n<p>Rich"]);
        assert_eq!(mail.words, expected);
    }
}
