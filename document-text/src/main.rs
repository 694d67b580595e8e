//! Reads one attachment in a process of its own, so that a bad file can only end that process.

mod calendar;
mod docx;
mod limits;
mod pdf;
mod serial_date;
mod table;
mod text;
mod unreadable;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use unreadable::Unreadable;

const OTHER_KIND: u8 = 3;

type Reader = fn(&[u8]) -> Result<String, Unreadable>;

#[derive(Parser)]
#[command(version, about)]
#[command(
    after_help = "Exits with 1 and the reason if the file cannot be read, or with 3 if it is of another kind."
)]
struct Arguments {
    /// A .pdf, .docx, .csv, .tsv, .ics or .txt file
    file: PathBuf,
}

fn main() -> ExitCode {
    let Arguments { file } = Arguments::parse();
    let Some(reader) = reader_for(&file) else { return ExitCode::from(OTHER_KIND) };
    // A hook works in release builds too, where a panic cannot be caught.
    std::panic::set_hook(Box::new(|_| give_up(Unreadable::Damaged)));
    print(&file, reader).unwrap_or_else(|reason| give_up(reason));
    ExitCode::SUCCESS
}

fn reader_for(file: &Path) -> Option<Reader> {
    Some(match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "pdf" => pdf::read,
        "docx" => docx::read,
        "csv" | "tsv" => table::read,
        "ics" => calendar::read,
        "txt" => text::read,
        _ => return None,
    })
}

fn print(file: &Path, reader: Reader) -> Result<(), Unreadable> {
    limits::confine()?;
    let text = reader(&limits::read(std::fs::File::open(file)?)?)?;
    Ok(writeln!(std::io::stdout(), "{}", limits::cut(text.trim()))?)
}

fn give_up(reason: Unreadable) -> ! {
    let _ = writeln!(std::io::stderr(), "{reason}");
    std::process::exit(1)
}
