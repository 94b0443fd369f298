//! How a set of games went for one side.

use crate::base::{Colour, Outcome};
use crate::record::Verdict;

/// Wins, draws and losses for one side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Results {
    /// All games, also those with no known result.
    pub games: u32,
    /// The games won.
    pub wins: u32,
    /// The games drawn.
    pub draws: u32,
    /// The games lost.
    pub losses: u32,
    /// The sum of the known disc differences.
    margin_sum: f64,
    /// How many disc differences are in `margin_sum`.
    margin_count: u32,
}

impl Results {
    /// Counts a game, as it went for `colour`.
    pub fn add(&mut self, verdict: Option<Verdict>, colour: Colour) {
        self.games += 1;
        let Some(verdict) = verdict else { return };
        let (count, margin) = match verdict.outcome {
            Outcome::Win(winner) if winner == colour => (&mut self.wins, verdict.margin),
            Outcome::Win(_) => (&mut self.losses, verdict.margin.map(|margin| -margin)),
            Outcome::Draw => (&mut self.draws, None),
        };
        *count += 1;
        self.margin_sum += margin.unwrap_or_default();
        self.margin_count += u32::from(margin.is_some());
    }

    /// The share of the points, with half a point for a draw, in the games that have a result.
    pub fn percent(&self) -> Option<f64> {
        let [wins, draws, losses] = [self.wins, self.draws, self.losses].map(f64::from);
        let decided = wins + draws + losses;
        (decided > 0.0).then(|| (100.0 * wins + 50.0 * draws) / decided)
    }

    /// The mean disc difference, with a draw as 0. `None` unless some win or loss has a known difference.
    pub fn mean_margin(&self) -> Option<f64> {
        (self.margin_count > 0).then(|| self.margin_sum / (f64::from(self.margin_count) + f64::from(self.draws)))
    }
}
