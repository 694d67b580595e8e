//! The index is only a cache: nothing that happens to it changes an answer.

use crate::Home;
use search::Knowledge;
use std::fs;

fn home() -> Home {
    Home::with(&[("Knowledge/Hire.md", "Tandems are £45.")])
}

#[track_caller]
fn answers(knowledge: &Knowledge, text: &str) {
    let found: Vec<_> = knowledge.passages("tandem", 3).unwrap().into_iter().map(|p| p.text).collect();
    assert_eq!(found, [text]);
}

#[test]
fn edits_and_removals_are_seen_and_an_unchanged_folder_writes_nothing() {
    let home = home();
    home.write("Knowledge/Old.md", "Tandems were £30.");
    home.open();
    fs::remove_file(home.path("Knowledge/Old.md")).unwrap();
    home.write("Knowledge/Hire.md", "Tandems are £100.");
    answers(&home.open(), "Tandems are £100.");
    let before = fs::read(home.cache()).unwrap();
    answers(&home.open(), "Tandems are £100.");
    assert!(before == fs::read(home.cache()).unwrap());
}

#[test]
fn a_note_whose_look_alikes_are_deleted_ranks_as_if_it_never_had_any() {
    let home = Home::with(&[
        ("Knowledge/Card.md", "Puncture mended, with a new inner tube and tyre."),
        ("Knowledge/Workshop.md", "The workshop can look at a tyre, a chain or a brake on weekdays."),
    ]);
    let first = || home.ask("Can you mend a flat tyre?").remove(0).note;
    assert_eq!(first(), "Knowledge/Card.md");
    for n in 0..12 {
        home.write(&format!("Knowledge/Old/{n}.md"), "Puncture mended, with a new inner tube and tyre.");
    }
    assert_eq!(first(), "Knowledge/Workshop.md");
    fs::remove_dir_all(home.path("Knowledge/Old")).unwrap();
    assert_eq!(first(), "Knowledge/Card.md");
}

#[test]
fn no_notes_or_a_dry_run_leave_no_file() {
    let home = Home::with(&[("Knowledge/Tone.md", "Tandems")]);
    assert_eq!(home.ask("tandem"), []);
    fs::remove_dir_all(home.path("Knowledge")).unwrap();
    assert_eq!(home.ask("tandem"), []);
    home.write("Knowledge/Hire.md", "Tandems");
    answers(&Knowledge::open(&home.vault(true), &home.model()).unwrap(), "Tandems");
    assert!(!home.0.path().join("cache").exists());
}

#[test]
fn damage_anywhere_is_survived() {
    let home = home();
    home.open();
    let sound = fs::read(home.cache()).unwrap();
    for page in (0..sound.len()).step_by(4096) {
        let mut damaged = sound.clone();
        damaged[page..page + 4096].fill(0xa5);
        for bytes in [&damaged, &sound[..page]] {
            fs::write(home.cache(), bytes).unwrap();
            answers(&home.open(), "Tandems are £45.");
        }
    }
}

#[test]
fn a_locked_deleted_or_unwritable_cache_is_survived() {
    let home = home();
    let (before_lock, before_deletion) = (home.open(), home.open());
    let other = rusqlite::Connection::open(home.cache()).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    answers(&before_lock, "Tandems are £45.");
    answers(&home.open(), "Tandems are £45.");
    assert!(home.cache().exists());
    drop(other);
    fs::remove_dir_all(home.0.path().join("cache")).unwrap();
    answers(&before_deletion, "Tandems are £45.");
    fs::write(home.0.path().join("cache"), "not a folder").unwrap();
    answers(&home.open(), "Tandems are £45.");
}

#[test]
fn a_search_sees_what_another_process_has_indexed_since_the_last() {
    let home = home();
    let first = home.open();
    answers(&first, "Tandems are £45.");
    home.write("Knowledge/Helmets.md", "Helmets are lent free.");
    home.open();
    assert_eq!(first.passages("Do you lend helmets?", 1).unwrap()[0].note, "Knowledge/Helmets.md");
}

#[test]
fn many_may_open_and_ask_at_once() {
    let home = home();
    let vault = home.vault(false);
    let shared = Knowledge::open(&home.vault(true), &home.model()).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                answers(&Knowledge::open(&vault, &home.model()).unwrap(), "Tandems are £45.");
                answers(&shared, "Tandems are £45.");
            });
        }
    });
}

#[test]
#[cfg(unix)]
fn an_edit_that_keeps_the_size_and_the_date_is_seen() {
    let home = Home::with(&[("Knowledge/Ferrets.md", "Ferrets are £7.")]);
    let path = home.path("Knowledge/Ferrets.md");
    let modified = path.metadata().unwrap().modified().unwrap();
    home.ask("ferrets");
    // The kernel's clock for files ticks every few milliseconds.
    std::thread::sleep(std::time::Duration::from_millis(20));
    home.write("Knowledge/Ferrets.md", "Ferrets are £9.");
    fs::File::open(path).unwrap().set_modified(modified).unwrap();
    assert_eq!(home.ask("ferrets")[0].text, "Ferrets are £9.");
}
