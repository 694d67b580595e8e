//! The services that approved drafts go out through. Only `post-approved` links this.

mod events;
mod gmail;
mod linkedin;
mod linkedin_media;
mod mail;
mod message;
mod smtp;
mod whatsapp;

use calendar::{Agenda, Occurrence, overlap};
use linkedin::LinkedIn;
use runner::{Report, Result, Settings};
use std::collections::HashMap;
use vault_core::notes::{Action, Channel, Letter, Meeting};
use vault_core::sending::{Approved, Carrier, Live, Outcome, Route, Scope, Trouble};
use vault_core::{Tz, Vault};

pub const SECRETS: &[&str] = &[
    linkedin::TOKEN,
    smtp::PASSWORD,
    mailbox::imap::PASSWORD,
    mailbox::gmail::TOKEN,
    runner::whatsapp::TOKEN,
    calendar_client::PASSWORD,
];

/// One service, signed in as one account.
trait Connector {
    /// Changes when its credentials do.
    fn credentials(&self) -> String;

    /// Tests the connection, and sends nothing.
    fn check(&mut self, report: &Report);

    fn send(&mut self, approved: &Approved) -> Outcome;

    fn thread(&mut self, _: &Action) -> Result<Vec<Letter>, Trouble> {
        Ok(Vec::new())
    }

    /// What is left to do once a send's outcome is on record.
    fn tidy(&mut self) -> Result<(), Trouble> {
        Ok(())
    }

    fn own_address(&mut self) -> Result<Option<String>, Trouble> {
        Ok(None)
    }
}

pub struct Connectors(HashMap<Route, Box<dyn Connector>>);

impl Connectors {
    /// Checks every setting now, so that none can fail between an intent and its send.
    pub fn new(settings: &Settings, routes: impl IntoIterator<Item = Route>) -> Result<Self> {
        net::install_provider();
        let connect = |route: Route| -> Result<_> {
            let connector: Box<dyn Connector> = match route.channel {
                Channel::LinkedIn => Box::new(LinkedIn::new(settings)?),
                Channel::Email => Box::new(mail::Account::new(settings, &route.mailbox)?),
                Channel::WhatsApp => Box::new(whatsapp::WhatsApp::new(settings)?),
                Channel::Calendar => Box::new(events::Calendar::new(settings)?),
            };
            Ok((route, connector))
        };
        routes.into_iter().map(connect).collect::<Result<_>>().map(Self)
    }

    pub fn check(&mut self, report: &Report) {
        self.0.values_mut().for_each(|connector| connector.check(report));
    }

    pub fn tidy(&mut self) -> Result<(), Trouble> {
        self.0.values_mut().try_for_each(|connector| connector.tidy())
    }

    pub fn own_address(&mut self, route: &Route) -> Result<Option<String>, Trouble> {
        self.0.get_mut(route).map_or(Ok(None), |connector| connector.own_address())
    }
}

impl Carrier for Connectors {
    fn credentials(&self, route: &Route) -> String {
        self.0.get(route).map(|connector| connector.credentials()).unwrap_or_default()
    }

    fn thread(&mut self, action: &Action) -> Result<Vec<Letter>, Trouble> {
        self.0.get_mut(&action.route()).map_or(Ok(Vec::new()), |connector| connector.thread(action))
    }

    fn may_clash(&self, vault: &Vault, meeting: &Meeting, zone: Tz) -> bool {
        let own = Occurrence::of(meeting, zone);
        // An earlier try may have made this very event.
        let is_other = |event: &Occurrence| (&event.title, &event.span) != (&own.title, &own.span);
        Agenda::in_files(vault, zone, &own.span).is_some_and(|agenda| {
            !agenda.doubts.is_empty()
                || agenda
                    .events
                    .iter()
                    .any(|event| event.is_busy && is_other(event) && overlap(&event.span, &own.span))
        })
    }

    fn carry(&mut self, approved: Approved, _: &Live) -> Outcome {
        match self.0.get_mut(&approved.action().route()) {
            Some(connector) => connector.send(&approved),
            None => Outcome::Retry(Scope::Settings, "its channel is not connected".into()),
        }
    }
}
