//! The files that both vaults have: the handbook, the goals and the input files.

use super::files::Content;
use super::note::{Note, is_rule};
use super::transfer::Transfer;
use super::waiting::NOT_TEXT;
use runner::{Error, Result};
use std::collections::HashMap;
use vault_core::log::Key;
use vault_core::notes::front_matter;

impl Transfer<'_> {
    /// Our properties stay. The old prose replaces the starter's or its own earlier version, and follows the owner's.
    pub fn page(&mut self, old: &Note, starter: &str, content: Content) -> Result<String> {
        let earlier = self.import.last_record(&old.name)?.map(|(_, bytes)| Note::new(&old.name, &bytes));
        let kept = self.import.record(&old.name, content.original)?;
        if old.is_garbled {
            let why = format!(
                "{} is not all UTF-8. Mend each � in the new one; the old one is kept as {kept}.",
                old.name
            );
            self.report.error(&Error::failed(why));
        }
        self.import.merge(&old.name, |ours| {
            let (yaml, prose) = front_matter::split(ours);
            let outdated = earlier.as_ref().map_or("", |earlier| earlier.body().trim());
            let own = prose.replacen(front_matter::split(starter).1.trim(), "", 1).replacen(outdated, "", 1);
            let prose = format!("{}\n\n{}", own.trim(), old.body().trim());
            format!("---\n{}---\n{}\n", yaml.unwrap_or_default(), prose.trim())
        })
    }

    pub fn entries(&mut self, file: &Note, source: &str, content: Content) -> Result<String> {
        if file.is_garbled {
            return Ok(self.set_aside(&file.name, content, NOT_TEXT));
        }
        let lines: Vec<_> = file.text.lines().collect();
        let mut counts = HashMap::new();
        for entry in lines.split(|line| is_rule(line)).map(|lines| lines.join("\n").trim().to_string()) {
            let count = counts.entry(entry.clone()).and_modify(|count| *count += 1).or_insert(1);
            let key = Key::of(&["imported entry", source, &entry, &count.to_string()]);
            if !entry.is_empty() && self.import.intake.seen(key)?.is_none() {
                self.import.entry(source, &entry);
                self.import.intake.mark_seen(key, "")?;
            }
        }
        Ok(file.name.clone())
    }
}
