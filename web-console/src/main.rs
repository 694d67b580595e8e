mod acts;
mod api;
mod app;
mod chat;
mod desk;
mod door;
mod exchange;
mod markdown;
mod pages;
mod queue;
mod routes;

use app::App;
use runner::{Context, Error, Program, Result};
use serde_json::json;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

/// Serve the owner's page and the HTTP API, until stopped
#[derive(clap::Parser)]
struct WebConsole {
    /// [default: EMPLOYEE_WEB_LISTEN, else 127.0.0.1:8000]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

impl Program for WebConsole {
    const COMPONENT: &str = "WebConsole";
    const SECRETS: &[&str] = &[door::TOKEN];

    fn run(self, context: &Context) -> Result<()> {
        let wanted = self
            .listen
            .as_deref()
            .or(context.settings.get("EMPLOYEE_WEB_LISTEN"))
            .unwrap_or("127.0.0.1:8000");
        let cannot = |error| {
            Error::usage(format!(
                "cannot listen on {wanted}: {error}. Give --listen another, such as 127.0.0.1:8001."
            ))
        };
        let listener = TcpListener::bind(wanted).map_err(cannot)?;
        let address = listener.local_addr().map_err(cannot)?;
        let app = Arc::new(App::new(context, address)?);
        announce(context, &app, address);
        let warming = app.clone();
        std::thread::spawn(move || warming.warm_up());
        let serve = async {
            listener.set_nonblocking(true)?;
            let router = axum::Router::new().fallback(exchange::serve).with_state(app);
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        };
        tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(16)
            .enable_all()
            .build()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(cannot)
    }
}

fn announce(context: &Context, app: &App, address: SocketAddr) {
    let host = if address.ip().is_unspecified() {
        format!("127.0.0.1:{}", address.port())
    } else {
        address.to_string()
    };
    // What a supervised program prints ends up in a log.
    let path =
        if std::env::var_os(runner::SUPERVISED).is_some() { "/signin".into() } else { app.door.link() };
    let url = format!("http://{host}{path}");
    context
        .report
        .fact(format_args!("Open {url}"), || json!({"event": "listening", "url": url, "reference": url}));
    context.report.flush();
}

fn main() -> std::process::ExitCode {
    runner::main::<WebConsole>()
}
