//! ProbCut's error model. Sigma is the standard deviation of the difference between a shallow search's score and a deep
//! one's, as a linear function of a few terms. `flipsix train reversi calibrate` fits it to a network.

use super::score::disc_scale;

pub const TERMS: usize = 5;
/// The fixed-point scale of a term: this value stands for 1.
pub const TERM_ONE: i32 = 256;

/// `√depth * TERM_ONE`. Greater depths use the last entry, since sigma hardly grows beyond it.
const SQUARE_ROOTS: [i32; 21] = {
    let mut roots = [0; 21];
    let mut depth = 0;
    while depth < roots.len() {
        roots[depth] = (depth as i32 * TERM_ONE * TERM_ONE).isqrt();
        depth += 1;
    }
    roots
};

/// A shallow and a deep search of one position, with their depths in plies.
#[derive(Clone, Copy)]
pub struct DepthPair {
    pub area: i32,
    pub empties: u32,
    pub shallow: u32,
    pub deep: u32,
}

impl DepthPair {
    #[inline(always)]
    pub fn reaches_end(self) -> bool {
        self.deep >= self.empties
    }

    /// The model's terms: 1, the share of empty cells, its square, `√shallow` and `√(deep - shallow)`.
    #[inline(always)]
    pub fn terms(self) -> [i32; TERMS] {
        let root = |depth: u32| SQUARE_ROOTS[(depth as usize).min(SQUARE_ROOTS.len() - 1)];
        // A search to the end of the game has no phase terms, since its depth already gives the number of empty cells.
        let phase = if self.reaches_end() { 0 } else { self.empties as i32 * TERM_ONE / self.area };
        [TERM_ONE, phase, phase * phase / TERM_ONE, root(self.shallow), root(self.deep - self.shallow)]
    }
}

/// The coefficients of `DepthPair::terms`, in 64ths of a disc: one set for when the deep search stops in the midgame,
/// and one for when it reaches the end of the game.
#[derive(Clone, Copy)]
pub struct Sigma(pub [[i16; TERMS]; 2]);

impl Sigma {
    /// Large constant sigmas, for a network that has not been calibrated.
    pub fn uncalibrated(size: usize) -> Sigma {
        let disc = disc_scale((size * size) as i32) as i16;
        Sigma([[4 * disc, 0, 0, 0, 0], [6 * disc, 0, 0, 0, 0]])
    }

    /// The standard deviation of the difference between the two scores, in 64ths of a disc. At least `disc_scale`.
    #[inline(always)]
    pub fn deviation(&self, comparison: DepthPair) -> i32 {
        let (factors, terms) = (&self.0[usize::from(comparison.reaches_end())], comparison.terms());
        let mut sum = 0;
        for term in 0..TERMS {
            sum += i32::from(factors[term]) * terms[term];
        }
        (sum / TERM_ONE).max(disc_scale(comparison.area))
    }
}
