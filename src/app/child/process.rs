//! A running engine: its lines of input and output, with limits on time and volume.

use std::collections::VecDeque;
use std::io;
use std::process::{Child, ExitStatus};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::command::CommandLine;
#[cfg(windows)]
use super::job_object::ProcessTree;
use super::pipes::{self, OutputTail};
#[cfg(unix)]
use super::process_group::ProcessTree;
use crate::base::{printable, quoted};
use crate::search::StopToken;

/// The most that an engine may print in answer to one command.
const MAX_REPLY_MIB: usize = 2;
/// How often a wait for output checks the stop token, and whether the engine is still alive.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A poll that lasts this long means that this process was suspended, as by Ctrl-Z. That time is not charged to the
/// engine.
const SUSPENSION_THRESHOLD: Duration = Duration::from_secs(1);
/// How long a process that has closed its output gets to exit.
const EXIT_GRACE: Duration = Duration::from_secs(1);

/// Why no line could be read from an engine. Each message is worded to be printed after the engine's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProcessError {
    /// The engine exited or closed its output. The text says which, and quotes the end of its stderr.
    #[error("{0}")]
    Ended(String),
    #[error("gave no complete reply within {} s", .0.as_millis() as f64 / 1000.0)]
    Timeout(Duration),
    #[error("flooded its output with over {MAX_REPLY_MIB} MiB")]
    Flood,
    #[error("was interrupted")]
    Stopped,
}

/// A running engine. Dropping it kills the engine and all that the engine started.
pub struct Process {
    child: Child,
    tree: ProcessTree,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    stderr_tail: OutputTail,
    stop: StopToken,
    lines: VecDeque<Vec<u8>>,
    unfinished_line: Vec<u8>,
    /// Bytes of output since the wait for the current reply began.
    received_bytes: usize,
    wait_started: Instant,
    timeout: Duration,
}

impl Process {
    /// Starts the engine. Setting `stop` cuts short any wait for its output.
    pub fn start(line: &CommandLine, stop: &StopToken) -> io::Result<Process> {
        let (child_stdin, input) = io::pipe()?;
        let (output, child_stdout) = io::pipe()?;
        let (stderr, child_stderr) = io::pipe()?;
        let (input, output, stderr_tail) =
            (pipes::spawn_writer(input)?, pipes::spawn_reader(output)?, OutputTail::of(stderr)?);
        let mut command = line.command()?;
        command.stdin(child_stdin).stdout(child_stdout).stderr(child_stderr);
        let (child, tree) = ProcessTree::spawn(&mut command).map_err(|error| line.explain(error))?;
        Ok(Process {
            child,
            tree,
            input: Some(input),
            output,
            stderr_tail,
            stop: stop.clone(),
            lines: VecDeque::new(),
            unfinished_line: Vec::new(),
            received_bytes: 0,
            wait_started: Instant::now(),
            timeout: Duration::ZERO,
        })
    }

    /// Queues `bytes` for the engine's stdin, and never blocks. If the engine has exited, the next read reports that.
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

    /// Starts the wait for one reply. `timeout` and the limit on output apply to all of the reply's lines together.
    pub fn start_reply_timer(&mut self, timeout: Duration) {
        (self.wait_started, self.timeout, self.received_bytes) = (Instant::now(), timeout, 0);
    }

    /// The next line, without its LF or CRLF.
    pub fn read_line(&mut self) -> Result<String, ProcessError> {
        loop {
            if let Some(line) = self.lines.pop_front() {
                let line = String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(&line)).into_owned();
                log::debug!("from {}: {}", self.child.id(), printable(&line));
                return Ok(line);
            }
            match self.receive() {
                Ok(chunk) => self.split_lines(&chunk),
                Err(ProcessError::Ended(_)) if !self.unfinished_line.is_empty() => self.split_lines(b"\n"),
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

    /// Waits for the next chunk of output.
    fn receive(&mut self) -> Result<Vec<u8>, ProcessError> {
        let mut has_exited = false;
        loop {
            let left = self.timeout.saturating_sub(self.wait_started.elapsed());
            if self.stop.is_stopped() {
                return Err(ProcessError::Stopped);
            } else if self.received_bytes.max(self.unfinished_line.len()) > MAX_REPLY_MIB << 20 {
                return Err(ProcessError::Flood);
            } else if left.is_zero() {
                return Err(ProcessError::Timeout(self.timeout));
            }
            let since = Instant::now();
            let received = self.output.recv_timeout(left.min(POLL_INTERVAL));
            if since.elapsed() > SUSPENSION_THRESHOLD {
                self.wait_started += since.elapsed();
            }
            match received {
                Ok(chunk) => {
                    self.received_bytes += chunk.len();
                    return Ok(chunk);
                }
                // Check for an exit too, since a dead engine's own child may hold the pipe open. After an exit, one
                // more poll without output counts as the end of the output.
                Err(RecvTimeoutError::Timeout) if !has_exited => has_exited = self.exit_status().is_some(),
                Err(_) => return Err(self.describe_exit()),
            }
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Describes how the engine ended, after a short wait for its exit status and the rest of its stderr.
    fn describe_exit(&mut self) -> ProcessError {
        let since = Instant::now();
        while (self.exit_status().is_none() || !self.stderr_tail.is_closed()) && since.elapsed() < EXIT_GRACE {
            std::thread::sleep(Duration::from_millis(1));
        }
        let how = self.exit_status().map_or("closed its output".to_owned(), |status| format!("ended ({status})"));
        let stderr = self.stderr_tail.last_lines();
        ProcessError::Ended(if stderr.is_empty() { how } else { format!("{how}, saying {}", excerpt(&stderr)) })
    }

    /// The CPU time of the engine and its descendants so far, on Linux and Windows.
    pub fn cpu_time(&mut self) -> Option<Duration> {
        self.tree.cpu_time()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An engine's output in quotes, cut short and safe to print on one line.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    quoted(text, MAX_CHARS)
}
