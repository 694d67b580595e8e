//! `employee connect imap`: an address, two servers and a password.

mod providers;

use super::mailbox::{Naming, Slot};
use crate::ask;
use providers::Provider;
use runner::{Context, Error, Result};
use std::fmt;
use std::num::NonZeroU16;
use vault_core::notes::Address;

const WATCHER: &str = "watcher-imap";
const IMAP_PORT: u16 = 993;
const SMTP_PORT: u16 = 587;

#[derive(Default, clap::Args)]
#[command(after_help = "What is missing is asked for. A script pipes the password in as one line.")]
pub struct Imap {
    /// The mailbox's address
    #[arg(long, value_parser = address)]
    address: Option<String>,
    /// The server that mail is read from [default: the provider's]
    #[arg(long, value_name = "HOST", value_parser = Server::parse)]
    imap_host: Option<Server>,
    /// [default: 993]
    #[arg(long, value_name = "PORT")]
    imap_port: Option<NonZeroU16>,
    /// The server that mail is sent through [default: the provider's]
    #[arg(long, value_name = "HOST", value_parser = Server::parse)]
    smtp_host: Option<Server>,
    /// [default: 587]
    #[arg(long, value_name = "PORT")]
    smtp_port: Option<NonZeroU16>,
    /// The name to sign in with [default: the address]
    #[arg(long)]
    user: Option<String>,
    #[command(flatten)]
    naming: Naming,
}

impl Imap {
    pub fn at(address: &str, imap_host: Option<Server>, smtp_host: Option<Server>) -> Self {
        Self { address: Some(address.into()), imap_host, smtp_host, ..Self::default() }
    }

    pub fn connect(self, context: &Context) -> Result<()> {
        let slot = Slot::new(context, self.naming)?;
        let address = self.address.map_or_else(|| ask::until("Email address", "--address", address), Ok)?;
        slot.admit(&address)?;
        let (imap, provider) = imap_server(self.imap_host, &address)?;
        let smtp = match self.smtp_host.or(provider.map(|provider| Server::at(provider.smtp))) {
            Some(server) => server,
            None => ask::until("SMTP server (host or host:port)", "--smtp-host", Server::parse)?,
        };
        let (imap_port, smtp_port) =
            (imap.port(self.imap_port, IMAP_PORT), smtp.port(self.smtp_port, SMTP_PORT));
        let test = format!("sign in to {imap}:{imap_port} and {smtp}:{smtp_port}");
        if context.dry_run {
            slot.rehearse(&format!("ask for the password of {address}, {test}"));
            return Ok(());
        }
        provider.inspect(|provider| context.report.remark(provider.advice));
        let mut password = ask::secret(&format!("Password for {address}"))?;
        if provider.is_some_and(Provider::shows_passwords_in_groups) {
            password.retain(|c| !c.is_whitespace());
        }
        context.report.remark(format!("trying to {test}. Nothing is sent."));
        let user = self.user.unwrap_or(address.clone());
        let settings = slot.settings([
            ("IMAP_HOST", imap.host),
            ("IMAP_PORT", imap_port.to_string()),
            ("IMAP_USER", user.clone()),
            ("IMAP_PASS", password.clone()),
            ("SMTP_HOST", smtp.host),
            ("SMTP_PORT", smtp_port.to_string()),
            ("SMTP_USER", user),
            ("SMTP_PASS", password),
            ("SMTP_FROM", address.clone()),
        ]);
        slot.test(&[WATCHER, "post-approved"], &settings)?;
        slot.save(&address, settings, WATCHER)
    }
}

pub fn address(written: &str) -> Result<String, String> {
    let address = Address::parse(written).ok_or("Write one address, as in jo@example.com")?;
    Ok(address.as_str().to_string())
}

/// A host is never guessed, since the password goes to it.
fn imap_server(given: Option<Server>, address: &str) -> Result<(Server, Option<&'static Provider>)> {
    let domain = address.rsplit('@').next().unwrap_or_default().to_lowercase();
    let server = match given.or(Provider::of_domain(&domain).map(|provider| Server::at(provider.imap))) {
        Some(server) => server,
        None => {
            let question = "IMAP server (host or host:port), or your provider, such as Gmail or Fastmail";
            ask::until(question, "--imap-host", Server::parse)?
        }
    };
    match Provider::called(&server.host) {
        Some(provider) if !provider.takes_passwords() => Err(Error::usage(provider.advice)),
        Some(provider) => Ok((Server { host: provider.imap.into(), ..server }, Some(provider))),
        None => Ok((server, None)),
    }
}

#[derive(Clone, PartialEq)]
pub struct Server {
    host: String,
    port: Option<NonZeroU16>,
}

impl Server {
    fn at(host: &str) -> Self {
        Self { host: host.to_lowercase(), port: None }
    }

    pub fn parse(written: &str) -> Result<Self, String> {
        let advice = "Write a host name, as in mail.example.com, and any port after a colon";
        if written.parse::<std::net::IpAddr>().is_ok() {
            return Ok(Self::at(written));
        }
        let (host, port) = match written.split_once(':') {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| advice)?)),
            None => (written, None),
        };
        let is_host =
            !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        if is_host { Ok(Self { port, ..Self::at(host) }) } else { Err(advice.into()) }
    }

    fn port(&self, flag: Option<NonZeroU16>, usual: u16) -> u16 {
        flag.or(self.port).map_or(usual, NonZeroU16::get)
    }
}

impl fmt::Display for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.host.fmt(formatter)
    }
}
