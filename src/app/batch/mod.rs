//! What the subcommands that work through many jobs share: input, output, workers and progress.

pub mod columns;
pub mod exit;
mod file_id;
pub mod form;
mod input;
mod jobs;
pub mod messages;
mod output;
pub mod pool;
mod rewrite;
pub mod seconds;
pub mod shard;
mod truncation;

pub use file_id::Identity;
pub use input::{Games, Input};
pub use jobs::{JobFlags, Workers};
pub use output::{Output, OutputFlags};
pub use pool::cores;
pub use rewrite::Rewrite;
pub use truncation::Truncation;
