//! The browser's way back from a consent page: to a loopback port, or over SSH by the owner's paste.

use runner::{Error, Report, Result};
use serde_json::json;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};
use url::{Url, form_urlencoded};
use vault_core::text;

const PATIENCE_MINUTES: u64 = 30;
const LONGEST_REQUEST: u64 = 64 << 10;

type Query = HashMap<String, String>;

pub struct Redirect {
    listener: TcpListener,
    pub uri: String,
}

pub struct Grant {
    pub code: String,
    /// What the owner left ticked, if the service says.
    pub scopes: Option<Vec<String>>,
}

impl Redirect {
    pub fn listen() -> Result<Self> {
        Self::listen_on(0)
    }

    pub fn listen_on(port: u16) -> Result<Self> {
        let bind = || {
            let listener = TcpListener::bind(("127.0.0.1", port))?;
            io::Result::Ok(Self { uri: format!("http://{}", listener.local_addr()?), listener })
        };
        bind().map_err(|error| {
            Error::failed(format!(
                "cannot listen on 127.0.0.1:{port}: {error}. Allow that, then run this again."
            ))
        })
    }

    /// Sends the owner to `page` and waits for the answer. Stdin is of no more use afterwards.
    pub fn grant(self, report: &Report, mut page: Url) -> Result<Grant> {
        // Only the browser that opened our address knows this, so nobody else can slip in their own account.
        let state = unguessable()?;
        page.query_pairs_mut().append_pair("state", &state);
        let invitation = format!(
            "Open this address in a browser, and allow access:\n\n{page}\n\n\
             If the browser is on another computer, it ends on a page that fails to load.\n\
             Paste that page's address here, and press Enter."
        );
        report.fact(invitation, || json!({"event": "consent_needed", "url": page.as_str()}));
        report.flush();
        open_browser(&page);

        let (answers, answered) = mpsc::channel();
        let (pasted, expected) = (answers.clone(), state.clone());
        thread::spawn(move || {
            let lines = io::stdin().lines().map_while(io::Result::ok).filter(|line| !line.trim().is_empty());
            lines.map(|line| pasted.send(answer_in(&line, &expected))).all(|sent| sent.is_ok())
        });
        thread::spawn(move || {
            // Browsers open spare connections that stay silent, so none may hold up the next.
            for stream in self.listener.incoming().flatten() {
                let (state, answers) = (state.clone(), answers.clone());
                thread::spawn(move || serve(&stream, &state, &answers));
            }
        });
        let deadline = Instant::now() + Duration::from_secs(60 * PATIENCE_MINUTES);
        while let Ok(answer) = answered.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            match answer {
                Some(query) => return grant_in(query),
                None => report.remark(format!(
                    "that is not the address that this sign-in ended on. Copy all of it; it starts with {}.",
                    self.uri
                )),
            }
        }
        Err(Error::failed(format!("no answer came in {PATIENCE_MINUTES} minutes. Run this again.")))
    }
}

pub fn unguessable() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| {
        Error::failed(format!("this system gave no random numbers: {error}. Run this again."))
    })?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// The query of an address, if it answers our request.
fn answer_in(address: &str, state: &str) -> Option<Query> {
    let query = address.trim().split_once('?')?.1.split('#').next()?;
    let query: Query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let is_answer = query.contains_key("code") || query.contains_key("error");
    (is_answer && query.get("state")? == state).then_some(query)
}

fn grant_in(mut query: Query) -> Result<Grant> {
    let scopes = query.get("scope").map(|scopes| scopes.split_whitespace().map(String::from).collect());
    query.remove("code").map(|code| Grant { code, scopes }).ok_or_else(|| {
        let reason = text::line(query.get("error").map_or("", |reason| reason), 80);
        Error::failed(format!(
            "access was not granted ({reason}). Run this again and allow it, with an account that may use the app."
        ))
    })
}

fn serve(mut stream: &TcpStream, state: &str, answers: &Sender<Option<Query>>) -> io::Result<()> {
    // Hanging up on unread headers would show the browser a reset.
    let lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines().map_while(io::Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let answer = head.first().and_then(|request| answer_in(request.split(' ').nth(1)?, state));
    let (status, text) = match answer {
        Some(_) => ("200 OK", "You can close this page and go back to the terminal."),
        None => ("400 Bad Request", "This is not the sign-in that the terminal waits for."),
    };
    let headers = format!("Content-Type: text/plain\r\nContent-Length: {}\r\nConnection: close", text.len());
    let written = stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{text}").as_bytes());
    if answer.is_some() {
        _ = answers.send(answer);
    }
    written
}

/// Only where the owner sits at this computer's screen. The address is printed anyway.
fn open_browser(page: &Url) {
    if io::stdin().is_terminal() && env::var_os("SSH_CONNECTION").is_none() {
        system::browse(page.as_str());
    }
}
