//! The owner's own `.env`: private, replaced in one step, and changed only where a setting is.

use runner::{Context, Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use vault_core::{At, Vault, text};

/// A key and its value. An empty value removes the key.
pub type Setting = (String, String);

pub struct Store {
    pub path: PathBuf,
}

impl Store {
    pub fn find(context: &Context) -> Result<Self> {
        let folder = runner::config_folder()
            .ok_or_else(|| Error::usage("this account has no home folder to keep settings in. Set HOME."))?;
        // A link stays a link.
        let path = folder.join(".env");
        let path = path.canonicalize().unwrap_or(path);
        let vault = context.root.canonicalize().ok();
        let is_vault =
            |place: &Path| Vault::is_at(place) || vault.is_some() && place.canonicalize().ok() == vault;
        if path.ancestors().any(is_vault) {
            return Err(Error::usage(format!(
                "{} lies in a vault, where no credential may be kept. Give the vault a folder of its own.",
                path.display()
            )));
        }
        Ok(Self { path })
    }

    /// The value as it is written, quotes and all.
    pub fn written(&self, key: &str) -> Result<Option<String>> {
        let entry = entries(&self.path)?.into_iter().rfind(|entry| entry.key == key);
        let value = entry.and_then(|entry| Some(entry.text.split_once('=')?.1.trim().to_string()));
        Ok(value.filter(|value| !value.trim_matches(['"', '\'']).is_empty() && !value.starts_with('#')))
    }

    /// Also says where another source hides what was stored.
    pub fn save(&self, context: &Context, settings: &[Setting]) -> Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        // Two at once must not drop each other's lines.
        let _lock = make_private(folder).and_then(|()| lock(folder)).at("make", folder)?;
        let mut entries = entries(&self.path)?;
        for (key, value) in settings {
            let place = entries.iter().position(|entry| entry.key == *key).unwrap_or(entries.len());
            entries.retain(|entry| entry.key != *key);
            if !value.is_empty() {
                entries.insert(place, Entry { key: key.clone(), text: line(key, value)? });
            }
        }
        let text: String = entries.iter().flat_map(|entry| [&entry.text, "\n"]).collect();
        replace(folder, &self.path, &text).at("write", &self.path)?;
        self.tell_what_outranks(context, settings);
        Ok(())
    }

    fn tell_what_outranks(&self, context: &Context, settings: &[Setting]) {
        // One in a vault is never read, so it hides nothing.
        let is_read = |file: &PathBuf| *file != self.path && !file.ancestors().any(Vault::is_at);
        let local = Path::new(".env").canonicalize().ok().filter(is_read);
        let local = local.and_then(|file| entries(&file).ok()).unwrap_or_default();
        let tell = |source: &str, sets: &dyn Fn(&str) -> bool| {
            let keys: Vec<&str> = settings.iter().map(|(key, _)| &**key).filter(|key| sets(key)).collect();
            if !keys.is_empty() {
                context.report.remark(format!(
                    "{source} outranks what was stored, and sets {}. Remove that there, or it will be used instead.",
                    keys.join(", ")
                ));
            }
        };
        tell("the environment", &|key| std::env::var_os(key).is_some());
        tell("./.env", &|key| local.iter().any(|entry| entry.key == key));
    }

    /// In words, or how to mend it.
    pub fn privacy(&self) -> Result<String> {
        let shown = self.path.display();
        match fs::metadata(&self.path).or_absent("read", &self.path)? {
            None => Ok(format!("none are stored in {shown}")),
            Some(file) if system::is_open_to_others(&file) => {
                Err(Error::failed(format!("{shown} is open to other accounts. Run `chmod 600 '{shown}'`.")))
            }
            Some(_) => Ok(format!("{shown} is private")),
        }
    }
}

/// A setting with all its lines, or a comment or blank line, which has no key.
struct Entry {
    key: String,
    text: String,
}

fn entries(path: &Path) -> Result<Vec<Entry>> {
    let bytes = fs::read(path).or_absent("read", path)?.unwrap_or_default();
    let text = text::decode(&bytes)
        .map_err(|why| Error::usage(format!("{} cannot be read: {why}.", path.display())))?;
    let (mut entries, mut lines) = (Vec::new(), text.lines());
    while let Some(line) = lines.next() {
        let setting = line.trim().split_once('=').filter(|(key, _)| !key.starts_with('#'));
        let (key, value) = setting.unwrap_or_default();
        let key = key.strip_prefix("export ").unwrap_or(key).trim().to_uppercase();
        let (mut text, value) = (line.to_string(), value.trim_start());
        let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''));
        if let Some(open) = quote.filter(|quote| !value[1..].contains(*quote)) {
            for line in lines.by_ref() {
                text.extend(["\n", line]);
                if line.contains(open) {
                    break;
                }
            }
        }
        entries.push(Entry { key, text });
    }
    Ok(entries)
}

/// The reader ends a value at the first quote that a comment follows, so that kind of quote cannot enclose it.
fn line(key: &str, value: &str) -> Result<String> {
    let starts_comment =
        |rest: &str| rest.starts_with(char::is_whitespace) && rest.trim_start().starts_with('#');
    let fits = |quote| !value.split(quote).skip(1).any(starts_comment) && !value.contains(['\n', '\r']);
    if value.chars().all(|c| c.is_ascii_alphanumeric() || "@._-".contains(c)) {
        Ok(format!("{key}={value}"))
    } else if fits('\'') {
        Ok(format!("{key}='{value}'"))
    } else if fits('"') {
        Ok(format!("{key}=\"{}\"", value.replace('"', "\\\"")))
    } else {
        Err(Error::usage(format!(
            "{key} holds a line break, or both kinds of quote before a #, which a .env file cannot keep. \
             Change it, or set it in the environment."
        )))
    }
}

fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // A link may lead into a folder that is not ours to change.
    runner::config_folder().map_or(Ok(()), |own| system::make_private(&own))
}

fn lock(folder: &Path) -> io::Result<File> {
    system::lockable(folder).and_then(|file| file.lock().map(|()| file))
}

pub(super) fn replace(folder: &Path, path: &Path, text: &str) -> io::Result<()> {
    // It has mode 0600 from its first byte.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    system::sync(folder, &["."])
}
