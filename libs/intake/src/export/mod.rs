//! Chat exports: WhatsApp's text and LinkedIn's `messages.csv`, bare or in a zip.

mod archive;
mod calendar;
mod date_order;
mod import;
mod linkedin;
mod messages;
mod owner;
mod stamp;
mod tasks;
#[cfg(test)]
mod tests;
mod vocabulary;
mod whatsapp;

pub use import::Import;
pub(crate) use import::{Dropped, take_dropped};

use messages::{Conversation, Export, Message, is_mark, trim, words};

/// The largest export that is read as text, and the largest file that is taken from a zip.
pub(crate) const MAX_BYTES: u64 = 64 << 20;
