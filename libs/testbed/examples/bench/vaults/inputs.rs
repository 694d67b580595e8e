//! What a bakery's customers write, and what its owner keeps on file.

use chrono::{DateTime, Utc};
use fastrand::Rng;
use testbed::samples;

const FIRST_NAMES: [&str; 10] = ["Ada", "Bilal", "Chen", "Dora", "Emil", "Fay", "Gus", "Hana", "Ivo", "Jo"];
const SYLLABLES: [&str; 10] = ["bar", "den", "fol", "gim", "han", "kes", "lor", "mun", "ras", "tev"];
const KINDS: [&str; 8] = ["rye", "spelt", "lemon", "walnut", "honey", "cheese", "almond", "ginger"];
const GOODS: [&str; 8] = ["loaves", "rolls", "cakes", "tarts", "buns", "biscuits", "pies", "scones"];

#[derive(Clone, Copy)]
pub enum Kind {
    Question,
    Thanks,
    Newsletter,
}

/// A made-up word, different for each number below 10,000.
fn word(number: usize) -> String {
    let word = [1, 10, 100, 1000].map(|place| SYLLABLES[number / place % 10]).concat();
    word[..1].to_uppercase() + &word[1..]
}

pub fn goods(random: &mut Rng) -> String {
    format!("{} {}", random.choice(KINDS).unwrap(), random.choice(GOODS).unwrap())
}

/// A name and an address. No seed changes them, so a kept vault knows the same people.
pub fn person(number: usize) -> (String, String) {
    let (first, last) = (FIRST_NAMES[number % 10], word(number));
    (format!("{first} {last}"), format!("{first}@{last}.test").to_lowercase())
}

pub fn mail(random: &mut Rng, kind: Kind, from: usize, at: DateTime<Utc>) -> String {
    let ((name, address), goods, count) = (person(from), goods(random), random.u32(2..200));
    let mut headers = vec![
        format!("From: {name} <{address}>"),
        format!("Subject: The {goods}, order {}", random.u32(..1_000_000)),
        format!("Date: {}", at.to_rfc2822()),
    ];
    let words = match kind {
        Kind::Question => format!("Could you quote for {count} {goods}, delivered to our office?"),
        Kind::Thanks => format!("Thanks, the {count} {goods} were very good."),
        Kind::Newsletter => {
            headers.push("List-Unsubscribe: <https://list.test/leave>".into());
            format!("This week our club tasted {count} {goods}. Read all about it on our site.")
        }
    };
    let headers: Vec<&str> = headers.iter().map(String::as_str).collect();
    samples::mail(&random.u64(..).to_string(), &headers, &format!("Hello,\n\n{words}\n\n{name}"))
}

/// The draft with the owner's own words, which leave no gap.
pub fn answered(random: &mut Rng, draft: &str) -> String {
    let (properties, _) = draft.split_once("\n---\n").unwrap();
    let (goods, quote) = (goods(random), random.u32(..1_000_000));
    format!("{properties}\n---\nHello,\n\nYes, we can bake the {goods}. Your quote is number {quote}.\n")
}

/// A path and its text.
pub fn contact(number: usize) -> (String, String) {
    let (name, address) = person(number);
    (format!("Contacts/{name}.md"), format!("---\nemail: {address}\n---\nA regular.\n"))
}

/// A path and its text.
pub fn knowledge(random: &mut Rng, number: usize) -> (String, String) {
    let section = |heading| {
        let (goods, price, days) = (goods(random), random.u32(2..60), random.u32(2..9));
        format!("\n## {heading}\n\nA box of {goods} costs £{price}. We need {days} days' notice for it.\n")
    };
    let (range, sections) = (word(number), ["Prices", "Delivery", "Large orders"].map(section).concat());
    (format!("Knowledge/{range}.md"), format!("# The {range} range\n{sections}"))
}

/// Five transactions a day, up to today.
pub fn bank_export(random: &mut Rng, days: usize) -> String {
    let line = |n: usize| {
        let day = Utc::now().date_naive() - chrono::Days::new(n as u64 / 5);
        format!("{day},Shop {},{}.50\n", random.alphabetic(), random.i32(-500..500))
    };
    format!("Date,Description,Amount\n{}", (0..5 * days).map(line).collect::<String>())
}
