//! How far each of Edax's levels looks.

use crate::search::{Certainty, Report};

pub const MAX: u32 = 60;
/// The confidence, in percent, of each of Edax's selectivities.
pub const PERCENTS: [u8; 6] = [73, 87, 95, 98, 99, 100];
/// Up to this level Edax prunes nothing.
pub const FULL_WIDTH: u32 = 10;

/// A depth, and how sure a search that it takes to the end of the game must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    pub depth: u32,
    pub percent: u8,
}

impl Reach {
    pub fn of_level(level: u32, empties: u32) -> Reach {
        // With so many empty cells a level is exact. Each three more are searched to the end less surely.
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
            Some(&percent) => Reach { depth: empties.max(1), percent },
            None => Reach { depth: level.max(1), percent: 100 },
        }
    }

    /// Whether the search has become as sure as was asked, short of a proof.
    pub fn is_met_by(self, report: &Report) -> bool {
        report.best().is_some_and(|best| matches!(best.certainty, Certainty::Selective(got) if got >= self.percent))
    }
}

/// The nearest of Edax's percentages that claims no more.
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
    fn a_level_is_a_depth_until_the_end_is_in_reach() {
        let reaches = [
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
        for (level, empties, depth, percent) in reaches {
            assert_eq!(Reach::of_level(level, empties), Reach { depth, percent }, "{level} {empties}");
        }
    }
}
