//! A task, with everything else that bears on it.

use crate::documents::{self, Document};
use crate::office::Office;
use crate::thread::Thread;
use runner::Result;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use vault_core::log::Key;
use vault_core::notes::{Automated, Item, Letter, Source, Task};
use vault_core::{Folder, names};

const LONG_THREAD: usize = 20;

pub struct Case {
    pub task: Task,
    /// Why it is filed unread.
    pub settled: Option<String>,
    /// Its sender's earlier messages in the thread that still wait for an answer, oldest first.
    pub earlier: Vec<Task>,
    /// Those of them that are in this pass. They are filed with it, so that no crash can drop their questions.
    pub absorbed: Vec<Task>,
    pub documents: Vec<Document>,
    /// Nudges to its sender that it makes needless.
    pub nudges: Vec<String>,
}

pub struct Cases<'a> {
    office: &'a Office<'a>,
    /// The tasks of this pass, sorted.
    waiting: &'a [String],
    /// Kept, or each of a chat's messages would read them all.
    long_threads: Mutex<HashMap<Vec<Key>, Arc<Thread>>>,
}

impl Case {
    pub fn alone(task: Task, settled: Option<String>) -> Self {
        Self {
            task,
            settled,
            earlier: Vec::new(),
            absorbed: Vec::new(),
            documents: Vec::new(),
            nudges: Vec::new(),
        }
    }

    /// Everything that wants an answer.
    pub fn words(&self) -> String {
        let own = |task: &Task| match task.outside.as_ref().is_some_and(|mail| mail.forwarded) {
            // What was forwarded is the point of a forward; a quoted thread has been dealt with.
            true => [&*task.words, &task.history].join("\n\n"),
            false if task.outside.is_none() => crate::post::embed_in(&task.words).1,
            false => task.words.clone(),
        };
        self.earlier
            .iter()
            .chain(&self.absorbed)
            .chain([&self.task])
            .map(own)
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    pub fn covers(&self) -> Vec<String> {
        self.earlier.iter().chain(&self.absorbed).map(|task| names::stem(&task.name).to_string()).collect()
    }
}

impl<'a> Cases<'a> {
    pub fn new(office: &'a Office<'a>, waiting: &'a [String]) -> Self {
        Self { office, waiting, long_threads: Mutex::default() }
    }

    /// A finished task, to be planned again.
    pub fn reopen(&self, stem: &str) -> Result<Option<Case>> {
        let mut earlier = self.still_pending(stem)?;
        Ok(earlier.pop().map(|task| Case {
            earlier,
            documents: documents::of(self.office.vault, &task),
            ..Case::alone(task, None)
        }))
    }

    /// `None` if a newer message of this pass takes it up.
    pub fn open(&self, task: Task) -> Result<Option<Case>> {
        let Some(mail) =
            task.outside.as_ref().filter(|mail| !matches!(mail.source, Source::Reminder | Source::FollowUp))
        else {
            return Ok(Some(Case::alone(task, None)));
        };
        let (mut earlier, mut absorbed) = (Vec::new(), Vec::new());
        if !mail.wanted {
            let own = Letter::new(mail, false);
            let thread = if mail.automated.is_none() { self.thread(&own)? } else { Arc::default() };
            let settled = mail.automated.and_then(never_answered).map(String::from);
            let settled = settled.or_else(|| self.office.handbook.ignores(&mail.from, &mail.subject));
            if let Some(why) = settled.or(thread.is_answered(&own).then(|| "you answered it yourself".into()))
            {
                return Ok(Some(Case::alone(task, Some(why))));
            }
            let Some(before) = thread.before(names::stem(&task.name)) else { return Ok(None) };
            for stem in before {
                absorbed.extend(self.in_pass(stem));
                earlier.extend(self.still_pending(stem)?);
            }
        }
        let documents = documents::of(self.office.vault, &task);
        let letters = Letter::with(&mut self.office.register(), mail.correspondent(), 10)?;
        let nudges = letters
            .into_iter()
            .filter(|letter| letter.ours && mail.automated.is_none())
            .filter_map(|letter| letter.task)
            .collect();
        Ok(Some(Case { earlier, absorbed, documents, nudges, ..Case::alone(task, None) }))
    }

    fn thread(&self, letter: &Letter) -> Result<Arc<Thread>> {
        let mut long = self.long_threads.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = long.get(letter.threads()) {
            return Ok(known.clone());
        }
        let letters = letter.thread(&mut self.office.register())?;
        let thread = Arc::new(Thread::of(letters, |stem| self.in_pass(stem).is_some()));
        long.extend((thread.length > LONG_THREAD).then(|| (letter.threads().to_vec(), thread.clone())));
        Ok(thread)
    }

    /// The task, if this pass reads it.
    fn in_pass(&self, stem: &str) -> Option<Task> {
        let name = format!("{stem}.md");
        self.waiting.binary_search(&name).ok()?;
        let task = Task::load(self.office.vault, &name)
            .ok()?
            .map_or_else(|| Task::filed(self.office.vault, stem), Result::ok)?;
        task.outside
            .as_ref()
            .is_some_and(|mail| self.office.handbook.ignores(&mail.from, &mail.subject).is_none())
            .then_some(task)
    }

    /// A task whose review note is open, after those that it had taken up.
    fn still_pending(&self, stem: &str) -> Result<Vec<Task>> {
        let Some(review) = Item::load(self.office.vault, Folder::Pending, &format!("{stem}.md"))? else {
            return Ok(Vec::new());
        };
        Ok(review
            .header
            .covered_tasks()
            .chain([stem])
            .filter_map(|stem| Task::filed(self.office.vault, stem))
            .collect())
    }
}

/// A robot's or a list's mail may still hold a bill or a deadline, so its words decide.
fn never_answered(automated: Automated) -> Option<&'static str> {
    match automated {
        Automated::Bulk | Automated::Robot | Automated::OurBounce => None,
        Automated::Bounce => Some("a delivery report about a mail that this product did not send"),
        Automated::AutoReply => Some("an automatic reply"),
        Automated::SentByUs => Some("a mail that this product sent"),
        Automated::SavedDraft => Some("a saved draft that was never sent"),
        Automated::Reaction => Some("a reaction to a message"),
    }
}
