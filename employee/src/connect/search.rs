//! `employee connect search`: fetches the sentence encoder with which the agent searches `Knowledge/`.

use runner::{Context, Endpoint, Error, Result};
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
        if hash::sha256_of_file(&target).is_ok_and(|found| found == expected) {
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
