//! How close a match came to its `--cpu-ratio`.

use std::fmt;

use serde::Serialize;

use crate::app::arena::results::MatchResults;

/// The ratio reached may differ from the target by this share of the target.
const TOLERANCE: f64 = 0.05;

#[derive(Serialize)]
pub struct CpuRatioReport {
    target: f64,
    /// The first engine's CPU time divided by the second's. `None` if the second has no measured time.
    reached: Option<f64>,
    missed: bool,
    /// The first engine's `movetime` in ms, averaged over the games.
    mean_movetime: Option<f64>,
}

impl CpuRatioReport {
    /// `None` for a match without `--cpu-ratio`.
    pub fn new(results: &MatchResults) -> Option<CpuRatioReport> {
        let target = results.setup.cpu_ratio?;
        let games = || results.pairs().flatten();
        let [first, second] = [0, 1].map(|side| games().filter_map(|game| game.cpu[side]).sum::<f64>());
        let reached = (second > 0.0).then(|| first / second);
        let missed = reached.is_none_or(|reached| (reached / target - 1.0).abs() > TOLERANCE);
        let movetimes = || games().filter_map(|game| game.movetime).map(f64::from);
        let mean_movetime = movetimes().reduce(|sum, next| sum + next).map(|sum| sum / movetimes().count() as f64);
        Some(CpuRatioReport { target, reached, missed, mean_movetime })
    }
}

impl fmt::Display for CpuRatioReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = self.target;
        let Some(reached) = self.reached else {
            return write!(f, "unknown  MISSED: the second engine used no measurable CPU time");
        };
        let decimals = if target < 0.1 { 5 } else { 3 };
        write!(f, "{reached:.decimals$}  ")?;
        if self.missed {
            let side = if reached > target { "over" } else { "under" };
            write!(f, "MISSED: {:.1}% {side} the target of {target}", 100.0 * (reached / target - 1.0).abs())?;
        } else {
            write!(f, "within {:.0}% of the target of {target}", 100.0 * TOLERANCE)?;
        }
        self.mean_movetime.iter().try_for_each(|mean| write!(f, ", at a mean movetime of {mean:.1} ms"))
    }
}
