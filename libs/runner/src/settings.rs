//! Credentials and endpoints: the process environment, then `./.env`, then the user's own `.env`.

use crate::{Endpoint, Error, Report, Result, config_folder, env_file, gmail_token};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use vault_core::notes::{Action, Channel, Mailbox};
use vault_core::sending::{Mode, Route, Switches};
use vault_core::{At, Vault, text};

#[derive(Clone)]
pub struct Settings {
    /// Highest first.
    sources: Vec<Source>,
}

#[derive(Clone)]
struct Source {
    name: String,
    values: HashMap<String, Value>,
}

#[derive(Clone)]
enum Value {
    Text(String),
    /// Another program's secret: only the fact that it is set is kept.
    Withheld,
}

/// A credential. It has no `Display` or `Debug`, so it cannot slip into a message.
#[derive(Clone)]
pub struct Secret(String);

impl From<String> for Secret {
    fn from(value: String) -> Self {
        Self(value)
    }
}

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Servers quote credentials in their errors.
    pub fn scrub(&self, text: &str) -> String {
        text.replace(&self.0, "[secret]")
    }
}

fn is_secret(key: &str) -> bool {
    let key = Mailbox::of_key(key).1;
    ["KEY", "TOKEN", "SECRET", "PASS", "PASSWORD"].iter().any(|word| key.split('_').any(|part| part == *word))
}

impl Source {
    const MAX_FILE_BYTES: u64 = 1 << 20;

    fn new(name: String, pairs: impl IntoIterator<Item = (String, String)>, secrets: &[&str]) -> Self {
        let keep = |(key, value): (String, String)| {
            let withheld =
                is_secret(&key) && !secrets.contains(&Mailbox::of_key(&key).1) && !value.trim().is_empty();
            (key, if withheld { Value::Withheld } else { Value::Text(value.trim().to_string()) })
        };
        Self { name, values: pairs.into_iter().flat_map(gmail_token::expand).map(keep).collect() }
    }

    fn file(path: &Path, secrets: &[&str]) -> Result<Self> {
        let name = path.display().to_string();
        let unreadable = |why: &str| Error::usage(format!("{name} cannot be read: {why}."));
        if path.metadata().is_ok_and(|file| file.len() > Self::MAX_FILE_BYTES) {
            return Err(unreadable(&text::too_large(Self::MAX_FILE_BYTES)));
        }
        let bytes = std::fs::read(path).at("read", path).map_err(|error| Error::usage(error.to_string()))?;
        let text = text::decode(&bytes).map_err(unreadable)?;
        let pairs = env_file::parse(&text).map_err(|line| {
            Error::usage(format!("{name}, line {line}: write NAME=value, and close any quote."))
        })?;
        Ok(Self::new(name, pairs, secrets))
    }
}

impl Settings {
    /// How the names of our settings start.
    pub const PREFIXES: &[&str] = &[
        "ANTHROPIC_",
        "CALDAV_",
        "DROP_FOLDERS",
        "EMPLOYEE_",
        "GMAIL_",
        "GOOGLE_CALENDAR_",
        "IMAP_",
        "LINKEDIN_",
        "LOCAL_BASE_URL",
        "MAILBOX_",
        "MODEL_",
        "OPENAI_",
        "SMTP_",
        "SSL_CERT_FILE",
        "TELEGRAM_",
        "WHATSAPP_",
    ];

    /// Also finds the vault, because each depends on the other: a file may name the vault,
    /// and no file inside the vault is read.
    pub(crate) fn load(named: Option<PathBuf>, secrets: &[&str], report: &Report) -> Result<(Self, PathBuf)> {
        let text = |(key, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((key.into_string().ok()?, value.into_string().ok()?))
        };
        let environment =
            Source::new("the environment".into(), std::env::vars_os().filter_map(text), secrets);
        let mut settings = Self { sources: vec![environment] };
        let here = std::env::current_dir().at("open", Path::new("."))?;
        let own_file = config_folder().map(|folder| folder.join(".env"));
        let root = |settings: &Self| {
            let default = || if Vault::is_at(&here) { here.clone() } else { PathBuf::from("vault") };
            named.clone().or_else(|| settings.get("VAULT_PATH").map(expand_home)).unwrap_or_else(default)
        };
        let is_inside = |file: &Path, root: &Path| {
            let places = [Some(file.to_path_buf()), file.canonicalize().ok()];
            root.canonicalize()
                .is_ok_and(|root| places.iter().flatten().any(|place| place.starts_with(&root)))
        };
        let mut unread = Vec::new();
        for file in
            [Some(here.join(".env")), own_file.clone()].into_iter().flatten().filter(|file| file.is_file())
        {
            if is_inside(&file, &root(&settings)) || file.ancestors().any(Vault::is_at) {
                unread.push(file);
                continue;
            }
            settings.sources.push(Source::file(&file, secrets)?);
            if is_inside(&file, &root(&settings)) {
                settings.sources.pop();
                unread.push(file);
            }
        }
        let root = root(&settings);
        if settings.is_set(gmail_token::ENABLED) && !settings.is_set(gmail_token::KEY) {
            let (inside, outside): (Vec<_>, _) =
                gmail_token::usual_files(&here).partition(|file| is_inside(file, &root));
            if let Some(file) = outside.first().map(|file| file.display().to_string()) {
                // An empty setting must not hide it.
                settings.sources.iter_mut().for_each(|source| _ = source.values.remove(gmail_token::KEY));
                settings.sources.push(Source::new(
                    file.clone(),
                    [(gmail_token::KEY.to_string(), file)],
                    secrets,
                ));
            }
            unread.extend(inside);
        }
        if let Some(file) = unread.into_iter().chain([root.join(".env")]).find(|file| file.is_file()) {
            let better = own_file
                .map(|own| own.with_file_name(file.file_name().unwrap_or_default()))
                .filter(|own| *own != file)
                .map_or("a folder outside it".into(), |own| own.display().to_string());
            report.remark(format!(
                "{} lies in a vault, so it is not read. Move it to {better}.",
                file.display()
            ));
        }
        Ok((settings, root))
    }

