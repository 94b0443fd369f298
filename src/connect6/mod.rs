//! Connect6: rules, evaluation and search.

mod board;
mod book;
mod cell;
mod draw;
mod eval;
mod greedy;
mod levels;
mod mcts;
mod node_counter;
mod perft;
mod player;
mod position;
#[cfg(test)]
mod tests;
mod threat_search;
mod threats;
mod top_k;
mod tuning;

pub use mcts::NoProof;
pub use perft::perft;
pub use player::Player;
pub use position::Position;
pub use threats::{Threat, threats};
pub use tuning::Tuning;

/// What the trainer shares with the engine.
pub mod learning {
    pub use super::board::Board;
    pub use super::book::{BOOK, Book};
    pub use super::cell::{CELLS, Cell, Pair};
    #[cfg(test)]
    pub use super::eval::Evaluator;
    pub use super::eval::{inputs, pattern, situation, upgrade, weights};
    pub use super::mcts::Ranked;
}
