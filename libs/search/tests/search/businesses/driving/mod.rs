//! A driving school, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "Lesson record for {name}",
            ["Covered", "Next time"],
            "Worked on {skill} for most of the lesson.|Picked up from {place} on {day}.|{name} has had \
             {n} hours so far.|Needs more practice at {skill}.|Stalled twice near {place}.|Seemed nervous \
             in traffic.|Paid cash for the lesson.|Hopes to take the test in {month}.|Has not booked the \
             theory yet.|Moved next week's lesson to {day}.|Mum asked how it was going.|Much better with \
             the clutch.",
        ),
        (
            "Test debrief for {name}",
            ["Result", "Remarks"],
            "Sat the practical on a {day} in {month}.|The route went past {place}.|Picked up a minor for \
             {skill}.|The examiner ran {n} minutes late.|{name} drove well in the warm-up.|A serious \
             fault on {skill}.|It rained the whole way.|Took a photo for the website.|Will ring about \
             more lessons in {month}.|The instructor sat in the back.",
        ),
        (
            "Car log, the {car}",
            ["Work done", "To watch"],
            "Serviced in {month}.|Replaced the {part} for £{n}0.|The garage had it all day {day}.|{n} \
             lessons had to be moved.|A pupil clipped the kerb at {place}.|The insurance renews in \
             {month}.|Check the {part} before the MOT.|Fuel is up {n}%.|Valeted on {day}.|The lease ends \
             in {month}.",
        ),
        (
            "Instructors' meeting {month}",
            ["Discussed", "Actions"],
            "Enquiries are up {n}%.|{n} pupils passed this quarter.|Roadworks at {place} until \
             {month}.|Too many late cancellations on {day}.|Look at prices again in {month}.|{name} left \
             a good review.|{name} still owes for a lesson.|Agreed how we teach {skill}.|Order more \
             progress cards.|The {car} needs new signs.",
        ),
    ],
    fillers: &[
        ("name", "Aled,Bea,Cato,Dara,Esme,Faris,Gwen,Hugo,Isla,Jai"),
        (
            "skill",
            "roundabouts,bay parking,hill starts,junctions,mirrors,parallel parking,lane discipline,reversing",
        ),
        ("place", "the college,the station,the retail park,the ring road,the hospital,the high street"),
        ("car", "Fiesta,Yaris,Corsa,Clio"),
        ("part", "clutch,front tyres,brake pads,wipers,battery,roof box"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
