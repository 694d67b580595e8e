//! `employee connect` and `employee doctor`.

#[path = "../../../runner/src/env_file.rs"]
mod env_file;

use serde_json::{Value, json};
use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use testbed::http::{self, Reply};
use testbed::smtp::{self, Smtp};
use testbed::{Office, Ran};

const STORED: &str = "../.config/ai-employee/.env";
const IMAP: &str = "connect imap --address jo@bakery.test --imap-host localhost --smtp-host localhost";
const READ: &str = "https://www.googleapis.com/auth/gmail.readonly";
const EVENTS: &str = "https://www.googleapis.com/auth/calendar.events";
const SEND: &str = "https://www.googleapis.com/auth/gmail.send";

/// A sibling that signs in nowhere. It notes what it was given, and does as `NAME.says` says.
const STAND_IN: &str = r#"#!/bin/sh
echo "$@" >> "$0.given"; env >> "$0.given"
[ -f "$0.says" ] && . "$0.says"
echo '{"event":"check","what":"Mail","ok":true,"detail":"signed in as jo@bakery.test"}'
"#;

/// An office whose `bin/employee` has stand-ins for siblings, so that no provider's host is ever called.
fn office() -> Office {
    let office = Office::new();
    office.write("../stand-in", STAND_IN);
    office.shell(
        "mkdir bin; cp \"$(command -v employee)\" bin
         for name in watcher-calendar watcher-imap watcher-gmail post-approved agent approve-telegram; do install stand-in bin/$name; done",
    );
    office
}

