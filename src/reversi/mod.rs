//! Reversi: rules, evaluation and search.

mod board;
mod endgame;
mod eval;
mod levels;
mod perft;
mod player;
mod position;
mod search;
#[cfg(test)]
mod tests;

pub use perft::perft;
pub use player::Player;
pub use position::Position;

#[cfg(not(feature = "lab"))]
#[inline(always)]
pub const fn tune(_index: usize, value: i32) -> i32 {
    value
}
#[cfg(feature = "lab")]
pub use crate::tune;
