//! What the subcommands that read records share.

mod input;
mod output;

pub use input::{Cut, Games, Input};
pub use output::Output;

use crate::search::Settings;

/// How many threads keep the machine busy.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(Settings::MAX_THREADS)
}
