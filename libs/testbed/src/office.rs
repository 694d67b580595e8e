//! One owner's computer: a home folder, a vault and settings.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, RwLock};
use tempfile::TempDir;
use vault_core::notes::front_matter;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Cargo builds no other package's binaries for a test, so they are built here, once.
static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace()).args(["build", "--quiet", "--workspace", "--bins"]);
    // Build scripts watch these, and would run again at every switch between the two commands.
    for (key, _) in std::env::vars()
        .filter(|(key, _)| key.starts_with("CARGO_PKG_") || key.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(key);
    }
    assert!(cargo.args((!cfg!(debug_assertions)).then_some("--release")).status().unwrap().success());
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_path_buf()
});

/// A starting child holds every open file for an instant, and a watcher would take that for a writer.
static STARTING: RwLock<()> = RwLock::new(());

pub struct Office {
    folder: TempDir,
    settings: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(137), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in\n{}{}",
            self.out,
            self.err
        );
        self
    }

    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Default for Office {
    fn default() -> Self {
        Self::within(&std::env::temp_dir())
    }
}

impl Office {
    /// With a new vault.
    pub fn new() -> Self {
        Self::default()
    }

    pub fn within(parent: &Path) -> Self {
        let office = Self::bare(parent, "laptop");
        office.ok("employee init");
        office
    }

    /// With no vault.
    pub fn bare(parent: &Path, machine: &str) -> Self {
        let mut office = Self { folder: TempDir::new_in(parent).unwrap(), settings: BTreeMap::new() };
        office.set("EMPLOYEE_MACHINE", machine).set("TZ", "UTC");
        office
    }

    /// Another computer with the same settings and a copy of the vault.
    pub fn copy(&self, machine: &str) -> Self {
        let mut other =
            Self { settings: self.settings.clone(), ..Self::bare(self.home().parent().unwrap(), machine) };
        let _no_child_starts = STARTING.write();
        fs_extra::dir::copy(self.path(""), other.home(), &Default::default()).unwrap();
        other.set("EMPLOYEE_MACHINE", machine);
        other
    }

    pub fn set(&mut self, key: &str, value: impl ToString) -> &mut Self {
        self.settings.insert(key.to_string(), value.to_string());
        self
    }

    /// Sets the programs' clock, which only a debug build allows.
    pub fn go_to(&mut self, time: chrono::DateTime<chrono::Utc>) -> &mut Self {
        self.set("EMPLOYEE_CLOCK_AHEAD", (time - chrono::Utc::now()).num_seconds())
    }

    pub fn unset(&mut self, key: &str) -> &mut Self {
        self.settings.remove(key);
        self
    }

    pub fn home(&self) -> &Path {
        self.folder.path()
    }

    /// Relative to the vault.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.home().join("vault").join(relative)
    }

    /// A command line. Our programs come first on its path.
    pub fn command(&self, line: &str) -> Command {
        let words = shell_words::split(line).unwrap();
        let own = PROGRAMS.join(&words[0]);
        let mut command = Command::new(if own.is_file() { own } else { PathBuf::from(&words[0]) });
        let path = format!("{}:{}", PROGRAMS.display(), std::env::var("PATH").unwrap());
        command.args(&words[1..]).current_dir(self.home()).env_clear();
        command.env("PATH", path).env("HOME", self.home()).envs(&self.settings);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.spawn_reading(line, Stdio::null())
    }

    pub(crate) fn spawn_reading(&self, line: &str, input: Stdio) -> Child {
        let mut command = self.command(line);
        let _no_file_is_written = STARTING.read();
        command.stdin(input).spawn().unwrap_or_else(|error| panic!("{line}: {error}"))
    }

    /// Starts a program that keeps running. What it says goes to `said` in the home folder.
    pub fn serve(&self, line: &str) -> crate::real::Running {
        let said = fs::File::options().append(true).create(true).open(self.home().join("said")).unwrap();
        let mut command = self.command(line);
        let _no_file_is_written = STARTING.read();
        crate::real::Running(command.stdout(said.try_clone().unwrap()).stderr(said).spawn().unwrap())
    }

    #[track_caller]
    pub fn hears(&self, text: &str) {
        crate::wait_until(text, || self.read("../said").contains(text));
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.spawn(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.run(line).exits(0)
    }

    #[track_caller]
    pub fn shell(&self, script: &str) -> Ran {
        self.ok(&format!("sh -ec {}", shell_words::quote(script)))
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _no_child_starts = STARTING.write();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, relative: &str, old: &str, new: &str) {
        let text = self.read(relative);
        assert!(text.contains(old), "no {old:?} in\n{text}");
        self.write(relative, text.replacen(old, new, 1));
    }

    #[track_caller]
    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, relative: &str) {
        let path = self.path(relative);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    pub fn has(&self, relative: &str) -> bool {
        self.path(relative).symlink_metadata().is_ok()
    }

    /// The visible names in a folder that start with what follows the last slash, as in `Done/_source_`.
    pub fn list(&self, start: &str) -> Vec<String> {
        let (folder, prefix) = start.rsplit_once('/').unwrap_or((start, ""));
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> =
            names.filter(|name| name.starts_with(prefix) && !name.starts_with('.')).collect();
        names.sort();
        names
    }

    /// The path of the only file that starts so.
    #[track_caller]
    pub fn only(&self, start: &str) -> String {
        let names = self.list(start);
        assert_eq!(names.len(), 1, "{start}: {names:?}");
        format!("{}/{}", start.rsplit_once('/').map_or(start, |(folder, _)| folder), names[0])
    }

    #[track_caller]
    pub fn properties(&self, relative: &str) -> Value {
        front_matter::parse(front_matter::split(&self.read(relative)).0.unwrap_or_default()).unwrap()
    }

    #[track_caller]
    pub fn body(&self, relative: &str) -> String {
        front_matter::split(&self.read(relative)).1.trim().to_string()
    }

    /// The first machine's events of one name.
    pub fn events(&self, name: &str) -> Vec<Value> {
        let logs: String =
            self.list("Logs/events_").iter().map(|log| self.read(&format!("Logs/{log}"))).collect();
        logs.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|e| e["event"] == name)
            .collect()
    }

    /// Every file of the vault.
    pub fn tree(&self) -> BTreeMap<String, Vec<u8>> {
        let files =
            walkdir::WalkDir::new(self.path("")).into_iter().flatten().filter(|e| e.file_type().is_file());
        let name = |path: &Path| path.strip_prefix(self.path("")).unwrap().to_string_lossy().into_owned();
        files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
    }

    /// Drops a file in `Inbox/`, and runs the watcher and the agent.
    #[track_caller]
    pub fn take(&self, name: &str, content: impl AsRef<[u8]>) -> Ran {
        self.write(&format!("Inbox/{name}"), content);
        self.ok("watcher-inbox");
        self.ok("agent")
    }

    /// Writes a draft by hand and approves it.
    #[track_caller]
    pub fn approve(&self, name: &str, draft: &str) {
        self.write(&format!("Pending_Approval/{name}"), draft);
        self.ok(&format!("approve '{name}'"));
    }
}
