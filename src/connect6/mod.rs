//! Connect6: rules, evaluation and search.

mod board;
mod book;
mod cell;
mod draw;
mod eval;
mod greedy;
mod levels;
mod meter;
mod perft;
mod player;
mod position;
mod proof;
mod search;
mod shortlist;
#[cfg(test)]
mod tests;
mod threats;

pub use perft::perft;
pub use player::Player;
pub use position::Position;
pub use threats::{Threat, threats};

/// What the trainer shares with the engine.
pub mod learning {
    pub use super::board::Board;
    pub use super::book::Book;
    pub use super::cell::{Cell, Pair};
    pub use super::eval::{Evaluator, pattern::Pattern, weights};
}
