//! The notes in `Contacts/`.

use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;
use vault_core::notes::{Address, front_matter};
use vault_core::{Batch, Result, Stamp, Vault, names, text};

const FOLDER: &str = "Contacts";
const CACHE: &str = "contacts";

#[derive(Clone, Serialize, Deserialize)]
pub struct Contact {
    /// Such as `Contacts/Sara Khan.md`.
    pub path: String,
    pub name: String,
    pub aliases: Vec<String>,
    /// In lower case, the one to write to first.
    pub addresses: Vec<String>,
    pub phone: Option<String>,
    /// Why the note, or its properties, cannot be read.
    pub flaw: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    name: Option<String>,
    #[serde(alias = "alias", deserialize_with = "front_matter::one_or_many")]
    aliases: Vec<String>,
    #[serde(
        alias = "emails",
        alias = "e_mail",
        alias = "mail",
        deserialize_with = "front_matter::one_or_many"
    )]
    email: Vec<String>,
    #[serde(alias = "whatsapp")]
    phone: Option<String>,
}

#[derive(Default)]
pub struct Contacts {
    all: Vec<Contact>,
    by_address: HashMap<String, usize>,
    domains: OnceLock<Vec<Domain>>,
}

pub struct Domain {
    pub name: String,
    /// The same for domains that look alike.
    pub skeleton: String,
}

impl Domain {
    pub fn new(name: String) -> Self {
        Self { skeleton: Address::skeleton(&name), name }
    }
}

fn addresses_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || "<>()[],;:*|\"".contains(c));
    words.filter_map(|word| Some(Address::parse(word.trim_end_matches('.'))?.as_str().to_lowercase()))
}

impl Contact {
    fn parse(path: &str, note: &str) -> Self {
        let (yaml, body) = front_matter::split(note);
        let properties = front_matter::parse(yaml.unwrap_or_default());
        let flaw = properties.as_ref().err().cloned();
        let Properties { name, aliases, email, phone } = properties.unwrap_or_default();
        let mut addresses: Vec<String> = addresses_in(&email.join(" ")).collect();
        if addresses.is_empty() {
            // Further addresses in the prose may be other people's.
            addresses.extend(addresses_in(yaml.unwrap_or_default()).chain(addresses_in(body)).next());
        }
        let name = name.unwrap_or_else(|| names::stem(&path[FOLDER.len() + 1..]).replace(['_', '-'], " "));
        Self { path: path.to_string(), name, aliases, addresses, phone, flaw }
    }

    fn load(vault: &Vault, path: &str) -> Self {
        match vault.owners_text(path).unwrap_or_else(|error| Err(error.to_string())) {
            Ok(note) => Self::parse(path, &note),
            Err(why) => Self { flaw: Some(why), ..Self::parse(path, "") },
        }
    }

    /// Whether each of these words is part of its name or of an alias.
    fn is_called(&self, words: &[&str]) -> bool {
        let mut names = [&self.name].into_iter().chain(&self.aliases);
        names.any(|name| words.iter().all(|word| text::has_phrase(name, word)))
    }
}

impl Contacts {
    /// Reads only the notes that have changed since they were cached.
    pub fn load(vault: &Vault) -> Result<Self> {
        let notes: Vec<_> = std::fs::read_dir(vault.path(FOLDER)).into_iter().flatten().flatten().collect();
        let stamp = |entry: &std::fs::DirEntry| {
            let name = entry.file_name().into_string().ok().filter(|name| names::is_note(name))?;
            Some((format!("{FOLDER}/{name}"), Stamp::of(&entry.metadata().ok().filter(|m| m.is_file())?)))
        };
        let (mut present, mut known) = std::thread::scope(|scope| {
            let cached = scope.spawn(|| vault.cached::<Vec<(Stamp, Contact)>>(CACHE));
            (notes.iter().filter_map(stamp).collect::<HashMap<_, _>>(), cached.join().unwrap_or_default())
        });
        let cached = known.len();
        known.retain(|(stamp, Contact { path, .. })| {
            present.get(path) == Some(stamp) && present.remove(path).is_some()
        });
        if known.len() < cached || !present.is_empty() {
            known.extend(present.into_iter().map(|(path, stamp)| (stamp, Contact::load(vault, &path))));
            known.sort_by(|a, b| a.1.path.cmp(&b.1.path));
            vault.cache(CACHE, &known);
        }
        let mut contacts = Self::default();
        contacts.by_address.reserve(known.len());
        known.into_iter().for_each(|(_, contact)| contacts.push(contact));
        Ok(contacts)
    }

    fn push(&mut self, contact: Contact) {
        for address in &contact.addresses {
            self.by_address.entry(address.clone()).or_insert(self.all.len());
        }
        self.all.push(contact);
    }

    pub fn all(&self) -> &[Contact] {
        &self.all
    }

    /// As they were when first asked for.
    pub fn domains(&self) -> &[Domain] {
        self.domains.get_or_init(|| {
            let names: BTreeSet<_> =
                self.by_address.keys().filter_map(|address| Some(address.rsplit_once('@')?.1)).collect();
            names.into_iter().map(|name| Domain::new(name.into())).collect()
        })
    }

    pub fn with_address(&self, address: &str) -> Option<&Contact> {
        self.by_address.get(&address.to_lowercase()).map(|&index| &self.all[index])
    }

    pub fn called(&self, words: &[&str]) -> Vec<&Contact> {
        self.all.iter().filter(|contact| contact.is_called(words)).collect()
    }

    /// The path of this person's note, which the batch makes if there is none.
    pub fn note_for(&mut self, vault: &Vault, batch: &mut Batch, address: &str, name: &str) -> String {
        if let Some(known) = self.with_address(address) {
            return known.path.clone();
        }
        let name = if name.trim().is_empty() { address.to_string() } else { text::line(name, 60) };
        let path = |stem: &str| format!("{FOLDER}/{stem}.md");
        let is_taken = |stem: &str| {
            vault.has(&path(stem))
                || self.all.iter().rev().take(1000).any(|known| known.path.eq_ignore_ascii_case(&path(stem)))
        };
        let path = path(&names::free(&names::safe_stem(&name), is_taken));
        let note = front_matter::render(&json!({"name": name, "email": address}), "");
        self.push(Contact::parse(&path, &note));
        batch.add_to_memory(&path, &note);
        path
    }
}
