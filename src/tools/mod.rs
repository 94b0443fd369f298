//! The subcommands that work in batches. Each has clap `Arguments` and a `run` function.

pub mod arena;
mod batch;
pub mod bench;
mod child;
pub mod conform;
pub mod convert;
pub mod diagram;
pub mod manual;
mod messages;
pub mod review;
mod seconds;
mod shard;
pub mod solve;
pub mod train;
