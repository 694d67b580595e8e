//! `employee import`: brings in a vault of one of the Python originals, and only ever reads it.

mod drafts;
mod files;
mod memory;
mod merging;
mod note;
mod passage;
mod places;
mod secrets;
mod strangers;
mod transfer;
mod waiting;

use files::{Left, Listing};
use runner::{Context, Error, Report, Result};
use serde_json::json;
use std::path::{Path, PathBuf};
use transfer::Transfer;
use vault_core::moves::Import;
use vault_core::{At, Vault};

pub fn run(context: &Context, old: &Path) -> Result<()> {
    let (report, old) = (context.report, checked(old, &context.root)?);
    if !Import::is_ours(&context.root) {
        crate::init::run(context, &context.root)?;
    }
    // A dry run makes no vault, so an empty folder stands in for it.
    let stand_in =
        (!context.root.is_dir()).then(tempfile::tempdir).transpose().at("make", &std::env::temp_dir())?;
    let vault = context.vault_at(stand_in.as_ref().map_or(&context.root, |folder| folder.path()))?;
    let listing = Listing::of(&old, report);
    let (new, before) = Transfer::begin(&vault, &old, &listing.files, report)?.run()?;
    tell_what_was_left(&listing, report);
    let text = format!(
        "Imported {}; {before} came before. Stop the old scripts and their schedule, then run `employee status`.",
        runner::count(new, "file")
    );
    report.result(text, || json!({"event": "import_done", "imported": new, "already_imported": before}));
    Ok(())
}

/// Where the old vault really is, if it is one and lies apart from the new.
fn checked(named: &Path, new: &Path) -> Result<PathBuf> {
    let refuse = |why: &str| Err(Error::usage(format!("{} {why}.", named.display())));
    if !Vault::is_at(named) {
        let inner = ["vault", "AI_Employee_Vault"].map(|name| named.join(name));
        return refuse(&match inner.iter().find(|inner| Vault::is_at(inner)) {
            Some(inner) => format!("is not a vault, but {} is. Name that", inner.display()),
            None => "is not a vault. Name the folder that holds Needs_Action/".into(),
        });
    }
    let (old, new) = (named.canonicalize().at("open", named)?, resolved(new)?);
    if new.starts_with(&old) || old.starts_with(&new) {
        refuse(&format!(
            "and the new vault, {}, lie one inside the other. Name a folder apart with --vault",
            new.display()
        ))
    } else if Import::is_ours(&old) {
        refuse("is already a vault of this product. Use it with --vault, or copy the folder")
    } else {
        Ok(old)
    }
}

/// A path without links or `..`, whether or not it exists.
fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path).at("open", path)?;
    let real =
        path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)));
    match real.filter(|(_, rest)| !rest.iter().any(|part| part == "..")) {
        Some((start, rest)) => Ok(start.components().chain(rest.components()).collect()),
        None => Err(Error::usage(format!(
            "{} leads through a missing folder. Write it without `..`.",
            path.display()
        ))),
    }
}

fn tell_what_was_left(Listing { left, .. }: &Listing, report: &Report) {
    for (path, why) in left {
        let object = || json!({"event": "not_imported", "source": path, "reason": why.name()});
        report.fact(format_args!("Not copied ({}): {path}", why.name()), object);
    }
    if left.iter().any(|(_, why)| *why == Left::Secret) {
        let settings = runner::config_folder().unwrap_or_default().join(".env");
        report.remark(format_args!(
            "Credentials never live in a vault. Put settings in {}, and give Gmail's token to `employee connect gmail --token FILE`.",
            settings.display()
        ));
    }
}
