//! A wedding venue, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "{name} and {name}",
            ["The day", "Remarks"],
            "Married on a {day} in {month} with {n} guests.|{name} paid £{n}0 by card.|The {trade} arrived \
             late.|The meal was served at four.|It rained in the morning.|They brought their own {goods}.|The \
             speeches ran over.|Photos were taken by the {place}.|The family stayed the night.",
        ),
        (
            "{name} the {trade}",
            ["Account", "Visits"],
            "We pay their invoice monthly.|Their price rose {n}%.|They left the {goods} in the {place}.|They \
             are closed on {day}.|Ask about a discount in {month}.|Their van needs the side gate.|Worked at \
             {n} weddings here.|Booked again for {month}.",
        ),
        (
            "Staff meeting {month}",
            ["Discussed", "Actions"],
            "{name} is on holiday in {month}.|Bookings are up {n}%.|{name} will clean the {place}.|The card \
             machine failed for an hour.|Renew the insurance before {month}.|A couple thanked us for their \
             party.|Order more {goods}.|Mend the light in the {place}.",
        ),
    ],
    fillers: &[
        ("name", "Asha,Bryn,Cara,Dylan,Eve,Fred,Gita,Huw,Isla,Jon"),
        ("trade", "florist,baker,photographer,DJ,caterer,plumber,gardener"),
        ("goods", "chairs,glasses,flowers,candles,napkins,wine,lanterns"),
        ("place", "barn,kitchen,orchard,courtyard,cottage,bar"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday"),
        ("month", "January,February,March,April,May,June,July,August,October,November"),
    ],
};
