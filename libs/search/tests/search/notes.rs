//! Which files are searched, and how they are cut.

use crate::Home;
use search::Passage;

#[test]
fn only_the_visible_notes_of_knowledge_are_searched() {
    let skipped = ["Lessons.md", "Tone.md", ".hidden.md", ".trash/a.md", "a.csv", "../Done/a.md"];
    let searched = ["Knowledge/a/b/Tone.md", "Knowledge/b.TXT"];
    let home = Home::with(&searched.map(|name| (name, "Tandems")));
    skipped.iter().for_each(|name| home.write(&format!("Knowledge/{name}"), "Tandems"));
    home.write("Knowledge/binary.md", b"Tandems \0\xff");
    #[cfg(unix)]
    for (target, link) in [("Done/a.md", "Knowledge/link.md"), ("Done", "Knowledge/linked")] {
        std::os::unix::fs::symlink(home.path(target), home.path(link)).unwrap();
    }
    let mut found: Vec<_> = home.open().passages("tandem", 20).unwrap().into_iter().map(|p| p.note).collect();
    found.sort();
    assert_eq!(found, searched);
}

#[test]
fn a_passage_carries_its_headings_and_properties_name_the_note() {
    let note = "---\ntitle: Menu\naliases: Carte\ntags: [patisserie]\n---\n# Cakes\n## Lemon\nSharp.\n## No eclairs\n";
    let home = Home::with(&[("Knowledge/a.md", note)]);
    let lemon =
        Passage { note: "Knowledge/a.md".into(), heading: "Cakes > Lemon".into(), text: "Sharp.".into() };
    for question in ["lemon", "menu", "carte", "Pâtisserie?"] {
        assert!(home.ask(question).contains(&lemon), "{question}");
    }
    assert_eq!(home.ask("eclair")[0].text, "No eclairs");
}

#[test]
fn long_text_is_cut_and_table_rows_keep_their_header() {
    let rows: String = (0..200).map(|n| format!("| item{n}     | £{n} |\n")).collect();
    let prose = "A sentence of filler. ".repeat(100) + &"é".repeat(2000);
    let home =
        Home::with(&[("Knowledge/Long.md", format!("| Item | Price |\n|:-----|--:|\n{rows}\n{prose}"))]);
    let row = &home.ask("item150")[0].text;
    assert!(row.starts_with("| Item | Price |\n|---|---|\n") && row.contains("| item150 | £150 |"), "{row}");
    assert!(!home.ask("What are your prices?").is_empty());
    let all = home.open().passages(&format!("Item? Filler? {}?", "é".repeat(600)), 100).unwrap();
    assert!(["| Item", "A sentence", "é"].iter().all(|start| all.iter().any(|p| p.text.starts_with(start))));
    assert!(all.iter().all(|passage| passage.text.chars().count() <= 600));
}

#[test]
fn other_languages_are_found() {
    let notes = [
        ("Knowledge/a.md", "营业时间是九点到五点。"),
        ("Knowledge/b.md", "Доставка бесплатна."),
        ("Knowledge/c.md", "El envío es gratis."),
    ];
    let home = Home::with(&notes);
    for (question, (note, _)) in
        ["你好，请问营业时间？", "Есть ли ДОСТАВКА?", "¿Cuánto cuesta el envio?"].iter().zip(notes)
    {
        assert_eq!(home.ask(question).iter().map(|passage| &passage.note).collect::<Vec<_>>(), [note]);
    }
}

#[test]
fn any_note_and_any_question_are_taken() {
    let pieces: Vec<_> =
        "\",*,NEAR(, OR ,a@b.test,text:,^,\0,\n,\n\n,# ,|,|-|,---,```,é,\u{301},营,?,price, ,pick"
            .split(',')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut text =
        || (0..random.usize(..60)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    let notes: Vec<_> = (0..200).map(|n| (format!("Knowledge/{n}.md"), text().replace('\0', ""))).collect();
    let home = Home::with(&notes);
    let knowledge = home.open();
    (0..200).for_each(|most| assert!(knowledge.passages(&text(), most % 4).unwrap().len() <= most % 4));
    assert!(home.cache().exists(), "no question may pass for damage");
}

#[test]
fn english_meanings_do_not_reorder_another_language() {
    let home = Home::with(&[
        ("Knowledge/Refunds.md", "If a cake was damaged or late, we refund it."),
        ("Knowledge/Lieferung.md", "Die Lieferung kostet fünf Euro."),
    ]);
    assert_eq!(home.ask("Was kostet die Lieferung?")[0].note, "Knowledge/Lieferung.md");
}

#[test]
fn one_sure_passage_does_not_vouch_for_the_rest() {
    let home = Home::with(&[
        ("Knowledge/Parking.md", "There are two spaces behind the shop."),
        ("Knowledge/Storage.md", "Keep the cake in a cool place."),
        ("Knowledge/Hours.md", "We open from nine to five."),
    ]);
    let found = home.open().sure_passages("Where can I park?", 3).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|passage| &passage.note)), ["Knowledge/Parking.md"]);
}
