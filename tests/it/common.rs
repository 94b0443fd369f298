//! Drives the real binary over pipes, with a deadline on everything.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

pub const FLIPSIX: &str = env!("CARGO_BIN_EXE_flipsix");

/// The deadline of every wait. It is long enough for a loaded machine, so only a hang should reach it.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// After these Reversi moves Black must pass, and White can play e3.
pub const FORCED_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1";
/// These Reversi moves end the game, 13 to 0.
pub const WIPEOUT: &str = "e6 f4 e3 f6 g5 d6 e7 f5 c5";
/// A Reversi opening that is in no book, with Black to move.
pub const OUT_OF_BOOK: &str = "f5 f6 e6 f4 g7 c6 g3 h8";

/// A command that runs flipsix with `arguments`, and with the environment variables that turn on logging removed.
pub fn flipsix(arguments: &[&str]) -> Command {
    let mut command = Command::new(FLIPSIX);
    command.args(arguments).env_remove("RUST_LOG").env_remove("FLIPSIX_LOG").env_remove("FLIPSIX_CLOCK");
    command
}

/// Runs the program to its end on `input`.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    run_command(&mut flipsix(arguments), input)
}

pub fn run_command(command: &mut Command, input: impl AsRef<[u8]>) -> Output {
    fn drain(mut pipe: impl Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        bytes
    }
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
    thread::scope(|scope| {
        // A write error is ignored, since the program may rightly exit before it has read all of its input.
        scope.spawn(move || stdin.write_all(input).ok());
        let (stdout, stderr) = (scope.spawn(|| drain(stdout)), scope.spawn(|| drain(stderr)));
        Output { status: wait(&mut child), stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
    })
}

/// What a run prints on stdout. The program must exit with 0.
#[track_caller]
pub fn stdout_of(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(arguments, input);
    assert!(output.status.success(), "{arguments:?}, {}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The replies to a script, each with its `=` or `?`.
#[track_caller]
pub fn replies(arguments: &[&str], script: impl AsRef<[u8]>) -> Vec<String> {
    stdout_of(arguments, script).split_terminator("\n\n").map(|reply| reply.trim_end().into()).collect()
}

/// A temporary file holding `text`, and its path. Dropping the first value deletes the file.
pub fn temp_file(text: impl AsRef<[u8]>) -> (tempfile::NamedTempFile, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let name = file.path().display().to_string();
    (file, name)
}

/// Waits for the child's end, and fails the test if it hangs.
pub fn wait(child: &mut Child) -> ExitStatus {
    let deadline = Instant::now() + TIMEOUT;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    panic!("the program did not exit");
}

/// A running engine. Its stderr is a pipe that nobody reads, as under many GUIs.
pub struct EngineProcess {
    pub child: Child,
    stdin: ChildStdin,
    lines: Receiver<String>,
}

impl EngineProcess {
    pub fn start(arguments: &[&str]) -> EngineProcess {
        EngineProcess::spawn(&mut flipsix(arguments))
    }

    pub fn spawn(command: &mut Command) -> EngineProcess {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        EngineProcess { stdin: child.stdin.take().unwrap(), child, lines }
    }

    pub fn send(&mut self, line: &str) {
        self.stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        match self.lines.recv_timeout(TIMEOUT) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
            Err(RecvTimeoutError::Disconnected) => panic!("the engine closed its output"),
        }
    }

    /// Skips to the next line that starts with `prefix`, and returns the rest of it.
    #[track_caller]
    pub fn line_after(&mut self, prefix: &str) -> String {
        loop {
            if let Some(rest) = self.line().strip_prefix(prefix) {
                return rest.to_owned();
            }
        }
    }

    /// One whole GTP reply, with its `=` or `?`.
    #[track_caller]
    pub fn reply(&mut self) -> String {
        let mut reply = self.line();
        assert!(reply.starts_with(['=', '?']), "{reply:?} does not start a reply");
        loop {
            match self.line().as_str() {
                "" => return reply.trim_end().to_owned(),
                line => reply += &format!("\n{line}"),
            }
        }
    }

    /// Sends a command and returns its whole reply.
    #[track_caller]
    pub fn exchange(&mut self, command: &str) -> String {
        self.send(command);
        self.reply()
    }

    /// Sends a command that must succeed, and returns the text of its reply.
    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        let reply = self.exchange(command);
        assert!(reply.starts_with('='), "{command:?} got {reply:?}");
        reply[1..].trim().to_owned()
    }

    /// As [`EngineProcess::ask`] for each of the commands that `;` separates. Returns the last reply.
    #[track_caller]
    pub fn ask_all(&mut self, commands: &str) -> String {
        let mut last = String::new();
        for command in commands.split(';') {
            last = self.ask(command);
        }
        last
    }

    /// The `key=value` words on the first line of a command's reply.
    #[track_caller]
    pub fn fields(&mut self, command: &str) -> HashMap<String, String> {
        let reply = self.ask(command);
        let words = reply.lines().next().unwrap_or_default().split(' ');
        words.filter_map(|word| word.split_once('=')).map(|(key, value)| (key.into(), value.into())).collect()
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
