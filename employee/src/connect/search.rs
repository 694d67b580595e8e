//! `employee connect search`: fetches the sentence encoder with which the agent searches `Knowledge/`.

use super::check::Check;
use crate::ask;
use runner::{Context, Endpoint, Error, Result};
use std::io::{IsTerminal, stdin};
use std::path::Path;
use vault_core::{At, hash};

const HUB: &str = "https://huggingface.co";
const MODEL: &str = "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";
/// Each with its size and SHA-256.
const FILES: [(&str, u64, &str); 2] = [
    ("vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
    (
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
];

pub fn is_connected(context: &Context) -> bool {
    FILES.iter().all(|(file, size, _)| {
        place(&context.settings.search_model(), file).metadata().is_ok_and(|found| found.len() == *size)
    })
}

/// Offers it to an owner who has just connected a model. Nothing is fetched unasked.
pub fn is_wanted(context: &Context) -> bool {
    let question = "Fetch a small model (23 MiB) that finds your notes by their meaning?";
    context.report.flush();
    stdin().is_terminal() && !is_connected(context) && ask::yes_or_no(question, "", true).unwrap_or(false)
}

/// The agent passes a damaged model over in silence.
pub fn damage(context: &Context) -> Option<Check> {
    let files = FILES.map(|(file, _, expected)| (place(&context.settings.search_model(), file), expected));
    let (file, _) = files.iter().find(|(file, expected)| file.exists() && !is_whole(file, expected))?;
    let advice = format!("{} is damaged. `employee connect search` fetches it again.", file.display());
    Some(Check::failed("Search", advice))
}

fn is_whole(file: &Path, expected: &str) -> bool {
    hash::sha256_of_file(file).is_ok_and(|found| found == expected)
}

fn place(folder: &Path, file: &str) -> std::path::PathBuf {
    folder.join(file.trim_start_matches("onnx/"))
}

pub fn connect(context: &Context) -> Result<()> {
    let (settings, folder) = (&context.settings, context.settings.search_model());
    let hub = Endpoint::parse(settings.get("HF_ENDPOINT").unwrap_or(HUB))
        .ok_or_else(|| settings.mistyped("HF_ENDPOINT", Endpoint::RULE))?;
    if context.dry_run {
        context.report.prose(format!("Would fetch 23 MiB from {} into {}.", hub.url, folder.display()));
        return Ok(());
    }
    let client = net::reader(settings, &hub)?;
    std::fs::create_dir_all(&folder).at("make", &folder)?;
    for (file, size, expected) in FILES {
        let (url, target) = (format!("{}/{MODEL}/{file}", hub.url), place(&folder, file));
        if is_whole(&target, expected) {
            continue;
        }
        // The hub keeps large files on other hosts.
        let request = client.get(&url).config().max_redirects(5).http_status_as_error(true).build();
        let bytes = request
            .call()
            .and_then(|mut reply| reply.body_mut().with_config().limit(size + 1).read_to_vec())
            .map_err(|error| Error::later(format!("cannot fetch {url}: {error}. Try again later.")))?;
        if hash::sha256(&bytes) != expected {
            return Err(Error::failed(format!(
                "{url} is not the file that this release knows, so it is not kept."
            )));
        }
        let unfinished = target.with_extension("part");
        std::fs::write(&unfinished, bytes)
            .and_then(|()| std::fs::rename(&unfinished, &target))
            .at("write", &target)?;
    }
    context.report.prose(format!(
        "The search model is in {}. The agent now finds passages of Knowledge/ by their meaning, on this machine.",
        folder.display()
    ));
    Ok(())
}
