//! What holds for every mailbox. The Gmail and Dovecot tests each include this, with their own `Account`.

mod faults;
mod polling;
mod threads;

use super::{Account, WATCHER};
use chrono::{TimeDelta, Utc};
use serde_json::json;
use testbed::model::{Model, answer, completion};
use testbed::samples::mail;
use testbed::smtp::Delivery;
use testbed::{Office, Ran};

pub const QUESTION: &str = "Do you deliver on Sundays?";
const DRAFTS: &str = "Pending_Approval/email_draft_";

/// Where a mail lies, in words that fit every mailbox.
#[derive(Clone, Copy)]
pub enum Place {
    Unread,
    Read,
    Sent,
    Drafts,
    /// The owner wrote to their own address.
    SentToSelf,
}

pub fn open() -> (Office, Account) {
    let mut office = Office::new();
    let account = Account::serve(&mut office);
    (office, account)
}

/// The ids that [`mail`] was given, for every task that waits or was handled.
pub fn taken(office: &Office) -> Vec<String> {
    let ids = |folder: &'static str, start: &str| {
        office.list(&format!("{folder}/{start}")).into_iter().map(move |name| {
            let task = office.properties(&format!("{folder}/{name}"));
            task["message_id"]
                .as_str()
                .unwrap_or("none")
                .split(['<', '@'])
                .nth(1)
                .unwrap_or("none")
                .to_string()
        })
    };
    let mut ids: Vec<String> = ids("Needs_Action", "").chain(ids("Done", "_source_")).collect();
    ids.sort();
    ids
}

#[track_caller]
pub fn pass(office: &Office) -> Ran {
    office.shell(&format!("{WATCHER}; agent"))
}

/// Fills the gaps in every draft, as the owner would, and approves them.
#[track_caller]
pub fn approve(office: &Office) {
    for name in office.list(DRAFTS) {
        office.shell(&format!(
            r"sed -i 's/\[?: [^]]*\]/yes/g' 'vault/Pending_Approval/{name}'; approve '{name}'"
        ));
    }
}

#[track_caller]
pub fn one(deliveries: Vec<Delivery>) -> Delivery {
    assert_eq!(deliveries.len(), 1);
    deliveries[0].clone()
}

pub fn sender(delivery: &Delivery) -> String {
    delivery.message().from().unwrap().first().unwrap().address().unwrap().to_string()
}

/// A later mail in the thread of `q`.
fn follow_up(id: &str, headers: &[&str], body: &str) -> String {
    let thread = ["Subject: Re: Order q", "In-Reply-To: <q@example.test>", "References: <q@example.test>"];
    mail(id, &[&thread, headers].concat(), body)
}

fn owners_reply() -> String {
    follow_up("own", &["From: owner@bakery.test", "To: ada@example.test"], "Yes, until noon.")
}

/// A mail that arrived, and says that it was written, so many days ago.
fn put_old(account: &Account, place: Place, id: &str, days: i64) {
    let then = Utc::now() - TimeDelta::days(days);
    account.put_at(place, then, mail(id, &[&format!("Date: {}", then.to_rfc2822())], QUESTION));
}

impl Account {
    pub fn put(&self, place: Place, mail: impl AsRef<[u8]>) {
        self.put_at(place, Utc::now(), mail);
    }

    pub fn ask(&self, id: &str) {
        self.put(Place::Unread, mail(id, &[], &format!("{QUESTION} It is for order {id}.")));
    }
}
