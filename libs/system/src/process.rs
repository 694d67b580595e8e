//! Signals, children, the terminal and the desktop.

use std::io;
use std::process::{Command, Stdio};

/// TLS libraries read `SSL_CERT_FILE` themselves, and would take an empty one for a list of no authorities.
/// Call it before any thread starts.
#[allow(unsafe_code)]
pub fn drop_empty_ca_setting() {
    if std::env::var_os("SSL_CERT_FILE").is_some_and(|path| path.is_empty()) {
        // SAFETY: no other thread exists to read the environment.
        unsafe { std::env::remove_var("SSL_CERT_FILE") }
    }
}

pub fn discard_typed_ahead() {
    #[cfg(unix)]
    let _ = rustix::termios::tcflush(io::stdin(), rustix::termios::QueueSelector::IFlush);
}

/// Keeps the terminal's signals from a child.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x200); // CREATE_NEW_PROCESS_GROUP
    command
}

/// Calls `act` at each signal that would end this process, where the system has signals.
pub fn instead_of_ending(act: impl Fn() + Send + 'static) {
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(signal_hook::consts::TERM_SIGNALS) {
        std::thread::spawn(move || signals.forever().for_each(|_| act()));
    }
    #[cfg(not(unix))]
    drop(act);
}

/// Shows a desktop notification, if there is a desktop. The texts travel as arguments, never as code.
pub fn notify(title: &str, body: &str) {
    let mut command = Command::new(if cfg!(target_os = "macos") { "osascript" } else { "notify-send" });
    if cfg!(target_os = "macos") {
        let script = [
            "on run texts",
            "display notification (item 2 of texts) with title (item 1 of texts)",
            "end run",
        ];
        command.args(script.into_iter().flat_map(|line| ["-e", line])).args([title, body]);
    } else {
        command.args([
            "--app-name=AI Employee",
            "--",
            title,
            &body.replace('&', "&amp;").replace('<', "&lt;"),
        ]);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    std::thread::spawn(move || command.status());
}

pub fn host_name() -> String {
    #[cfg(unix)]
    return rustix::system::uname().nodename().to_string_lossy().into_owned();
    #[cfg(not(unix))]
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// Becomes `command` where the system allows it, so that signals and the exit status are its own.
pub fn hand_over(command: &mut Command) -> io::Error {
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(command);
    #[cfg(not(unix))]
    command.status().map_or_else(|error| error, |status| std::process::exit(status.code().unwrap_or(1)))
}

/// Opens a page, if this computer has a screen.
pub fn browse(url: &str) {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|key| std::env::var_os(key).is_some());
    let opener: &[&str] = match std::env::consts::OS {
        "macos" => &["open"],
        "windows" => &["rundll32", "url.dll,FileProtocolHandler"],
        _ if has_display => &["xdg-open"],
        _ => return,
    };
    let mut command = Command::new(opener[0]);
    _ = command
        .args(&opener[1..])
        .arg(url)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
}
