//! A plumber, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Job sheet for {name}",
            ["Work", "Remarks"],
            "Called at {street} on {day} about the {fixture}.|Found a small leak in the {room}.|Changed the \
             {part}.|Water was off for {n} minutes.|Tested and left working.|Charged £{n}0.|Paid by \
             transfer.|The {fixture} is getting old.|Tight to get at.|Going back in {month} with a \
             {part}.|Left a message for {name}.",
        ),
        (
            "Order from the {supplier}",
            ["Ordered", "Account"],
            "{n} metres of {pipe} pipe.|A {fixture} for {street}.|Two of the usual {part}.|Their price rose \
             {n}%.|Picked up on {day}.|Out of stock until {month}.|Took back a faulty {part} for \
             credit.|The statement is due in {month}.|They sent the wrong size.|Ask about a better \
             discount.",
        ),
        (
            "Site visit {street}",
            ["Found", "Next"],
            "Met {name} on {day}.|The boiler is in the {room}.|Counted the radiators.|Pipework is mostly \
             {pipe}.|Measured up for a new {fixture}.|Took photos of the {room}.|Mains pressure is \
             good.|Solid floors downstairs.|Get a price from the {supplier}.|They are thinking of \
             {month}.|Quote sent, no reply yet.",
        ),
        (
            "Van diary {month}",
            ["Done", "To do"],
            "{n} jobs this month.|Did {n}0 miles.|Kieran is at college on {day}.|Used the last {part}.|Send \
             the analyser for calibration.|Chase {name} for the invoice.|Weighed in the scrap.|Left the \
             torch at {street}.|Ring the {supplier}.|The van's MOT is in {month}.",
        ),
    ],
    fillers: &[
        ("name", "Ackroyd,Bhatt,Cullen,Dacre,Eze,Fenwick,Gorski,Hale,Iqbal,Jessop"),
        ("street", "Mill Lane,Orchard Way,Kiln Street,Glebe Road,Fell View,Chapel Row"),
        ("fixture", "boiler,radiator,toilet,shower,basin,bath,sink,cylinder,tap"),
        ("part", "valve,trap,flexi,pump,thermostat,waste,elbow,filter,seal"),
        ("pipe", "copper,plastic,15 mm,22 mm"),
        ("room", "kitchen,bathroom,loft,garage,utility room,airing cupboard"),
        ("supplier", "plumbers merchant,boiler spares counter,bathroom showroom,heating wholesaler"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
