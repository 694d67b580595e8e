//! The dashboard and the weekly briefing.

use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};
use testbed::Office;
use testbed::samples::{ANNOUNCEMENT, mail};
use testbed::smtp::Smtp;

const DAY: i64 = 86_400;
const QUESTION: &str = "Hello, could you tell me whether you bake rye bread?";

#[track_caller]
fn holds(page: &str, wanted: &[&str]) {
    wanted.iter().for_each(|text| assert!(page.contains(text), "no {text:?} in\n{page}"));
}

fn dashboard(office: &Office) -> String {
    office.ok("dashboard");
    office.read("Dashboard.md")
}

fn briefing(office: &Office, exit: i32) -> (String, Value) {
    let figures = office.run("ceo-briefing --json").exits(exit).json().remove(0);
    (office.read(figures["file"].as_str().unwrap()), figures)
}

fn office_at(time: &str) -> Office {
    let mut office = Office::new();
    office.go_to(time.parse().unwrap());
    office
}

fn office_in_march() -> Office {
    office_at("2026-03-23T09:00:00Z")
}

#[test]
fn a_goal_pasted_with_no_break_spaces_is_read() {
    let office = Office::new();
    office.write("Business_Goals.md", "- [ ] Open the shop".replace(' ', "\u{a0}"));
    office.ok("ceo-briefing");
    assert!(office.read(&office.only("Briefings/")).contains("\n- Open the shop"));
}

#[test]
fn the_dashboard_puts_the_pressing_first_and_rests_while_nothing_happens() {
    let mut office = Office::new();
    (0..40).for_each(|n| office.write(&format!("Pending_Approval/chore {n}.md"), "Sweep."));
    office.write(
        "Pending_Approval/z.md",
        "---\ntitle: The oven is down\npriority: urgent\ndue: 2020-01-01\n---\n",
    );
    office.take("post.md", ANNOUNCEMENT);
    let before = office.tree();
    office.ok("dashboard --dry-run").says("[dry run]");
    office.ok("ceo-briefing --dry-run").says("[dry run]");
    assert_eq!(office.tree(), before);
    let first = "(42)\n\n- **Urgent:** [[Pending_Approval/z|The oven is down]]";
    holds(
        &dashboard(&office),
        &[first, "and 12 more", "**overdue**", "| agent | working | within the last hour |"],
    );
    let before = office.tree();
    office.set("EMPLOYEE_CLOCK_AHEAD", 5).shell("watcher-inbox; agent");
    assert_eq!(office.ok("dashboard --json").json()[0]["changed"], false);
    assert_eq!(office.tree(), before);
}

#[test]
fn the_owners_words_stay_whatever_becomes_of_the_markers() {
    for lost in [&[][..], &["<!-- report starts"], &["<!-- report ends"], &["<!--"]] {
        let office = Office::new();
        office.write("Dashboard.md", "# Mine\n\nAbove.\n");
        let page = dashboard(&office).replace("## Health", "Inside.\n## Health") + "\n## Health\n\nBelow.\n";
        let kept: Vec<_> =
            page.lines().filter(|line| !lost.iter().any(|marker| line.starts_with(marker))).collect();
        office.write("Dashboard.md", kept.join("\r\n"));
        office.write("Pending_Approval/new.md", "New.");
        let page = dashboard(&office);
        holds(
            &page,
            &["# Mine\n\nAbove.\n\n<!--", "Inside.", "## Health\n\nBelow.\n", "Waiting for you (1)"],
        );
        assert_eq!((page.matches("Waiting for you").count(), page.matches("<!--").count()), (1, 2), "{page}");
        office.ok("dashboard").says("up to date");
    }
}

#[test]
fn a_page_that_cannot_be_read_is_left_alone() {
    let office = Office::new();
    office.write("Dashboard.md", b"Caf\xe9");
    office.run("dashboard").exits(1).says("Dashboard.md is left as it is").says("UTF-8");
    assert_eq!(office.tree()["Dashboard.md"], b"Caf\xe9");
}

#[test]
fn e4_a_watcher_that_has_been_silent_for_two_months_is_dead() {
    let mut office = Office::new();
    office.take("post.md", ANNOUNCEMENT);
    office.set("EMPLOYEE_CLOCK_AHEAD", 60 * DAY);
    let dead = format!(
        "| inbox | **dead** since {}",
        &office.events("inbox_task_ingested")[0]["ts"].as_str().unwrap()[..10]
    );
    for _with_and_without_heartbeats in 0..2 {
        for page in [dashboard(&office), briefing(&office, 0).0] {
            holds(&page, &[&dead, "`employee watcher-inbox`"]);
            assert!(!page.contains("gmail") && !page.contains("imap"), "{page}");
        }
        office.shell("rm -r .cache");
    }
    office.ok("watcher-inbox");
    holds(&dashboard(&office), &["| inbox | working |"]);
}