fn start(office: &Office, arguments: &str) -> Child {
    office.command(&format!("env bin/employee {arguments}")).stdin(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Ran {
    let ran = Ran::of(child);
    assert!(!ran.out.contains("canary") && !ran.err.contains("canary"), "{ran:?}");
    ran
}

fn employee(office: &Office, arguments: &str, typed: &str) -> Ran {
    let child = start(office, arguments);
    // It may have ended before it read a line.
    _ = child.stdin.as_ref().unwrap().write_all(typed.as_bytes());
    finish(child)
}

fn stored(office: &Office) -> HashMap<String, String> {
    env_file::parse(&office.read(STORED)).unwrap().into_iter().collect()
}

#[test]
fn a_known_provider_needs_only_an_address_and_a_password() {
    let office = office();
    let before = office.tree();
    employee(&office, "connect imap", "jo@gmail.com\ncanary abcd efgh\n").exits(0).says("apppasswords");
    let settings = stored(&office);
    assert_eq!([&settings["IMAP_HOST"], &settings["SMTP_HOST"]], ["imap.gmail.com", "smtp.gmail.com"]);
    assert_eq!([&settings["IMAP_PASS"], &settings["SMTP_PASS"]], ["canaryabcdefgh"; 2]);
    let mode = |path| fs::metadata(office.path(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(STORED), mode("../.config/ai-employee")), (0o600, 0o700));
    assert_eq!(office.tree(), before);

    employee(&office, "connect imap --name Shop", "jo@shop.test\nFastmail\ncanary\n").exits(0);
    assert_eq!(stored(&office)["MAILBOX_SHOP_SMTP_HOST"], "smtp.fastmail.com");
    assert!(office.read("../bin/watcher-imap.given").contains("--mailbox shop --check"));
}

#[test]
fn bad_answers_are_explained_and_store_nothing() {
    let office = office();
    for (arguments, typed, advice) in [
        ("", "", "--address"),
        ("", "canary\n", "Write one address"),
        ("--address jo@hotmail.com", "", "no longer take passwords"),
        ("--address jo@bakery.test", "canary\n", "--smtp-host"),
        ("--address jo@gmail.com", "\n", "pipe it in"),
        ("--address jo@gmail.com --name a_b", "", "letters and digits"),
    ] {
        employee(&office, &format!("connect imap {arguments}"), typed).exits(2).says(advice);
    }
    employee(&office, IMAP, "canary' #\" #\n").exits(2).says("cannot keep");
    employee(&office, &format!("{IMAP} --dry-run"), "").exits(0).says("[dry run]");
    assert!(!office.has(STORED));
}

#[test]
fn passwords_read_back_exactly_and_other_lines_stay() {
    let office = office();
    let others = "# mine\nNOTE='two\nIMAP_PASS=lines'\n\n";
    office.write(STORED, format!("{others}export imap_pass = \"old\none\"\nIMAP_PASS=older\nLAST=1"));
    for password in ["a$b #c", "'", "\"a\"", "it's # \"so\"", "a\" #b", "a' #\\\"\\", "pä=ss\\n", "#"] {
        employee(&office, IMAP, &format!("{password}\n")).exits(0);
        assert_eq!(stored(&office)["IMAP_PASS"], password);
    }
    assert!(office.read(STORED).starts_with(&format!("{others}IMAP_PASS='#'\nLAST=1\n")));
}

#[test]
fn another_address_replaces_a_mailbox_only_when_told_to() {
    let mut office = office();
    office.write(STORED, "GMAIL_TOKEN_JSON=canary\nGMAIL_ADDRESS=old@bakery.test\n");
    employee(&office, IMAP, "canary\n").exits(2).says("old@bakery.test").says("--name").says("--replace");
    office.set("IMAP_HOST", "localhost").write("../.env", "SMTP_PASS=canary");
    employee(&office, &format!("{IMAP} --replace"), "canary\n")
        .exits(0)
        .says("the environment outranks what was stored, and sets IMAP_HOST")
        .says("./.env outranks what was stored, and sets SMTP_PASS");
    assert!(!stored(&office).contains_key("GMAIL_TOKEN_JSON"));
}

#[test]
fn a_password_is_stored_only_if_the_server_takes_it() {
    let mut office = office();
    let server = Smtp::serve(&mut office);
    office.shell("ln -sf \"$(command -v post-approved)\" bin");
    let connect = format!("{IMAP} --user {} --smtp-port {}", smtp::USER, office.ok("printenv SMTP_PORT").out);
    for key in ["SMTP_HOST", "SMTP_PORT", "SMTP_USER", "SMTP_PASS"] {
        office.unset(key);
    }
    employee(&office, &connect, "canary-wrong\n").exits(1).says("nothing was stored");
    assert!(!office.has(STORED));
    employee(&office, &connect, smtp::PASSWORD).exits(0);
    employee(&office, "doctor", "").exits(0).says("SMTP");
    assert!(server.deliveries().is_empty());
    employee(&office, "doctor --send-test-email", "").exits(0);
    assert_eq!(server.deliveries().len(), 1);
}

/// Google's consent page, which grants `scopes` at once, and its token endpoint. Returns their address.
fn serve_google(office: &Office, scopes: String) -> String {
    let base = http::serve(move |request| {
        if request.path.ends_with("/profile") {
            return Reply::json(200, json!({"emailAddress": "jo@gmail.test", "historyId": "1"}));
        }
        if let Some(query) = request.path.strip_prefix("/auth?") {
            let field = |name| query.split('&').find_map(|pair| pair.strip_prefix(name)).unwrap();
            let more = if scopes.contains(EVENTS) { format!("%20{EVENTS}") } else { String::new() };
            assert_eq!(field("scope="), format!("{READ}%20{SEND}{more}"));
            let back =
                format!("{}/?state={}&scope={scopes}&code=4%2Fa", field("redirect_uri="), field("state="));
            return Reply::bytes(302, "").header("Location", back);
        }
        let form = String::from_utf8_lossy(&request.body);
        if !form.starts_with("code=4%2Fa&") && !form.contains("refresh_token=canary-r") {
            return Reply::json(400, json!({"error": "invalid_grant", "error_description": "canary-client"}));
        }
        Reply::json(200, json!({"access_token": "canary-a", "refresh_token": "canary-r", "expires_in": 3599}))
    });
    let client = json!({
        "client_id": "id", "client_secret": "canary-client",
        "auth_uri": format!("{base}/auth"), "token_uri": format!("{base}/token"),
    });
    office.write("../credentials.json", json!({"installed": client}).to_string());
    base
}

fn browser() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build().into()
}

/// Starts `connect gmail`, consents, and returns the address that the browser is sent back to.
fn consent(office: &Office, arguments: &str) -> (Child, String) {
    let (mut child, mut line) = (start(office, &format!("connect gmail --json {arguments}")), String::new());
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let invitation: Value = serde_json::from_str(&line).unwrap();
    let reply = browser().get(invitation["url"].as_str().unwrap()).call().unwrap();
    (child, reply.headers()["location"].to_str().unwrap().to_string())
}

fn paste(office: &Office, edit: impl Fn(&str) -> String) -> Ran {
    let (child, back) = consent(office, "--credentials credentials.json");
    writeln!(child.stdin.as_ref().unwrap(), "{}", edit(&back)).unwrap();
    finish(child)
}

#[test]
fn consent_comes_back_by_paste_or_by_redirect_and_only_with_its_state() {
    let office = office();
    office.shell("for name in watcher-gmail post-approved; do ln -sf \"$(command -v $name)\" bin; done");
    office.write(STORED, format!("GMAIL_API_BASE={}", serve_google(&office, format!("{READ}+{SEND}"))));
    paste(&office, |back| format!("{}\n{back}", back.replace("state=", "state=0")))
        .exits(0)
        .says("not the address")
        .says("seven days");
    let token: Value = serde_json::from_str(&stored(&office)["GMAIL_TOKEN_JSON"]).unwrap();
    assert_eq!((&token["refresh_token"], &token["scopes"]), (&json!("canary-r"), &json!([READ, SEND])));
    assert!(token["expiry"].as_str().unwrap().ends_with('Z'));

    // The client was kept, so no file is needed.
    let (mut child, back) = consent(&office, "--name sales");
    drop(child.stdin.take());
    assert_eq!(browser().get(back.replace("state=", "state=0")).call().unwrap().status(), 400);
    assert_eq!(browser().get(back).call().unwrap().status(), 200);
    finish(child).exits(0);
    assert_eq!(stored(&office)["MAILBOX_SALES_GMAIL_OAUTH_ENABLED"], "true");
    employee(&office, "doctor --mailbox sales", "").exits(0).says("may send as jo@gmail.test");
}

#[test]
fn a_refused_or_partial_consent_says_what_to_do() {
    let office = office();
    serve_google(&office, SEND.into());
    paste(&office, |back| back.replace("code=4%2Fa", "error=access_denied")).exits(1).says("access_denied");
    paste(&office, |back| format!("{back}b")).exits(1).says("refused the code");
    paste(&office, str::to_string).exits(1).says("may not read");
    assert!(!office.has(STORED));
    serve_google(&office, READ.into());
    paste(&office, str::to_string).exits(0).says("no right to send");
}

#[test]
fn google_files_are_judged_without_being_quoted() {
    let office = office();
    employee(&office, "connect gmail", "").exits(2).says("1. Make a project").says("connect imap");
    let mut token = json!({"refresh_token": "canary", "client_id": "id", "client_secret": "canary"});
    let cleartext = json!({"client_id": "id", "client_secret": "canary", "token_uri": "http://bakery.test"});
    for (flag, content, advice) in [
        ("--credentials", json!({"installed": "canary"}), "Desktop app"),
        ("--credentials", token.clone(), "--token"),
        ("--credentials", json!({"installed": cleartext}), "token_uri"),
        ("--token", json!("canary"), "no token.json"),
    ] {
        office.write("../file.json", content.to_string());
        employee(&office, &format!("connect gmail --dry-run {flag} file.json"), "").exits(2).says(advice);
    }
    token["scopes"] = json!([READ]);
    office.write("../file.json", format!("{token:#}"));
    employee(&office, "connect gmail --token file.json", "").exits(0).says("Connected jo@bakery.test");
    office.write(STORED, office.read(STORED).replace("jo@", "old@"));
    employee(&office, "connect gmail --token file.json", "").exits(2).says("--replace");
}

#[test]
fn the_doctor_lists_every_fault_with_its_remedy() {
    let mut office = office();
    office.set("EMPLOYEE_SEARCH_MODEL", office.path("../model").display());
    employee(&office, "doctor", "").exits(0).says("All is well");
    office.write("../model/vocab.txt", "cut");
    office.ok("employee pause");
    office.write("Company_Handbook.md", "---\n[\n---\n");
    office.write(STORED, "");
    fs::set_permissions(office.path(STORED), fs::Permissions::from_mode(0o644)).unwrap();
    office.write("../bin/watcher-imap.says", "echo 'IMAP_PORT must be a number' >&2; exit 2");
    office.remove("../bin/agent");
    let ran = employee(&office, "doctor --json", "").exits(1).says("chmod 600").says("IMAP_PORT must be");
    let failed = ran.json().into_iter().filter(|check| check["ok"] == false);
    let failed: Value = failed.map(|check| check["what"].clone()).collect();
    assert_eq!(failed, json!(["Handbook", "Sending", "Settings", "Search", "watcher-imap", "agent"]));
    employee(&office, "doctor --vault nowhere", "").exits(1).says("employee init").says("signed in");
}

#[test]
fn the_calendars_scope_is_asked_for_and_kept_on_request() {
    let office = office();
    office.shell("for name in watcher-gmail post-approved; do ln -sf \"$(command -v $name)\" bin; done");
    office.write(
        STORED,
        format!("GMAIL_API_BASE={}", serve_google(&office, format!("{READ}+{SEND}+{EVENTS}"))),
    );
    let (child, back) = consent(&office, "--credentials credentials.json --calendar");
    browser().get(back).call().unwrap();
    finish(child).exits(0);
    let token: Value = serde_json::from_str(&stored(&office)["GMAIL_TOKEN_JSON"]).unwrap();
    assert_eq!(token["scopes"], json!([READ, SEND, EVENTS]));
}
