//! Helpers for the replies that are JSON.

use crate::base::Move;
use crate::protocol::call::Reply;
use crate::protocol::failure::Failure;
use crate::protocol::vertex::Spelling;

/// `value` as JSON on one line, which is the form of every reply that may hold a user's text.
pub fn json(value: &impl serde::Serialize) -> Reply {
    serde_json::to_string(value).map_err(|error| Failure::new("internal error", error))
}

pub fn spelt(spelling: Spelling, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&played| spelling.format(played)).collect()
}

/// Rounds to two decimal places.
pub fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