#[test]
fn e7_a_week_of_newsletters_gives_no_meeting_and_no_figure() {
    let office = Office::new();
    for n in 0..5 {
        let headers =
            ["List-Unsubscribe: <mailto:leave@news.test>", "Precedence: bulk", "From: news@news.test"];
        let words = format!("Issue {n}: our CEO's meeting with investors raised $4,000,000.");
        office.take(&format!("{n}.eml"), mail(&n.to_string(), &headers, &words));
    }
    let (page, figures) = briefing(&office, 0);
    assert_eq!((&figures["week"]["noise"], &figures["money"]), (&json!(5), &json!([])));
    holds(&page, &["Nothing needs your attention", "```mermaid", "[[Logs/events_"]);
    assert!(!page.contains("meeting") && !page.contains('$'), "{page}");
}

#[test]
fn replies_are_timed_and_what_is_left_grows_old() {
    let mut office = Office::new();
    let _server = Smtp::serve(&mut office);
    let date = format!("Date: {}", (Utc::now() - TimeDelta::hours(5)).to_rfc2822());
    office.take("a.eml", mail("a", &[&date], QUESTION));
    let draft =
        "---\naction: send_email\nto: ada@example.test\nsubject: Rye\nsource: \"[[_source_a]]\"\n---\n";
    office.approve("answer.md", &format!("{draft}Yes. I will send you a loaf in 5 days.\n"));
    office.ok("post-approved");
    let hostile = "Subject: ![](http://x.test/a) ]] | <img src=x> [[Secret]]";
    office.take("b.eml", mail("b", &["From: bo@example.test", hostile], QUESTION));
    office.set("EMPLOYEE_CLOCK_AHEAD", 3 * DAY);
    let (board, (page, _)) = (dashboard(&office), briefing(&office, 0));
    holds(&board, &["[[Done/answer|Rye]] to ada@example.test"]);
    holds(
        &page,
        &["Time to reply: 5 hours", "## Older than 48 hours", "you have not answered bo@example.test"],
    );
    for active in ["![", "<img", "[[Secret", "](http"] {
        assert!(!page.contains(active) && !board.contains(active), "{active}");
    }
}

#[test]
fn the_briefing_is_named_for_the_owners_day_and_goes_where_it_is_told() {
    let office = office_at("2026-03-22T20:00:00Z");
    office.write("Company_Handbook.md", "---\ntime_zone: Pacific/Auckland\n---\n");
    office.ok("ceo-briefing --output-dir out");
    assert!(office.has("../out/2026-03-23-ceo-briefing.md") && !office.has("Briefings"));
    office.ok("ceo-briefing");
    office.ok("ceo-briefing").says("Briefings/2026-03-23-ceo-briefing.md is up to date");
}

#[test]
fn every_banks_spelling_gives_the_same_figures() {
    let office = office_in_march();
    for export in [
        "Date,Description,Amount\n2026-03-02,Ada,1200.50\n2026-03-17,Flour,-40\n",
        "\u{feff}Konto;123\r\n\r\nBUCHUNGSTAG;Verwendungszweck;Betrag (€)\r\n02.03.26;Ada;1.200,50\r\n;;\r\n17.03.26;Mehl;40,00-\r\n",
        "Posting Date\tPayee\tAmount\n3/2/2026 9:00 AM\tAda\t$1,200.50\n3/17/2026 1:00 PM\tFlour\t($40.00)\nTotal\t\t$1,160.50\n",
        "Date|Libellé|Débit|Crédit\n2 mars 2026|Ada||1 200,50\n17 mars 2026|Farine|-40,00|\n",
        "Date,Details,Amount\n01-Mar-26,Opening balance,9.00 CR\n02-Mar-26,Ada,\"1,200.50 CR\"\n17-Mar-26,Flour,40.00 DR\n",
        "Datum,Omschrijving,Af Bij,Bedrag (EUR)\n20260302,Ada,Bij,\"1200,50\"\n20260317,Meel,Af,\"40,00\"\n",
        "Date,Name,Amount\n(day),,(USD)\n2026-03-02,Ada,1.2005E+03\n2026-03-17,Flour,－４０\n",
        "Date,Name,Amount,State\n46083,Ada,1200.5,Completed\n46098,Flour,-40,Completed\n46098,Van,-9,Declined\n",
        "Date,Name,Amount,Type\n2026-03-02,Ada,1195.5,Credit\n2026-03-17,Flour,40,Debit\n2026-03-18,Flour,-5,Debit\n",
        "Date,Name,Amount,Type\n2026-03-02,Ada,1200.5,Deposit\n2026-03-17,Flour,30,Direct Debit\n2026-03-18,Salt,10,Card payment\n",
        "Date,Name,Amount\n2026-03-01,Brought forward,5000\n2026-03-02,Ada,1200.5\n2026-03-17,TOTAL,-40\n2026-03-31,Total,1160.5\n",
        "Date,Name,Amount\n2026-03-02,Oven refund,-1200.5\n2026-03-17,Flour,40\n2026-03-18,PAYMENT - THANK YOU,-900\n",
    ] {
        office.write("Accounting/bank.csv", export);
        let months = &briefing(&office, 0).1["money"][0]["months"];
        assert_eq!(*months, json!([{"from": "2026-03-01", "in": 1200.5, "out": 40.0}]), "{export}");
    }
}

