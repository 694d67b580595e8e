//! A cake studio, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Order sheet for {name}",
            ["Cake", "Remarks"],
            "{flavour} sponge for a {occasion} in {month}.|About {n} guests.|Covered in {colour} \
             {icing}.|Wants {trim} on top.|Quoted £{n}0.|Deposit came in on {day}.|Sent a picture of the \
             invitation.|Ribbon to be {colour}.|Spelling checked with {name}.|Collected by {name}, all \
             fine.|Sent a nice card afterwards.",
        ),
        (
            "Order from the {supplier}",
            ["Ordered", "Delivery"],
            "{n} kg of {stock}.|{n} boards and boxes.|Two tubs of {colour} colouring.|Their {stock} went up \
             {n}%.|The driver came on {day}.|No {stock} until {month}.|One bag was split.|Put away in the \
             {place}.|Their invoice is due in {month}.|Ask {name} for a credit.",
        ),
        (
            "Test bake {flavour}",
            ["Method", "Result"],
            "Tried {n} g less {stock}.|Gave it {n} minutes on the middle shelf.|Filled with {icing} on \
             {day}.|It domed and had to be trimmed.|{name} preferred the last batch.|The {colour} came out \
             patchy.|Rested in the {place} overnight.|Looked good with {trim}.|Try again in {month}.|Not \
             costed yet.",
        ),
        (
            "Kitchen diary {month}",
            ["Done", "To do"],
            "{n} cupcakes boxed this week.|Crumb coated the {occasion} cake on {day}.|Made {trim} for \
             {name}.|Deep clean the {place}.|The big mixer is rattling again.|Fridge temperatures \
             logged.|Ring the {supplier}.|Running low on {stock}.|Batch of {icing} split and was \
             binned.|Takings are up {n}%.",
        ),
    ],
    fillers: &[
        ("name", "Anouk,Barney,Cleo,Dev,Esme,Fitz,Greta,Hamid,Isla,Jonty"),
        ("flavour", "Vanilla,Chocolate,Lemon,Carrot,Caramel,Coffee,Red velvet,Ginger"),
        ("occasion", "birthday,wedding,christening,retirement,anniversary,baby shower"),
        ("icing", "buttercream,sugarpaste,ganache,royal icing,cream cheese frosting"),
        ("trim", "sugar roses,macarons,berries,sprinkles,gold leaf,piped shells,stars"),
        ("colour", "ivory,blush,sage,white,lilac,blue,yellow"),
        ("stock", "flour,caster sugar,butter,cocoa,icing sugar,almonds,chocolate"),
        ("supplier", "mill,dairy,packaging firm,sugarcraft wholesaler,cash and carry"),
        ("place", "dry store,fridge,freezer,back kitchen,van"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
