//! The subcommands that work in batches. Each has clap `Arguments` and a `run` function.

pub mod arena;
mod child;
pub mod conform;
pub mod manual;
mod shard;
pub mod train;
