//! An accountancy practice, with every note in one folder, written and labelled by a model.

use crate::shop::{self, Templates};

pub const QUESTIONS: &str = include_str!("questions.txt");

pub fn notes(random: &mut fastrand::Rng) -> Vec<(String, String)> {
    shop::among(include_str!("notes.txt"), &DISTRACTORS, random)
}

const DISTRACTORS: Templates = Templates {
    kinds: &[
        (
            "File note for {name} the {trade}",
            ["Position", "Follow up"],
            "Turnover is up {n}% on last year.|Still waiting for the {paper}.|{name} rang on {day} about \
             the {job}.|The {job} went in during {month}.|Tax due came to £{n}00.|Dropped off the {paper} \
             at the office.|Our invoice was paid late.|Thinking about a new vehicle in {month}.|Sent a \
             reminder on {day}.|Expenses look high this year.|Meet again in {month}.",
        ),
        (
            "Year-end review, {firm} Ltd",
            ["Checked", "Queries"],
            "The year ends in {month}.|The bank agrees to the {paper}.|{n} invoices were unpaid at the \
             year end.|Profit fell {n}%.|The director took a dividend in {month}.|Ask {name} for the \
             {paper}.|Stock was counted on {day}.|Depreciation is as last year.|Draft accounts went out \
             on {day}.|Wages agree to the payroll.",
        ),
        (
            "HMRC call about {name}",
            ["Call", "Outcome"],
            "On hold for {n} minutes.|Rang on {day} about the {job}.|They had no trace of our letter from \
             {month}.|A payment of £{n}0 was on the wrong year.|They will write to the client.|The tax \
             code was corrected.|They asked for the {paper}.|Cut off twice.|Try again in {month}.",
        ),
        (
            "Staff meeting {month}",
            ["Discussed", "Actions"],
            "{n} returns are still to do.|Chase {name} for the {paper}.|Billing is up {n}%.|The software \
             licence renews in {month}.|Budget update course on {day}.|{firm} Ltd asked for a quote.|The \
             {job} for {name} ran over time.|Archive boxes go in {month}.|The scanner jammed on {day}.",
        ),
    ],
    fillers: &[
        ("name", "Anwen,Boris,Cara,Dilip,Elke,Fergus,Gita,Huw,Ivy,Joss"),
        ("trade", "plumber,hairdresser,landlord,consultant,builder,cafe owner,photographer,childminder"),
        ("firm", "Ashby Joinery,Bluegate Media,Corve Foods,Denholm Electrical,Elmet Design,Foss Haulage"),
        ("paper", "bank statements,receipts,sales invoices,rental statements,loan agreement,cash book"),
        ("job", "tax return,VAT return,payroll,annual accounts,CIS return"),
        ("day", "Monday,Tuesday,Wednesday,Thursday,Friday"),
        ("month", "January,February,March,April,May,June,July,August,September,October,November"),
    ],
};
