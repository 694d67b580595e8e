//! Reading a long WhatsApp chat, of which only the end awaits the owner.

use crate::measure::{median, row, run, settle};
use chrono::{DateTime, TimeDelta};
use std::time::Duration;
use testbed::Office;

/// The owner in it is Sam Lee.
pub fn chat(random: &mut fastrand::Rng, messages: usize) -> String {
    let mut at = DateTime::from_timestamp(1_600_000_000, 0).unwrap();
    let message = |_| {
        at += TimeDelta::seconds(random.i64(0..2000));
        let author = ["Sam Lee", "Jo Doe", "+44 7700 900123"][random.usize(..3)];
        let text =
            ["Is it ready?", "Thanks 👍", "Two things:\nthe chairs, and the bill for"][random.usize(..3)];
        format!("[{}] {author}: {text} {}\r\n", at.format("%-m/%-d/%y, %-I:%M:%S\u{202f}%p"), random.u32(..))
    };
    (0..messages).map(message).collect()
}

pub fn whatsapp(random: &mut fastrand::Rng) {
    let chat = chat(random, 100_000);
    let cost = median(5, || {
        let office = Office::new();
        office.write("../chat.txt", &chat);
        settle(&office);
        run(&office, &["watcher-whatsapp --import chat.txt --me 'Sam Lee'"])
    });
    row("Import a chat of 100,000 messages", cost, "", "1 s", cost.time <= Duration::from_secs(1));
}
