//! What the subcommands that work through many jobs share: input, output, workers and progress.

pub mod columns;
pub mod exit;
mod file_id;
mod filter;
pub mod form;
mod input;
mod jobs;
pub mod messages;
mod output;
mod rewrite;
pub mod seconds;
mod truncation;

pub use crate::search::pool::cores;
pub use file_id::FileId;
pub use filter::FilterFlags;
pub use input::{InputFiles, InputFlags, NumberedGames};
pub use jobs::{JobFlags, WorkerFlags};
pub use output::{Output, OutputFlags};
pub use rewrite::RecordOutput;
pub use truncation::Truncation;
