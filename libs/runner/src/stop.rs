//! Being told to stop: by a signal, or by the orchestrator closing our input.

use std::sync::{Arc, OnceLock};

/// Set for the orchestrator's children.
pub const SUPERVISED: &str = "EMPLOYEE_SUPERVISED";

#[derive(Clone, Default)]
pub struct Stop(Arc<OnceLock<()>>);

impl Stop {
    /// Every write is safe against a kill, so a program ends at once unless it `finishes_first`.
    pub(crate) fn listen(finishes_first: bool) -> Self {
        let stop = Self::default();
        let own = stop.clone();
        let ask = move || if finishes_first { _ = own.0.set(()) } else { std::process::exit(0) };
        if finishes_first {
            system::instead_of_ending(ask.clone());
        }
        if std::env::var_os(SUPERVISED).is_some() {
            std::thread::spawn(move || {
                _ = std::io::Read::read(&mut std::io::stdin(), &mut [0]);
                ask();
            });
        }
        stop
    }

    pub fn is_asked(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn when(&self, act: impl FnOnce() + Send + 'static) {
        let stop = self.clone();
        std::thread::spawn(move || {
            stop.0.wait();
            act();
        });
    }
}
