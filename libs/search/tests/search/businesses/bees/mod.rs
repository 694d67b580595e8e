//! A beekeeping supplier that also sells honey and runs courses, with every note in one folder,

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Inspection at {apiary}",
            ["Seen", "To do"],
            "Queen seen in hive {n}, laying well.|Hive {n} swarmed on {day}.|Took off {n} lb of honey in \
             {month}.|Mite drop was {n} this week.|Stores are light, so feed on {day}.|{name} was stung \
             twice.|Wasps about near the gate.|Added a super to hive {n}.|Made up a nuc from the spare \
             brood.|Too wet to open up on {day}.|Bring {goods} next time.",
        ),
        (
            "{name} the {trade}",
            ["Account", "Dealings"],
            "We pay their invoice monthly.|Their price rose {n}%.|They left the {goods} in the {place}.|They \
             are closed on {day}.|Ask about a discount in {month}.|The last delivery was {n} days \
             late.|Sent a sample of {goods}.|Two boxes of {goods} arrived damaged.|Gave them a jar of \
             honey.|The next order is due in {month}.",
        ),
        (
            "Barn meeting {month}",
            ["Discussed", "Actions"],
            "{name} is on holiday in {month}.|Sales of {goods} are up {n}%.|{name} will tidy the {place}.|The \
             course on {day} ran late.|{n} vouchers sold in {month}.|Order more {goods}.|Bottled {n} jars on \
             {day}.|{name} will wash the suits.|The extractor needs a new bearing.|Move the hives from \
             {apiary} in {month}.|{n} parcels went out on {day}.",
        ),
    ],
    fillers: &[
        ("name", "Ansel,Bea,Corin,Dilys,Ewan,Fern,Gwil,Hattie,Idris,Juno"),
        ("trade", "timber merchant,glass rep,courier,printer,farmer,wax miller,bookkeeper"),
        ("apiary", "Long Acre,Glebe Field,Mill Copse,Pound Lane,Quarry Bank,Top Orchard"),
        ("goods", "frames,foundation,jars,fondant,gloves,labels,smokers,feeders"),
        ("place", "shop,honey room,classroom,loft,workshop"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday"),
        ("month", "February,March,April,May,June,July,August,September,October"),
    ],
};
