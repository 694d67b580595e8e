//! A model's HTTP API, and what its errors mean.

use crate::engine::Failure;
use reqwest::blocking::{Client, RequestBuilder, Response};
use runner::{Endpoint, Error, Result, Secret, Settings};
use serde_json::{Value, json};
use std::io::Read;
use std::time::Duration;

const MAX_RESPONSE_BYTES: u64 = 4 << 20;

pub(crate) struct Api {
    pub url: String,
    client: Client,
    patience: Duration,
    headers: Vec<(&'static str, Secret)>,
    /// The settings to name in an error.
    key: &'static str,
    place: &'static str,
}

impl Api {
    pub fn new(
        settings: &Settings,
        endpoint: Endpoint,
        patience: Duration,
        headers: Vec<(&'static str, Secret)>,
        [key, place]: [&'static str; 2],
    ) -> Result<Self> {
        let mut client = Client::builder().timeout(patience).redirect(reqwest::redirect::Policy::none());
        if endpoint.is_loopback {
            client = client.no_proxy();
        }
        if endpoint.url.starts_with("http:") {
            // Loading the system's certificates is the slowest part of starting.
            client = client.tls_certs_only([]);
        } else if let Some(pem) = settings.private_ca()? {
            let certificates = reqwest::Certificate::from_pem_bundle(&pem);
            client = client
                .tls_certs_merge(certificates.map_err(|_| settings.mistyped("SSL_CERT_FILE", "a PEM file"))?);
        }
        let client = client.build().map_err(|error| {
            Error::usage(format!("cannot start TLS: {}. Check SSL_CERT_FILE.", cause(&error)))
        })?;
        Ok(Self { url: endpoint.url, client, patience, headers, key, place })
    }

    pub fn get(&self, path: &str) -> Result<Value, Failure> {
        self.send(self.client.get(format!("{}{path}", self.url)).timeout(Duration::from_secs(15)))
    }

    pub fn post(&self, path: &str, body: String) -> Result<Value, Failure> {
        self.send(
            self.client
                .post(format!("{}{path}", self.url))
                .header("content-type", "application/json")
                .body(body),
        )
    }

    /// Not every server lists its models, so only a refused key or a dead address counts against it.
    pub fn check(&self, path: &str) -> Result<String, String> {
        match self.get(path) {
            Err(failure)
                if ["HTTP 401", "HTTP 403"].iter().any(|status| failure.cause().starts_with(status)) =>
            {
                Err(format!("the key is refused. Set a new {}", self.key))
            }
            Err(failure) if !failure.cause().starts_with("HTTP") => {
                Err(format!("{}. Check {}", failure.cause(), self.place))
            }
            _ => Ok("it answers".into()),
        }
    }

    fn send(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value.expose()));
        let mut response = request.send().map_err(|error| match error {
            _ if error.is_timeout() => Failure::timeout(self.patience),
            _ if error.is_builder() => {
                Failure::Account(format!("{} holds characters that no key has", self.key))
            }
            _ if error.is_connect() => {
                Failure::Passing(format!("cannot connect to the model: {}", cause(&error)), None)
            }
            _ => Failure::Silence(format!("the connection to the model broke: {}", cause(&error))),
        })?;
        let mut body = Vec::new();
        let read = response.by_ref().take(MAX_RESPONSE_BYTES + 1).read_to_end(&mut body);
        read.map_err(|error| Failure::Silence(format!("the model's answer broke off: {}", cause(&error))))?;
        if body.len() as u64 > MAX_RESPONSE_BYTES {
            return Err(Failure::Silence(format!(
                "the model's answer is over {} MiB",
                MAX_RESPONSE_BYTES >> 20
            )));
        }
        let body = serde_json::from_slice(&body)
            .unwrap_or_else(|_| json!({"error": String::from_utf8_lossy(&body)}));
        if response.status().is_success() { Ok(body) } else { Err(self.classify(&response, &body["error"])) }
    }

    fn classify(&self, response: &Response, error: &Value) -> Failure {
        let status = response.status().as_u16();
        let cause = format!("HTTP {status} {}", describe(error));
        let header = |name| response.headers().get(name)?.to_str().ok();
        let wait =
            |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
        let billing = [
            "insufficient_quota",
            "credit_balance_exhausted",
            "billing_not_active",
            "_spend_limit_exceeded",
            "billing_error",
        ];
        let mut codes = ["type", "code"].into_iter().filter_map(|key| error[key].as_str());
        let should_retry = header("x-should-retry").and_then(|value| value.parse().ok());
        match status {
            _ if codes.any(|code| billing.iter().any(|end| code.ends_with(end))) => Failure::Account(cause),
            401..=403 => Failure::Account(format!("{cause} (check {})", self.key)),
            404 => Failure::Account(format!("{cause} (check the model's name and {})", self.place)),
            408 | 409 | 429 | 500.. if should_retry == Some(false) => Failure::Silence(cause),
            _ if should_retry.unwrap_or(matches!(status, 408 | 409 | 429 | 500..)) => {
                Failure::Passing(cause, wait("retry-after-ms", 0.001).or(wait("retry-after", 1.0)))
            }
            _ => Failure::Task(cause),
        }
    }
}

/// An error object's code and message, or the start of an error page.
pub(crate) fn describe(error: &Value) -> String {
    let parts = [&error["code"], &error["type"], &error["message"], error];
    let mut parts: Vec<&str> = parts.into_iter().filter_map(Value::as_str).collect();
    parts.dedup();
    parts.join(": ").split_whitespace().take(60).collect::<Vec<_>>().join(" ")
}

fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}
