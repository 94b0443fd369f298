//! How far a shallow search's score tends to be from a deep one's. It is fitted to each network.

use super::disc_scale;

pub const TERMS: usize = 5;
/// What the number 1 is in a term.
pub const TERM_ONE: i32 = 256;

/// The square roots of depths. The sigma hardly grows beyond the last.
const ROOTS: [i32; 21] = {
    let mut roots = [0; 21];
    let mut depth = 0;
    while depth < roots.len() {
        roots[depth] = (depth as i32 * TERM_ONE * TERM_ONE).isqrt();
        depth += 1;
    }
    roots
};

/// Two searches of one position.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub area: i32,
    pub empties: u32,
    pub shallow: u32,
    pub deep: u32,
}

impl Comparison {
    #[inline(always)]
    pub fn reaches_end(self) -> bool {
        self.deep >= self.empties
    }

    #[inline(always)]
    pub fn terms(self) -> [i32; TERMS] {
        let root = |depth: u32| ROOTS[(depth as usize).min(ROOTS.len() - 1)];
        // For a search to the end, the depths already tell the phase.
        let phase = if self.reaches_end() { 0 } else { self.empties as i32 * TERM_ONE / self.area };
        [TERM_ONE, phase, phase * phase / TERM_ONE, root(self.shallow), root(self.deep - self.shallow)]
    }
}

/// The factors of the terms, in score units: for midgame searches, then for those that reach the end.
#[derive(Clone, Copy)]
pub struct Sigma(pub [[i16; TERMS]; 2]);

impl Sigma {
    /// Wide enough for a network that has not been calibrated.
    pub fn cautious(size: usize) -> Sigma {
        let disc = disc_scale((size * size) as i32) as i16;
        Sigma([[4 * disc, 0, 0, 0, 0], [6 * disc, 0, 0, 0, 0]])
    }

    /// The standard deviation of the difference between the two scores.
    #[inline(always)]
    pub fn deviation(&self, comparison: Comparison) -> i32 {
        let (factors, terms) = (&self.0[usize::from(comparison.reaches_end())], comparison.terms());
        let mut sum = 0;
        for term in 0..TERMS {
            sum += i32::from(factors[term]) * terms[term];
        }
        (sum / TERM_ONE).max(disc_scale(comparison.area))
    }
}
