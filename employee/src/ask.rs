//! Questions to the owner: on stderr, each answered by a line of stdin.
//!
//! No error repeats an answer, because a script may have piped its password to the wrong question.

use console::Term;
use runner::{Error, Result};
use std::io::{self, IsTerminal};

/// Asks until `read` takes the answer. A script gets one try, and is told which `flag` gives the answer.
pub fn until<T>(question: &str, flag: &str, read: impl Fn(&str) -> Result<T, String>) -> Result<T> {
    loop {
        let answer = line(question)
            .ok_or_else(|| Error::usage(format!("no answer to \"{question}\". Give it with {flag}.")))?;
        match read(&answer) {
            Ok(value) => return Ok(value),
            Err(advice) if io::stdin().is_terminal() => eprintln!("{advice}."),
            Err(advice) => {
                return Err(Error::usage(format!("{question}: {advice}, or give it with {flag}.")));
            }
        }
    }
}

/// The flag's answer, else the owner's. `None` if it is empty, or a script gives none.
pub fn or_skip<T>(
    given: Option<String>,
    question: &str,
    flag: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>> {
    let read = |answer: &str| {
        (!["", "none", "skip"].contains(&&*answer.to_lowercase())).then(|| read(answer)).transpose()
    };
    match given {
        Some(answer) => read(answer.trim()).map_err(|advice| Error::usage(format!("{flag}: {advice}."))),
        None if io::stdin().is_terminal() => until(question, flag, read),
        None => read(&line(question).unwrap_or_default())
            .map_err(|advice| Error::usage(format!("{question}: {advice}, or give it with {flag}."))),
    }
}

/// An empty answer is the `usual` one.
pub fn yes_or_no(question: &str, flag: &str, usual: bool) -> Result<bool> {
    until(&format!("{question} [{}]", if usual { "Y/n" } else { "y/N" }), flag, |answer| {
        match &*answer.to_lowercase() {
            "" => Ok(usual),
            "y" | "yes" => Ok(true),
            "n" | "no" => Ok(false),
            _ => Err("Answer yes or no".into()),
        }
    })
}

/// Never echoed, and never a flag, which `ps` and the shell's history would show.
pub fn secret(question: &str) -> Result<String> {
    let answer = if io::stdin().is_terminal() { unechoed_line(question) } else { line(question) };
    answer.filter(|answer| !answer.is_empty()).ok_or_else(|| {
        Error::usage(format!(
            "no answer to \"{question}\". Type it at a terminal, or pipe it in as one line."
        ))
    })
}

fn line(question: &str) -> Option<String> {
    if io::stdin().is_terminal() {
        eprint!("{question}: ");
    }
    Some(io::stdin().lines().next()?.ok()?.trim().to_string())
}

fn unechoed_line(question: &str) -> Option<String> {
    let terminal = [Term::stderr(), Term::stdout()].into_iter().find(Term::is_term)?;
    terminal.write_str(&format!("{question} (not shown): ")).ok()?;
    Some(terminal.read_secure_line().ok()?.trim().to_string())
}
