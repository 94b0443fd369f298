//! Helpers for the replies that are JSON.

use crate::base::Move;
use crate::protocol::call::Reply;
use crate::protocol::failure::Failure;
use crate::protocol::vertex::MoveFormat;

/// `value` as JSON on one line, which is the form of every reply that may hold a user's text.
pub fn json(value: &impl serde::Serialize) -> Reply {
    serde_json::to_string(value).map_err(|error| Failure::new("internal error", error))
}

pub fn format_each(move_format: MoveFormat, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&played| move_format.format(played)).collect()
}
