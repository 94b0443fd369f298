//! A network over line patterns, which values a position and ranks its empty cells.
//!
//! Each empty cell sums the weights of its eight patterns and clips the result. Each line on which
//! a side has a two or more weighs its own cells, in a layer of its own. The sums over all cells and
//! all lines, and the lines' greatest units, feed two hidden layers. They give the value and the
//! vector that ranks the cells.

mod dimensions;
mod evaluator;
pub mod inputs;
pub mod pattern;
mod perspective;
pub mod situation;
mod units;
pub mod upgrade;
pub mod weights;

pub use evaluator::Evaluator;
pub use units::{MAX_VALUE, NAT, probability};
