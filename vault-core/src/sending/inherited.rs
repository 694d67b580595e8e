//! What an older vault sent. It left no approval or receipt, so it has no place in the outbox.

use crate::log::{Key, Register};
use crate::notes::Draft;
use crate::{Result, Vault};

pub const REPEAT: &str = "The old vault has sent this already, perhaps in other words. \
                          Use `approve --resend` to send it anyway.";

pub fn key(draft_id: &str) -> Key {
    Key::of(&["imported send", draft_id])
}

pub(crate) fn was_sent(vault: &Vault, draft: &Draft) -> Result<bool> {
    Ok(Register::new(vault).get(key(&draft.id))?.next().is_some())
}
