//! `employee connect`: ask, have the programs that will use the answers test them, and only then store them.

mod assistant;
pub mod check;
mod gmail;
mod imap;
mod linkedin;
mod mailbox;
pub mod model;
mod redirect;
pub mod search;
pub mod store;
mod telegram;
mod whatsapp;

pub use gmail::CLIENT as GOOGLE_CLIENT;
pub use imap::{Imap, Server, address};
pub use linkedin::SECRET as LINKEDIN_SECRET;

use runner::{Context, Result};

#[derive(clap::Subcommand)]
pub enum Service {
    /// A Google mailbox, through Google's consent page. It needs an app of your own at Google
    Gmail(gmail::Gmail),
    /// Your LinkedIn profile, for posts. It needs an app of your own at LinkedIn
    Linkedin(linkedin::LinkedIn),
    /// Any mailbox, with its password. With an app password, this is also the quick way into Gmail
    Imap(imap::Imap),
    /// A WhatsApp business number, through Meta's Cloud API. It needs an app at Meta and a public address
    Whatsapp(whatsapp::WhatsApp),
    /// A Telegram bot of your own, to approve from your phone
    Telegram,
    /// A language model to draft with. A script pipes the key in as one line
    Model {
        /// openai, anthropic, local (Ollama or llama.cpp), or the command claude or qwen
        #[arg(value_parser = model::engine)]
        engine: Option<runner::Provider>,
    },
    /// A small model (23 MiB, fetched once) that finds the notes in Knowledge/ by their meaning
    Search,
    /// Claude Code: the MCP server for this vault, and four skills
    Claude,
    /// Qwen Code: the MCP server for this vault, and four skills
    Qwen,
}

impl Service {
    pub fn connect(self, context: &Context) -> Result<()> {
        match self {
            Self::Gmail(gmail) => gmail.connect(context),
            Self::Linkedin(linkedin) => linkedin.connect(context),
            Self::Imap(imap) => imap.connect(context),
            Self::Whatsapp(whatsapp) => whatsapp.connect(context),
            Self::Telegram => telegram::connect(context),
            Self::Model { engine } => {
                model::connect(context, engine)?;
                if search::is_wanted(context) { search::connect(context) } else { Ok(()) }
            }
            Self::Search => search::connect(context),
            Self::Claude => assistant::Assistant::claude()?.connect(context),
            Self::Qwen => assistant::Assistant::qwen()?.connect(context),
        }
    }
}
