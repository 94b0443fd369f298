//! Command lines of working and broken engines, for the tools that run other programs.

use crate::common::FLIPSIX;

/// The command line of flipsix itself, with `arguments`.
pub fn flipsix_engine(arguments: &str) -> String {
    format!("{} {arguments}", shell_words::quote(FLIPSIX))
}

/// The engine of tests/engines/student.rs, which is built on first use.
pub fn student(arguments: &str) -> String {
    static PROGRAM: std::sync::OnceLock<String> = std::sync::OnceLock::new();
    let program = PROGRAM.get_or_init(|| {
        let program = format!("{}/student{}", env!("CARGO_TARGET_TMPDIR"), std::env::consts::EXE_SUFFIX);
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/student.rs");
        let mut rustc = std::process::Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        assert!(rustc.args(["--edition=2024", "-Copt-level=1", source, "-o", &program]).status().unwrap().success());
        program
    });
    format!("{} {arguments}", shell_words::quote(program))
}

/// The command line of a flipsix wrapped in a script that runs the shell code `action` for commands matching `pattern`.
#[cfg(unix)]
pub fn faulty(pattern: &str, action: &str) -> String {
    shell_words::join(["sh", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faulty.sh"), pattern, action, FLIPSIX])
}

/// Polls until `done`, and fails the test if that takes too long.
#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !done() {
        assert!(started.elapsed() < crate::common::TIMEOUT, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

/// Checks that a tool kills its engines. `tool` builds the tool's command from an engine's command line. On a command
/// that matches `trigger`, that engine starts a child, and both ignore their input and all catchable signals to quit.
/// The tool is then sent `signal`. Returns the tool's exit status, once the engine and its child are dead.
#[cfg(unix)]
pub fn signal_with_stubborn_engine(
    signal: &str,
    trigger: &str,
    tool: impl Fn(&str) -> std::process::Command,
) -> std::process::ExitStatus {
    use std::io::Read;
    use std::process::{Command, Stdio};

    // The engine and its child hold a FIFO open, so end of file shows that both have died. Polling their process ids
    // would take a zombie for alive.
    let directory = tempfile::tempdir().unwrap();
    let fifo = directory.path().join("alive");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let action = format!("exec 5>'{}'; trap '' HUP INT TERM; sleep 100 & echo >&5; sleep 100", fifo.display());
    let mut runner = tool(&faulty(trigger, &action)).stdout(Stdio::null()).spawn().unwrap();
    let id = runner.id();
    let kill = format!("kill -s {signal} {id}");
    let watcher = std::thread::spawn(move || {
        let mut alive = std::fs::File::open(fifo).unwrap();
        alive.read_exact(&mut [0]).unwrap();
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        alive.read_to_end(&mut Vec::new()).unwrap();
    });
    let status = crate::common::wait(&mut runner);
    eventually(|| watcher.is_finished());
    watcher.join().unwrap();
    status
}
