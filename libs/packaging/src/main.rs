//! Writes the `share/` folder of a package. `scripts/stage.sh` runs it, and it is not shipped.

mod help;
mod notices;

use clap::Parser;
use clap_complete::Shell;
use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Arguments {
    share: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { share } = Arguments::parse();
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    let mut employee = help::read("employee", &[])?.version(env!("CARGO_PKG_VERSION"));
    for name in runner::SIBLINGS {
        employee = employee.subcommand(help::read(name, &[])?);
    }
    // Only the agent runs this one, so it has a page and no completions.
    let inner = help::read("document-text", &[])?.display_name("employee-document-text");
    for command in [employee.clone(), inner] {
        clap_mangen::generate_to(command, folder("man/man1")?)?;
    }
    for (shell, path) in [
        (Shell::Bash, folder("bash-completion/completions")?.join("employee")),
        (Shell::Zsh, folder("zsh/site-functions")?.join("_employee")),
        (Shell::Fish, folder("fish/vendor_completions.d")?.join("employee.fish")),
    ] {
        clap_complete::generate(shell, &mut employee, "employee", &mut fs::File::create(path)?);
    }
    Ok(fs::write(folder("doc/ai-employee")?.join("THIRD-PARTY.txt"), notices::all()?)?)
}

/// What a command prints in the workspace.
fn output(command: &mut std::process::Command) -> Result<String> {
    let output = command.current_dir(workspace()).stderr(std::process::Stdio::inherit()).output();
    match output.map_err(|error| format!("{command:?}: {error}"))? {
        output if output.status.success() => Ok(String::from_utf8(output.stdout)?),
        output => Err(format!("{command:?}: {}", output.status).into()),
    }
}

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}
