//! What the vault knows that bears on a case. Nothing of another customer's is in it.

use crate::case::Case;
use crate::facts;
use crate::office::Office;
use memory::{Contact, lessons};
use runner::Result;
use search::Passage;
use vault_core::notes::{Channel, Item, Letter, Status, Task};
use vault_core::{Folder, names};

const EARLIER_MESSAGES: usize = 2;
const LEARNED_CHARS: usize = 600;

/// A message, and the answer that it got.
pub type Exchange = (Task, Option<String>);

#[derive(Default)]
pub struct Background {
    pub passages: Vec<Passage>,
    /// The path of the correspondent's note, and the newest of what it says.
    pub contact: Option<(String, String)>,
    /// The correspondent's earlier messages, oldest first.
    pub history: Vec<Exchange>,
    /// The days that code has named in answer to a request to meet.
    pub offered_days: Vec<chrono::NaiveDate>,
}

impl Background {
    /// `recipient` is whom the owner's own note is to go to.
    pub fn of(office: &Office, case: &Case, recipient: Option<&Contact>, for_model: bool) -> Result<Self> {
        let mut background = Self::of_correspondent(office, case, recipient)?;
        background.passages = facts::of(office, case, background.history.last(), for_model)?;
        Ok(background)
    }

    fn of_correspondent(office: &Office, case: &Case, recipient: Option<&Contact>) -> Result<Self> {
        let (outside, mut background) = (case.task.outside.as_ref(), Self::default());
        let person = outside
            .and_then(|outside| outside.confidant())
            .or(recipient.and_then(|contact| Some(&**contact.addresses.first()?)));
        let Some(person) = person.filter(|person| !person.is_empty()) else { return Ok(background) };
        let note = |contact: &Contact| {
            (contact.path.clone(), lessons::brief(&memory::body(office.vault, &contact.path), LEARNED_CHARS))
        };
        background.contact = office.contacts().with_address(person).map(note);
        let (own, letters) = (names::stem(&case.task.name), Letter::with(&mut office.register(), person, 8)?);
        let covered = case.covers();
        let stems = letters
            .into_iter()
            .filter(|letter| !letter.ours)
            .filter_map(|letter| letter.task)
            .filter(|stem| stem != own && !covered.contains(stem));
        let earlier = stems.rev().filter_map(|stem| Task::filed(office.vault, &stem)).take(EARLIER_MESSAGES);
        background.history = earlier
            .map(|task| (answer_to(office, &task), task))
            .map(|(answer, task)| (task, answer))
            .collect();
        background.history.reverse();
        Ok(background)
    }

    pub fn is_new_contact(&self) -> bool {
        self.contact.is_none() && self.history.is_empty()
    }

    /// For the plan to link to.
    pub fn notes(&self) -> Vec<String> {
        let own = self
            .passages
            .iter()
            .map(|passage| &passage.note)
            .chain(self.contact.iter().map(|(path, _)| path));
        let sources = self.history.iter().map(|(task, _)| [names::SOURCE, names::stem(&task.name)].concat());
        let mut notes: Vec<String> = Vec::new();
        for note in own.map(|path| path.trim_end_matches(".md").to_string()).chain(sources) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        notes
    }
}

fn answer_to(office: &Office, task: &Task) -> Option<String> {
    let versions = Channel::ALL.into_iter().flat_map(|channel| {
        let first = format!("{}{}_{}", channel.draft_prefix(), names::stem(&task.name), task.hash);
        let numbered =
            (1..).map(
                move |number| {
                    if number == 1 { format!("{first}.md") } else { format!("{first}_{number}.md") }
                },
            );
        numbered.map_while(|name| Item::load(office.vault, Folder::Done, &name).ok()?)
    });
    versions.filter(|item| item.status() == Status::Sent).map(|item| item.body().trim().to_string()).last()
}
