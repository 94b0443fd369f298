//! What each move of a game lost, and what that adds up to: mistakes, forced wins and the turning point.

mod evaluation;
mod player_stats;
mod reason;
mod reviewer;
mod summary;
#[cfg(test)]
mod tests;
mod theory;
mod turn;

pub use evaluation::Evaluation;
pub use player_stats::PlayerStats;
pub use reviewer::{Effort, Reviewer};
pub use summary::Review;
pub use theory::prescribed_moves;
pub use turn::{Mark, Theory, Turn};