    /// The value that counts, and the rank of its source. An empty one hides those below it.
    fn find(&self, key: &str) -> Option<(usize, &Value)> {
        let (rank, value) = self
            .sources
            .iter()
            .enumerate()
            .find_map(|(rank, source)| Some((rank, source.values.get(key)?)))?;
        (!matches!(value, Value::Text(text) if text.is_empty())).then_some((rank, value))
    }

    fn text(&self, key: &str) -> Option<&str> {
        if let (_, Value::Text(text)) = self.find(key)? { Some(text) } else { None }
    }

    /// A setting that is no secret.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.text(key).filter(|_| !is_secret(key))
    }

    /// A setting that names a program to run, which no stray `.env` may choose.
    pub fn of_process(&self, key: &str) -> Option<&str> {
        self.find(key).filter(|(rank, _)| *rank == 0).and(self.get(key))
    }

    /// A setting from the user's own file, which no stray `.env` outranks.
    pub fn stored(&self, key: &str) -> Option<&str> {
        let own = config_folder()?.join(".env").display().to_string();
        self.find(key).filter(|(rank, _)| self.sources[*rank].name == own).and(self.get(key))
    }

    /// One of the secrets that this program declared.
    pub fn secret(&self, key: &str) -> Option<Secret> {
        self.text(key).map(|text| Secret(text.to_string()))
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// The default mailbox, and every one that has a setting.
    pub fn mailboxes(&self) -> BTreeSet<Mailbox> {
        let keys = self.sources.iter().flat_map(|source| source.values.keys()).filter(|key| self.is_set(key));
        keys.map(|key| Mailbox::of_key(key).0).chain([Mailbox::default()]).collect()
    }

    /// Every way out. A mistyped switch is an error now, and not on the day when something waits.
    pub fn routes(&self) -> Result<Vec<(Route, Mode)>> {
        let others = Channel::ALL.into_iter().filter(|channel| *channel != Channel::Email).map(Route::from);
        let mail = self.mailboxes().into_iter().map(|mailbox| Route { channel: Channel::Email, mailbox });
        others.chain(mail).map(|route| Mode::of(&route, self).map(|mode| (route, mode))).collect()
    }

    /// `live` or `simulated`.
    pub fn mode_of(&self, action: &Action) -> &'static str {
        Mode::of(&action.route(), self).map_or("simulated", |mode| mode.name())
    }

    /// The error for a setting whose value is wrong. It does not repeat the value.
    pub fn mistyped(&self, key: &str, expected: &str) -> Error {
        let source = self.find(key).map_or("the settings", |(rank, _)| &self.sources[rank].name);
        Error::usage(format!("{key} in {source} must be {expected}. Mend it and run this again."))
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        match self.get(key).map(str::to_lowercase).as_deref() {
            None => Ok(None),
            Some("true" | "1" | "yes" | "on") => Ok(Some(true)),
            Some("false" | "0" | "no" | "off") => Ok(Some(false)),
            Some(_) => Err(self.mistyped(key, "true or false")),
        }
    }

    pub fn number<T: FromStr + PartialOrd + std::fmt::Display>(
        &self,
        key: &str,
        default: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<T> {
        let Some(written) = self.get(key) else { return Ok(default) };
        let number = written.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| self.mistyped(key, &format!("a number from {} to {}", range.start(), range.end())))
    }

    /// A server's name, whose port is in the setting `port`.
    pub fn host(&self, key: &str, port: &str) -> Result<&str> {
        let host = self.get(key).filter(|host| !host.contains(['/', ' ']) && host.matches(':').count() != 1);
        host.ok_or_else(|| self.mistyped(key, &format!("a host name alone, with the port in {port}")))
    }

    /// Refuses to let a lower source say where a higher source's credential goes.
    pub fn check_destination(&self, destination: &str, credential: &str) -> Result<()> {
        match (self.find(destination), self.find(credential)) {
            (Some((low, _)), Some((high, _))) if low > high => {
                let (low, high) = (&self.sources[low].name, &self.sources[high].name);
                Err(Error::usage(format!(
                    "{credential} is set in {high}, but {destination} in {low}, which ranks lower. \
                     Set both in the same place."
                )))
            }
            _ => Ok(()),
        }
    }

    /// Where `credential` may go: encrypted, unless it stays on this machine.
    pub fn endpoint(&self, key: &str, default: &str, credential: &str) -> Result<Endpoint> {
        let written = self.get(key).unwrap_or(default).trim_end_matches('/');
        if written != default {
            self.check_destination(key, credential)?;
        }
        Endpoint::parse(written).ok_or_else(|| self.mistyped(key, Endpoint::RULE))
    }

    /// The folder of the model that searches `Knowledge/`.
    pub fn search_model(&self) -> PathBuf {
        let usual = || dirs::data_dir().unwrap_or_default().join(crate::PRODUCT).join("search-model");
        self.get("EMPLOYEE_SEARCH_MODEL").map_or_else(usual, expand_home)
    }

    /// What to tell the owner in the last week of LinkedIn's token, which cannot be refreshed.
    pub fn expiry_warning(&self) -> Option<String> {
        let end: vault_core::time::When = self.get("LINKEDIN_EXPIRES")?.parse().ok()?;
        let is_near =
            (end.utc() - vault_core::time::now()).num_days() < 7 && self.is_set("LINKEDIN_ACCESS_TOKEN");
        is_near.then(|| {
            format!("LinkedIn's token ends on {}. Run `employee connect linkedin`.", String::from(end))
        })
    }

    /// Separated as in `PATH`.
    pub fn drop_folders(&self) -> Vec<PathBuf> {
        let folders = self.get("DROP_FOLDERS").into_iter().flat_map(std::env::split_paths);
        folders
            .filter(|folder| !folder.as_os_str().is_empty())
            .map(|folder| expand_home(&folder.to_string_lossy()))
            .collect()
    }

    /// The PEM certificates in `SSL_CERT_FILE`.
    pub fn private_ca(&self) -> Result<Option<Vec<u8>>> {
        let read = |path| {
            std::fs::read(expand_home(path))
                .map_err(|_| self.mistyped("SSL_CERT_FILE", "a readable PEM file"))
        };
        self.get("SSL_CERT_FILE").map(read).transpose()
    }
}

