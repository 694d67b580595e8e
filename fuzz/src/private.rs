//! Parsers that their crates do not export, compiled here from the same files.
#![allow(dead_code)]

#[path = "../../libs/model/src/answer.rs"]
pub mod answer;
#[path = "../../ceo-briefing/src/dates.rs"]
pub mod dates;
#[path = "../../libs/intake/src/entries.rs"]
pub mod entries;
#[path = "../../libs/runner/src/env_file.rs"]
pub mod env_file;
#[path = "../../ceo-briefing/src/sums.rs"]
pub mod sums;

#[path = "../../ceo-briefing/src/bank"]
pub mod bank {
    mod amounts;
    mod columns;
    mod signs;
    pub mod statement;

    pub struct Transaction {
        pub day: chrono::NaiveDate,
        pub cents: i64,
        pub currency: String,
        pub description: String,
        pub file: String,
    }
}

#[path = "../../libs/intake/src/export"]
pub mod export {
    mod calendar;
    mod date_order;
    pub mod linkedin;
    mod messages;
    mod owner;
    mod stamp;
    mod vocabulary;
    pub mod whatsapp;

    use messages::{Conversation, Export, Message, is_mark, trim, words};
}
