//! One Google calendar, signed in with a Gmail token that has the `calendar.events` scope.

use calendar::{Occurrence, Span};
use mailbox::gmail::{Answer, TOKEN, Token};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use runner::{Endpoint, Result, Settings};
use serde_json::Value;
use ureq::http::Response;
use vault_core::Tz;
use vault_core::notes::Mailbox;
use vault_core::sending::{Scope, Trouble};
use vault_core::text;
use vault_core::time::{self, When};

pub(crate) const NAME: &str = "Google Calendar";
const ID: &str = "GOOGLE_CALENDAR_ID";
const MAX_PAGES: usize = 100;

pub struct Google {
    pub(crate) endpoint: Endpoint,
    /// The address of the calendar's events.
    events: String,
    agent: ureq::Agent,
    token: Token,
}

impl Google {
    pub(crate) fn new(settings: &Settings, mailbox: &Mailbox) -> Result<Self> {
        let endpoint = settings.endpoint(
            "GOOGLE_CALENDAR_API_BASE",
            "https://www.googleapis.com",
            &mailbox.key(TOKEN),
        )?;
        let id = utf8_percent_encode(settings.get(ID).unwrap_or("primary"), NON_ALPHANUMERIC);
        Ok(Self {
            events: format!("{}/calendar/v3/calendars/{id}/events", endpoint.url),
            agent: net::reader(settings, &endpoint)?,
            token: Token::of(settings, mailbox)?,
            endpoint,
        })
    }

    pub(crate) fn credentials(&self) -> String {
        self.token.fingerprint()
    }

    /// `request` gets the address of the events and the `Authorization` header.
    pub fn call(
        &mut self,
        request: impl Fn(&str, String) -> Result<Response<ureq::Body>, ureq::Error>,
    ) -> Result<Answer, Trouble> {
        let once = |token: &mut Token| {
            let bearer = format!("Bearer {}", token.access()?.expose());
            request(&self.events, bearer).and_then(Answer::read).map_err(|error| net::trouble(NAME, error))
        };
        let answer = once(&mut self.token)?;
        if answer.status != 401 {
            return Ok(answer);
        }
        self.token.forget();
        once(&mut self.token)
    }

    pub fn trouble(&self, answer: &Answer) -> Trouble {
        let message = self.token.scrub(answer.body["error"]["message"].as_str().unwrap_or_default());
        let said = format!("{NAME} answered {} {}", answer.status, text::line(&message, 300));
        let said = said.trim_end_matches([' ', '.']);
        match answer.status {
            401 => Trouble(
                Scope::SignIn,
                format!("{said}. Sign in again with `employee connect gmail --calendar`"),
            ),
            status if status >= 500 || answer.is_busy() => Trouble(Scope::Channel, said.into()),
            400 => Trouble(Scope::Settings, said.into()),
            _ => Trouble(
                Scope::Settings,
                format!("{said}. Check {ID}, and that your project has the Calendar API enabled"),
            ),
        }
    }

    pub(crate) fn occurrences(&mut self, zone: Tz, window: &Span) -> Result<Vec<Occurrence>, Trouble> {
        let (from, to) = (time::iso(window.start), time::iso(window.end));
        let query =
            [("timeMin", &*from), ("timeMax", &*to), ("singleEvents", "true"), ("maxResults", "2500")];
        let unreadable = || Trouble(Scope::Channel, format!("{NAME}'s answer cannot be read"));
        let (agent, mut all, mut page) = (self.agent.clone(), Vec::new(), None::<String>);
        for _ in 0..MAX_PAGES {
            let answer = self.call(|events, bearer| {
                let pairs = query.into_iter().chain(page.as_deref().map(|page| ("pageToken", page)));
                agent.get(events).query_pairs(pairs).header("Authorization", bearer).call()
            })?;
            if answer.status != 200 {
                return Err(self.trouble(&answer));
            }
            let events = answer.body["items"].as_array().ok_or_else(unreadable)?;
            for event in events.iter().filter(|event| event["status"] != "cancelled") {
                all.push(occurrence(event, zone).ok_or_else(unreadable)?);
            }
            page = answer.body["nextPageToken"].as_str().map(String::from);
            if page.is_none() {
                return Ok(all);
            }
        }
        Err(Trouble(
            Scope::Settings,
            format!("{NAME} lists more than {MAX_PAGES} pages. Set {ID} to a smaller calendar"),
        ))
    }
}

fn occurrence(event: &Value, zone: Tz) -> Option<Occurrence> {
    let at = |time: &Value| {
        Some(time["dateTime"].as_str().or(time["date"].as_str())?.parse::<When>().ok()?.start(zone))
    };
    let mut guests = event["attendees"].as_array().into_iter().flatten();
    let is_declined = guests.any(|guest| guest["self"] == true && guest["responseStatus"] == "declined");
    Some(Occurrence {
        title: event["summary"].as_str().unwrap_or_default().into(),
        location: event["location"].as_str().map(String::from),
        span: at(&event["start"])?..at(&event["end"])?,
        is_all_day: event["start"]["date"].is_string(),
        is_busy: event["transparency"] != "transparent" && !is_declined,
    })
}
