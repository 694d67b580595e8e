//! A midwife who runs classes, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Antenatal visit to {name}",
            ["Seen", "Plan"],
            "Saw {name} at home on {day}.|Due in {month}.|BP and urine normal.|Baby is {position}.|Heartbeat \
             heard, plenty of movements.|Tired but well.|Bloods taken and posted.|Talked about \
             {topic}.|Her {relative} was there.|Lent her a book.|Next visit on {day}.",
        ),
        (
            "Postnatal visit to {name}",
            ["Mother", "Baby"],
            "Called in on {day} for {n} minutes.|{name} is recovering well.|Baby has gained {n}0 \
             grams.|Feeding going fine.|The cord is off.|Nappies as expected.|Her {relative} is staying \
             this week.|Went over {topic} again.|Red book filled in.|Discharge planned for {month}.",
        ),
        (
            "Class log {month}",
            ["How it went", "Next time"],
            "Taught {topic} on {day}.|Ran {n} minutes over.|{name} came with her {relative}.|A quiet group \
             tonight.|Lots of questions on {topic}.|The hall was cold.|Print more handouts.|The doll and \
             pelvis need mending.|Hall rent paid to {month}.|Feedback forms were kind.",
        ),
        (
            "Kit and admin {month}",
            ["Done", "To do"],
            "Checked the birth bag on {day}.|Ordered {n} {supply}.|The {supply} expire in {month}.|Spent \
             £{n} with the {supplier}.|Drove {n}0 miles.|Invoice sent to {name}.|Scales went for \
             calibration.|Study day on {topic} in {month}.|Ring the {supplier}.|Receipts to the \
             accountant.",
        ),
    ],
    fillers: &[
        ("name", "Adela,Bronwen,Cerys,Dalia,Edie,Freya,Gita,Hester,Ines,Juliet"),
        ("position", "head down,back to back,lying to the left,lying to the right,engaged"),
        ("topic", "labour,feeding,the birth plan,water birth,pain relief,sleep,induction,pelvic floor"),
        ("relative", "partner,husband,wife,mother,sister"),
        ("supply", "gloves,swabs,syringes,blood bottles,urine sticks,pads,cord clamps"),
        ("supplier", "medical supplier,pharmacy,lab,gas depot"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,September,October,November"),
    ],
};
