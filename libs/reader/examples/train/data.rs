//! Loads labelled text.

use std::{fs, path::Path};

use serde_json::Value;

use crate::Outcome;

/// In the order of `Concern`.
pub const LABELS: [&str; 5] = ["ordinary", "urgent", "fraud", "injection", "sensitive"];
pub const FOLDS: usize = 5;

/// One of Parakweet Labs' sentences, or of ours in `training/asks.tsv`.
pub struct Sentence {
    pub text: String,
    pub asks: bool,
    pub fold: usize,
}

/// One of the model-labelled messages in `training/messages/`, where each writer has a file.
pub struct Item {
    pub subject: String,
    pub text: String,
    pub class: usize,
    pub writer: String,
}

pub fn sentences(path: &Path) -> Outcome<Vec<Sentence>> {
    let file = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let parse = |line: &str| match line.split_once('\t') {
        Some((label @ ("Yes" | "No"), text)) => Ok((text.to_owned(), label == "Yes")),
        _ => Err(format!("not Yes or No, a tab and a sentence: {line}")),
    };
    let mut rows = file.lines().map(parse).collect::<Result<Vec<_>, _>>()?;
    // Sorted and dealt in runs, so that near copies of a sentence mostly share a fold.
    rows.sort_by_key(|(text, _)| text.to_lowercase());
    Ok((0..).zip(rows).map(|(row, (text, asks))| Sentence { text, asks, fold: row / 8 % FOLDS }).collect())
}

pub fn items(folder: &Path) -> Outcome<Vec<Item>> {
    let mut files = fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Outcome<Vec<_>>>()?;
    files.sort();
    let mut items = Vec::new();
    for file in files {
        let writer = file.file_stem().unwrap_or_default().to_string_lossy();
        for line in fs::read_to_string(&file)?.lines() {
            let item: Value = serde_json::from_str(line)?;
            let [subject, text] = ["subject", "text"].map(|key| item[key].as_str().unwrap_or("").to_owned());
            let class = LABELS.iter().position(|label| item["label"] == *label);
            let class = class.ok_or_else(|| format!("{}: unknown label in {line}", file.display()))?;
            items.push(Item { subject, text, class, writer: writer.to_string() });
        }
    }
    Ok(items)
}
