//! A pet supplies shop, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Customer card for {name}",
            ["Pets", "History"],
            "Has a {animal} called {pet}.|{pet} was {n} months old in {month}.|Usually buys {brand}.|Took a \
             {goods} on {day}.|Spent £{n} and paid by card.|Left a message for {name} on {day}.|Moved house \
             in {month}.|Showed us a photo of {pet}.|Looked at a {goods} and is thinking about it.|Last \
             order went out on {day}.|Phone number updated.",
        ),
        (
            "Order from the {supplier}",
            ["Ordered", "Delivery"],
            "{n} cases of {brand}.|{n} bags of {food}.|Added one {goods} for display.|Their price rose \
             {n}%.|The lorry came on {day}.|They are short of {food} until {month}.|Two sacks were split on \
             the pallet.|Put away in the {place}.|Their invoice is due in {month}.|The rep is now {name}.",
        ),
        (
            "Stock count {brand}",
            ["Counted", "Actions"],
            "{n} on the shelf on {day}.|{n} more in the {place}.|The till figure was out by two.|Selling \
             slower than the {food}.|Margin is {n}%.|Short dates moved to the front.|Reprint the shelf \
             labels.|New packaging is coming in {month}.|Give it more room beside the {food}.|{name} to \
             recount.",
        ),
        (
            "Shop diary {month}",
            ["Done", "To do"],
            "Takings are up {n}%.|{name} cleaned the fish tanks on {day}.|Freezer temperatures logged.|A \
             {animal} knocked the treat stand over.|Sweep the {place}.|Ring the {supplier}.|Put a {goods} in \
             the window.|The van is due its service in {month}.|{name} is off on {day}.|Bagged up {n} kg of \
             {food}.",
        ),
    ],
    fillers: &[
        ("name", "Alba,Bryn,Cora,Dermot,Elif,Fergus,Gita,Howell,Ines,Jarvis"),
        ("pet", "Biscuit,Nala,Pickle,Ziggy,Mabel,Otis,Pepper,Rolo"),
        ("animal", "spaniel,terrier,labrador,cat,rabbit,lurcher,puppy,kitten"),
        ("brand", "Harbury Mill,Pellam's,Wagstead,Purrow,Fennick's,Oakhound"),
        ("goods", "bed,lead,harness,collar,scratching post,bowl,crate,coat,toy"),
        ("food", "kibble,dog biscuits,bird seed,hay,rabbit nuggets,cat food,fish flake"),
        ("supplier", "wholesaler,feed mill,aquatics supplier,raw food maker,accessories rep"),
        ("place", "stock room,feed store,back aisle,yard,loft"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
