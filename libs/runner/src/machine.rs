use crate::{Error, Result, Settings, config_folder};
use std::io::Write;
use std::{fs, io};
use vault_core::{Machine, hash};

/// `EMPLOYEE_MACHINE`, else an id that is made once and kept outside the vault.
pub(crate) fn identify(settings: &Settings, read_only: bool) -> Result<Machine> {
    if let Some(name) = settings.get("EMPLOYEE_MACHINE") {
        return Machine::new(name);
    }
    let folder = config_folder().unwrap_or_default();
    let path = folder.join("machine");
    let create = || -> io::Result<String> {
        // Two laptops may well share a host name.
        let host: String =
            system::host_name().chars().take_while(char::is_ascii_alphanumeric).take(24).collect();
        let name = format!("{}-{}", if host.is_empty() { "machine" } else { &host }, &hash::unique()[..4]);
        if read_only {
            return Ok(name);
        }
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        writeln!(file, "{}", name.to_lowercase())?;
        file.as_file().sync_all()?;
        // Another process may win; its id is then the one.
        _ = file.persist_noclobber(&path);
        fs::read_to_string(&path)
    };
    let name = fs::read_to_string(&path).or_else(|_| create()).map_err(|error| {
        Error::usage(format!(
            "cannot keep this machine's id in {}: {error}. Set EMPLOYEE_MACHINE.",
            path.display()
        ))
    })?;
    Machine::new(name.trim())
}
