use std::iter::Sum;
use std::process::Stdio;
use std::time::{Duration, Instant};
use testbed::Office;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub time: Duration,
    pub peak_kib: u64,
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |a, b| Self {
            time: a.time + b.time,
            peak_kib: a.peak_kib.max(b.peak_kib),
        })
    }
}

/// Runs the lines one after another, each to success.
#[allow(unsafe_code, clippy::zombie_processes, reason = "only wait4 tells one child's peak memory")]
pub fn run(office: &Office, lines: &[&str]) -> Cost {
    let one = |line: &&str| {
        let mut command = office.command(line);
        let start = Instant::now();
        let child = command.stdout(Stdio::null()).stderr(Stdio::inherit()).spawn().unwrap();
        // SAFETY: zeros are a valid `rusage`, both pointers outlive the call, and the child is ours.
        let (status, usage) = unsafe {
            let (mut status, mut usage) = (0, std::mem::zeroed());
            libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
            (status, usage)
        };
        assert_eq!(status, 0, "{line}");
        Cost { time: start.elapsed(), peak_kib: usage.ru_maxrss as u64 }
    };
    lines.iter().map(one).sum()
}

pub fn median<T: Ord>(runs: usize, run: impl FnMut() -> T) -> T {
    let mut results: Vec<T> = std::iter::repeat_with(run).take(runs).collect();
    results.sort();
    results.swap_remove(runs / 2)
}

/// So that writing the inputs is not billed to what is timed next.
pub fn settle(office: &Office) {
    office.ok("sync -f .");
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.1} ms", seconds * 1000.0),
        seconds => format!("{seconds:.2} s"),
    }
}

pub fn heading() {
    println!("\n| Work | Time | Peak memory | Beside it | Target |\n|---|---|---|---|---|");
}

pub fn row(work: &str, cost: Cost, beside: &str, target: &str, met: bool) {
    let verdict = match (target, met) {
        ("", _) => "",
        (_, true) => ": met",
        (_, false) => ": **missed**",
    };
    let took = if cost.time.is_zero() { String::new() } else { time(cost.time) };
    let memory =
        if cost.peak_kib == 0 { String::new() } else { format!("{:.1} MiB", cost.peak_kib as f64 / 1024.0) };
    println!("| {work} | {took} | {memory} | {beside} | {target}{verdict} |");
}

/// A full-size count under the `SCALE` setting.
pub fn scaled(count: usize) -> usize {
    let scale = std::env::var("SCALE").map_or(1.0, |scale| scale.parse().expect("SCALE is a number"));
    (count as f64 * scale).ceil() as usize
}
