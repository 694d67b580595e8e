//! What each page shows. The templates escape everything.

use crate::app::App;
use crate::exchange::{Request, Response};
use crate::markdown;
use chrono::Days;
use minijinja::{AutoEscape, Environment};
use overview::{Activity, Due, Part};
use runner::{Error, Result, printable, run_sibling};
use serde_json::{Value, json};
use vault_core::notes::{Item, front_matter};
use vault_core::{names, text};

pub const SHOWN_CHARS: usize = 20_000;
const CHART_DAYS: u64 = 14;

pub fn templates() -> Environment<'static> {
    macro_rules! pages {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("../pages/", $name, ".html")))),*] };
    }
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    for (name, source) in
        pages!("base", "signin", "message", "queue", "overview", "note", "search", "trace", "filed", "chat")
    {
        templates.add_template(name, source).expect("the pages are fixed");
    }
    templates
}

pub fn render(app: &App, page: &str, mut facts: Value) -> Result<Response> {
    facts["page"] = page.into();
    let html = app
        .templates
        .get_template(page)
        .and_then(|template| template.render(minijinja::value::Serde(&facts)));
    // What would reorder the words on the screen is shown instead.
    html.map(|html| Response::new("text/html", printable(&html)))
        .map_err(|error| Error::later(format!("The page could not be drawn: {error}.")))
}

pub fn missing(app: &App) -> Result<Response> {
    render(
        app,
        "message",
        json!({"title": "Nothing here", "text": "There is no such page or note. It may have moved on."}),
    )
    .map(|page| page.status(404))
}

pub fn overview(app: &App) -> Result<Response> {
    let (vault, clock, queue) = (&app.vault, app.clock()?, app.queue.read(&app.vault)?);
    let first = clock.today() - Days::new(CHART_DAYS - 1);
    let activity = Activity::since(vault, clock, clock.start(first))?;
    let by_day = activity.by_day(clock, clock.start(first));
    let day = |day: chrono::NaiveDate| {
        let (handled, sent) = by_day.get(&day).map_or((0, 0), |counts| (counts.handled, counts.sent));
        json!({"label": day.format("%-d").to_string(), "date": day.format("%-d %B").to_string(), "handled": handled, "sent": sent})
    };
    let part = |part: Part| json!({"name": part.name, "trouble": part.trouble(clock), "last": part.last_success.map(|time| clock.roughly(time))});
    let sent = |sent: &overview::Sent| {
        let item: Item = sent.item(vault)?;
        Some(
            json!({"name": item.name, "title": text::line(overview::title(&item), 80), "at": clock.show(sent.at)}),
        )
    };
    let due = |due: Due| json!({"day": due.day.format("%a %-d %b").to_string(), "what": text::line(&due.what, 80), "path": due.path});
    let (week, mut newest) =
        (activity.counts(clock.start(clock.today() - Days::new(6))..), activity.sent(..));
    newest.sort_by_key(|sent| std::cmp::Reverse(sent.at));
    let facts = json!({
        "total": queue.len(), "handled": week.handled, "noise": week.noise, "sent_count": week.sent, "spend": format!("{:.2}", week.spend.cost_usd),
        "days": first.iter_days().take(CHART_DAYS as usize).map(day).collect::<Vec<_>>(),
        "peak": by_day.values().map(|counts| counts.handled.max(counts.sent)).max().unwrap_or(0).max(1),
        "parts": Part::all(vault, &app.settings, clock)?.into_iter().map(part).collect::<Vec<_>>(),
        "routes": app.settings.routes()?.iter().map(|(route, mode)| (route.to_string(), mode.name())).collect::<Vec<_>>(),
        "sent": newest.iter().take(8).filter_map(sent).collect::<Vec<_>>(),
        "due": Due::soon(vault, clock, &queue)?.into_iter().take(8).map(due).collect::<Vec<_>>(),
    });
    render(app, "overview", facts)
}

/// A visible note inside the vault. No link is followed out of it.
pub fn read(app: &App, path: &str) -> Option<String> {
    let Ok(real) = app.vault.path(path).canonicalize() else { return archive::note(&app.vault, path) };
    let inside = real
        .strip_prefix(app.vault.root())
        .ok()?
        .to_str()
        .filter(|inside| !inside.split(['/', '\\']).any(|part| part.starts_with('.')))?;
    let is_text = [".md", ".txt"].contains(&&*names::split_extension(inside).1.to_lowercase())
        && real.metadata().ok()?.len() <= text::MAX_NOTE_BYTES;
    Some(text::decode(&app.vault.read(inside).ok()?.filter(|_| is_text)?).ok()?.into())
}

/// Like Obsidian, it finds a note by its name alone.
pub fn note(app: &App, request: &Request) -> Result<Response> {
    let wanted = request.field("path");
    let places = ["", "Pending_Approval/", "Approved/", "Done/", "Rejected/", "Plans/", "Needs_Action/"];
    let mut paths =
        places.into_iter().flat_map(|place| [format!("{place}{wanted}"), format!("{place}{wanted}.md")]);
    let Some((path, note)) = paths.find_map(|path| read(app, &path).map(|note| (path, note))) else {
        return missing(app);
    };
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let has_story = ["Pending_Approval", "Approved", "Done", "Rejected", "Plans"].contains(&folder);
    let facts = json!({
        "title": names::stem(name), "folder": folder, "properties": front_matter::split(&note).0, "html": markdown::html(text::head(&note, 10 * SHOWN_CHARS)),
        "trace": has_story.then_some(name), "waits": (folder == "Pending_Approval").then_some(name),
    });
    render(app, "note", facts)
}

pub fn briefings(app: &App, request: &Request) -> Result<Response> {
    let mut all = app.vault.list("Briefings")?;
    all.retain(|name| names::is_note(name));
    let shown = all.iter().find(|name| *name == request.field("name")).or(all.last());
    let html =
        shown.and_then(|name| read(app, &format!("Briefings/{name}"))).map(|note| markdown::html(&note));
    render(
        app,
        "note",
        json!({"title": "Briefings", "section": "briefings", "html": html, "current": shown, "briefings": all.iter().rev().take(12).collect::<Vec<_>>()}),
    )
}

pub fn search(app: &App, request: &Request) -> Result<Response> {
    let hit = |passage: search::Passage| {
        let (folder, name) = passage.note.rsplit_once('/').unwrap_or(("", &passage.note));
        json!({"path": passage.note, "folder": folder.replace('_', " "), "title": names::task_of(name), "text": passage.text})
    };
    let query = request.field("q").trim();
    let found = if query.is_empty() { Vec::new() } else { app.notes.find(query, 30)? };
    render(app, "search", json!({"query": query, "hits": found.into_iter().map(hit).collect::<Vec<_>>()}))
}

pub fn trace(app: &App, request: &Request) -> Result<Response> {
    let told = run_sibling(&app.vault, "evidence-pack", &["trace", "--", request.field("name")])?;
    let (events, parts): (Vec<_>, Vec<_>) = told.into_iter().partition(|object| object["ts"].is_string());
    render(
        app,
        "trace",
        json!({"name": names::task_of(request.field("name")), "parts": parts, "events": events}),
    )
}

pub fn filed(app: &App, request: &Request) -> Result<Response> {
    let filed: Vec<Value> =
        run_sibling(&app.vault, "employee", &["filed"])?.into_iter().rev().take(200).collect();
    render(app, "filed", json!({"filed": filed, "told": request.field("told")}))
}
