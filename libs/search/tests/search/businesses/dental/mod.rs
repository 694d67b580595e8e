//! A private dental practice, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Lab job for {name}",
            ["Work", "Remarks"],
            "The {work} went to the lab on {day}.|Impressions were taken in {month}.|The shade was checked \
             against the next tooth.|The lab charged £{n}0.|The {work} came back {n} days late.|{name} rang \
             to move the fitting.|The patient was happy with the fit.|Sent back for a remake.|The box is in \
             the {place}.|Paid by card at the desk.",
        ),
        (
            "{name} the {trade}",
            ["Account", "Visits"],
            "We pay their invoice monthly.|Their price rose {n}%.|They left the {goods} in the {place}.|They \
             are closed on {day}.|Ask about a discount in {month}.|The contract renews in {month}.|They came \
             between patients.|Sent a sample of {goods}.|The last order was {n} boxes short.",
        ),
        (
            "Practice meeting {month}",
            ["Discussed", "Actions"],
            "{name} is on holiday in {month}.|Appointments are up {n}%.|{name} will tidy the {place}.|The \
             x-ray audit is due in {month}.|The hygienist ran late on {day}.|{n} patients joined the \
             plan.|Order more {goods}.|A patient thanked us for their {work}.|Book the first aid \
             training.|The autoclave failed a test on {day}.",
        ),
    ],
    fillers: &[
        ("name", "Alys,Bram,Cleo,Dev,Edie,Femi,Greta,Hal,Ines,Jude"),
        ("trade", "lab technician,chair engineer,sales rep,cleaner,waste collector,locum,accountant"),
        ("work", "crown,bridge,denture,retainer,veneer,splint,whitening tray"),
        ("goods", "gloves,masks,composite,anaesthetic,toothpaste,needles,brushes"),
        ("place", "surgery,waiting room,office,stock room,staff room"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,October,November"),
    ],
};
