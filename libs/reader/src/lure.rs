//! The shape that most frauds share: something to give up, and a story about why.

use crate::{cue::Cue::*, text::Text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lure {
    None,
    /// Money, a login or data is at stake, as in much honest mail.
    Stake,
    /// A pretext comes with it.
    Baited,
}

pub fn find(text: &Text, names_amount: bool) -> Lure {
    let stakes = [Stake, Pay, Transfer, Invoice, BankDetails, GiftCard, Crypto, Secret, Data, Click];
    if !names_amount && !text.has_any(&stakes) {
        Lure::None
    } else if text.has_any(&[Pretext, Secrecy, Unreachable, Scam, Phishing]) {
        Lure::Baited
    } else {
        Lure::Stake
    }
}
