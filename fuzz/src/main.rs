//! One binary for every parser written here. An input's first line names its parser.
#![no_main]

mod figures;
mod messages;
mod notes;
mod private;

use private::{dates, sums};

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> libfuzzer_sys::Corpus {
    match check(input) {
        Some(()) => libfuzzer_sys::Corpus::Keep,
        None => libfuzzer_sys::Corpus::Reject,
    }
});

fn check(input: &[u8]) -> Option<()> {
    let (name, bytes) = input.split_at(input.iter().position(|byte| *byte == b'\n')? + 1);
    let parser: fn(&str) = match name.trim_ascii_end() {
        b"mail" => {
            messages::mail(bytes);
            return Some(());
        }
        b"entries" => messages::entries,
        b"export" => messages::export,
        b"reader" => messages::reading,
        b"answer" => messages::answer,
        b"note" => notes::note,
        b"inert" => notes::inert,
        b"env" => notes::env,
        b"date" => figures::date,
        b"amount" => figures::amount,
        b"bank" => figures::bank,
        _ => return None,
    };
    vault_core::text::decode(bytes).map(|text| parser(&text)).ok()
}
