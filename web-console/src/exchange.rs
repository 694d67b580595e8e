//! A whole request in and a whole response out, so that everything else is plain blocking code.

use crate::app::App;
use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::{self, HeaderMap, StatusCode};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use url::form_urlencoded;

const MAX_BODY_BYTES: usize = 1 << 20;
const BODY_PATIENCE: Duration = Duration::from_secs(30);
const GUARDS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Request {
    pub method: String,
    pub path: String,
    headers: HeaderMap,
    /// From the query of a GET, or the form of a POST.
    fields: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", |value| value)
    }

    pub fn is_from_a_browser(&self) -> bool {
        self.header("accept").contains("text/html") && !self.path.starts_with("/api/")
    }
}

pub struct Response {
    pub status: u16,
    headers: Vec<(&'static str, String)>,
    body: String,
}

impl Response {
    pub fn new(kind: &str, body: impl Into<String>) -> Self {
        Self {
            status: 200,
            headers: vec![("content-type", format!("{kind}; charset=utf-8"))],
            body: body.into(),
        }
    }

    pub fn json(body: Value) -> Self {
        Self::new("application/json", body.to_string())
    }

    pub fn refusal(status: u16, detail: impl ToString) -> Self {
        Self::json(json!({"detail": detail.to_string()})).status(status)
    }

    pub fn redirect(path: &str, query: &[(&str, &str)]) -> Self {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        Self::new("text/plain", "")
            .status(303)
            .header("location", format!("{path}?{query}").trim_end_matches('?'))
    }

    pub fn status(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

pub async fn serve(State(app): State<Arc<App>>, request: http::Request<Body>) -> http::Response<Body> {
    let (head, body) = request.into_parts();
    let response = match tokio::time::timeout(BODY_PATIENCE, to_bytes(body, MAX_BODY_BYTES)).await {
        Ok(Ok(body)) => {
            let encoded = if head.method == http::Method::POST {
                &body
            } else {
                head.uri.query().unwrap_or_default().as_bytes()
            };
            let fields = form_urlencoded::parse(encoded).into_owned().take(100).collect();
            let request = Request {
                method: head.method.to_string(),
                path: head.uri.path().into(),
                headers: head.headers,
                fields,
                body: body.into(),
            };
            let answer = tokio::task::spawn_blocking(move || crate::routes::answer(&app, &request));
            answer.await.unwrap_or_else(|_| Response::refusal(500, "The request failed."))
        }
        Ok(Err(_)) => {
            Response::refusal(413, "The request is larger than 1 MiB.").header("connection", "close")
        }
        Err(_) => Response::refusal(408, "The request did not arrive in time."),
    };
    let headers = response.headers.iter().map(|(name, value)| (*name, &**value)).chain(GUARDS);
    let builder =
        headers.fold(http::Response::builder(), |builder, (name, value)| builder.header(name, value));
    builder
        .status(StatusCode::from_u16(response.status).unwrap_or_default())
        .body(response.body.into())
        .unwrap_or_default()
}
