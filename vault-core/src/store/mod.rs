//! The one way in which the vault changes: a [`Batch`] is staged, committed and applied as a whole.

mod batch;
mod commit;
mod found;
mod journal;
mod lock;

pub use batch::Batch;
pub(crate) use batch::Content;
pub(crate) use commit::Writer;
pub use found::{Found, Stamp};
pub use lock::Lock;
