//! Two questions that the standard library cannot put to the operating system: how much CPU time
//! this process has used, and when its stdout is closed.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(target_family = "wasm")]
pub use super::host::cpu_time;
