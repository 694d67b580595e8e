//! The way out. A connector takes an [`Approved`] and a [`Live`], and only this module makes them.

mod approval;
mod attempt;
mod blocked;
mod carrier;
mod digest;
mod dispatch;
mod gate;
pub mod inherited;
mod ledger;
mod mirror;
mod orphan;
mod outbox;
mod overtaken;
pub mod pause;
mod receipt;
mod rehearsal;
mod repair;
mod returns;
pub mod role;
mod sender;
mod view;

pub(crate) use approval::{Approval, Sealed};
pub use attempt::{Attempt, State};
pub use blocked::{blocked, follow_owners_moves};
pub use carrier::{Approved, Carrier, Outcome, Scope, Trouble};
pub use dispatch::{Dispatch, Fate, Wait};
pub use gate::{Live, Mode, Route, Simulation, Switches, in_ci};
pub(crate) use ledger::{Ledger, Repeat};
pub(crate) use mirror::Mirror;
pub use orphan::take_role;
pub use receipt::{Receipt, Shown};
pub use repair::{Repaired, repair};
pub(crate) use view::View;
