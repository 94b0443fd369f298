//! The functions that the WebAssembly module imports from its JavaScript host, `npm/session.js`.

#![allow(unsafe_code)]

use std::ops::Sub;
use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// A monotonic clock, in milliseconds.
    safe fn now() -> f64;
    /// The total wall time that the engine has spent on commands, in milliseconds.
    safe fn busy_time() -> f64;
    safe fn is_poll_due() -> bool;
    /// Lets the host deliver pending input, such as `stop`. The host may call back into the module before this returns,
    /// and may suspend the module meanwhile.
    safe fn poll_input();
    /// Downloads a file and returns its length. On failure the session ends and this does not return.
    fn open(name: *const u8, length: usize) -> usize;
    /// Copies the file from the last `open` to `start`, which must have room for all of it.
    fn read(start: *mut u8);
    fn write(text: *const u8, length: usize);
    fn write_error(text: *const u8, length: usize);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Instant {
        Instant(duration(now()))
    }

    pub fn elapsed(&self) -> Duration {
        Instant::now() - *self
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1000.0) as u64)
}

/// A page cannot read its CPU time, so this gives the wall time spent on commands.
pub fn cpu_time() -> Option<Duration> {
    Some(duration(busy_time()))
}

pub fn poll_input_if_due() {
    if is_poll_due() {
        poll_input();
    }
}

pub fn fetch(name: &str) -> Vec<u8> {
    // SAFETY: the host reads the name within its length.
    let mut file = vec![0; unsafe { open(name.as_ptr(), name.len()) }];
    // SAFETY: the host writes exactly the number of bytes that `open` returned, which is the length of `file`.
    unsafe { read(file.as_mut_ptr()) };
    file
}

/// Sends output to the client.
pub fn send(text: &str) {
    // SAFETY: the host reads the text within its length.
    unsafe { write(text.as_ptr(), text.len()) }
}

/// Tells the client why the session is about to end.
pub fn report_failure(cause: &str) {
    // SAFETY: the host reads the text within its length.
    unsafe { write_error(cause.as_ptr(), cause.len()) }
}
