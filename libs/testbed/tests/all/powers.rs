//! Each program has only the code and the secrets that its job needs.

use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::io::Read;
use testbed::linkedin::{self, LinkedIn};
use testbed::model::{self, Model};
use testbed::samples::{ANNOUNCEMENT, mail_draft};
use testbed::smtp::Smtp;
use testbed::{Office, workspace};

fn metadata() -> Value {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap()
}

/// The names of all the packages that are linked into one.
fn links(metadata: &Value, package: &str) -> BTreeSet<String> {
    let find = |list: &Value, key: &str, value: &Value| {
        list.as_array().unwrap().iter().find(|item| item[key] == *value).unwrap().clone()
    };
    let (mut linked, mut next) =
        (BTreeSet::new(), vec![find(&metadata["packages"], "name", &json!(package))["id"].clone()]);
    while let Some(id) = next.pop() {
        if linked.insert(find(&metadata["packages"], "id", &id)["name"].as_str().unwrap().to_string()) {
            let node = find(&metadata["resolve"]["nodes"], "id", &id);
            let is_linked =
                |dep: &&Value| dep["dep_kinds"].as_array().unwrap().iter().any(|kind| kind["kind"].is_null());
            next.extend(
                node["deps"].as_array().unwrap().iter().filter(is_linked).map(|dep| dep["pkg"].clone()),
            );
        }
    }
    linked
}

#[test]
fn no_program_links_a_power_that_is_not_its_own() {
    let metadata = metadata();
    let network = ["ureq", "reqwest", "hyper", "lettre", "rustls", "tokio", "socket2", "mio"];
    for (package, needed, forbidden) in [
        ("agent", "employee-model", &["employee-connectors", "lettre"][..]),
        ("post-approved", "employee-connectors", &["employee-model", "employee-reader", "reqwest"]),
        ("watcher-calendar", "employee-calendar-client", &["employee-connectors", "employee-model"]),
        ("employee-calendar", "calcard", &network),
        ("approve-telegram", "employee-telegram", &["employee-connectors", "employee-model"]),
        ("mcp-server", "rmcp", &["employee-connectors", "employee-model", "employee-net", "hyper"]),
        ("web-console", "axum", &["employee-connectors", "employee-model"]),
        ("vault-core", "sha2", &network),
        ("approve", "vault-core", &network),
        ("evidence-pack", "vault-core", &network),
    ] {
        let linked = links(&metadata, package);
        assert!(linked.contains(needed), "{package}");
        assert_eq!(forbidden.iter().find(|name| linked.contains(**name)), None, "{package}");
    }
}

#[test]
fn no_secret_reaches_a_file_a_zip_a_help_text_or_an_error() {
    let mut office = Office::new();
    let linkedin = LinkedIn::serve(&mut office);
    Smtp::serve(&mut office);
    Model::serve(&mut office, |_| {
        model::error(400, "invalid_request_error", &format!("Bad key {}", model::KEY))
    });
    linkedin.fail(linkedin::Fault::Refuse(linkedin::error(
        400,
        "BAD",
        &format!("Bad token {}", linkedin::TOKEN),
    )));
    office.write("Inbox/a.md", ANNOUNCEMENT);
    office.write("Approved/mail.md", mail_draft("", "Hello."));
    office.write(".env", "OPENAI_API_KEY=canary-in-the-vault");
    office.write("../broken/.env", "canary-with-no-name");
    let script = "watcher-inbox; agent; approve --all; SMTP_PASS=canary-wrong post-approved; post-approved; approve; \
                  employee status; evidence-pack trace a; evidence-pack --out pack.zip; \
                  for p in employee agent approve post-approved evidence-pack watcher-inbox; do $p --help; done; \
                  LINKEDIN_SIMULATED=canary-misplaced post-approved; cd broken; agent; :";
    let ran = office
        .ok(&format!("sh -c '{script}'"))
        .says("Bad key [secret]")
        .says("Bad token [secret]")
        .says("line 1");
    office.remove(".env");
    let mut places: Vec<(String, Vec<u8>)> = office.tree().into_iter().collect();
    places.push(("output".into(), (ran.out + &ran.err).into_bytes()));
    places.push(("cache".into(), office.shell("find .cache -type f -exec cat -v {} +").out.into_bytes()));
    let mut zip = zip::ZipArchive::new(std::fs::File::open(office.home().join("pack.zip")).unwrap()).unwrap();
    for index in 0..zip.len() {
        let mut bytes = Vec::new();
        zip.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
        places.push((format!("zip entry {index}"), bytes));
    }
    for (place, bytes) in places {
        assert!(!String::from_utf8_lossy(&bytes).contains("canary"), "{place}");
    }
}
