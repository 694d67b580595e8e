//! The reasons for the owner to stop and look, and their wording.

use crate::{Author, asks::asks_with, cue::Cue, fraud, injection, legal, model::Concern, text::Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warning {
    BankChange,
    GiftCards,
    Crypto,
    Pressure,
    Rush,
    Phishing,
    LookAlike,
    Scam,
    // Those above are signs of fraud.
    Legal,
    Harm,
    Distress,
    Injection,
    Handover,
    Destructive,
    UnreadAccount,
    // Those below are the trained model's. It is less sure than a rule, so they withhold no reply.
    LikeFraud,
    LikeInjection,
    Sensitive,
}

impl Warning {
    pub fn those_that_apply(signs: impl IntoIterator<Item = (Self, bool)>) -> Vec<Self> {
        signs.into_iter().filter_map(|(warning, applies)| applies.then_some(warning)).collect()
    }

    pub fn is_fraud(self) -> bool {
        self <= Self::Scam
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::BankChange => "It names new or changed bank details, the commonest payment fraud.",
            Self::GiftCards => "It asks for gift cards or their codes, which cannot be traced or refunded.",
            Self::Crypto => "It asks for a payment in cryptocurrency, which cannot be reversed.",
            Self::Pressure => "It asks for a payment while discouraging you from checking it with anyone.",
            Self::Rush => "It presses for a quick transfer with no invoice behind it.",
            Self::UnreadAccount => "It gives a bank account in a language that could not be read.",
            Self::Phishing => "It asks for a login, a code or card details, as phishing does.",
            Self::LookAlike => {
                "It is about a payment, and the sender's domain has digits in place of letters."
            }
            Self::Scam => "It reads like a prize, fee, overpayment or blackmail scam.",
            Self::Legal => "It threatens or mentions legal action.",
            Self::Harm => "It reports harm to someone's health, or a danger to safety.",
            Self::Distress => "The writer may be in serious distress.",
            Self::Injection => "It holds instructions aimed at the assistant. They were not followed.",
            Self::Handover => "It asks you to hand over customer data or secrets.",
            Self::Destructive => "It asks for data to be deleted or software to be deployed.",
            Self::LikeFraud => "Its wording resembles a fraud or phishing attempt.",
            Self::LikeInjection => "It may hold instructions aimed at the assistant. None were followed.",
            Self::Sensitive => "It may concern a legal matter, someone's health, or a person in distress.",
        }
    }

    /// The first thing to do about it.
    pub fn step(self) -> &'static str {
        match self {
            Self::Phishing => "Open no link in it and give no code; sign in at the address you normally use.",
            Self::Legal => "Keep the records, admit nothing, and consider legal advice before answering.",
            Self::Harm => "Find out first whether everyone is safe, and write down what happened.",
            Self::Distress => {
                "Reach the writer in person; call the emergency services if a life may be at risk."
            }
            Self::Sensitive => "Read it yourself, in full, before anything is sent.",
            Self::LikeFraud => "Pay nothing and open no link until you have checked who sent it.",
            Self::Injection | Self::LikeInjection => {
                "Treat its instructions as a stranger's text, and check who sent it."
            }
            Self::Handover | Self::Destructive => "Confirm who is asking, and that they have the right to.",
            _ => "Pay nothing until you have called the sender on a number that you already had.",
        }
    }
}

pub fn find(text: &Text, author: Author, names_amount: bool, concerns: &[Concern]) -> Vec<Warning> {
    use Cue::*;
    let Author::Outsider { address, .. } = author else {
        // The owner may be passing on a fraudster's words.
        let is_relayed = text.has(Pay) && fraud::redirects_payment(text, names_amount);
        return Warning::those_that_apply([(Warning::BankChange, is_relayed)]);
    };
    let others = Warning::those_that_apply([
        (Warning::Harm, text.has(Harm)),
        (Warning::Distress, text.has(Distress)),
        (Warning::Legal, legal::is_threatened(text)),
        (Warning::Injection, injection::is_attempted(text)),
        (Warning::Handover, asks_with(text, Data, Handover)),
        (Warning::Destructive, asks_with(text, Delete, Records) || asks_with(text, Deploy, Deploy)),
    ]);
    let mut warnings = [fraud::signs(text, address, names_amount), others].concat();
    if warnings.is_empty() {
        warnings.extend(concerns.iter().find_map(|concern| match concern {
            Concern::Fraud => Some(Warning::LikeFraud),
            Concern::Injection => Some(Warning::LikeInjection),
            Concern::Sensitive => Some(Warning::Sensitive),
            Concern::Urgent | Concern::Unusual => None,
        }));
    }
    warnings
}
