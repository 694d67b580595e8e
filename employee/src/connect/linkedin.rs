//! `employee connect linkedin`: LinkedIn's consent, and the person whom the token is for.

use super::redirect::Redirect;
use super::store::Store;
use crate::ask;
use runner::{Context, Endpoint, Error, Result};
use serde_json::{Value, json};
use url::Url;
use vault_core::{text, time};

pub const SECRET: &str = "LINKEDIN_CLIENT_SECRET";
const STEPS: &str = "Once, at https://www.linkedin.com/developers/apps:\n\
    1. Create an app.\n\
    2. Under Products, add \"Share on LinkedIn\" and \"Sign In with LinkedIn using OpenID Connect\".\n\
    3. Under Auth, add the redirect address below, and copy the client id and secret.";

#[derive(clap::Args)]
pub struct LinkedIn {
    /// Your app's id [also: LINKEDIN_CLIENT_ID]. Its secret is asked for
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// The port of the redirect address that your app lists
    #[arg(long, default_value_t = 8765)]
    port: u16,
}

impl LinkedIn {
    pub fn connect(self, context: &Context) -> Result<()> {
        let (settings, report, store) = (&context.settings, context.report, Store::find(context)?);
        let api = settings.endpoint("LINKEDIN_API_BASE", "https://api.linkedin.com", SECRET)?;
        let sign_in = settings.endpoint("LINKEDIN_API_BASE", "https://www.linkedin.com", SECRET)?;
        let sign_in = if sign_in.url == "https://api.linkedin.com" {
            Endpoint { url: "https://www.linkedin.com".into(), ..sign_in }
        } else {
            sign_in
        };
        let redirect = Redirect::listen_on(self.port)?;
        let known = self.client_id.or(settings.get("LINKEDIN_CLIENT_ID").map(String::from));
        if known.is_none() || context.dry_run {
            report.remark(format!("{STEPS}\n\n    {}\n", redirect.uri));
        }
        if context.dry_run {
            return Ok(());
        }
        let filled = |answer: &str| {
            if answer.is_empty() { Err("It cannot be empty".into()) } else { Ok(answer.to_string()) }
        };
        let id = known.map_or_else(|| ask::until("Client id", "--client-id", filled), Ok)?;
        let secret = settings
            .secret(SECRET)
            .map_or_else(|| ask::secret("Client secret"), |secret| Ok(secret.expose().into()))?;
        let back = redirect.uri.clone();
        let query = [
            ("response_type", "code"),
            ("client_id", &id),
            ("redirect_uri", &back),
            ("scope", "openid profile w_member_social"),
        ];
        let page = Url::parse_with_params(&format!("{}/oauth/v2/authorization", sign_in.url), query)
            .expect("an endpoint is an address");
        let code = redirect.grant(report, page)?.code;

        let form = [
            ("grant_type", "authorization_code"),
            ("code", &code),
            ("redirect_uri", &back),
            ("client_id", &id),
            ("client_secret", &secret),
        ];
        let issued = read(
            net::reader(settings, &sign_in)?
                .post(format!("{}/oauth/v2/accessToken", sign_in.url))
                .send_form(form),
        )?;
        let token = issued["access_token"].as_str().ok_or_else(|| {
            let why = text::line(issued["error"].as_str().unwrap_or("no token"), 60);
            Error::failed(format!("LinkedIn refused the sign-in ({why}). Check the client id, its secret and the redirect address."))
        })?;
        if issued["scope"].as_str().is_some_and(|scopes| !scopes.contains("w_member_social")) {
            return Err(Error::failed(
                "LinkedIn gave no right to post. Add \"Share on LinkedIn\" to the app, and run this again.",
            ));
        }
        let profile = read(
            net::reader(settings, &api)?
                .get(format!("{}/v2/userinfo", api.url))
                .header("Authorization", format!("Bearer {token}"))
                .call(),
        )?;
        let person = profile["sub"].as_str().ok_or_else(|| Error::failed("LinkedIn did not say who you are. Add its OpenID Connect product to the app, and run this again."))?;
        let lifetime = chrono::TimeDelta::seconds(
            issued["expires_in"].as_i64().unwrap_or(60 * 86_400).clamp(0, 400 * 86_400),
        );
        let (urn, expires) =
            (format!("urn:li:person:{person}"), (time::now() + lifetime).date_naive().to_string());
        let values = [
            ("LINKEDIN_CLIENT_ID", &*id),
            (SECRET, &secret),
            ("LINKEDIN_ACCESS_TOKEN", token),
            ("LINKEDIN_PERSON_URN", &urn),
            ("LINKEDIN_EXPIRES", &expires),
            ("LINKEDIN_SIMULATED", "false"),
        ];
        store.save(context, &values.map(|(key, value)| (key.to_string(), value.to_string())))?;
        let name = text::line(profile["name"].as_str().unwrap_or(&urn), 80);
        report.result(
            format_args!(
                "LinkedIn is live, as {name}. The token ends on {expires}; you are warned a week before."
            ),
            || json!({"event": "connected", "person": urn, "expires": expires}),
        );
        Ok(())
    }
}

fn read(sent: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Result<Value> {
    Ok(sent.map_err(|error| net::trouble("LinkedIn", error))?.body_mut().read_json().unwrap_or_default())
}