/// No shell expands a `~` in a file.
pub(crate) fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").zip(dirs::home_dir()).map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}

impl Switches for Settings {
    fn is_set(&self, key: &str) -> bool {
        self.is_set(key)
    }

    fn switch(&self, key: &str) -> Result<Option<bool>> {
        self.switch(key)
    }

    fn gmail_sends(&self, mailbox: &Mailbox) -> Result<bool> {
        let is_on = self.switch(&mailbox.key(gmail_token::ENABLED))? == Some(true);
        Ok(is_on
            && self.is_set(&mailbox.key(gmail_token::KEY))
            && !self.is_set(&mailbox.key(gmail_token::READ_ONLY)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(sources: &[&[(&str, &str)]], secrets: &[&str]) -> Settings {
        let source = |pairs: &&[(&str, &str)]| {
            Source::new(
                "a file".into(),
                pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())),
                secrets,
            )
        };
        Settings { sources: sources.iter().map(source).collect() }
    }

    #[test]
    fn a_program_holds_only_the_secrets_that_it_declared() {
        let settings = settings(&[&[("SMTP_PASS", "a"), ("OPENAI_API_KEY", "b")]], &["OPENAI_API_KEY"]);
        assert!(settings.is_set("SMTP_PASS") && settings.secret("SMTP_PASS").is_none());
        assert_eq!(settings.secret("OPENAI_API_KEY").unwrap().expose(), "b");
        assert_eq!(settings.get("OPENAI_API_KEY"), None);
    }

    #[test]
    fn an_empty_value_hides_a_lower_one() {
        assert!(!settings(&[&[("A", "")], &[("A", "1")]], &[]).is_set("A"));
    }

    #[test]
    fn a_credential_goes_only_where_it_safely_may() {
        let allowed = |sources: &[&[(&str, &str)]]| {
            settings(sources, &[]).endpoint("URL", "https://a.test", "TOKEN").is_ok()
        };
        assert!(allowed(&[&[("URL", "http://127.0.0.1:1")], &[("TOKEN", "t")]]));
        assert!(!allowed(&[&[("TOKEN", "t")], &[("URL", "https://b.test")]]));
        for cleartext in ["http://b.test", "http://localhost.b.test", "http://127.0.0.1@b.test", "b.test"] {
            assert!(!allowed(&[&[("TOKEN", "t"), ("URL", cleartext)]]), "{cleartext}");
        }
    }
}
