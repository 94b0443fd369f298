//! All that the core asks of the machine: the time, threads, files, memory and its own CPU time.
//! A port to another platform changes this module and `simd`, and nothing else.

mod clock;
pub mod files;
pub mod memory;
pub mod process;
pub mod threads;

pub use clock::{Clock, Instant, Stopwatch};
