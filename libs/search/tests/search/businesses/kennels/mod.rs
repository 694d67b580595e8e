//! Boarding kennels, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "{pet} the {breed}",
            ["Stay", "Remarks"],
            "{pet} arrived on {day} for {n} nights.|{name} paid £{n} by card.|Ate well and slept in the \
             day.|Barked at the dog in the next pen.|Came with a {goods}.|Was collected late on {day}.|Saw \
             the vet in {month} about a sore {part}.|Enjoyed the walk to {place}.|Booked again for \
             {month}.|The owner was away on holiday.|Needed a brush before going home.",
        ),
        (
            "Diary {day} {month}",
            ["Morning", "Evening"],
            "{name} cleaned the cat pens.|{n} dogs were in overnight.|{pet} left some food.|The van went to \
             {place}.|It was cold and the track was muddy.|{name} checked the {part} of a {breed}.|Washed \
             the {goods}.|A visitor asked about {month}.|Mended the gate of the field.|The phone was busy.",
        ),
        (
            "{firm}",
            ["Account", "Orders"],
            "Our rep at {firm} is {name}.|The {goods} came on {day}.|We pay their invoice monthly.|The price \
             of dog food rose {n}%.|Returned a torn {goods} for credit.|They are closed on {day}.|Minimum \
             order is £{n}0.|Ask about a discount in {month}.|Their website lists stock.",
        ),
        (
            "Staff meeting {month}",
            ["Discussed", "Actions"],
            "{name} is on holiday for a week in {month}.|Bookings are up {n}%.|{name} will walk the large \
             dogs.|The card machine failed for an hour.|Renew the van's insurance before {month}.|{name} \
             will open up on {day}.|A customer thanked us for looking after {pet}.|Order another {goods}.",
        ),
        (
            "A {breed} at {place}",
            ["The walk", "Tips"],
            "This {n} minute walk starts at {place}.|Take water and a {goods}.|Keep a {breed} on the lead \
             near sheep.|The pub welcomes dogs on {day}.|Children will like the stream.|It is best in \
             {month}.|Check each {part} when you get home.|Parking is free.|Too far for a young dog.",
        ),
    ],
    fillers: &[
        ("name", "Asha,Ben,Cara,Dylan,Eve,Fred,Gita,Huw"),
        ("pet", "Milo,Daisy,Archie,Willow,Buddy,Rosie,Ziggy,Pip,Bruno,Nala"),
        ("breed", "Labrador,spaniel,terrier,collie,poodle,beagle,greyhound,pug"),
        ("part", "paw,ear,eye,leg,tail,tooth"),
        ("goods", "blanket,bowl,lead,collar,towel,ball,bed,coat"),
        ("firm", "Pedigree Wholesale,Wynnstay,Vital,Trilanco"),
        ("place", "Ledbury,Malvern,Eastnor,Colwall,Dymock"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday"),
        ("month", "January,February,March,April,May,June,July,August,October,November"),
    ],
};
