//! Businesses of 1,000 notes and 50 mails each.

mod accountant;
mod bees;
mod cakes;
mod catering;
mod dental;
mod driving;
mod framer;
mod kennels;
mod midwife;
mod pets;
mod plumber;
mod printer;
mod ski;
mod skincare;
mod venue;

use crate::shop;
use ::search::Knowledge;

pub struct Business {
    name: &'static str,
    pub notes: Vec<(String, String)>,
    pub questions: &'static str,
}

macro_rules! businesses {
    ($($name:ident),*) => {
        vec![$(Business::new(stringify!($name), $name::notes, $name::QUESTIONS)),*]
    };
}

/// The ranking was tuned to these.
pub fn tuned() -> Vec<Business> {
    businesses![accountant, dental, driving, kennels, printer, venue]
}

/// The ranking was tuned to these too, but their trades are not in the training examples.
pub fn unfamiliar() -> Vec<Business> {
    businesses![bees, framer, ski]
}

/// Tune to these and their scores mean nothing.
pub fn unseen() -> Vec<Business> {
    businesses![cakes, catering, midwife, pets, plumber, skincare]
}

impl Business {
    pub fn new(
        name: &'static str,
        notes: fn(&mut fastrand::Rng) -> Vec<(String, String)>,
        questions: &'static str,
    ) -> Self {
        Self { name, notes: notes(&mut fastrand::Rng::with_seed(1)), questions }
    }

    /// How many mails have their answer in the first three passages. It shows no miss, so that nobody tunes to one.
    pub fn found(&self, knowledge: &Knowledge) -> usize {
        let place = |(right, mail): (&str, String)| {
            knowledge.passages(&mail, 6).unwrap().iter().position(|passage| passage.text.contains(right))
        };
        let places: Vec<_> = shop::questions(self.questions).filter_map(place).collect();
        let three = places.iter().filter(|&&place| place < 3).count();
        println!("{}: {three} of 50, and {} in the first six", self.name, places.len());
        three
    }
}
