//! Each vault in `vaults/` was written by an earlier version, and must open whole in this one.

use testbed::console::Console;
use testbed::linkedin::LinkedIn;
use testbed::samples::{ANNOUNCEMENT, post_draft};
use testbed::smtp::Smtp;
use testbed::{Office, workspace};

/// A copy, on the day after it was written.
fn format_1() -> Office {
    let mut office = Office::bare(&std::env::temp_dir(), "laptop");
    office.shell(&format!("cp -r '{}' vault", workspace().join("libs/testbed/vaults/format-1").display()));
    office.go_to("2027-01-05T10:00:00Z".parse().unwrap());
    office
}

#[test]
fn format_1_reads_whole() {
    let office = format_1();
    let before = office.tree();
    office.ok("evidence-pack verify").says("5 sends").says("had names erased");
    office.ok("evidence-pack trace news").says("Prompt: ").says("It matches the approval");
    office.ok("evidence-pack trace order").says("focaccia").says("It matches the approval");
    office.ok("employee status").says("2 items (0 urgent, 1 with an unknown outcome)").says("2 not sent yet");
    office.ok("employee agenda").says("Tea");
    office.ok("employee repair");
    let console = Console::start(&office);
    for (page, words) in [
        ("/search?q=second+shop", "_source_news"),
        ("/search?q=rye+loaf", "_source_launch"),
        ("/chat", "Any focaccia?"),
        ("/queue", "Bring back"),
        ("/overview", "Order bill"),
        ("/briefings", "40.00"),
    ] {
        assert!(console.page(page).contains(words), "{page}");
    }
    assert!(office.tree() == before);
}

#[test]
fn format_1_goes_on_where_it_left_off_and_repeats_nothing() {
    let mut office = format_1();
    let (smtp, linkedin) = (Smtp::serve(&mut office), LinkedIn::serve(&mut office));
    office.write("Inbox/again.eml", office.read("Attachments/order/order.eml"));
    office.write("Inbox/news.md", ANNOUNCEMENT.replace("12", "14"));
    office
        .shell("watcher-inbox; watcher-whatsapp; agent")
        .says("is the same message")
        .says("4 tasks planned");
    office.write("Approved/same.md", post_draft("Our second shop opens at 12 Mill Lane."));
    office.ok("approve linkedin_draft_news_2");
    office.run("approve unknown").exits(1).says("may have gone out");
    office.run("post-approved").exits(1).says("[SENT] scheduled.md").says("[SIMULATED] chat.md");
    assert_eq!((smtp.deliveries().len(), linkedin.requests()), (1, 0));
    office.ok("approve --mark-sent unknown");
    office.go_to("2027-01-12T10:00:00Z".parse().unwrap());
    office.shell("agent; dashboard; evidence-pack verify").says("follow_up");
}
