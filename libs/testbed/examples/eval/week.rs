//! A business's notes, and a week of its items with what is expected of each.

use crate::{Result, at};
use mail_parser::MessageParser;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use vault_core::time::Time;

const ITEMS: &str = "week.jsonl";

pub struct Week {
    pub name: String,
    /// By their paths in the vault.
    pub notes: BTreeMap<String, Vec<u8>>,
    pub items: Vec<Item>,
}

pub struct Item {
    /// A number, because a file's name may give its label away to whoever answers.
    pub id: String,
    pub file: String,
    pub content: String,
    pub expect: Value,
}

impl Week {
    /// Our own weeks, if none is named.
    pub fn all(mut paths: Vec<PathBuf>) -> Result<Vec<Self>> {
        if paths.is_empty() {
            let own = testbed::workspace().join("libs/testbed/weeks");
            paths.extend(fs::read_dir(&own).map_err(at(&own))?.flatten().map(|entry| entry.path()));
            paths.retain(|path| path.is_dir());
            paths.sort();
        }
        let mut weeks: Vec<Self> = Vec::new();
        for path in paths {
            let week = Self::load(&path.canonicalize().map_err(at(&path))?)?;
            if weeks.iter().any(|other| other.name == week.name) {
                return Err(format!("two weeks are named {}. Rename one.", week.name));
            }
            weeks.push(week);
        }
        Ok(weeks)
    }

    fn load(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (list, notes) =
            if path.is_dir() { (path.join(ITEMS), notes(path)?) } else { (path.into(), BTreeMap::new()) };
        let text = fs::read_to_string(&list).map_err(at(&list))?;
        let item = |(number, line): (usize, &str)| {
            Item::parse(format!("{name}-{number:02}"), line).ok_or_else(|| {
                format!(
                    "{}, line {number}: write JSON with a plain `file` name and `content`.",
                    list.display()
                )
            })
        };
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let items = lines.map(item).collect::<Result<_>>()?;
        Ok(Self { name, notes, items })
    }

    /// When its last mail was written. Its labels hold for that moment, whenever it is run.
    pub fn time(&self) -> Option<Time> {
        let written = |item: &Item| {
            let mail = MessageParser::new().parse_headers(&item.content)?;
            Time::from_timestamp(mail.date()?.to_timestamp(), 0)
        };
        self.items.iter().filter(|item| item.is_mail()).filter_map(written).max()
    }
}

fn notes(folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut notes = BTreeMap::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry.map_err(at(folder))?.into_path();
        let name = path.strip_prefix(folder).map_err(at(&path))?.to_string_lossy();
        if path.is_file() && name != ITEMS && name != "README.md" {
            notes.insert(name.into_owned(), fs::read(&path).map_err(at(&path))?);
        }
    }
    Ok(notes)
}

impl Item {
    fn parse(id: String, line: &str) -> Option<Self> {
        let item: Value = serde_json::from_str(line).ok()?;
        let file = item["file"].as_str().filter(|file| Path::new(file).file_name() == Some(file.as_ref()))?;
        let content = item["content"].as_str()?.into();
        Some(Self { id, file: file.into(), content, expect: item["expect"].clone() })
    }

    pub fn is_mail(&self) -> bool {
        self.file.ends_with(".eml")
    }
}
