//! The zips in `Archive/`. Each file in one has the path that it had in the vault.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use vault_core::log::Retired;
use vault_core::{ARCHIVE, At, Error, Result, Vault, names, text};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub struct Zip {
    path: PathBuf,
    files: ZipArchive<BufReader<File>>,
}

/// The path in the vault of each zip, oldest first.
pub fn zips(root: &Path) -> Vec<String> {
    let names = fs::read_dir(root.join(ARCHIVE)).into_iter().flatten().flatten();
    let names = names.filter_map(|entry| entry.file_name().into_string().ok());
    let mut paths: Vec<_> = names
        .filter(|name| name.ends_with(".zip") && name.starts_with(|c: char| c.is_ascii_digit()))
        .map(|name| format!("{ARCHIVE}/{name}"))
        .collect();
    paths.sort();
    paths
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self> {
        let damaged =
            |error| Error::failed(format!("{} is not a whole zip: {error}. Get it again.", path.display()));
        let files = ZipArchive::new(BufReader::new(File::open(path).at("open", path)?)).map_err(damaged)?;
        Ok(Self { path: path.into(), files })
    }

    /// Another reader of the same zip.
    pub fn again(&self) -> Result<Self> {
        Self::open(&self.path)
    }

    pub fn names(&self) -> Vec<String> {
        self.files.file_names().flatten().filter(|name| !name.ends_with('/')).map(String::from).collect()
    }

    pub fn file(&mut self, name: &str) -> io::Result<impl Read + '_> {
        Ok(self.files.by_name(name)?)
    }

    /// `None` if there is no such file, or it is no text that a note could hold.
    pub fn text(&mut self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        self.file(name).ok()?.take(16 * text::MAX_NOTE_BYTES).read_to_end(&mut bytes).ok()?;
        text::decode(&bytes).ok().map(String::from)
    }

    /// A copy in which each named file has other bytes, or is left out.
    pub fn changed(
        &mut self,
        changes: &std::collections::BTreeMap<String, Option<Vec<u8>>>,
    ) -> Result<Vec<u8>> {
        let mut copy = Packer::new(io::Cursor::new(Vec::new()));
        let copied = self.names().iter().try_for_each(|name| match changes.get(name) {
            None => Ok(copy.0.raw_copy_file(self.files.by_name(name)?)?),
            Some(bytes) => bytes.iter().try_for_each(|bytes| copy.add(name, &**bytes)),
        });
        copied.and_then(|()| copy.finish()).map(io::Cursor::into_inner).at("read", &self.path)
    }
}

pub struct Packer<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> Packer<W> {
    pub fn new(to: W) -> Self {
        Self(ZipWriter::new(to))
    }

    /// Starts a file, and returns where to write it.
    pub fn start(&mut self, name: &str) -> io::Result<&mut impl Write> {
        self.0.start_file(name, SimpleFileOptions::default().compression_level(Some(1)).large_file(true))?;
        Ok(&mut self.0)
    }

    pub fn add(&mut self, name: &str, mut content: impl Read) -> io::Result<()> {
        io::copy(&mut content, self.start(name)?).map(drop)
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.0.finish()?)
    }
}

/// The text of a finished note or its plan, from the zip that it was packed in.
pub fn note(vault: &Vault, path: &str) -> Option<String> {
    let (name, mut retired) = (names::base(path), Retired::new(vault));
    let zips = [retired.places(&names::source(names::task_of(name))), retired.places(name)].concat();
    zips.iter().rev().find_map(|zip| Zip::open(&vault.path(zip)).ok()?.text(path))
}
