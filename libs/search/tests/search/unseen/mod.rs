//! Businesses of trades that the models were not trained on. Tune to them and their scores mean nothing.

mod accountant;
mod bees;
mod driving;
mod framer;
mod printer;
mod ski;

use crate::shop;
use ::search::Knowledge;

pub struct Business {
    pub name: &'static str,
    pub notes: Vec<(String, String)>,
    pub questions: &'static str,
}

pub fn businesses() -> [Business; 6] {
    let random = || fastrand::Rng::with_seed(1);
    [
        ("Accountant", accountant::notes(&mut random()), accountant::QUESTIONS),
        ("Beekeeper", bees::notes(&mut random()), bees::QUESTIONS),
        ("Driving school", driving::notes(&mut random()), driving::QUESTIONS),
        ("Framer", framer::notes(&mut random()), framer::QUESTIONS),
        ("Printer", printer::notes(&mut random()), printer::QUESTIONS),
        ("Ski hire", ski::notes(&mut random()), ski::QUESTIONS),
    ]
    .map(|(name, notes, questions)| Business { name, notes, questions })
}

/// How many mails have their answer in the first three passages, and in the six that a prompt may hold.
pub fn found(knowledge: &Knowledge, questions: &str) -> [usize; 2] {
    let place = |(right, mail): (&str, String)| {
        knowledge.passages(&mail, 6).unwrap().iter().position(|passage| passage.text.contains(right))
    };
    let places: Vec<_> = shop::questions(questions).filter_map(place).collect();
    [places.iter().filter(|&&place| place < 3).count(), places.len()]
}
