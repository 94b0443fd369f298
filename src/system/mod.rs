//! All that the core asks of the machine: the time, threads, files, weights, memory and its own CPU time.
//! A port to another platform changes this module and `simd`, and nothing else.

mod built_in;
mod clock;
pub mod files;
#[cfg(all(target_family = "wasm", feature = "npm"))]
pub mod host;
pub mod memory;
pub mod process;
pub mod threads;

pub use built_in::BuiltIn;
pub(crate) use built_in::built_in;
pub use clock::{Clock, Instant, Stopwatch};
