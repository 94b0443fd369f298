//! What every other module builds on: colours, points, errors, text input and the container of data files.

mod colour;
pub mod datafile;
mod error;
mod kind;
mod number;
mod point;
mod shard;
pub mod text;

pub use colour::{Colour, Outcome};
pub use error::RuleError;
pub use kind::GameKind;
pub use number::{bits, list_bits, round_to_hundredths, set_row, splitmix64};
pub use point::{Move, Point};
pub use shard::Shard;
pub use text::{printable, quoted};
