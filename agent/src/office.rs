//! What every case of a pass shares. The larger parts are read only when a case needs them.

use crate::meetings::Diary;
use crate::skills::Skills;
use chrono::NaiveDate;
use memory::Contacts;
use runner::{Result, Settings};
use search::Knowledge;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use vault_core::log::Register;
use vault_core::notes::{Address, DateOrder, Handbook, Task};
use vault_core::time::When;
use vault_core::{Vault, time};

pub struct Office<'a> {
    pub vault: &'a Vault,
    pub settings: &'a Settings,
    pub handbook: Handbook,
    pub zone: vault_core::Tz,
    pub today: NaiveDate,
    pub own_addresses: Vec<String>,
    pub max_task_chars: usize,
    register: Mutex<Register<'a>>,
    contacts: OnceLock<Contacts>,
    knowledge: OnceLock<Result<Knowledge>>,
    skills: OnceLock<Skills>,
    diary: OnceLock<Result<Option<Diary>>>,
}

impl<'a> Office<'a> {
    pub fn open(vault: &'a Vault, settings: &'a Settings) -> Result<Self> {
        let handbook = Handbook::load(vault)?;
        let zone = handbook.zone();
        let keys = settings
            .mailboxes()
            .into_iter()
            .flat_map(|mailbox| ["SMTP_FROM", "SMTP_USER", "IMAP_USER"].map(|key| mailbox.key(key)));
        let accounts = keys.filter_map(|key| Some(Address::parse(settings.get(&key)?)?.as_str().to_string()));
        Ok(Self {
            today: zone.day(time::now()),
            own_addresses: accounts.chain(handbook.addresses.clone()).collect(),
            max_task_chars: settings.number("MAX_TASK_CHARS", 6000, 100..=2_000_000)?,
            register: Mutex::new(Register::new(vault)),
            contacts: OnceLock::new(),
            knowledge: OnceLock::new(),
            skills: OnceLock::new(),
            diary: OnceLock::new(),
            vault,
            settings,
            handbook,
            zone,
        })
    }

    pub fn register(&self) -> MutexGuard<'_, Register<'a>> {
        self.register.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn contacts(&self) -> &Contacts {
        self.contacts.get_or_init(|| Contacts::load(self.vault).unwrap_or_default())
    }

    /// What is wrong with the contacts' notes, if this pass needed them.
    pub fn contact_flaws(&self) -> impl Iterator<Item = String> {
        let contacts = self.contacts.get().into_iter().flat_map(Contacts::all);
        contacts.filter_map(|contact| {
            Some(format!("{} cannot be read: {}.", contact.path, contact.flaw.as_ref()?))
        })
    }

    pub fn knowledge(&self) -> Result<&Knowledge> {
        self.knowledge
            .get_or_init(|| Knowledge::open(self.vault, &self.settings.search_model()))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// `None` if the vault has no calendar.
    pub fn diary(&self) -> Result<Option<&Diary>> {
        self.diary.get_or_init(|| Diary::open(self)).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    pub fn skills(&self) -> &Skills {
        self.skills.get_or_init(|| Skills::load(self.vault, &self.handbook))
    }

    /// The day on which a task was written.
    pub fn written(&self, task: &Task) -> NaiveDate {
        let received =
            task.outside.as_ref().and_then(|outside| outside.written.map(When::Day).or(outside.received));
        received.map_or(self.today, |when| self.zone.day(when.start(self.zone)))
    }

    pub fn date_order(&self) -> Option<reader::DateOrder> {
        self.handbook.date_order.map(|order| match order {
            DateOrder::DayFirst => reader::DateOrder::DayFirst,
            DateOrder::MonthFirst => reader::DateOrder::MonthFirst,
        })
    }

    pub fn mentions(&self, text: &str, written: NaiveDate) -> reader::Mentions {
        reader::mentions(text, written, self.date_order())
    }
}
