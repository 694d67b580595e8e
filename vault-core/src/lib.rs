//! The vault: named moves, the chained log, the outbox and the gates, with the notes they act on.
//!
//! Nothing here opens a socket or calls a model. `ARCHITECTURE.md` lists every on-disk state.

mod cache;
mod error;
pub mod hash;
mod layout;
pub mod log;
pub mod money;
pub mod moves;
pub mod names;
pub mod notes;
mod owners_text;
mod place;
pub mod sending;
mod store;
pub mod text;
pub mod time;
mod vault;
mod zone;

pub use error::{At, Error, Fault, Result};
pub use layout::{ARCHIVE, Folder, Machine};
pub use place::Place;
pub use store::{Batch, Found, Lock, Stamp};
pub use vault::{Options, Vault};
pub use zone::Tz;
