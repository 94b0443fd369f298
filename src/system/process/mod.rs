//! Two process queries that the standard library lacks: reading the CPU time used, and waiting until stdout's reader
//! has gone.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(all(target_family = "wasm", feature = "npm"))]
pub use super::host::cpu_time;

/// WebAssembly has no way to read CPU time.
#[cfg(all(target_family = "wasm", not(feature = "npm")))]
pub fn cpu_time() -> Option<std::time::Duration> {
    None
}
