use super::{Channel, Draft, GAP, Header, Status, front_matter};
use crate::{Folder, Found, Result, Vault, names};
use serde_json::json;

/// A note in a queue folder, as the owner and the sender see it.
pub struct Item {
    pub name: String,
    pub text: String,
    pub header: Header,
    pub kind: Kind,
}

pub enum Kind {
    /// A note with no action. Nothing is ever sent from one.
    Review,
    Draft(Box<Draft>),
    /// It cannot be told what would be sent, for this reason.
    Unreadable(String),
}

impl Item {
    pub fn parse(name: &str, text: String) -> Self {
        let (header, kind) = match Self::read(names::stem(name), &text) {
            Ok(read) => read,
            Err(why) => (Header::default(), Kind::Unreadable(why)),
        };
        Self { name: name.to_string(), text, header, kind }
    }

    fn read(stem: &str, text: &str) -> Result<(Header, Kind), String> {
        let kind =
            |draft: Result<Draft, String>| draft.map(Box::new).map_or_else(Kind::Unreadable, Kind::Draft);
        let is_marker = |line: &str| ["<<<<<<<", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
        let (yaml, body) = front_matter::split(text);
        let header = yaml.map(|yaml| {
            front_matter::check_spelling(yaml, Header::TYPED)
                .and_then(|()| front_matter::parse::<Header>(yaml))
        });
        let is_plain_post =
            yaml.is_none() && stem.to_lowercase().starts_with(&Channel::LinkedIn.draft_prefix());
        match header {
            Some(Ok(header)) if !header.has_action() => Ok((header, Kind::Review)),
            _ if text.lines().any(is_marker) => {
                Err("It holds git conflict markers. Keep one version.".into())
            }
            Some(Err(why)) => Err(format!("Its properties cannot be read: {why}. Mend them.")),
            Some(Ok(header)) => {
                let draft = kind(Draft::parse(stem, &header, body));
                Ok((header, draft))
            }
            None if is_plain_post => Ok((Header::default(), kind(Draft::plain_post(stem, text)))),
            None if stem.contains("_draft_") || front_matter::keys(text).any(|key| key == "action") => {
                Err("It has no properties. Put `action` and `to` between two --- lines at the very top."
                    .into())
            }
            None => Ok((Header::default(), Kind::Review)),
        }
    }

    /// `None` if the note has gone.
    pub fn load(vault: &Vault, folder: Folder, name: &str) -> Result<Option<Self>> {
        Ok(Self::find(vault, folder, name)?.map(|(item, _)| item))
    }

    pub(crate) fn find(vault: &Vault, folder: Folder, name: &str) -> Result<Option<(Self, Found)>> {
        let Some((found, text)) = vault.find_note(&folder.file(name))? else { return Ok(None) };
        let item = text.map(|text| Self::parse(name, text)).unwrap_or_else(|why| Self {
            kind: Kind::Unreadable(format!("It cannot be read: {why}.")),
            ..Self::parse(name, String::new())
        });
        Ok(Some((item, found)))
    }

    pub fn draft(&self) -> Option<&Draft> {
        if let Kind::Draft(draft) = &self.kind { Some(draft) } else { None }
    }

    /// A review note's draft, if just one waits.
    pub fn only_draft(&self, vault: &Vault) -> Result<Option<Self>> {
        let [link] = &self.header.drafts[..] else { return Ok(None) };
        Self::load(vault, Folder::Pending, &names::of_link(link))
    }

    pub fn body(&self) -> &str {
        front_matter::split(&self.text).1
    }

    pub fn status(&self) -> Status {
        self.header.status.unwrap_or(Status::Pending)
    }

    /// Why this cannot be sent until it is edited.
    pub fn flaw(&self) -> Option<String> {
        match &self.kind {
            Kind::Review => None,
            Kind::Draft(draft) => draft.action.flaw(),
            Kind::Unreadable(why) => Some(why.clone()),
        }
    }

    /// Why a draft may not be the one that the owner means to send.
    pub(crate) fn doubt(&self, vault: &Vault) -> Option<String> {
        let exists = |name: &str| Folder::DECISIONS.iter().any(|folder| vault.has(&folder.file(name)));
        (self.draft().is_some() && names::is_copy(&self.name, exists))
            .then(|| "It looks like a sync tool's copy of another draft. Send only one of them.".to_string())
    }

    /// An event is drafted with the reply that agrees to it, under the same name.
    pub(crate) fn lost_partner(&self, vault: &Vault) -> Option<String> {
        use Channel::{Calendar, Email, WhatsApp};
        let (partners, warning): (&[_], _) = match self.draft()?.action.channel() {
            Calendar => (&[Email, WhatsApp], "You rejected the reply that agrees to this time."),
            _ => (&[Calendar], "You rejected the event that this reply agrees to."),
        };
        let (_, name) = self.name.split_once("_draft_")?;
        let is_rejected =
            |partner: &Channel| vault.has(&Folder::Rejected.file(&(partner.draft_prefix() + name)));
        partners.iter().any(is_rejected).then(|| warning.into())
    }

    /// Everything that the owner should know before approving.
    pub fn warnings(&self, vault: &Vault) -> Vec<String> {
        let mut warnings = self.header.warnings.clone();
        warnings.retain(|warning| !warning.starts_with("It has a gap") || self.body().contains(GAP));
        for live in self.flaw().into_iter().chain(self.doubt(vault)).chain(self.lost_partner(vault)) {
            if !warnings.iter().any(|known| known.ends_with(&live)) {
                warnings.push(live);
            }
        }
        warnings
    }

    /// This note with properties changed, and with what its name alone used to say written into it.
    pub(crate) fn amended(&self, changes: &impl serde::Serialize) -> String {
        let mut text = self.text.trim_start().to_string();
        if let Some(draft) = self.draft().filter(|_| self.header.id.is_none()) {
            text = front_matter::amend(&text, &json!({"action": draft.action.channel(), "id": draft.id}));
        }
        front_matter::amend(&text, changes)
    }
}
