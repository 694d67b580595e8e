//! What lies where in a vault.

use crate::{Error, Result};
use std::fmt;
use std::path::PathBuf;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Folder {
    Inbox,
    NeedsAction,
    Plans,
    Pending,
    Approved,
    Rejected,
    Done,
    Attachments,
    Quarantine,
    Logs,
}

impl Folder {
    pub const ALL: [Self; 10] = {
        use Folder::*;
        [Inbox, NeedsAction, Plans, Pending, Approved, Rejected, Done, Attachments, Quarantine, Logs]
    };

    /// Where a draft or a review note can be.
    pub const DECISIONS: [Self; 4] = [Self::Done, Self::Approved, Self::Pending, Self::Rejected];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inbox => "Inbox",
            Self::NeedsAction => "Needs_Action",
            Self::Plans => "Plans",
            Self::Pending => "Pending_Approval",
            Self::Approved => "Approved",
            Self::Rejected => "Rejected",
            Self::Done => "Done",
            Self::Attachments => "Attachments",
            Self::Quarantine => "Quarantine",
            Self::Logs => "Logs",
        }
    }

    /// The path of `name` in this folder, relative to the vault.
    pub fn file(self, name: &str) -> String {
        [self.name(), "/", name].concat()
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/", self.name())
    }
}

pub(crate) const MARKER: &str = "Logs/vault.json";
pub(crate) const APPROVALS: &str = "Logs/approvals";
pub(crate) const CLAIMS: &str = "Logs/sender";
pub const PROMPTS: &str = "Logs/prompts";
pub(crate) const SEEN: &str = "Logs/seen";
pub(crate) const RETIRED: &str = "Logs/retired";
pub const ARCHIVE: &str = "Archive";
pub(crate) const REMINDERS: &str = "Logs/reminders";
/// A file for each machine but the first, so that finding their logs needs no listing of `Logs/`.
pub(crate) const MACHINES: &str = "Logs/machines";
/// An older vault's records. They are no machine's logs, so no chain is looked for in them.
pub(crate) const IMPORTED: &str = "Logs/imported";
pub(crate) const SHARED_LOG_FOLDERS: [&str; 8] =
    [APPROVALS, CLAIMS, PROMPTS, SEEN, RETIRED, REMINDERS, MACHINES, IMPORTED];

/// The name of a computer that works on the vault. It is safe as a folder name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Machine(String);

impl Machine {
    pub fn new(name: &str) -> Result<Self> {
        let plain = name.starts_with(char::is_alphanumeric)
            && name.len() <= 64
            && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if !plain || SHARED_LOG_FOLDERS.contains(&&*Folder::Logs.file(&name.to_lowercase())) {
            return Err(Error::usage(format!(
                "{name:?} cannot name a machine (EMPLOYEE_MACHINE). Use letters, digits and hyphens, such as laptop."
            )));
        }
        Ok(Self(name.to_string()))
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    /// The workflow's machine, which starts from a fresh checkout every time.
    pub fn is_cloud(&self) -> bool {
        self.0 == "cloud"
    }

    /// Temporary files stay apart by machine, because some sync tools copy dot folders.
    pub(crate) fn staging(&self) -> PathBuf {
        [".employee", &self.0].iter().collect()
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
