//! Selectivity levels: how wide the Multi-ProbCut margins of a search to the end are.

use crate::search::Certainty;

/// The endgame's ProbCut margins. For each level: the margin in 16ths of a standard deviation, and the percentage of a
/// normal distribution that lies within that distance of its mean. The midgame's margins are in `Tuning`.
const PROBCUT_MARGINS: [(i32, u8); 4] = [(18, 74), (24, 87), (32, 95), (42, 99)];

/// An index into `PROBCUT_MARGINS`, or `EXACT` for no ProbCut at all. A higher level prunes less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(pub u8);

impl Selectivity {
    pub const MIDGAME: Selectivity = Selectivity(0);
    pub const EXACT: Selectivity = Selectivity(PROBCUT_MARGINS.len() as u8);

    /// The selectivity levels of the successive searches to the end of the game, finishing with `EXACT`. Each level
    /// runs only from its `min_empties` empty cells up. With `is_solve`, the inexact levels serve only to speed up the
    /// exact one, so the thresholds differ.
    pub fn schedule(empties: u32, is_solve: bool) -> impl Iterator<Item = Selectivity> {
        let min_empties = if is_solve { [18, 16, 19, 22, 0] } else { [17, 19, 21, 24, 0] };
        (0..).zip(min_empties).filter(move |&(_, least)| empties >= least).map(|(level, _)| Selectivity(level))
    }

    /// The ProbCut margin of a level other than `EXACT`, in 16ths of a standard deviation.
    #[inline(always)]
    pub fn margin(self) -> i32 {
        PROBCUT_MARGINS[usize::from(self.0) % PROBCUT_MARGINS.len()].0
    }

    pub fn certainty(self) -> Certainty {
        PROBCUT_MARGINS.get(usize::from(self.0)).map_or(Certainty::Exact, |&(_, percent)| Certainty::Selective(percent))
    }
}
