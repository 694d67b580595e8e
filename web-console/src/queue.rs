//! The queue, reading again only the notes that have changed.

use runner::Result;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use vault_core::notes::Waiting;
use vault_core::{Folder, Stamp, Vault};

#[derive(Default)]
pub struct Queue(Mutex<HashMap<String, (Stamp, Arc<Waiting>)>>);

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Queue {
    pub fn read(&self, vault: &Vault) -> Result<Vec<Arc<Waiting>>> {
        self.with_snoozed(vault).map(Waiting::arrange)
    }

    pub fn with_snoozed(&self, vault: &Vault) -> Result<Vec<Arc<Waiting>>> {
        vault.recover()?;
        let mut known = lock(&self.0);
        let (mut before, mut queue) = (std::mem::take(&mut *known), Vec::new());
        for name in vault.notes(Folder::Pending)? {
            let Ok(stamp) = vault.path(Folder::Pending.file(&name)).metadata().map(|note| Stamp::of(&note))
            else {
                continue;
            };
            let kept = before.remove(&name).filter(|(own, _)| *own == stamp).map(|(_, waiting)| waiting);
            if let Some(waiting) = kept.or_else(|| Waiting::load(vault, &name).map(Arc::new)) {
                queue.push(waiting.clone());
                known.insert(name, (stamp, waiting));
            }
        }
        Ok(queue)
    }
}
