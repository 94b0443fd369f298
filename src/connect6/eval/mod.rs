//! The policy and value network: NNUE-style, incrementally updated, and all in integers.
//!
//! 1. Cell layer: each empty cell sums the embeddings of its eight line patterns (four directions, two sides), and
//!    clips the result.
//! 2. Line layer: each line on which a side has a two or better passes its gaps' channels through a dense layer.
//! 3. Pooling: the sum over all cells, and each side's sum and maximum over its lines, feed two hidden layers.
//! 4. Heads: the hidden units give the value, its expected error, and a vector whose dot product with a cell's channels
//!    and its lines' units is that cell's policy logit.

mod accumulator;
mod dimensions;
mod evaluator;
pub mod inputs;
pub mod layer_bucket;
mod line_layer;
pub mod pattern;
mod perspective;
mod units;
pub mod upgrade;
pub mod weights;

pub use evaluator::{Evaluation, Evaluator};
pub use units::{MAX_VALUE, NAT, probability};
