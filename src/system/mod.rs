//! All that the core asks of the machine: the time, threads, stacks, files, weights, memory and CPU time.
//! A port to another platform changes this module and `simd`, and nothing else.

mod built_in;
mod clock;
pub mod files;
#[cfg(all(target_family = "wasm", feature = "npm"))]
pub mod host;
pub mod memory;
pub mod process;
mod stack;
pub mod threads;

pub use built_in::BuiltIn;
pub(crate) use built_in::built_in;
pub use clock::{Clock, Instant, Stopwatch};
pub use stack::{STACK_BYTES, SearchStack};
