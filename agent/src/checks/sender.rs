//! A sender who is not quite someone that the owner knows.

use crate::case::Case;
use crate::office::Office;
use memory::Domain;
use runner::Result;
use vault_core::notes::{Address, Letter, Outside, Task};

/// Anyone can have an address at these, so they say nothing of who writes.
const PUBLIC: [&str; 14] = [
    "gmail",
    "googlemail",
    "yahoo",
    "ymail",
    "hotmail",
    "outlook",
    "live",
    "icloud",
    "gmx",
    "web",
    "mail",
    "email",
    "aol",
    "proton",
];

fn domain(address: &str) -> String {
    address.rsplit_once('@').map_or(String::new(), |(_, domain)| domain.to_lowercase())
}

fn name(domain: &str) -> &str {
    domain.split('.').next().unwrap_or(domain)
}

/// `address` is the mail's From or its Reply-To.
pub fn look_alike(
    office: &Office,
    mail: &Outside,
    address: &str,
    names_money: bool,
) -> Result<Option<String>> {
    let (contacts, theirs) = (office.contacts(), domain(address));
    if theirs.is_empty() || contacts.with_address(address).is_some() {
        return Ok(None);
    }
    let own = office.own_addresses.iter().chain(&mail.delivered_to).chain(mail.to.first());
    let first_seen = Letter::first_domain_like(&mut office.register(), &theirs)?;
    let near: Vec<_> = own
        .map(|own| domain(own))
        .chain(first_seen.filter(|first| *first != theirs))
        .map(Domain::new)
        .collect();
    let (known, skeleton) = (|| near.iter().chain(contacts.domains()), Address::skeleton(&theirs));
    let is_theirs = |known: &str| {
        theirs.ends_with(known) && Address::is_at(address, known) && !PUBLIC.contains(&name(known))
    };
    if known().any(|known| is_theirs(&known.name)) {
        return Ok(None);
    }
    let resembles = |known: &&Domain| match (name(&known.name), name(&theirs)) {
        (a, b) if PUBLIC.contains(&b) || known.name == theirs || a.len() < 5 => false,
        // Firms do own their name under several endings.
        (a, b) if a == b => names_money,
        (a, b) => {
            known.skeleton == skeleton
                || (a.len() >= 7
                    && a.len().abs_diff(b.len()) <= 1
                    // One slip leaves one end as it was.
                    && (a.as_bytes()[..2] == b.as_bytes()[..2] || a.as_bytes()[a.len() - 2..] == b.as_bytes()[b.len() - 2..])
                    && strsim::osa_distance(a, b) == 1
                    && !a.contains(|c: char| c.is_ascii_digit()))
        }
    };
    if let Some(Domain { name: known, .. }) = known().find(resembles) {
        return Ok(Some(format!(
            "The sender's domain {theirs} looks like {known}, which you know, and is another."
        )));
    }
    let is_namesake = |name: &str| name.contains(' ') && name.eq_ignore_ascii_case(mail.from_name.trim());
    let contact = contacts
        .all()
        .iter()
        .find(|contact| names_money && is_namesake(&contact.name) && !contact.addresses.is_empty());
    let owner = office.handbook.name.as_deref().filter(|name| {
        is_namesake(name) && !office.own_addresses.is_empty() && !office.own_addresses.contains(&mail.from)
    });
    Ok(contact.map(|contact| &*contact.name).or(owner).map(|name| {
        format!("The sender uses the name {name}, from an address that is not theirs in your notes.")
    }))
}

fn is_filler(word: &str) -> bool {
    ["", "number", "no", "nr", "is", "now"].contains(&word.trim_matches([':', '.', '#', '-']))
}

/// IBANs, and the numbers that follow the word "account".
fn accounts(text: &str) -> Vec<String> {
    let (text, mut found) = (text.to_lowercase(), Vec::new());
    for (at, label) in ["iban", "account", "acct"].iter().flat_map(|label| text.match_indices(label)) {
        let after = vault_core::text::head(&text[at + label.len()..], 60)
            .split(['\n', ',', ';', '('])
            .next()
            .unwrap_or_default();
        let mut words = after
            .split_whitespace()
            .skip_while(|word| !word.contains(|c: char| c.is_ascii_digit()) && is_filler(word))
            .peekable();
        if words.peek().is_some_and(|word| word.contains(|c: char| c.is_ascii_digit())) {
            let number =
                words.take_while(|word| word.len() <= 4 || word.contains(|c: char| c.is_ascii_digit()));
            found.push(number.flat_map(str::chars).filter(char::is_ascii_digit).collect::<String>());
        }
    }
    found.retain(|digits| digits.len() >= 8);
    found
}

/// A known sender who names another account than before, and does not say so.
pub fn other_account(office: &Office, case: &Case, mail: &Outside) -> Result<Option<String>> {
    let documents = case.documents.iter().filter_map(|document| document.text.as_deref().ok());
    let named: Vec<String> = documents.chain([&*case.task.words]).flat_map(accounts).collect();
    if named.is_empty() {
        return Ok(None);
    }
    let letters = Letter::with(&mut office.register(), mail.correspondent(), 12)?;
    let earlier = letters
        .iter()
        .filter_map(|letter| Task::filed(office.vault, letter.task.as_ref()?))
        .filter(|task| task.name != case.task.name);
    let note = office
        .contacts()
        .with_address(mail.correspondent())
        .map(|contact| memory::body(office.vault, &contact.path));
    // Each document costs a child process, so only the last few mails' are read.
    let texts = earlier.rev().enumerate().flat_map(|(age, task)| {
        let documents = if age < 3 { crate::documents::of(office.vault, &task) } else { Vec::new() };
        documents.into_iter().filter_map(|document| document.text.ok()).chain([task.words])
    });
    let known: Vec<String> = texts.chain(note).flat_map(|text| accounts(&text)).collect();
    let is_new = !known.is_empty()
        && named
            .iter()
            .any(|account| !known.iter().any(|known| known.contains(account) || account.contains(known)));
    Ok(is_new.then(|| "It gives other bank details than this sender gave before. Call them on a number that you already had.".into()))
}
