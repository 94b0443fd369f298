//! PGN as Reversi sites and programs write it.

mod read;
mod tags;
mod write;

pub use read::{is_result, read, value_end};
pub use write::write;