#[test]
fn an_unclear_export_names_its_cause_and_gives_no_figure() {
    let office = office_in_march();
    for (rows, cause) in [
        ("2026-03-02,Ada,1.234", "\"1.234\" may have thousands or decimals"),
        ("2026-03-02,Ada,5\n2026-03-03,Total,9", "does not add up the rows above"),
        ("2026-03-02,Ada,lots", "\"lots\" is not an amount"),
        ("2026-03-02,Ada,1,200.50", "line 2 has more cells"),
        ("2026-02-30,Ada,5", "\"2026-02-30\" is not a date"),
        ("13/03/2026,Ada,5\n03/14/2026,Bo,5", "Write all dates one way"),
        ("02/03/2026,Ada,5", "\"02/03/2026\" may have its day or its month first. Set date_order"),
    ] {
        office.write("Accounting/bank.csv", format!("Date,Description,Amount\n{rows}\n"));
        office.run("ceo-briefing").exits(1).says("Accounting/bank.csv").says(cause);
        let (page, figures) = briefing(&office, 1);
        holds(&page, &[cause]);
        assert_eq!(figures["money"], json!([]));
    }
    let kept = office.read("Accounting/bank.csv");
    office.write("Accounting/bank.csv", "Date,Name,Amount,Balance\n2026-03-01,Bo,5,5\n2026-03-02,Ada,,9\n");
    office.run("ceo-briefing").exits(1).says("line 3, the balance moves");
    office.write("Accounting/bank.csv", kept);
    office.write("Company_Handbook.md", "---\ndate_order: month_first\n---\n");
    assert_eq!(briefing(&office, 0).1["money"][0]["months"][0]["from"], "2026-02-01");
}

#[test]
fn overlaps_count_once_currencies_stay_apart_and_a_price_rise_is_told() {
    let office = office_in_march();
    let shared = "2026-02-20,HOSTING 0220,-10,GBP\n2026-03-02,Ada,500,GBP\n2026-03-02,Ada,500,GBP\n";
    let head = "Date,Description,Amount,Currency\n";
    office.write("Accounting/a.csv", format!("{head}2026-01-20,HOSTING 0120,-10,GBP\n{shared}"));
    office.write(
        "Accounting/2026/b.CSV",
        format!("{head}{shared}2026-03-20,HOSTING 0320,-12.50,GBP\n2026-03-20,Bo,70,EUR\n"),
    );
    for goals in [
        "---\nMonthly revenue target: £4k\n---\n",
        "### Revenue Target\n- **Monthly goal**: £4,000\n- Current MTD: £4,500\n",
        "## Revenue target 2026\n- 2 new clients\n## This quarter\nRevenue goal: £12,000 by 31 March\n",
        "## Marketing\n- Monthly goal: 5 posts\n## Money\n| Yearly sales target | 48.000 GBP |\n",
    ] {
        office.write("Business_Goals.md", format!("{goals}1. Alpha - Due Jan 15\n- [x] Hire a baker\n"));
        let wanted = [
            "£1,000.00, 25% of £4,000.00",
            "€70.00",
            "up 25% from £10.00",
            "Jan 15: **overdue**",
            "1 of 2 done",
        ];
        holds(&briefing(&office, 0).0, &wanted);
    }
    office.write("Business_Goals.md", "Monthly goal: $5,000 to $8,000\n");
    office.run("ceo-briefing").exits(1).says("Business_Goals.md gives no target: on line 1");
}
