//! Command lines of sound and broken engines, for the tools that run other programs.

use crate::common::FLIPSIX;

pub fn sound(arguments: &str) -> String {
    format!("{} {arguments}", shell_words::quote(FLIPSIX))
}

/// flipsix, except that the shell code `action` answers the commands that match `pattern`.
#[cfg(unix)]
pub fn faulty(pattern: &str, action: &str) -> String {
    shell_words::join(["sh", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faulty.sh"), pattern, action, FLIPSIX])
}

/// Polls until `done`, and fails the test if that takes too long.
#[track_caller]
pub fn eventually(mut done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !done() {
        assert!(started.elapsed() < crate::common::PATIENCE, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
}

/// Runs the tool until an engine that ignores signals and its input has a child of the same kind,
/// sends the tool `signal`, and returns how it ended once both of them are gone.
#[cfg(unix)]
pub fn signal_with_stubborn_engine(
    signal: &str,
    trigger: &str,
    tool: impl Fn(&str) -> std::process::Command,
) -> std::process::ExitStatus {
    use std::io::Read;
    use std::process::{Command, Stdio};

    // The end of a FIFO comes when every process that holds it has died, zombies included.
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
