//! Many positions at once, as flat arrays for machine learning.
//!
//! An **action** is `row * size + column`, and `size * size` is a pass. A board is `size * size` **cells** in reading
//! order: 1 for the side to move, -1 for its opponent, and 0 if empty. Each array holds one board's values after
//! another. The caller owns the arrays, so that a binding can pass its own without a copy.
//!
//! ```
//! use flipsix::arrays::{Batch, Boards, EnginePool};
//! use flipsix::{GameKind, StopToken};
//!
//! let mut batch = Batch::new(GameKind::Reversi, 8, 2)?;
//! let (mut rewards, mut done, mut cells) = ([0.0; 2], [false; 2], [0; 2 * 64]);
//! batch.step(&[37, 19], &mut rewards, &mut done)?;
//! batch.write_cells(&mut cells)?;
//!
//! let (boards, mut scores) = (Boards::new(GameKind::Reversi, 8, &cells)?, [0.0; 2 * 64]);
//! EnginePool::default().score_moves(boards, 4, &mut scores, &StopToken::default())?;
//! assert_eq!(scores.iter().filter(|score| !score.is_nan()).count(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod boards;
mod engine_pool;
mod error;
mod labels;
mod opponent;
mod samples;
#[cfg(test)]
mod tests;
mod unpack;

pub use batch::Batch;
pub use boards::Boards;
pub use engine_pool::EnginePool;
pub use error::ArrayError;
pub use opponent::Opponent;
pub use samples::Samples;
pub use unpack::{write_cells, write_legal};
