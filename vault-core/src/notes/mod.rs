//! The kinds of note that the vault holds. `docs/vault.md` describes their formats.

mod action;
mod address;
mod chat;
mod draft;
pub(crate) mod first_words;
pub mod front_matter;
mod handbook;
mod hours;
mod item;
mod letter;
mod lookup;
mod mailbox;
mod meeting;
pub(crate) mod plan;
mod queue;
mod showing;
mod task;
mod usage;
mod weekly;

pub use action::{Action, Channel, Email, GAP, Post};
pub use address::Address;
pub use chat::Chat;
pub use draft::{Draft, Header, Status};
pub use handbook::{DateOrder, Handbook};
pub use hours::WorkingHours;
pub use item::{Item, Kind};
pub use letter::Letter;
pub use mailbox::Mailbox;
pub use meeting::Meeting;
pub use plan::{Plan, Priority, Proposal};
pub use queue::Waiting;
pub use task::{Automated, Outside, SenderCheck, Source, Task};
pub use usage::Usage;
pub use weekly::Weekly;
