//! An online skincare brand, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Batch record {product}",
            ["Making", "Checks"],
            "Made {n} kg of {product} on {day}.|Weighed out by {name}.|Opened a new drum of \
             {ingredient}.|Mixed for {n} minutes.|Colour and smell match the standard.|The pH is in \
             range.|Filled {n}0 {pack}.|Sample sent to the lab.|Kept two back in the {place}.|{n} labels \
             went on crooked.|Released for sale in {month}.",
        ),
        (
            "Order from the {supplier}",
            ["Ordered", "Delivery"],
            "{n} kg of {ingredient}.|{n}00 {pack} for the {product}.|Their price rose {n}%.|The pallet came \
             on {day}.|They are short until {month}.|One carton was crushed.|Put away in the \
             {place}.|Certificate of analysis filed.|The invoice is due in {month}.|{name} will ask about \
             a discount.",
        ),
        (
            "Dispatch log {month}",
            ["Packed", "To do"],
            "{n} orders went out on {day}.|{name} was on the packing bench.|The courier collected late.|{n} \
             were subscriptions.|Counted {n} of the {product} in the {place}.|Two returns booked in.|The \
             label printer jammed again.|Running low on small boxes.|Ring the {supplier}.|Tidy the \
             {place}.",
        ),
        (
            "Marketing plan for {product}",
            ["Ideas", "Results"],
            "Newsletter on {day} about the {product}.|{name} is shooting the new {pack}.|Film a reel on \
             {ingredient}.|Spent £{n}0 on ads in {month}.|Sales are up {n}%.|{n} new reviews.|The product \
             page needs better photos.|Write a post on winter skin.|The morning routine video did \
             well.|Try again in {month}.",
        ),
    ],
    fillers: &[
        ("name", "Anouk,Bram,Cleo,Dilys,Esme,Faisal,Greta,Hal,Isla,Jonah"),
        ("product", "cleansing balm,gel wash,mist,vitamin C serum,retinal,barrier cream,SPF,body oil"),
        ("ingredient", "squalane,shea butter,niacinamide,glycerin,rose water,zinc,jojoba,oat oil"),
        ("pack", "jars,bottles,tubes,pumps,pouches,cartons"),
        ("supplier", "oil merchant,bottle supplier,label printers,actives distributor"),
        ("place", "lab,stock room,packing room,cold store,office"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
