//! The vocabulary that both games share.

mod colour;
mod error;
mod kind;
mod point;

pub use colour::{Colour, Outcome};
pub use error::RuleError;
pub use kind::GameKind;
pub use point::{Move, Point};
