//! A picture framer with a small gallery, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Job ticket for {name}",
            ["Work", "Remarks"],
            "Brought in a {piece} on {day}.|Chose the {finish} moulding.|The mount is {colour}, {n} mm \
             wide.|Quoted £{n}0.|Deposit paid by card.|Wanted for a birthday in {month}.|Ordinary \
             glass.|The {piece} had a small mark when it came in.|It is in the {place}.|Left a message \
             for {name} on {day}.|Collected and pleased with it.",
        ),
        (
            "Order from the {supplier}",
            ["Ordered", "Delivery"],
            "{n} lengths of {finish} moulding.|{n} sheets of {colour} board.|Their price rose {n}%.|The \
             van comes on {day}.|Out of stock until {month}.|One pack arrived damaged.|Put away in the \
             {place}.|They sent new samples.|The invoice is due in {month}.|Ask about a discount.",
        ),
        (
            "Gallery stock from {name}",
            ["Received", "Sales"],
            "{name} left {n} pieces in {month}.|The {piece} is priced at £{n}0.|Hung in the {place}.|One \
             {piece} sold on {day}.|A visitor asked about the {piece}.|Framed in {finish}.|New work \
             promised for {month}.|The labels need reprinting.|Photographed for the website.|Cards are \
             selling well.",
        ),
        (
            "Workshop diary {month}",
            ["Done", "To do"],
            "{n} frames finished this week.|The saw blades went for sharpening on {day}.|Recut a {colour} \
             mount for {name}.|Tidy the {place}.|The underpinner jammed again.|Broke a sheet of glass on \
             {day}.|Ring the {supplier}.|Change the window in {month}.|Takings are up {n}%.",
        ),
    ],
    fillers: &[
        ("name", "Arlo,Bettina,Cass,Dougal,Effie,Farid,Gil,Honor,Idris,Juno"),
        ("piece", "watercolour,print,photograph,poster,oil painting,map,drawing,etching"),
        ("finish", "oak,black,white,gilt,walnut,silver,ash"),
        ("colour", "ivory,cream,grey,white,navy,sage"),
        ("supplier", "moulding supplier,glass merchant,board wholesaler,sundries rep"),
        ("place", "workshop,window,back room,plan chest,store room"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
