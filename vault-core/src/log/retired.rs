//! The names of finished notes that were archived or erased. They are never given again.

use super::{Key, Register};
use crate::layout::RETIRED;
use crate::{Batch, Result, Vault};

pub struct Retired<'v> {
    register: Register<'v>,
    /// Most vaults have none, and so pay nothing.
    pub is_used: bool,
}

fn key(name: &str) -> Key {
    Key::of(&[&name.to_lowercase()])
}

impl<'v> Retired<'v> {
    pub fn new(vault: &'v Vault) -> Self {
        Self { register: Register::within(vault, RETIRED), is_used: vault.has(RETIRED) }
    }

    /// The zips that hold a note of this name, oldest first. An erased one has an empty path.
    pub fn places(&mut self, name: &str) -> Vec<String> {
        let places = self.is_used.then(|| self.register.get(key(name)).ok()).flatten();
        places.into_iter().flatten().map(String::from).collect()
    }

    pub fn is_erased(&mut self, name: &str) -> bool {
        self.places(name).iter().any(String::is_empty)
    }

    pub(crate) fn has(&mut self, name: &str) -> bool {
        !self.places(name).is_empty()
    }

    pub(crate) fn add(&mut self, batch: &mut Batch, name: &str, zip: &str) -> Result<()> {
        self.register.add(batch, key(name), zip)
    }
}
