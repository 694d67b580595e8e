//! One dropped file becomes one task, unless it is a chat export.

use crate::export::{self, Dropped, take_dropped};
use crate::{Run, eml};
use runner::Result;
use std::borrow::Cow;
use std::fs::File;
use vault_core::moves::Arrival;
use vault_core::notes::{Outside, Source};
use vault_core::text::{self, MAX_NOTE_BYTES, too_large};
use vault_core::time::{self, When};
use vault_core::{Found, names};

/// Returns false for a note that holds nothing yet. `source` names the file in messages.
pub fn take_file(run: &mut Run, source: &str, found: Found, file: &File) -> Result<bool> {
    let name = found.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (stem, extension) = names::split_extension(&name);
    let facts = || Outside {
        source: Source::File,
        subject: name.clone(),
        received: Some(When::Instant(time::now())),
        ..Outside::default()
    };
    let extension = extension.to_lowercase();
    let is_note = matches!(&*extension, ".md" | ".markdown" | ".txt" | ".text");
    let is_text = is_note || matches!(&*extension, ".csv" | ".tsv");
    let bytes = if is_text { found.read(file, export::MAX_BYTES)? } else { None };
    let text = bytes.as_deref().map(text::decode);
    let dropped = match &text {
        Some(Ok(text)) => Some(Dropped::Text(text)),
        _ => (extension == ".zip").then_some(Dropped::Zip(file)),
    };
    if let Some(dropped) = dropped
        && take_dropped(run, source, &name, &found, &dropped)?
    {
        return Ok(true);
    }
    let task = match &*extension {
        ".eml" => match found.read(file, mail::MAX_BYTES as u64)?.map(|bytes| eml::read(&bytes, None)) {
            Some(Ok(mail)) => return take_mail(run, source, &name, found, mail).map(|()| true),
            Some(Err(why)) => Err(format!("{why}. Save it again as .eml")),
            None => Err(too_large(mail::MAX_BYTES as u64)),
        },
        _ if is_note => {
            match text.filter(|_| found.stamp.bytes() <= MAX_NOTE_BYTES) {
                Some(Ok(note)) if note.trim().is_empty() => return Ok(false),
                // Anybody may write to a folder outside the vault, so its notes are not the owner's word.
                Some(Ok(note)) if found.path.is_absolute() => Ok(run
                    .intake
                    .arrival(stem, Arrival { facts: facts(), words: note.into(), ..Arrival::default() })),
                Some(Ok(Cow::Borrowed(note))) if note.len() as u64 == found.stamp.bytes() => {
                    Ok(run.intake.owners_file(stem, found.clone()))
                }
                Some(Ok(note)) => Ok(run.intake.owners_text(stem, note.into(), Some(found.clone()))),
                Some(Err(why)) => Err(why.to_string()),
                None => Err(too_large(MAX_NOTE_BYTES)),
            }
        }
        _ => {
            let attachments = vec![(name.clone(), found.clone().into())];
            Ok(run.intake.arrival(stem, Arrival { facts: facts(), attachments, ..Arrival::default() }))
        }
    };
    match task {
        Ok(task) => run.made(source, task),
        Err(why) => run.quarantine(source, &name, found.into(), &why),
    }
    Ok(true)
}

fn take_mail(run: &mut Run, source: &str, name: &str, file: Found, mut mail: eml::Read) -> Result<()> {
    let original = (!mail.is_masked).then(|| file.clone().into());
    // Without a Message-ID, nothing shows that two files are one message.
    let earlier =
        run.intake.seen(mail.key)?.filter(|task| !task.is_empty() && mail.arrival.facts.message_id.is_some());
    if let Some(task) = earlier {
        original.into_iter().for_each(|copy| run.intake.duplicate(&task, name, copy));
        run.repeated(source, task);
    } else {
        mail.arrival.original = original.map(|original| (name.to_string(), original));
        let task = run.intake.message(mail.key, names::stem(name), mail.arrival)?;
        run.made(source, task);
    }
    if mail.is_masked {
        run.intake.let_go(file);
    }
    Ok(())
}
