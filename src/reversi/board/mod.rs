//! Bitboards: where a side may move, and what a move flips.

mod bits;
mod portable;

pub use bits::{Bits, Words};
pub use portable::{small_flips, small_moves, wide_flips, wide_moves};
