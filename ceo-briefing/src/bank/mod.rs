//! The bank exports in `Accounting/`, as one list in which each transaction counts once.

mod amounts;
mod columns;
mod signs;
mod statement;

use chrono::NaiveDate;
use runner::{Error, Result};
use std::collections::{BTreeMap, HashMap};
use vault_core::notes::DateOrder;
use vault_core::{Vault, names};

const FOLDER: &str = "Accounting";
const MAX_DEPTH: usize = 4;

pub struct Transaction {
    pub day: NaiveDate,
    /// Negative for money out.
    pub cents: i64,
    /// Empty if nothing names it.
    pub currency: String,
    pub description: String,
    pub file: String,
}

#[derive(Default)]
pub struct Books {
    /// Oldest first.
    pub by_currency: BTreeMap<String, Vec<Transaction>>,
    /// The exports that were read.
    pub files: Vec<String>,
    /// Why each of the others gives no figure.
    pub problems: Vec<Error>,
    /// Statements in other formats.
    pub passed_over: Vec<String>,
    pub repeats: usize,
    /// Some export names no currency, so it was taken to be in the owner's.
    pub assumes_currency: bool,
}

impl Books {
    pub fn read(vault: &Vault, order: Option<DateOrder>, own_currency: Option<&str>) -> Result<Self> {
        let (mut books, mut counted) = (Self::default(), HashMap::new());
        for file in files_in(vault, FOLDER, MAX_DEPTH)? {
            match &*names::split_extension(&file).1.to_lowercase() {
                ".csv" | ".tsv" => {}
                ".xlsx" | ".xls" | ".ods" | ".ofx" | ".qfx" | ".qif" => {
                    books.passed_over.push(file);
                    continue;
                }
                _ => continue,
            }
            let transactions = match read_export(vault, &file, order) {
                Ok(transactions) => transactions,
                Err(problem) => {
                    books.problems.push(problem);
                    continue;
                }
            };
            // Equal rows in one file are separate purchases, so each counts as often as its fullest file has it.
            let mut in_this_file = HashMap::new();
            for mut entry in transactions {
                if let Some(own) = own_currency.filter(|_| entry.currency.is_empty()) {
                    (entry.currency, books.assumes_currency) = (own.to_string(), true);
                }
                let letters = entry.description.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
                let key = (entry.day, entry.cents, entry.currency.clone(), letters);
                let nth = in_this_file.entry(key.clone()).and_modify(|nth| *nth += 1).or_insert(1);
                let most = counted.entry(key).or_insert(0);
                if *nth > *most {
                    *most = *nth;
                    books.by_currency.entry(entry.currency.clone()).or_default().push(entry);
                } else {
                    books.repeats += 1;
                }
            }
            books.files.push(file);
        }
        books.by_currency.values_mut().for_each(|entries| entries.sort_by_key(|entry| entry.day));
        Ok(books)
    }
}

fn read_export(vault: &Vault, file: &str, order: Option<DateOrder>) -> Result<Vec<Transaction>> {
    let read = vault.owners_text(file)?.and_then(|text| statement::read(file, &text, order));
    read.map_err(|why| Error::failed(format!("{file} gives no figure: {why}.")))
}

fn files_in(vault: &Vault, folder: &str, depth: usize) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for name in vault.list(folder)?.iter().filter(|name| !name.starts_with("~$")) {
        let path = format!("{folder}/{name}");
        if !vault.path(&path).is_dir() {
            files.push(path);
        } else if depth > 0 {
            files.extend(files_in(vault, &path, depth - 1)?);
        } else {
            return Err(Error::failed(format!(
                "{path} lies more than {MAX_DEPTH} folders deep. Move its files up."
            )));
        }
    }
    Ok(files)
}
