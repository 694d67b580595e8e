//! Tells a credential from an ordinary file with a like name.

use vault_core::names;
use walkdir::DirEntry;

/// No credential is larger.
const MAX_BYTES: u64 = 1 << 20;
const FOLDERS: [&str; 2] = ["whatsapp_session", "linkedin_session"];
const KEYS: [&str; 5] = ["refresh_token", "access_token", "client_secret", "private_key", "api_key"];
const SETTINGS: [&str; 5] = ["_KEY", "_TOKEN", "_SECRET", "_PASS", "PASSWORD"];

/// What lies in a queue was named by a person, so there a name proves little.
pub fn is_secret(entry: &DirEntry, name: &str, is_queued: bool) -> bool {
    if entry.file_type().is_dir() {
        let is_browsers =
            ["Local State", "Default/Cookies"].iter().any(|own| entry.path().join(own).exists());
        return is_browsers
            || FOLDERS.contains(&name)
            || !is_queued && ["credentials", "secrets"].contains(&name.trim_start_matches('.'));
    }
    let is_small = entry.metadata().is_ok_and(|file| file.len() <= MAX_BYTES);
    let holds_one = || std::fs::read(entry.path()).is_ok_and(|bytes| holds_secret(&bytes));
    name.starts_with(".env")
        || !names::is_note(name) && (!is_queued && is_named_so(name) || is_small && holds_one())
}

/// Any extension counts, for the sake of `token.pickle.bak`.
fn is_named_so(name: &str) -> bool {
    let mut parts = name.trim_matches(['.', '~']).split('.');
    let stem = parts.next().unwrap_or_default();
    let last = stem.rsplit(['_', '-']).next().unwrap_or_default();
    let is_login = ["token", "credentials"].contains(&last) || stem.starts_with("client_secret");
    parts.any(|part| ["env", "session"].contains(&part) || is_login && ["json", "pickle"].contains(&part))
}

fn holds_secret(bytes: &[u8]) -> bool {
    // Without blanks, and without the zeros of UTF-16.
    let text = String::from_utf8_lossy(bytes).replace([' ', '\t', '\0', '\u{feff}', '\u{fffd}'], "");
    let is_setting = |line: &str| {
        line.trim_start_matches("export").split_once('=').is_some_and(|(key, value)| {
            key.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
                && SETTINGS.iter().any(|end| key.ends_with(end))
                && !value.trim_matches(['"', '\'']).is_empty()
        })
    };
    let (json, is_pickle) = (text.replace(['\r', '\n'], ""), bytes.starts_with(b"\x80"));
    text.lines().any(is_setting)
        || text.contains("PRIVATEKEY-----")
        || json.contains("\"cookies\":[{")
        || KEYS.iter().any(|key| json.contains(&format!("\"{key}\":\"")) || is_pickle && text.contains(key))
}
