//! The subcommands that work in batches. Each has clap `Arguments` and a `run` function.

mod shard;
pub mod train;
