//! One run of a sibling, told line by line.

use crate::supervisor::Signal;
use serde_json::Value;
use std::io::{self, BufRead, BufReader};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::Sender;

/// The child stops when this is dropped, and so also if the orchestrator is killed.
pub struct Lifeline(#[expect(unused, reason = "closing it is the message")] Option<ChildStdin>);

pub enum Said {
    Object(Value),
    Remark(String),
}

pub fn start(job: usize, mut command: Command, signals: Sender<Signal>) -> io::Result<Lifeline> {
    let (output, input) = io::pipe()?;
    command.env(runner::SUPERVISED, "true").stdin(Stdio::piped()).stdout(input.try_clone()?).stderr(input);
    // A Ctrl-C at the terminal is for the orchestrator, which lets a send finish.
    let mut child = system::in_own_group(&mut command).spawn()?;
    drop(command);
    let lifeline = Lifeline(child.stdin.take());
    std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        for line in BufReader::new(output).lines().map_while(Result::ok) {
            let said = serde_json::from_str(&line).map_or(Said::Remark(line), Said::Object);
            _ = signals.send(Signal::Said(job, said));
        }
        _ = signals.send(Signal::Ended(job, child.wait().ok().and_then(|status| status.code())));
    })?;
    Ok(lifeline)
}
