//! `employee connect whatsapp`: three values from Meta, and an address at which Meta can reach this computer.

use super::store::{Setting, Store};
use super::{check, redirect};
use crate::ask;
use runner::whatsapp::{self, API_BASE, APP_SECRET, NUMBER_ID, TOKEN, VERIFY_TOKEN, WEBHOOK_PATH};
use runner::{Context, Error, Result};
use serde_json::json;
use std::io::IsTerminal;
use url::Url;

const SENDER: &str = "post-approved";
const AT_META: &str = "\
you need an app of your own at Meta:
1. At https://developers.facebook.com/apps, create an app with WhatsApp, and add your business number.
2. WhatsApp > API Setup shows the phone number ID.
3. In Business Settings > System users, make a token that never expires, with whatsapp_business_messaging
   and whatsapp_business_management.
4. App settings > Basic shows the app secret.";

#[derive(clap::Args)]
#[command(
    after_help = "What is missing is asked for. A script pipes in the access token and the app secret, a line each."
)]
pub struct WhatsApp {
    /// Meta's id for your number, not the number itself
    #[arg(long, value_name = "ID", value_parser = number_id)]
    phone_number_id: Option<String>,
    /// The https:// address that leads to this computer's webhook
    #[arg(long, value_name = "URL", value_parser = callback)]
    public_address: Option<String>,
}

impl WhatsApp {
    pub fn connect(self, context: &Context) -> Result<()> {
        let (report, store) = (context.report, Store::find(context)?);
        let (local, file) = (whatsapp::listen_address(&context.settings)?, store.path.to_string_lossy());
        if context.dry_run {
            report.result(
                format_args!("Would ask for WhatsApp's settings, test them, then store them in {file}."),
                || json!({"event": "connected", "channel": "whatsapp", "file": file}),
            );
            return Ok(());
        }
        report.remark(AT_META);
        let id = self
            .phone_number_id
            .map_or_else(|| ask::until("Phone number ID", "--phone-number-id", number_id), Ok)?;
        let (token, app_secret) = (ask::secret("Access token")?, ask::secret("App secret")?);
        report.remark(format!(
            "Meta delivers messages only to a public https:// address with a trusted certificate. Point a tunnel \
             or a reverse proxy at http://{local}, such as `tailscale funnel {}`, and give its address. \
             Choose one that stays the same.",
            local.port()
        ));
        let callback = self
            .public_address
            .map_or_else(|| ask::until("Public address", "--public-address", callback), Ok)?;
        let mut settings: Vec<Setting> = [
            (NUMBER_ID, id),
            (TOKEN, token),
            (APP_SECRET, app_secret),
            ("WHATSAPP_SIMULATED", "false".into()),
        ]
        .map(|(key, value)| (key.to_string(), value))
        .into();
        test(context, &settings)?;
        // Meta already knows a stored one.
        let new_token = store.written(VERIFY_TOKEN)?.is_none().then(redirect::unguessable).transpose()?;
        settings.extend(new_token.clone().map(|token| (VERIFY_TOKEN.to_string(), token)));
        store.save(context, &settings)?;
        // Anything but a terminal may be a log.
        let verify_token = new_token
            .filter(|_| std::io::stdout().is_terminal())
            .unwrap_or(format!("the value of {VERIFY_TOKEN} in that file"));
        report.result(
            format_args!(
                "Connected WhatsApp: approved replies now go out for real. Its settings are in {file}.\n\
                 To bring messages in:\n\
                 1. Start or restart `employee orchestrator`, and the tunnel.\n\
                 2. In your app at Meta, under WhatsApp > Configuration, choose Verify and save with\n   \
                 Callback URL: {callback}\n   \
                 Verify token: {verify_token}\n\
                 3. Subscribe to the `messages` field there, publish the app, and write to your number."
            ),
            || json!({"event": "connected", "channel": "whatsapp", "callback": callback, "file": file}),
        );
        Ok(())
    }
}

fn test(context: &Context, settings: &[Setting]) -> Result<()> {
    let mut sender = check::sibling(context, SENDER, None);
    // A credential goes only to an endpoint from a source as high as its own, here the environment.
    sender.envs(settings.to_vec()).envs(context.settings.get(API_BASE).map(|base| (API_BASE, base)));
    let mut checks = check::start(SENDER, &mut sender)();
    checks.retain(|check| check.what.starts_with("WhatsApp") || check.what == SENDER);
    if check::show(context, &checks) > 0 || checks.is_empty() {
        return Err(Error::failed("nothing was stored. Mend what failed, then run this again."));
    }
    Ok(())
}

fn number_id(written: &str) -> Result<String, String> {
    let is_id = !written.is_empty() && written.bytes().all(|byte| byte.is_ascii_digit());
    is_id
        .then(|| written.to_string())
        .ok_or("Write the digits that API Setup shows as Phone number ID".into())
}

fn callback(written: &str) -> Result<String, String> {
    let url = Url::parse(written).ok().filter(|url| url.scheme() == "https" && url.query().is_none());
    let url = url.ok_or("Write an https:// address, as in https://shop.example.com")?;
    Ok(format!("{}{WEBHOOK_PATH}", url.as_str().trim_end_matches('/').trim_end_matches(WEBHOOK_PATH)))
}
