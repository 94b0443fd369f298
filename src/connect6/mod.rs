//! Connect6: rules, evaluation and search.
//!
//! `position` holds the rules, and `board` the faster board of the search. `eval` is the policy and value network.
//! `mcts` is the main search, and calls `threat_search` for forced wins. `player` is the entry point.
//!
//! A window is six cells in a line. It is live for a side while the other side has no stone in it, and its gaps are its
//! empty cells. A two, three or four is a live window with that many stones, and a threat is one with four or five.
//! Points are hundredths of the log-odds of winning.

mod board;
mod cell;
mod draw;
mod eval;
mod greedy;
mod levels;
#[cfg(feature = "cli")]
mod long_proof;
mod mcts;
mod node_counter;
mod perft;
mod player;
mod position;
pub mod proof;
#[cfg(test)]
mod tests;
mod threat_search;
mod threats;
mod top_k;
mod tuning;

pub use perft::perft;
pub use player::Player;
pub use position::Position;
pub use threats::{Threat, threats};
pub use tuning::Tuning;
#[cfg(feature = "cli")]
pub use {long_proof::SliceEnd, mcts::SNAPSHOT, mcts::Snapshot};

/// What the trainer shares with the engine.
pub mod learning {
    pub use super::board::Board;
    pub use super::cell::{CELLS, Cell, Pair};
    pub use super::eval::{Evaluator, inputs, layer_bucket, pattern, upgrade, weights};
    #[cfg(feature = "cli")]
    pub use super::mcts::ProofSample;
    pub use super::mcts::TurnStats;
}
