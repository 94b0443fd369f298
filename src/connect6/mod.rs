//! Connect6: rules, evaluation and search.

mod board;
mod book;
mod cell;
mod draw;
mod eval;
mod greedy;
mod levels;
mod meter;
mod player;
mod position;
mod proof;
mod search;
mod shortlist;
#[cfg(test)]
mod tests;
mod threats;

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

use crate::search::Watch;

pub fn perft(position: &Position, depth: u32, watch: &Watch) -> Option<u64> {
    if depth == 0 || position.outcome().is_some() {
        return Some(1);
    }
    if depth == 1 {
        return Some(position.empties() as u64);
    }
    if watch.poll(0) {
        return None;
    }
    position
        .legal_moves()
        .into_iter()
        .map(|m| {
            let mut next = *position;
            next.play(m).ok()?;
            perft(&next, depth - 1, watch)
        })
        .sum()
}
