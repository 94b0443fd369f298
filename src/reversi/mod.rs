//! Reversi: rules, evaluation and search.

mod board;
mod data;
mod endgame;
pub mod eval;
mod levels;
mod perft;
mod player;
mod position;
mod search;
#[cfg(test)]
mod tests;

pub use levels::{SkillLevel, greedy_move};
pub use perft::perft;
pub use player::Player;
pub use position::Position;
pub use search::{Tuning, label_table_bytes};
