//! Every address. No GET changes anything.

use crate::app::App;
use crate::exchange::{Request, Response};
use crate::{acts, api, chat, pages};
use runner::Result;
use serde_json::json;
use vault_core::Fault;

pub fn answer(app: &App, request: &Request) -> Response {
    if let Some(refusal) = app.door.foreign(request) {
        return refusal;
    }
    let is_admitted = app.door.admits(request);
    // Strangers are counted apart, so that their flood cannot lock the owner out.
    if let Some(refusal) = if is_admitted { &app.door.requests } else { &app.door.strangers }.count() {
        return refusal;
    }
    let answer = match open(app, request, is_admitted) {
        Some(answer) => answer,
        None if is_admitted => private(app, request),
        None if request.is_from_a_browser() => {
            pages::render(app, "signin", json!({})).map(|page| page.status(401))
        }
        None => Ok(Response::refusal(401, "Send EMPLOYEE_WEB_TOKEN as a bearer token.")
            .header("www-authenticate", "Bearer")),
    };
    answer.unwrap_or_else(|error| {
        let status = if error.fault == Fault::Failed { 409 } else { 503 };
        let page = request.is_from_a_browser().then(|| {
            pages::render(app, "message", json!({"title": "That did not work", "text": error.to_string()}))
        });
        page.and_then(Result::ok)
            .map_or_else(|| Response::refusal(status, &error), |page| page.status(status))
    })
}

fn open(app: &App, request: &Request, is_admitted: bool) -> Option<Result<Response>> {
    Some(match (&*request.method, &*request.path) {
        ("GET" | "HEAD", "/health") => api::health(app),
        ("GET", "/") if request.is_from_a_browser() && is_admitted => Ok(Response::redirect("/queue", &[])),
        ("GET", "/") if request.is_from_a_browser() => pages::render(app, "signin", json!({})),
        ("GET" | "HEAD", "/") => Ok(api::service()),
        ("GET", "/console.css") => Ok(Response::new("text/css", include_str!("../assets/console.css"))),
        ("GET", "/icon.svg") => Ok(Response::new("image/svg+xml", include_str!("../assets/icon.svg"))),
        ("GET" | "POST", "/signin") => app.door.sign_in(request).map_or_else(
            || {
                pages::render(app, "signin", json!({"failed": !request.field("token").is_empty()}))
                    .map(|page| page.status(401))
            },
            Ok,
        ),
        _ => return None,
    })
}

fn private(app: &App, request: &Request) -> Result<Response> {
    match (&*request.method, &*request.path) {
        ("GET", "/console.js") => Ok(Response::new("text/javascript", include_str!("../assets/console.js"))),
        ("GET", "/openapi.json") => {
            Ok(Response::new("application/json", include_str!("../assets/openapi.json")))
        }
        ("GET", "/queue") => crate::desk::page(app, request),
        ("GET", "/overview") => pages::overview(app),
        ("GET", "/briefings") => pages::briefings(app, request),
        ("GET", "/search") => pages::search(app, request),
        ("GET", "/note") => pages::note(app, request),
        ("GET", "/trace") => pages::trace(app, request),
        ("GET", "/filed") => pages::filed(app, request),
        ("GET", "/chat") => chat::page(app),
        ("POST", "/decide") => acts::decide(app, request),
        ("POST", "/task") => acts::add_task(app, request),
        ("POST", "/bring-back") => acts::bring_back(app, request),
        ("POST", "/chat" | "/api/chat" | "/api/vault/reason")
            if let Some(refusal) = app.door.questions.count() =>
        {
            Ok(refusal)
        }
        ("POST", "/chat") => chat::from_page(app, request),
        ("POST", "/api/chat") => chat::from_program(app, request),
        ("POST", "/api/vault/reason") => api::reason(app, request),
        ("GET", "/api/vault/status") => api::status(app),
        ("GET", "/api/vault/triage") => api::triage(app),
        ("GET", "/api/vault/needs-action") => api::needs_action(app),
        ("GET", path) if let Some(id) = path.strip_prefix("/api/conversations/") => chat::history(app, id),
        _ if request.is_from_a_browser() => pages::missing(app),
        _ => Ok(Response::refusal(404, "Not Found")),
    }
}
