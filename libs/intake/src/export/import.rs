//! The two ways in which an export arrives: named on the command line, or dropped in a folder.

use super::archive::Archive;
use super::tasks::Tasks;
use super::{Export, MAX_BYTES, linkedin, owner, whatsapp};
use crate::Run;
use runner::{Context, Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use vault_core::notes::{DateOrder, Handbook, Source};
use vault_core::text::too_large;
use vault_core::{At, Folder, Found, names, text, time};

#[derive(Default, clap::Args)]
pub struct Import {
    /// Make tasks of what awaits you in this export, or in its zip
    #[arg(long = "import", id = "import", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Make a task of every message in it
    #[arg(long, requires = "import")]
    all: bool,
    /// Your own name in it [default: the handbook's name, else worked out from the export]
    #[arg(long, requires = "import", value_name = "NAME")]
    me: Option<String>,
    /// For dates that do not show it: day_first or month_first [default: the handbook's date_order]
    #[arg(long, requires = "import", value_name = "ORDER", value_parser = |order: &str| DateOrder::try_from(order.to_string()))]
    date_order: Option<DateOrder>,
}

/// A dropped file that may be an export.
pub enum Dropped<'f> {
    Text(&'f str),
    Zip(&'f File),
}

/// An export's text, with where it came from.
struct Opened<'f> {
    source: Source,
    text: String,
    /// Its name in the zip.
    inner_name: String,
    archive: Option<Archive<'f>>,
}

impl<'f> Opened<'f> {
    fn bare(source: Source, text: &str) -> Self {
        Self { source, text: text.to_string(), inner_name: String::new(), archive: None }
    }

    fn zipped(source: Source, file: &'f File) -> Result<Self, String> {
        let mut archive = Archive::open(file)?;
        let inner_name = archive.export(source).ok_or(match source {
            Source::LinkedIn => {
                "the zip holds no messages.csv. Ask LinkedIn for an export that includes messages"
            }
            _ => "the zip holds no chat as a .txt file. Give the zip that WhatsApp's Export chat makes",
        })?;
        let text = text::decode(&archive.read(&inner_name)?)?.into_owned();
        Ok(Self { source, text, inner_name, archive: Some(archive) })
    }

    fn named(source: Source, file: &'f File, bytes: &[u8]) -> Result<Self, String> {
        match bytes {
            [b'P', b'K', 3 | 5, ..] => Self::zipped(source, file),
            _ if bytes.len() as u64 > MAX_BYTES => Err(too_large(MAX_BYTES)),
            _ => Ok(Self::bare(source, &text::decode(bytes)?)),
        }
    }

    fn recognised(name: &str, dropped: &Dropped<'f>) -> Option<Self> {
        let is_export = |source, name: &str, text: &str| match source {
            Source::LinkedIn => linkedin::is_export(text),
            _ => whatsapp::is_export(name, text),
        };
        [Source::WhatsApp, Source::LinkedIn].into_iter().find_map(|source| match *dropped {
            Dropped::Text(text) => is_export(source, name, text).then(|| Self::bare(source, text)),
            Dropped::Zip(file) => {
                Self::zipped(source, file).ok().filter(|zip| is_export(source, &zip.inner_name, &zip.text))
            }
        })
    }
}

impl Import {
    /// `None` unless a file was named.
    pub fn whatsapp(&self, context: &Context) -> Option<Result<()>> {
        Some(self.take(context, Source::WhatsApp, self.file.as_ref()?))
    }

    /// `None` unless a file was named.
    pub fn linkedin(&self, context: &Context) -> Option<Result<()>> {
        Some(self.take(context, Source::LinkedIn, self.file.as_ref()?))
    }

    fn take(&self, context: &Context, source: Source, path: &Path) -> Result<()> {
        let (vault, shown) = (context.vault()?, path.to_string_lossy());
        let (file, mut bytes) = (File::open(path).at("open", path)?, Vec::new());
        (&file).take(MAX_BYTES + 1).read_to_end(&mut bytes).at("read", path)?;
        let refused = |why| Error::failed(format!("{shown} is not imported, because {why}."));
        let opened = Opened::named(source, &file, &bytes).map_err(refused)?;
        let _role = vault.take_role(Folder::Inbox)?;
        let mut run = Run::new(
            &vault,
            context.report,
            if source == Source::LinkedIn { "linkedin" } else { "whatsapp" },
        );
        self.make_tasks(&mut run, &shown, opened)?.map_err(refused)?;
        run.finish()
    }

    /// The inner error says why the export cannot be read; nothing has been made of it then.
    fn make_tasks(&self, run: &mut Run, file: &str, opened: Opened) -> Result<Result<(), String>> {
        let Opened { source, text, inner_name, archive } = opened;
        let handbook = Handbook::load(run.vault)?;
        let (order, name) =
            (self.date_order.or(handbook.date_order), file.rsplit(['/', '\\']).next().unwrap_or(file));
        let read = match source {
            Source::LinkedIn => linkedin::read(&text, order),
            _ => whatsapp::read(&text, &[name, &inner_name], order),
        };
        let export = match read {
            Ok(export) => export,
            Err(why) => return Ok(Err(why)),
        };
        let owner = self.owner(run, file, &export, &handbook);
        let mut tasks =
            Tasks { run, file, source, archive, owner, all: self.all, owners_zone: handbook.zone() };
        export.conversations.iter().try_for_each(|conversation| tasks.take(conversation)).map(Ok)
    }

    fn owner<'e>(
        &'e self,
        run: &Run,
        file: &str,
        export: &'e Export,
        handbook: &'e Handbook,
    ) -> Option<&'e str> {
        let named = |name: &Option<String>| owner::named(export, name.as_deref()?);
        let owner = named(&self.me).or_else(|| named(&handbook.name)).or(export.owner.as_deref());
        // In a group, the owner may well have said nothing.
        let silent = self.me.as_deref().or(handbook.name.as_deref());
        let mut spoken =
            export.conversations.iter().map(|conversation| owner::authors(&conversation.messages));
        if let (None, false, Some(authors)) = (owner, self.all, spoken.find(|authors| authors.len() > 1)) {
            let authors = text::line(&Vec::from_iter(authors).join(", "), 200);
            run.report.remark(match silent {
                Some(me) => format!("{me} wrote nothing in {file}, so all of it awaits you. If you are one of {authors}, give --me that name."),
                None => format!(
                    "{file} does not show which of {authors} is you, so the last speaker's messages are taken. \
                     To be exact, import it with --me NAME, or set name in Company_Handbook.md."
                ),
            });
        }
        owner.or(silent)
    }
}

/// Returns false if the file is no export.
pub fn take_dropped(
    run: &mut Run,
    source: &str,
    name: &str,
    found: &Found,
    dropped: &Dropped,
) -> Result<bool> {
    let Some(opened) = Opened::recognised(name, dropped) else { return Ok(false) };
    match Import::default().make_tasks(run, source, opened)? {
        Err(why) => run.quarantine(source, name, found.clone().into(), &why),
        // A drop folder keeps its own files.
        Ok(()) if found.path.is_absolute() => {}
        Ok(()) => {
            // Obsidian would render a stranger's words in a note.
            let name = if name.to_lowercase().ends_with(".md") {
                &format!("{}.txt", names::stem(name))
            } else {
                name
            };
            run.intake.duplicate(
                &format!("export_{}", time::compact(time::now())),
                name,
                found.clone().into(),
            );
        }
    }
    Ok(true)
}
