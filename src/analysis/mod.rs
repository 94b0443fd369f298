//! What can be said about a game beyond its best move: its opening's name, what others played in
//! its positions, and what each of its moves lost.

mod explorer;
mod hash;
mod openings;
mod review;

pub use explorer::{Continuation, Explorer, Full, Results};
pub use hash::Hashes;
pub use openings::{opening_line, opening_name};
pub use review::{Effort, Evaluation, Mark, Review, Reviewer, Tally, Theory, Turn, prescribed_moves};
