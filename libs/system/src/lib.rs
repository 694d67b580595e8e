//! What differs between operating systems.

mod changes;
mod files;
mod process;

pub use changes::Changes;
pub use files::*;
pub use process::*;
