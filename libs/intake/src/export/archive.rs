//! An export's zip. Names in it are only looked up, never used as paths.

use super::MAX_BYTES;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use vault_core::notes::Source;
use vault_core::text::too_large;

/// For all the media that one import takes.
const MAX_MEDIA_BYTES: u64 = 256 << 20;

pub struct Archive<'f> {
    zip: zip::ZipArchive<BufReader<&'f File>>,
    /// By name, without folders.
    files: BTreeMap<String, usize>,
    media_left: u64,
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("the zip cannot be read ({why}). Export it again")
}

impl<'f> Archive<'f> {
    pub fn open(file: &'f File) -> Result<Self, String> {
        let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let mut files = BTreeMap::new();
        for index in 0..zip.len() {
            let path =
                String::from_utf8_lossy(zip.by_index_raw(index).map_err(damaged)?.name_raw()).into_owned();
            let name = path.rsplit(['/', '\\']).next().filter(|name| !name.starts_with("._"));
            files.extend(name.map(|name| (name.to_string(), index)));
        }
        Ok(Self { zip, files, media_left: MAX_MEDIA_BYTES })
    }

    /// The name of the file that holds the messages. Other text files may be a chat's media.
    pub fn export(&self, source: Source) -> Option<String> {
        let rank = |name: &str| match source {
            Source::LinkedIn => (name == "messages.csv").then_some(0),
            _ => name.ends_with(".txt").then(|| {
                [name == "_chat.txt", name.contains("whatsapp"), name.contains("chat")]
                    .iter()
                    .take_while(|is| !**is)
                    .count()
            }),
        };
        self.files
            .keys()
            .filter_map(|name| Some((rank(&name.to_lowercase())?, name)))
            .min()
            .map(|(_, name)| name.clone())
    }

    /// Counts the bytes as they come, since a zip may lie about its sizes.
    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let file = self.zip.by_index(self.files[name]).map_err(damaged)?;
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 > MAX_BYTES { Err(too_large(MAX_BYTES)) } else { Ok(bytes) }
    }

    /// `None` if the zip has no such file.
    pub fn media(&mut self, name: &str) -> Option<Result<Vec<u8>, String>> {
        self.files.get(name)?;
        if self.media_left == 0 {
            return Some(Err(format!(
                "one import takes {} MiB of media. Take it from the zip",
                MAX_MEDIA_BYTES >> 20
            )));
        }
        let read = self.read(name);
        self.media_left =
            self.media_left.saturating_sub(read.as_ref().map_or(MAX_BYTES, |bytes| bytes.len() as u64));
        Some(read)
    }
}
