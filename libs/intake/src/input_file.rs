//! The `*_input.txt` files, which other programs append to at any moment.
//!
//! The file is never renamed, or a writer that has it open would append to nowhere. Its entries
//! become tasks together with a cursor, and it is emptied only while no one else has it open.

use crate::readiness::{REST, REST_UNSEEN, quiet_for};
use crate::{Run, entries};
use runner::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::time::Duration;
use system::{self, Use};
use vault_core::log::Key;
use vault_core::moves::{Arrival, Original};
use vault_core::notes::{Outside, Source};
use vault_core::text::{self, MAX_NOTE_BYTES};
use vault_core::time::{self, When};
use vault_core::{At, Batch, Error, Folder, Found, Stamp, Vault, hash};

pub struct InputFile {
    /// As in `manual_input.txt`.
    watcher: &'static str,
    prefix: &'static str,
    /// `None` for the owner's own words.
    source: Option<Source>,
}

/// What has become tasks and is still in the file.
#[derive(Serialize, Deserialize)]
struct Cursor {
    /// Of the decoded text.
    length: usize,
    sha256: String,
    version: Stamp,
}

impl Cursor {
    /// Where the entries that are no tasks yet begin.
    fn resume(cursor: Option<&Self>, text: &str, version: Stamp) -> usize {
        let holds = |cursor: &&Self| {
            // The same words in a newer file were typed again after it was emptied.
            let is_same_file = text.len() > cursor.length || version == cursor.version;
            is_same_file
                && text.get(..cursor.length).is_some_and(|taken| hash::sha256(taken) == cursor.sha256)
        };
        cursor.filter(holds).map_or(0, |cursor| cursor.length)
    }
}

impl InputFile {
    pub const MANUAL: Self = Self { watcher: "manual", prefix: "manual", source: None };
    pub const WHATSAPP: Self = Self { watcher: "whatsapp", prefix: "wa", source: Some(Source::WhatsApp) };
    pub const LINKEDIN: Self = Self { watcher: "linkedin", prefix: "li", source: Some(Source::LinkedIn) };

    pub fn take(&self, context: &Context) -> Result<()> {
        let (vault, name) = (context.vault()?, format!("{}_input.txt", self.watcher));
        let mut run = Run::new(&vault, context.report, self.watcher);
        vault.recover()?;
        if vault.path(&name).symlink_metadata().is_ok_and(|metadata| metadata.len() > 0) {
            let _role = vault.take_role(Folder::Inbox)?;
            if let Some(why) = self.empty(&vault, &mut run, &name)? {
                context.report.postpone(&name, why);
            }
        }
        run.finish()
    }

    /// Returns why the file must wait, if it must.
    fn empty(&self, vault: &Vault, run: &mut Run, name: &str) -> Result<Option<&'static str>> {
        let path = vault.path(name);
        if path.is_symlink() {
            return Err(Error::failed(format!(
                "{name} is a link, so it is not read. Put the file itself there."
            )));
        }
        let Some(file) = File::options().read(true).write(true).open(&path).or_absent("open", &path)? else {
            return Ok(None);
        };
        let others = exclude_others(&file);
        let metadata = file.metadata().at("read", &path)?;
        match others {
            Use::Shared if quiet_for(&metadata) < REST => return Ok(Some("is open in another program")),
            Use::Unknown if quiet_for(&metadata) < REST_UNSEEN => {
                return Ok(Some("was written a moment ago"));
            }
            _ => {}
        }
        let found = Found { path: name.into(), stamp: Stamp::of(&metadata) };
        let too_large = || {
            Error::failed(format!("{name} is left as it is, because {}.", text::too_large(MAX_NOTE_BYTES)))
        };
        let bytes = found.read(&file, MAX_NOTE_BYTES)?.ok_or_else(too_large)?;
        let cursor_name = format!("{}_cursor.json", self.watcher);
        let cursor = vault.recall::<Option<Cursor>>(&cursor_name)?;
        let cursor_at = |text: &str| {
            Some(Cursor { length: text.len(), sha256: hash::sha256(text), version: found.stamp })
        };
        match text::decode(&bytes) {
            Ok(text) => {
                let start = Cursor::resume(cursor.as_ref(), &text, found.stamp);
                let stamp = time::compact(time::now());
                for (number, entry) in (1..).zip(entries::split(&text[start..])) {
                    let task = self.task(run, &format!("{}_{stamp}_{number}", self.prefix), entry)?;
                    run.made(name, task);
                    let end = entry.as_ptr().addr() - text.as_ptr().addr() + entry.len();
                    if run.intake.batch.is_full() && !text[end..].trim().is_empty() {
                        run.intake.batch.remember(vault, &cursor_name, &cursor_at(&text[..end]))?;
                        run.commit()?;
                    }
                }
                if !run.intake.batch.is_empty() {
                    run.intake.batch.remember(vault, &cursor_name, &cursor_at(&text))?;
                }
            }
            Err(_) if cursor.is_some_and(|cursor| cursor.version == found.stamp) => {}
            Err(why) => {
                run.quarantine(name, name, Original::Bytes(bytes.clone()), why);
                run.intake.batch.remember(vault, &cursor_name, &cursor_at(""))?;
            }
        }
        run.commit()?;
        if others != Use::Shared && !vault.dry_run() && found.is_unchanged(vault) {
            file.set_len(0).and_then(|()| file.sync_all()).at("empty", &path)?;
            let mut batch = Batch::default();
            batch.remember(vault, &cursor_name, &None::<Cursor>)?;
            vault.commit(batch)?;
        }
        Ok(None)
    }

    fn task(&self, run: &mut Run, wanted: &str, entry: &str) -> Result<String> {
        let Some(source) = self.source else {
            return Ok(run.intake.owners_text(wanted, format!("{entry}\n"), None));
        };
        let (from, from_name) = entries::sender(entry);
        let facts = Outside {
            source,
            from,
            from_name,
            received: Some(When::Instant(time::now())),
            ..Outside::default()
        };
        // The same words pasted again are another message.
        run.intake.message(
            Key::of(&[&hash::unique()]),
            wanted,
            Arrival { facts, words: entry.to_string(), ..Arrival::default() },
        )
    }
}

/// A shell's `>>` holds the file for an instant, which is worth waiting for.
fn exclude_others(file: &File) -> Use {
    let mut attempts = (0..20).map(|attempt| {
        std::thread::sleep(Duration::from_micros(100 * attempt));
        system::exclude_all(file)
    });
    attempts.find(|others| *others != Use::Shared).unwrap_or(Use::Shared)
}
