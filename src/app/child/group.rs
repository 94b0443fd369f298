//! Ends an engine together with whatever it started, however this process ends.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::cpu::GroupTimes;

/// A process group led by a shell that waits on a pipe from us, and kills the group when the pipe
/// closes. The kernel closes it even if we die of SIGKILL, which no signal handler could cover.
pub struct Family {
    leader: Child,
    times: GroupTimes,
}

impl Family {
    /// Starts `command` in a group of its own.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Family)> {
        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let family = Family { leader, times: GroupTimes::default() };
        Ok((command.process_group(family.leader.id().cast_signed()).spawn()?, family))
    }

    pub fn cpu_time(&mut self) -> Option<Duration> {
        self.times.read(self.leader.id())
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.leader.wait();
    }
}
