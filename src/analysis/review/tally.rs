//! How one side played.

use serde::Serialize;

use super::{Mark, Turn};
use crate::base::GameKind;

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub loss: f64,
    pub moves: usize,
    pub best_moves: usize,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

impl Tally {
    /// What a loss is counted in.
    pub fn unit(kind: GameKind) -> &'static str {
        if kind == GameKind::Reversi { "discs" } else { "percentage points" }
    }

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

    pub fn mean_loss(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.loss / self.moves as f64)
    }
}
