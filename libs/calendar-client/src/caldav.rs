//! One CalDAV collection (RFC 4791).

use crate::PASSWORD;
use base64::Engine;
use calendar::{Occurrence, Span};
use runner::{Endpoint, Result, Secret, Settings};
use ureq::http::Request;
use vault_core::Tz;
use vault_core::hash;
use vault_core::sending::{Scope, Trouble};

pub(crate) const NAME: &str = "CalDAV";
const CALDAV_URL: &str = runner::RemoteCalendar::CALDAV_URL;
const USER: &str = "CALDAV_USER";
const MAX_REPLY_BYTES: u64 = 50 << 20;

pub struct CalDav {
    pub endpoint: Endpoint,
    pub user: String,
    pub authorization: Secret,
    agent: ureq::Agent,
}

impl CalDav {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        let endpoint = settings.endpoint(CALDAV_URL, "", PASSWORD)?;
        let missing = |key| settings.mistyped(key, &format!("set, because {CALDAV_URL} is"));
        let user = settings.get(USER).ok_or_else(|| missing(USER))?.to_string();
        let password = settings.secret(PASSWORD).ok_or_else(|| missing(PASSWORD))?;
        let pair = base64::engine::general_purpose::STANDARD.encode(format!("{user}:{}", password.expose()));
        let authorization = format!("Basic {pair}").into();
        Ok(Self { agent: net::reader(settings, &endpoint)?, endpoint, user, authorization })
    }

    pub(crate) fn credentials(&self) -> String {
        hash::key(&[&self.endpoint.url, self.authorization.expose()])
    }

    /// A reply's body is never quoted, since it could repeat the password.
    pub fn trouble(status: u16) -> Trouble {
        let (scope, advice) = match status {
            401 => (Scope::SignIn, format!("Mend {USER} or {PASSWORD}; many services want an app password")),
            408 | 423 | 429 | 500.. => (Scope::Channel, "It is busy or down".into()),
            _ => (
                Scope::Settings,
                format!("Set {CALDAV_URL} to the address of one calendar that {USER} may use"),
            ),
        };
        Trouble(scope, format!("the CalDAV server answered {status}. {advice}"))
    }

    pub(crate) fn occurrences(&self, zone: Tz, window: &Span) -> Result<Vec<Occurrence>, Trouble> {
        // A query to a user's home, and not to a calendar in it, would find nothing and look free.
        let kind =
            self.ask("PROPFIND", "0", r#"<propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>"#)?;
        if texts(&kind, "calendar")?.is_empty() {
            let why = format!("{CALDAV_URL} is not a calendar. Set it to the address of one calendar");
            return Err(Trouble(Scope::Settings, why));
        }
        let [start, end] = [window.start, window.end].map(|time| time.format("%Y%m%dT%H%M%SZ"));
        let query = format!(
            r#"<calendar-query xmlns="urn:ietf:params:xml:ns:caldav" xmlns:d="DAV:"><d:prop><calendar-data/></d:prop>
            <filter><comp-filter name="VCALENDAR"><comp-filter name="VEVENT"><time-range start="{start}" end="{end}"/>
            </comp-filter></comp-filter></filter></calendar-query>"#
        );
        let reply = self.ask("REPORT", "1", &query)?;
        if texts(&reply, "status")?.iter().any(|status| status.contains(" 507")) {
            return Err(Trouble(
                Scope::Settings,
                "the CalDAV server cut its answer short. Raise its limit".into(),
            ));
        }
        let mut all = Vec::new();
        for ics in texts(&reply, "calendar-data")? {
            let (found, errors) = calendar::read(&ics, zone, window);
            if let Some(why) = errors.first() {
                return Err(Trouble(
                    Scope::Settings,
                    format!("an event cannot be read: {why}. Mend it in your calendar"),
                ));
            }
            all.extend(found);
        }
        Ok(all)
    }

    fn ask(&self, method: &str, depth: &str, xml: &str) -> Result<String, Trouble> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/", self.endpoint.url))
            .header("Authorization", self.authorization.expose())
            .header("Content-Type", "application/xml; charset=utf-8")
            .header("Depth", depth)
            .body(xml);
        let broken = |error| net::trouble("the CalDAV server", error);
        let request = request.map_err(|error| broken(error.into()))?;
        let request = self.agent.configure_request(request).allow_non_standard_methods(true).build();
        let mut response = self.agent.run(request).map_err(broken)?;
        match response.status().as_u16() {
            207 => response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_string().map_err(broken),
            status => Err(Self::trouble(status)),
        }
    }
}

/// The text of every element with this name.
fn texts(xml: &str, name: &str) -> Result<Vec<String>, Trouble> {
    let reply =
        roxmltree::Document::parse(xml).ok().filter(|reply| reply.root_element().has_tag_name("multistatus"));
    let reply =
        reply.ok_or_else(|| Trouble(Scope::Channel, "the CalDAV server's answer cannot be read".into()))?;
    let named = reply.descendants().filter(|node| node.has_tag_name(name));
    Ok(named.map(|node| node.text().unwrap_or_default().to_string()).collect())
}
