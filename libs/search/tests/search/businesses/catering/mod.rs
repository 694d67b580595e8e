//! A restaurant equipment supplier, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Job sheet {site}",
            ["Found", "Work done"],
            "{name} attended on {day}.|The {make} {unit} had a worn {part}.|Fitted a new {part} and \
             tested.|On site {n} minutes.|Chef says it began in {month}.|Serial number taken.|The kitchen was \
             busy, had to wait.|Looked over the {unit} while there.|Used a {part} from van stock.|Signed off \
             by the manager.|Passed to the office for invoicing.",
        ),
        (
            "Sales call {site}",
            ["Discussed", "Next"],
            "Saw {name} on {day}.|They do about {n} covers.|Their {unit} is a {make}.|Quoted £{n}00 for the \
             lot.|Refit talked of for {month}.|Left a catalogue.|New head chef starts in {month}.|Took an \
             order for {smalls}.|The owner was away.|Ring back on {day}.",
        ),
        (
            "Purchase order to {make}",
            ["Ordered", "Goods in"],
            "One {unit} for stock.|{n} boxes of {smalls}.|Added a spare {part}.|Their list rose {n}%.|The \
             lorry came on {day}.|Balance to follow in {month}.|One carton short, credit asked for.|Booked \
             into the {place}.|Their invoice is due in {month}.|Our rep there is {name}.",
        ),
        (
            "Warehouse diary {month}",
            ["Done", "To do"],
            "{n} orders picked this week.|Counted the {smalls} on {day}.|Moved the {make} {unit} to the \
             {place}.|Tidy the {place}.|The forklift is due its check in {month}.|{name} is off on \
             {day}.|The van needs two tyres.|Photograph the {unit} for the website.|Low on shrink \
             wrap.|Sales are up {n}%.",
        ),
    ],
    fillers: &[
        ("name", "Alec,Bronwen,Cyrus,Della,Emeka,Flora,Gus,Hana,Ivor,Jolene"),
        ("site", "Otter Inn,Juniper Bistro,Quay Hotel,Mill Cafe,Lotus House,Elm Lodge,Station Grill"),
        ("make", "Varnholt,Frostane,Brennick,Aquilo,Castelmar,Norrow"),
        ("unit", "fryer,combi oven,dishwasher,fridge,freezer,range,griddle,ice machine,mixer,glasswasher"),
        ("part", "thermostat,element,pump,fan motor,hinge,valve,switch,hose"),
        ("smalls", "pans,plates,cutlery,chopping boards,tongs,trays,glasses,aprons"),
        ("place", "showroom,workshop,loading bay,mezzanine,racking"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
