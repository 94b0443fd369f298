//! How one side played.

use serde::Serialize;

use super::turn::{Mark, Turn};
use crate::base::GameKind;

/// One side's totals over its turns.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PlayerStats {
    /// The total loss, in [`PlayerStats::unit`].
    pub loss: f64,
    /// The turns counted.
    pub moves: usize,
    /// The turns that lost nothing.
    pub best_moves: usize,
    /// The turns marked [`Mark::Inaccuracy`].
    pub inaccuracies: usize,
    /// The turns marked [`Mark::Mistake`].
    pub mistakes: usize,
    /// The turns marked [`Mark::Blunder`].
    pub blunders: usize,
}

impl PlayerStats {
    /// What a loss is counted in.
    pub fn unit(kind: GameKind) -> &'static str {
        if kind == GameKind::Reversi { "discs" } else { "percentage points" }
    }

    /// Counts a turn.
    pub fn add(&mut self, turn: &Turn) {
        self.loss += turn.loss();
        self.moves += 1;
        self.best_moves += usize::from(turn.loss_text().is_empty());
        match turn.mark() {
            Some(Mark::Inaccuracy) => self.inaccuracies += 1,
            Some(Mark::Mistake) => self.mistakes += 1,
            Some(Mark::Blunder) => self.blunders += 1,
            None => {}
        }
    }

    /// The average loss of a turn, if there are any.
    pub fn mean_loss(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.loss / self.moves as f64)
    }
}
