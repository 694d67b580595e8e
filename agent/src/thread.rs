//! Which messages of a thread still want an answer.

use std::collections::HashMap;
use vault_core::notes::Letter;

#[derive(Default)]
pub struct Thread {
    pub length: usize,
    /// The owner's own, newest first.
    answers: Vec<Letter>,
    /// The tasks of the unanswered ones, oldest first.
    open: Vec<String>,
    places: HashMap<String, usize>,
    /// The place of the newest of those that this pass reads.
    last_in_pass: Option<usize>,
}

impl Thread {
    pub fn of(letters: Vec<Letter>, is_in_pass: impl Fn(&str) -> bool) -> Self {
        let length = letters.len();
        let (mut answers, theirs): (Vec<_>, Vec<_>) = letters.into_iter().partition(|letter| letter.ours);
        answers.reverse();
        let thread = Self { length, answers, ..Self::default() };
        let open: Vec<String> =
            theirs.into_iter().filter(|letter| !thread.is_answered(letter)).filter_map(|l| l.task).collect();
        let places = open.iter().cloned().zip(0..).collect();
        Self { last_in_pass: open.iter().rposition(|stem| is_in_pass(stem)), open, places, ..thread }
    }

    pub fn is_answered(&self, letter: &Letter) -> bool {
        self.answers.iter().any(|answer| answer.answers(letter))
    }

    /// The open tasks before this one. `None` if a newer one of this pass takes it up.
    pub fn before(&self, stem: &str) -> Option<&[String]> {
        let Some(&place) = self.places.get(stem) else { return Some(&[]) };
        self.last_in_pass.is_none_or(|last| last <= place).then(|| &self.open[..place])
    }
}
