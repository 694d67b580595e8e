//! What the programs cost before they do any work.

use crate::measure::{Cost, median, row, run};
use std::path::Path;
use std::time::Duration;
use testbed::{Office, workspace};

pub fn help_and_size(_: &mut fastrand::Rng) {
    let office = Office::new();
    let folders = std::fs::read_dir(workspace()).unwrap().flatten();
    let programs: Vec<String> = folders
        .filter(|folder| folder.path().join("src/main.rs").is_file() && folder.file_name() != "fuzz")
        .map(|folder| folder.file_name().to_string_lossy().into_owned())
        .collect();
    let help = |name| (median(21, || run(&office, &[&format!("{name} --help")]).time), name);
    let (time, slowest) = programs.iter().map(help).max().unwrap();
    let met = time <= Duration::from_millis(5);
    row("The slowest `--help`", Cost { time, peak_kib: 0 }, &format!("`{slowest}`"), "5 ms", met);
    let size = |name: &String| Path::new(office.command(name).get_program()).metadata().unwrap().len();
    let mib = programs.iter().map(size).sum::<u64>() as f64 / f64::from(1 << 20);
    let work = format!("All {} binaries together", programs.len());
    row(&work, Cost::default(), &format!("{mib:.1} MiB"), "60 MiB", mib < 60.0);
}
