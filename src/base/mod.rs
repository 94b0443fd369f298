//! The vocabulary that both games share.

mod colour;
pub mod datafile;
mod error;
mod files;
mod kind;
mod point;
mod trouble;

pub use colour::{Colour, Outcome};
pub use error::RuleError;
pub use files::{AtomicFile, read_text, write_atomically};
pub use kind::GameKind;
pub use point::{Move, Point};
pub use trouble::{CLOSED_PIPE, INTERRUPTED, quoted};
