//! Edax's levels: each gives a search depth for the midgame, and a selectivity for the endgame.

use crate::game::Position;
use crate::search::{Certainty, Report};

/// The highest level, which solves every position exactly.
pub const MAX: u32 = 60;
/// The confidence, in percent, of each of Edax's selectivity levels, from 0 to 5.
pub const PERCENTS: [u8; 6] = [73, 87, 95, 98, 99, 100];
/// Up to this level Edax searches full width, with no selective pruning.
pub const FULL_WIDTH: u32 = 10;

/// The limit that Edax's `-level` and `-selectivity` put on a search. The default is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct EdaxLevel {
    /// From 0 to [`MAX`]. With `None`, only flipsix's own options limit a search.
    pub number: Option<u32>,
    /// The confidence in percent that `-selectivity` asks for. It replaces the level's own.
    pub percent: Option<u8>,
}

impl EdaxLevel {
    /// How far to search a Reversi `position`, if a level is set. A `depth` above 0 replaces the level's depth.
    pub fn target(self, position: &Position, depth: u32) -> Option<DepthTarget> {
        let (Position::Reversi(_), Some(level)) = (position, self.number) else { return None };
        let target = match depth {
            0 => DepthTarget::of_level(level, position.empties() as u32),
            depth => DepthTarget { depth, percent: 100 },
        };
        Some(DepthTarget { percent: self.percent.unwrap_or(target.percent), ..target })
    }
}

/// Where a search stops: at `depth` plies, or once a selective endgame search has `percent` confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthTarget {
    pub depth: u32,
    pub percent: u8,
}

impl DepthTarget {
    pub fn of_level(level: u32, empties: u32) -> DepthTarget {
        // With up to `exact` empty cells, a level solves exactly. With up to 3 more, it solves selectively at the
        // confidence `percents[0]`; with up to 6 more, at `percents[1]`; and so on. Beyond those it searches to a depth
        // of `level`.
        let (exact, percents): (u32, &[u8]) = match level {
            0..=FULL_WIDTH => (2 * level, &[]),
            11..=12 => (21, &[98]),
            13..=18 => (21, &[98, 87]),
            19..=21 => (24, &[98, 87]),
            22..=24 => (24, &[99, 95, 73]),
            25..=27 => (27, &[98, 87]),
            28..=29 => (27, &[99, 95, 73]),
            30..=31 => (30, &[98, 87]),
            32..=33 => (30, &[99, 95, 73]),
            34..=35 => (30, &[99, 98, 87]),
            36..MAX => (level - 6, &[99, 98, 95, 87, 73]),
            MAX.. => (empties, &[]),
        };
        let steps = empties.saturating_sub(exact).div_ceil(3) as usize;
        match steps.checked_sub(1).map_or(Some(&100), |step| percents.get(step)) {
            Some(&percent) => DepthTarget { depth: empties.max(1), percent },
            None => DepthTarget { depth: level.max(1), percent: 100 },
        }
    }

    /// Whether a selective endgame search has reached the confidence `percent`.
    pub fn is_met_by(self, report: &Report) -> bool {
        report.best().is_some_and(|best| matches!(best.certainty, Certainty::Selective(got) if got >= self.percent))
    }
}

/// A certainty as a confidence in percent, rounded down to one of Edax's [`PERCENTS`] where there is one.
pub fn percent(certainty: Certainty) -> u8 {
    match certainty {
        Certainty::Exact => 100,
        Certainty::Selective(got) => PERCENTS[..5].iter().copied().rfind(|&percent| percent <= got).unwrap_or(got),
        Certainty::Estimate => PERCENTS[0],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_a_depth_until_the_end_is_near() {
        let targets = [
            (0, 30, 1, 100),
            (5, 11, 5, 100),
            (5, 10, 10, 100),
            (21, 31, 21, 100),
            (21, 30, 30, 87),
            (21, 25, 25, 98),
            (21, 24, 24, 100),
            (40, 49, 49, 73),
            (60, 62, 62, 100),
        ];
        for (level, empties, depth, percent) in targets {
            assert_eq!(DepthTarget::of_level(level, empties), DepthTarget { depth, percent }, "{level} {empties}");
        }
    }
}
