//! Ends an engine together with whatever it started, however this process ends.

use std::io;
use std::process::Command;

/// A process group led by a shell that waits on a pipe from us, and kills the group when the pipe
/// closes. The kernel closes it even if we die of SIGKILL, which no signal handler could cover.
#[cfg(unix)]
pub struct Group(std::process::Child);

#[cfg(unix)]
impl Group {
    /// Makes the group that `command` will start in.
    pub fn around(command: &mut Command) -> io::Result<Group> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let leader = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Group(leader))
    }

    pub fn id(&self) -> Option<u32> {
        Some(self.0.id())
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

/// Without process groups, only the engine's own process is ended.
#[cfg(not(unix))]
pub struct Group;

#[cfg(not(unix))]
impl Group {
    pub fn around(_command: &mut Command) -> io::Result<Group> {
        Ok(Group)
    }

    pub fn id(&self) -> Option<u32> {
        None
    }
}
