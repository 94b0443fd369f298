//! Process queries on Linux and macOS.

#![allow(unsafe_code)]

use std::time::Duration;

/// The CPU time of this process, where the system tells it.
pub fn cpu_time() -> Option<Duration> {
    // SAFETY: `timespec` is plain integers, and the pointer is valid for the call.
    let (status, time) = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        (libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &raw mut time), time)
    };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Blocks until stdout's reader has gone, and returns true. Returns false if that cannot be detected.
#[cfg(feature = "cli")]
pub fn wait_for_closed_stdout() -> bool {
    // With no events asked for, `poll` reports only errors and hang-ups.
    let mut stdout = libc::pollfd { fd: libc::STDOUT_FILENO, events: 0, revents: 0 };
    // SAFETY: the pointer is to one valid `pollfd`.
    let ready = unsafe { libc::poll(&raw mut stdout, 1, -1) };
    ready == 1 && stdout.revents & (libc::POLLERR | libc::POLLHUP) != 0
}
