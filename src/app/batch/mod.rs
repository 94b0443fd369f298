//! What the subcommands that work through many jobs share: input, output, workers and progress.

pub mod columns;
pub mod exit;
pub mod form;
mod identity;
mod input;
mod jobs;
pub mod messages;
mod output;
pub mod pool;
mod rewrite;
pub mod seconds;
pub mod shard;

pub use identity::Identity;
pub use input::{Cut, Games, Input};
pub use jobs::{Jobs, Workers};
pub use output::{Output, OutputFlags};
pub use rewrite::Rewrite;

use crate::search::Settings;

/// How many threads keep the machine busy.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(Settings::MAX_THREADS)
}
