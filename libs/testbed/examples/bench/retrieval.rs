//! Searching `Knowledge/`. It is timed inside this process, so there is no peak memory to show.

#[path = "../../../search/tests/search/businesses/mod.rs"]
#[allow(dead_code, reason = "nothing is scored here")]
mod businesses;

use crate::measure::{median, settle, time};
use crate::shop;
use businesses::Business;
use search::Knowledge;
use std::fs;
use std::time::{Duration, Instant};
use testbed::Office;
use vault_core::{Machine, Options, Vault};

/// As many as the agent asks for.
const PASSAGES: usize = 6;

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn knowledge(random: &mut fastrand::Rng) {
    let mut office = Office::new();
    let model = office.home().join("model");
    office.set("EMPLOYEE_SEARCH_MODEL", model.display());
    let business = &random.choice(businesses::unseen()).unwrap();
    business.notes.iter().for_each(|(name, text)| office.write(name, text));
    settle(&office);
    measure(&office, business, &model, "built in");
    office.set("SSL_CERT_FILE", std::env::var("SSL_CERT_FILE").unwrap_or_default());
    office.run("employee connect search");
    measure(&office, business, &model, "with the encoder");
}

fn measure(office: &Office, business: &Business, model: &std::path::Path, how: &str) {
    let (machine, cache) = (Machine::new("bench").unwrap(), office.home().join("search"));
    let options = Options { component: "bench", machine, cache: cache.clone(), dry_run: false };
    let vault = Vault::open(&office.path(""), options).unwrap();
    let open = || Knowledge::open(&vault, model).unwrap();
    let cold = median(1, || {
        _ = fs::remove_dir_all(&cache);
        timed(open)
    });
    println!("| Index 1,000 notes, {how} | {} | | | |", time(cold));
    println!("| Open their index, unchanged | {} | | | |", time(median(21, || timed(open))));

    let knowledge = open();
    let mails: Vec<_> = shop::questions(business.questions).map(|(_, mail)| mail).collect();
    let long_mails = mails.chunks(10).map(|some| some.join("\n")).collect();
    for (work, mails) in [("a mail", mails), ("ten mails joined", long_mails)] {
        let search = |mail: &String| median(5, || timed(|| knowledge.passages(mail, PASSAGES).unwrap()));
        let mut times: Vec<_> = mails.iter().map(search).collect();
        times.sort();
        let (usual, slowest) = (times[times.len() / 2], times[times.len() - 1]);
        let verdict = if slowest < Duration::from_millis(10) { "met" } else { "**missed**" };
        println!(
            "| Search them for {work} | {} | | slowest {} | 10 ms each: {verdict} |",
            time(usual),
            time(slowest)
        );
    }
}
