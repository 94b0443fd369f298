//! An engine as a child process that is not trusted to answer, to stop talking or to exit.

mod command;
#[cfg(unix)]
mod cpu;
#[cfg(unix)]
mod group;
mod interrupt;
#[cfg(windows)]
mod job;
mod pipes;
mod words;

use std::collections::VecDeque;
use std::io;
use std::process::{Child, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

pub use command::CommandLine;
#[cfg(unix)]
use group::Family;
pub use interrupt::{on_interrupt, stop_on_interrupt};
#[cfg(windows)]
use job::Family;
use pipes::Tail;

use crate::base::{printable, quoted};
use crate::search::StopToken;

/// The most that an engine may print in answer to one command.
const FLOOD_MIB: usize = 2;
/// How often a wait looks at the stop token, and at whether the engine is alive.
const GLANCE: Duration = Duration::from_millis(50);
/// A glance this long means that we were suspended, as by Ctrl-Z. The engine is not to blame.
const SUSPENSION: Duration = Duration::from_secs(1);
/// How long a process that has closed its output gets to exit.
const LAST_BREATH: Duration = Duration::from_secs(1);

/// Why no line came. The message reads on from the engine's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Ended(String),
    #[error("gave no complete reply within {} s", .0.as_millis() as f64 / 1000.0)]
    Timeout(Duration),
    #[error("flooded its output with over {FLOOD_MIB} MiB")]
    Flood,
    #[error("was interrupted")]
    Stopped,
}

/// A running engine. Dropping it kills the engine and all that the engine started.
pub struct Process {
    child: Child,
    family: Family,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    errors: Tail,
    stop: StopToken,
    lines: VecDeque<Vec<u8>>,
    unfinished_line: Vec<u8>,
    received: usize,
    asked: Instant,
    patience: Duration,
}

impl Process {
    /// `stop` cuts short every wait for this process.
    pub fn start(line: &CommandLine, stop: &StopToken) -> io::Result<Process> {
        let (their_input, input) = io::pipe()?;
        let (output, their_output) = io::pipe()?;
        let (errors, their_errors) = io::pipe()?;
        let (input, output, errors) = (pipes::feed(input)?, pipes::forward(output)?, Tail::of(errors)?);
        let mut command = line.command()?;
        command.stdin(their_input).stdout(their_output).stderr(their_errors);
        let (child, family) = Family::spawn(&mut command).map_err(|error| line.explain(error))?;
        Ok(Process {
            child,
            family,
            input: Some(input),
            output,
            errors,
            stop: stop.clone(),
            lines: VecDeque::new(),
            unfinished_line: Vec::new(),
            received: 0,
            asked: Instant::now(),
            patience: Duration::ZERO,
        })
    }

    /// Never blocks. If the engine has gone, the next read says so.
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            let _ = input.send(bytes);
        }
    }

    pub fn send_line(&self, line: &str) {
        log::debug!("to {}: {}", self.child.id(), printable(line));
        self.send([line.as_bytes(), b"\n"].concat());
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Starts the wait for one reply. All of its lines share this time and the limit on output.
    pub fn expect_within(&mut self, patience: Duration) {
        (self.asked, self.patience, self.received) = (Instant::now(), patience, 0);
    }

    /// The next line, without its LF or CRLF.
    pub fn read_line(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(line) = self.lines.pop_front() {
                let line = String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(&line)).into_owned();
                log::debug!("from {}: {}", self.child.id(), printable(&line));
                return Ok(line);
            }
            match self.receive() {
                Ok(chunk) => self.split_lines(&chunk),
                Err(Fault::Ended(_)) if !self.unfinished_line.is_empty() => self.split_lines(b"\n"),
                Err(fault) => return Err(fault),
            }
        }
    }

    fn split_lines(&mut self, chunk: &[u8]) {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            let ended = piece.strip_suffix(b"\n");
            self.unfinished_line.extend_from_slice(ended.unwrap_or(piece));
            if ended.is_some() {
                self.lines.push_back(std::mem::take(&mut self.unfinished_line));
            }
        }
    }

    fn receive(&mut self) -> Result<Vec<u8>, Fault> {
        let mut has_exited = false;
        loop {
            let left = self.patience.saturating_sub(self.asked.elapsed());
            if self.stop.is_stopped() {
                return Err(Fault::Stopped);
            } else if self.received.max(self.unfinished_line.len()) > FLOOD_MIB << 20 {
                return Err(Fault::Flood);
            } else if left.is_zero() {
                return Err(Fault::Timeout(self.patience));
            }
            let since = Instant::now();
            let received = self.output.recv_timeout(left.min(GLANCE));
            if since.elapsed() > SUSPENSION {
                self.asked += since.elapsed();
            }
            match received {
                Ok(chunk) => {
                    self.received += chunk.len();
                    return Ok(chunk);
                }
                // A dead engine's own child may hold the pipe open.
                Err(RecvTimeoutError::Timeout) if !has_exited => has_exited = self.exit_status().is_some(),
                Err(_) => return Err(self.ending()),
            }
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    fn ending(&mut self) -> Fault {
        let since = Instant::now();
        while (self.exit_status().is_none() || !self.errors.is_closed()) && since.elapsed() < LAST_BREATH {
            std::thread::sleep(Duration::from_millis(1));
        }
        let how = self.exit_status().map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        let words = self.errors.last_words();
        Fault::Ended(if words.is_empty() { how } else { format!("{how}, saying {}", excerpt(&words)) })
    }

    /// CPU time so far, where the system tells it.
    pub fn cpu_time(&mut self) -> Option<Duration> {
        self.family.cpu_time()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An engine's words in quotes, cut short and safe to print on one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 200;
    quoted(text, LONGEST)
}
