//! A print and sign shop, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Job card {product} for {name}",
            ["Order", "Remarks"],
            "{name} ordered {n}0 {product}.|The artwork came by email on {day}.|The proof was approved in \
             {month}.|Paid £{n}0 by card.|Printed on the {machine}.|Collected on {day}.|The logo was moved to \
             the left.|Same colours as last time.|They also asked about {product}.|Boxed and left in the \
             {place}.",
        ),
        (
            "{name} the {trade}",
            ["Account", "Visits"],
            "We pay their invoice monthly.|Their price rose {n}%.|They left the {goods} in the {place}.|They \
             are closed on {day}.|Ask about a discount in {month}.|Their van comes before nine.|Sent a sample \
             of {goods}.|They looked at the {machine} in {month}.|The last delivery was {n} days late.",
        ),
        (
            "Production meeting {month}",
            ["Discussed", "Actions"],
            "{name} is on holiday in {month}.|Orders for {product} are up {n}%.|{name} will clear the \
             {place}.|The {machine} was down on {day}.|Chase the unpaid invoices.|A customer thanked us for \
             their {product}.|Order more {goods}.|{n} quotes are waiting.|Book the van in for a service.",
        ),
    ],
    fillers: &[
        ("name", "Arlo,Bina,Cass,Dara,Emlyn,Flo,Gus,Hema,Ivo,Jas"),
        ("trade", "paper merchant,press engineer,courier,vinyl rep,engraver,electrician,finisher"),
        ("product", "flyers,business cards,posters,banners,signs,stickers,booklets,menus"),
        ("goods", "paper,toner,ink,vinyl,card,envelopes,laminate,boxes"),
        ("machine", "press,plotter,guillotine,laminator,copier,folder"),
        ("place", "workshop,studio,store,loading bay,front office"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,October,November"),
    ],
};
