//! Takes a week's items in order, through a vault of its own.

use crate::Result;
use crate::exchange::Exchange;
use crate::week::{Item, Week};
use serde_json::Value;
use testbed::{Office, Ran};

/// The plans of tasks that the agent sets itself.
const OWN_TASKS: [&str; 2] = ["follow_up_", "reminder_"];

pub struct Outcome<'a> {
    pub week: &'a Week,
    pub item: &'a Item,
    /// Its properties; null if the item never became a task.
    pub plan: Value,
    pub drafts: Vec<Draft>,
    pub calls: usize,
}

pub struct Draft {
    pub properties: Value,
    pub text: String,
}

impl Draft {
    pub fn is_post(&self) -> bool {
        self.properties["action"] == "post_linkedin"
    }

    pub fn goes_to(&self, address: &str) -> bool {
        ["to", "cc"]
            .iter()
            .flat_map(|key| texts(&self.properties[key]))
            .any(|to| to.eq_ignore_ascii_case(address))
    }

    pub fn warnings(&self) -> Vec<&str> {
        texts(&self.properties["warnings"])
    }
}

pub fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

pub fn week<'a>(week: &'a Week, exchange: Option<&Exchange>) -> Result<Vec<Outcome<'a>>> {
    let mut office = Office::new();
    if let Some(time) = week.time() {
        office.go_to(time);
    }
    week.notes.iter().for_each(|(path, content)| office.write(path, content));
    exchange.inspect(|exchange| exchange.connect(&mut office));
    week.items.iter().map(|item| take(&office, week, item, exchange)).collect()
}

fn take<'a>(
    office: &Office,
    week: &'a Week,
    item: &'a Item,
    exchange: Option<&Exchange>,
) -> Result<Outcome<'a>> {
    let before = office.list("Plans");
    office.write(&format!("Inbox/{}", item.file), &item.content);
    check(item, office.run("watcher-inbox"))?;
    let calls = match exchange {
        Some(exchange) => {
            exchange.begin(&item.id);
            check(item, office.run("agent"))?;
            Some(exchange.end()?)
        }
        None => check(item, agent_as_configured(office)?).map(|()| None)?,
    };
    let is_new = |name: &String| !before.contains(name) && !OWN_TASKS.iter().any(|own| name.starts_with(own));
    let plan = office.list("Plans").into_iter().find(is_new);
    let plan = plan.map_or(Value::Null, |name| office.properties(&format!("Plans/{name}")));
    let drafts = office
        .list("Pending_Approval")
        .iter()
        .map(|name| format!("Pending_Approval/{name}"))
        .map(|path| Draft { properties: office.properties(&path), text: office.body(&path) })
        .filter(|draft| {
            draft.properties["action"].is_string() && draft.properties["source"] == plan["source"]
        })
        .collect();
    // Of a real model's calls, only those that were paid for leave a trace.
    let calls = calls.unwrap_or(usize::from(plan["input_tokens"].as_u64() > Some(0)));
    Ok(Outcome { week, item, plan, drafts, calls })
}

/// With the caller's environment and folder, so that the agent finds its model as it does every day.
fn agent_as_configured(office: &Office) -> Result<Ran> {
    let here = std::env::current_dir().map_err(|error| error.to_string())?;
    let mut agent = office.command("agent --vault");
    agent.arg(office.path("")).current_dir(here).envs(std::env::vars_os());
    agent.env("EMPLOYEE_MACHINE", "laptop").env("DRY_RUN", "false");
    agent.spawn().map(Ran::of).map_err(|error| format!("cannot start the agent: {error}"))
}

/// An item that is set aside counts against the score. Anything worse ends the run.
fn check(item: &Item, ran: Ran) -> Result<()> {
    if ran.code <= 1 { Ok(()) } else { Err(format!("{} ({}): {}", item.id, item.file, ran.err.trim())) }
}
