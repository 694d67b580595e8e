//! How often the right passage is found. `--nocapture` shows the scores and the misses.

use crate::businesses::{self, Business};
use crate::{Home, shop};
use search::Knowledge;

fn notes() -> Vec<(String, String)> {
    shop::notes(&mut fastrand::Rng::with_seed(1))
}

/// How many mails of the set have their passage in the top three.
fn score(knowledge: &Knowledge, name: &str, set: &str) -> usize {
    let (mut hits, mut returned) = (0, 0);
    for (right, mail) in shop::questions(set) {
        let passages = knowledge.passages(&mail, 3).unwrap();
        returned += passages.len();
        if passages.iter().any(|passage| passage.text.contains(right)) {
            hits += 1;
        } else {
            let found: Vec<_> = passages.iter().map(|passage| (&passage.note, &passage.heading)).collect();
            println!("missed {mail:?}: {found:?}");
        }
    }
    println!("{name}: {hits} of {}, with {returned} passages", shop::questions(set).count());
    hits
}

/// The floors are at or just under the measured scores, to catch a change for the worse.
#[test]
fn the_right_passage_is_in_the_top_three() {
    for (vault, notes, floors) in
        [("1,000 notes", notes(), [47, 48]), ("the 42 real notes", notes()[..42].to_vec(), [48, 48])]
    {
        let home = Home::with(&notes);
        let knowledge = home.open();
        assert!(score(&knowledge, &format!("Tuning set, {vault}"), shop::TUNING) >= floors[0]);
        assert!(score(&knowledge, &format!("Fresh set, {vault}"), shop::FRESH) >= floors[1]);
    }
}

#[test]
fn so_it_is_amid_news_and_small_print() {
    let news = "Sorry for the slow reply. We spent Christmas at my brother's, and the trains were dreadful.";
    let small_print = "Head of Operations | Brightwater Logistics¶This email is confidential. If it has \
        reached you by mistake, please delete it and tell the sender.";
    let wrap = |line: &str| format!("{}¶{small_print}\n", line.replacen('¶', &format!("¶{news}¶¶"), 1));
    let home = Home::with(&notes());
    assert!(score(&home.open(), "Long mails", &shop::FRESH.lines().map(wrap).collect::<String>()) >= 46);
}

#[test]
fn so_it_is_for_other_businesses() {
    let found = |business: &Business| business.found(&Home::with(&business.notes).open());
    let groups = [businesses::tuned(), businesses::unfamiliar(), businesses::unseen()];
    let found = groups.map(|group| group.iter().map(found).sum::<usize>());
    assert!(found.iter().zip([237, 113, 237]).all(|(&found, floor)| found >= floor), "{found:?}");
}

/// Look-alikes rank lower, but a mail that names one should still find it.
#[test]
fn a_product_is_found_among_its_like() {
    let notes = notes();
    let home = Home::with(&notes);
    let knowledge = home.open();
    let products =
        notes.iter().filter_map(|(name, _)| name.strip_prefix("Knowledge/Products/")?.rsplit_once(' '));
    let mails =
        ["Hi, how much is the @?\nJo", "Do you have the @ in stock?", "I saw the @. What colours are there?"];
    let found = products.zip(mails.iter().cycle()).take(30).filter(|((product, _), mail)| {
        let passages = knowledge.passages(&mail.replace('@', product), 3).unwrap();
        passages.iter().any(|passage| passage.note.contains(product))
    });
    let found = found.count();
    println!("Products: {found} of 30");
    assert!(found >= 28);
}

/// The word vectors know none of these.
#[test]
fn a_product_with_an_outlandish_name_is_found() {
    let names =
        "croquembouche kransekake zwiftometer quibbler xylorack oxbiddle yurtle vroomster jyggle pfeffernuss";
    let note =
        |name| (format!("Knowledge/{name}.md"), format!("The {name} comes in two sizes, at £14 and £19."));
    let home = Home::with(&[notes(), names.split(' ').map(note).collect()].concat());
    let knowledge = home.open();
    let mails = [
        "How much is a @?",
        "Do you deliver the @?",
        "Hello\nCould I order two @s for Friday?",
        "I'd like a @.",
    ];
    let asked = names.split(' ').flat_map(|name| mails.map(|mail| (name, mail.replace('@', name))));
    let found = asked.filter(|(name, mail)| {
        knowledge.passages(mail, 3).unwrap().iter().any(|passage| passage.text.contains(name))
    });
    let found = found.count();
    println!("Outlandish: {found} of 40");
    assert!(found >= 38);
}

