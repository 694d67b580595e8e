//! A ski and snowboard hire shop, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Fleet check, rack {n}",
            ["Condition", "Work"],
            "The {kit} were checked on {day}.|{name} waxed {n} pairs.|Pair {n} came back with rock \
             damage.|The bindings passed the release test.|The {kit} have done {n} days of hire.|Retire \
             the oldest {kit} in {month}.|One boot has a bent buckle.|Moved the {kit} to the {place}.|New \
             stickers went on in {month}.|Short of the middle sizes on {day}.",
        ),
        (
            "{name} the {trade}",
            ["Account", "Dealings"],
            "We pay their invoice monthly.|Their price rose {n}%.|They left the {goods} in the {place}.|They \
             are closed on {day}.|Ask about a discount in {month}.|The contract renews in {month}.|Snow held \
             up their van on {day}.|Showed us next season's {kit}.|The last order of {goods} was {n} \
             short.|They prefer a bank transfer.",
        ),
        (
            "Shop diary, {day} in {month}",
            ["The day", "Handover"],
            "{n} sets went out before lunch.|{n} cm of snow fell overnight.|{name} is off on {day}.|A family \
             came in late for their {kit}.|The queue reached the door.|Bookings are up {n}%.|{name} will tidy \
             the {place}.|Order more {goods}.|The till was €{n} over.|The top lift opened late.|A group \
             returned their {kit} wet.|{name} drove the van on {day}.",
        ),
    ],
    fillers: &[
        ("name", "Anouk,Bastien,Cass,Didier,Elke,Fergus,Gaia,Hugo,Isla,Joss"),
        ("trade", "ski rep,boot rep,grinder engineer,chalet manager,courier,cleaner,accountant"),
        ("kit", "skis,snowboards,boots,poles,helmets,junior skis,touring skis"),
        ("goods", "wax,goggles,socks,gloves,buckles,sun cream,till rolls"),
        ("place", "workshop,depot,cellar,office,fitting area"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday"),
        ("month", "December,January,February,March,April"),
    ],
};
