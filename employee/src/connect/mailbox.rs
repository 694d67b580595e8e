//! What both ways into a mailbox share: its name, the test, and never replacing another address unasked.

use super::check::{self, Check};
use super::store::{Setting, Store};
use runner::{Context, Error, Result, gmail_token};
use serde_json::json;
use vault_core::notes::Mailbox;

/// No other program reads it. It tells a renewed sign-in from another account's.
pub const GMAIL_ADDRESS: &str = "GMAIL_ADDRESS";

const KEYS: [&str; 12] = [
    "IMAP_HOST",
    "IMAP_PORT",
    "IMAP_USER",
    "IMAP_PASS",
    "SMTP_HOST",
    "SMTP_PORT",
    "SMTP_USER",
    "SMTP_PASS",
    "SMTP_FROM",
    gmail_token::ENABLED,
    gmail_token::KEY,
    GMAIL_ADDRESS,
];

#[derive(Default, clap::Args)]
pub struct Naming {
    /// Keep it beside your other mailboxes under this name, such as sales [default: the default mailbox]
    #[arg(long)]
    name: Option<Mailbox>,
    /// Forget the other address that is stored under this name
    #[arg(long)]
    replace: bool,
}

/// The place in the stored settings that a mailbox is connected to.
pub struct Slot<'c> {
    context: &'c Context<'c>,
    store: Store,
    mailbox: Mailbox,
    may_replace: bool,
    /// Whose mailbox is stored there now.
    holder: Option<String>,
}

/// The address in text such as `signed in as jo@a.test` or `'Jo <jo@a.test>'`.
pub fn address_in(text: &str) -> Option<String> {
    let word = text.split([' ', '\t', '<', '>', '"', '(', ')']).find(|word| word.contains('@'))?;
    Some(word.trim_matches('\'').to_lowercase())
}

impl<'c> Slot<'c> {
    pub fn new(context: &'c Context<'c>, naming: Naming) -> Result<Self> {
        let mailbox = naming.name.unwrap_or_default();
        let store = Store::find(context)?;
        let stored = |keys: &[&str]| -> Result<Vec<String>> {
            keys.iter().filter_map(|key| store.written(&mailbox.key(key)).transpose()).collect()
        };
        let addresses = stored(&[GMAIL_ADDRESS, "SMTP_FROM", "IMAP_USER", "SMTP_USER"])?;
        let is_taken = !stored(&["IMAP_USER", "SMTP_USER", gmail_token::KEY])?.is_empty();
        let address = addresses.iter().find_map(|text| address_in(text));
        let holder = is_taken.then(|| address.unwrap_or("an account that was set by hand".into()));
        Ok(Self { context, store, mailbox, may_replace: naming.replace, holder })
    }

    /// Why only one address may be connected here, if that is so.
    pub fn restriction(&self) -> Option<String> {
        let holder = self.holder.as_ref().filter(|_| !self.may_replace)?;
        Some(format!(
            "the {} mailbox is {holder}. To connect another address, add it with `--name NAME`, \
             or give `--replace` to forget that one.",
            self.mailbox
        ))
    }

    fn displaces(&self, address: &str) -> bool {
        self.holder.as_ref().is_some_and(|holder| *holder != address.to_lowercase())
    }

    pub fn admit(&self, address: &str) -> Result<()> {
        self.restriction().filter(|_| self.displaces(address)).map_or(Ok(()), |why| Err(Error::usage(why)))
    }

    /// All that a dry run does: it signs in nowhere.
    pub fn rehearse(&self, steps: &str) {
        let (name, file) = (self.mailbox.to_string(), self.store.path.to_string_lossy());
        self.context.report.result(
            format_args!("Would {steps}, then store the {name} mailbox in {file}."),
            || json!({"event": "connected", "mailbox": name, "file": file}),
        );
    }

    pub fn settings<const N: usize>(&self, values: [(&str, String); N]) -> Vec<Setting> {
        values.map(|(key, value)| (self.mailbox.key(key), value)).into()
    }

    /// Goes before new settings, to hide or remove all the old ones.
    fn blanks(&self) -> Vec<Setting> {
        self.settings(KEYS.map(|key| (key, String::new())))
    }

    /// Has each program try the settings, and fails unless all of them can work with them.
    pub fn test(&self, programs: &[&str], settings: &[Setting]) -> Result<Vec<Check>> {
        // A credential goes only to an endpoint from a source as high as its own, here the environment.
        let endpoints = ["GMAIL_API_BASE".to_string(), self.mailbox.key("GMAIL_API_BASE")];
        let endpoints = endpoints.iter().filter_map(|key| Some((key, self.context.settings.get(key)?)));
        let start = |program: &&str| {
            let mut command = check::sibling(self.context, program, Some(&self.mailbox));
            check::start(program, command.envs(self.blanks()).envs(settings.to_vec()).envs(endpoints.clone()))
        };
        let running: Vec<_> = programs.iter().map(start).collect();
        let mut checks = Vec::new();
        for (program, finish) in programs.iter().zip(running) {
            let found = finish();
            if found.is_empty() {
                let advice = "it tested nothing. Install all the programs from one release.";
                checks.push(Check::failed(program, advice.into()));
            }
            checks.extend(found);
        }
        match check::show(self.context, &checks) {
            0 => Ok(checks),
            _ => Err(Error::failed("nothing was stored. Mend what failed, then run this again.")),
        }
    }

    pub fn save(&self, address: &str, settings: Vec<Setting>, watcher: &str) -> Result<()> {
        self.admit(address)?;
        let mut changes = if self.displaces(address) { self.blanks() } else { Vec::new() };
        changes.retain(|(old, _)| settings.iter().all(|(new, _)| new != old));
        changes.extend(settings);
        self.store.save(self.context, &changes)?;
        let (name, file) = (self.mailbox.to_string(), self.store.path.to_string_lossy());
        self.context.report.result(
            format_args!(
                "Connected {address} as the {name} mailbox. Its settings are in {file}.\n\
                 Next: `employee {watcher}` brings its mail in."
            ),
            || json!({"event": "connected", "mailbox": name, "address": address, "file": file}),
        );
        Ok(())
    }
}