#[test]
fn each_question_of_a_mail_gets_its_passage() {
    let mail = "Re: Fwd: a few things\r\nDear all,\r\n\r\nI hope the new year is treating you well. We have \
        finally moved house, and the\r\nchildren love the garden.\r\n\r\n1) Are you open on Sundays?\r\n\
        2) Do you take cheques?\r\n3) How much is it to hire a\r\ntandem?\r\n\r\nBest wishes,\r\n\
        Ada Quill\r\nQuill & Co. | ada@quill.test | +44 1453 000000";
    let mut found: Vec<_> = Home::with(&notes()).ask(mail).into_iter().map(|passage| passage.note).collect();
    found.sort();
    assert_eq!(found, ["Knowledge/Hire.md", "Knowledge/Opening hours.md", "Knowledge/Policies/Payment.md"]);
}

#[test]
fn nothing_is_sure_to_bear_on_unrelated_mail() {
    let home = Home::with(&notes());
    let knowledge = home.open();
    assert_eq!(
        knowledge.sure_passages("Do you take cheques?", 1).unwrap()[0].note,
        "Knowledge/Policies/Payment.md"
    );
    for mail in UNRELATED {
        assert_eq!(knowledge.sure_passages(mail, 3).unwrap(), [], "{mail}");
    }
}

#[test]
fn a_question_is_found_amid_news_and_small_print() {
    let news = "The garden has done well this year, and my sister came to stay. ".repeat(20);
    let small_print = "This message is confidential. Our liability is limited by our terms. ".repeat(20);
    let mail = format!("Hello again\n{news}\nCan I pay in instalments?\nAda\n{small_print}");
    let found = Home::with(&notes()).ask(&mail);
    assert!(found.iter().any(|passage| passage.text.contains("Interest-free finance")), "{found:?}");
}

#[test]
fn small_print_takes_no_questions_turn() {
    let mail = "Tandem\nHello,\nPlease send your day rate for a tandem.\nThanks,\nAda\nPlease pay our invoices by \
        bank transfer. If you are not happy, please write to the manager.\nPS Are you open on Sundays?";
    let found = Home::with(&notes()).ask(mail);
    assert_eq!([&found[0].note, &found[1].note], ["Knowledge/Hire.md", "Knowledge/Opening hours.md"]);
}

#[test]
fn a_mail_needs_no_question_mark_and_no_question() {
    let home = Home::with(&notes());
    for (mail, right) in [
        ("(no subject)\nhi how much for a tandem\nthanks jo", "Knowledge/Hire.md"),
        ("Tomorrow\nSorry, I'm poorly and can't make it.\nJo", "no-show"),
    ] {
        let found = home.ask(mail);
        assert!(
            found.iter().any(|passage| passage.note == right || passage.text.contains(right)),
            "{found:?}"
        );
    }
}

#[test]
fn a_sum_is_a_price_whatever_its_note_is_called() {
    let prices = "## Dogs\n£28 a night.\n## Cats\n£15 a night.\n## Christmas\nWe charge double.";
    let home = Home::with(&[
        ("Knowledge/Boarding prices.md", prices),
        ("Knowledge/Daycare.md", "Weekdays 7:30-18:00, £21 a day."),
    ]);
    assert_eq!(home.ask("Hi\nHow much is daycare?")[0].note, "Knowledge/Daycare.md");
}

#[test]
fn a_code_is_found_with_or_without_its_hyphen() {
    for written in ["ZX-40", "ZX40", "zx 40"] {
        let home = Home::with(&[
            ("Knowledge/A.md", "The KB-75 is £90.".into()),
            ("Knowledge/B.md", format!("The {written} is £60.")),
            ("Knowledge/C.md", "The ZX-55 is £70.".into()),
        ]);
        for asked in ["ZX-40", "zx40", "ZX 40"] {
            let found = home.ask(&format!("How much is the {asked}?"));
            assert_eq!(found[0].note, "Knowledge/B.md", "{written}, asked as {asked}");
        }
    }
}

const UNRELATED: [&str; 10] = [
    "Thanks!\nThat's great, thank you so much. See you soon.\nJo",
    "Out of office\nI am away until further notice with no signal.",
    "Dinner\nHi love, shall we have lasagne tonight? Your mother rang.",
    "Boost your rankings\nWe are an SEO agency. Would you like more traffic from Google?",
    "Your verification code\nYour code is 449201. Do not share it.",
    "Piano\nDo you know anyone who tunes pianos?",
    "Hola\n¿Qué tal las vacaciones? Un abrazo, Inés",
    "Re: photos\nHa, brilliant. I hope the wedding went well and the weather was kind!",
    "Council elections\nPolling is on 6 May. Have you registered to vote?",
    "Kayaks\nDo you have kayaks or paddleboards?",
];

#[test]
fn a_question_in_an_unknown_language_hides_no_other() {
    let home = Home::with(&[
        ("Knowledge/Clothing.md", "Wear old trainers or wetsuit boots. No flip-flops."),
        ("Knowledge/Parking.md", "Leave the car at the quay."),
    ]);
    let found = home.ask("Hi\nWhat should we have on our feet? 请问你们那里可以带狗一起去吗?");
    assert_eq!(found[0].note, "Knowledge/Clothing.md");
}
