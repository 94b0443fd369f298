//! On Unix, ends an engine together with whatever it started, however this process ends.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::cpu_time::GroupCpuClock;

/// A process group led by a shell that waits on a pipe from us, and kills the group when the pipe
/// closes. The kernel closes it even if we die of SIGKILL, which no signal handler could cover.
pub struct ProcessTree {
    leader: Child,
    clock: GroupCpuClock,
}

impl ProcessTree {
    /// Starts `command` in a group of its own.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let tree = ProcessTree { leader, clock: GroupCpuClock::default() };
        Ok((command.process_group(tree.leader.id().cast_signed()).spawn()?, tree))
    }

    pub fn cpu_time(&mut self) -> Option<Duration> {
        self.clock.read(self.leader.id())
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // `wait` first closes the leader's stdin, which makes the leader kill the group.
        let _ = self.leader.wait();
    }
}
