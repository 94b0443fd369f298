//! Alpha-beta windows.

use crate::reversi::eval::DISC;

/// Larger than any score, and a multiple of `FINAL_STEP`.
pub const INFINITY: i32 = 500 * DISC;
/// Final disc differences are even, so the scores of a search to the end are two discs apart.
pub const FINAL_STEP: i32 = 2 * DISC;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window { alpha: -INFINITY, beta: INFINITY };

    /// The null window that tests for a score above `alpha`. `step` is the search's [`score_step`].
    #[inline(always)]
    pub fn null(alpha: i32, step: i32) -> Window {
        Window { alpha, beta: alpha + step }
    }

    /// This window, widened until both ends are multiples of `FINAL_STEP`.
    #[inline(always)]
    pub fn rounded_to_final_scores(self) -> Window {
        Window { alpha: self.alpha & -FINAL_STEP, beta: (self.beta + FINAL_STEP - 1) & -FINAL_STEP }
    }

    /// The intersection with `limits`. If that is empty, the nearest null window inside `limits`.
    pub fn clamped(self, limits: Window, step: i32) -> Window {
        let alpha = self.alpha.max(limits.alpha).min(limits.beta - step);
        Window { alpha, beta: self.beta.min(limits.beta).max(alpha + step) }
    }

    /// The score that a move of a search to the end should beat: one disc below beta. In a wide window, a clear gain on
    /// alpha will do.
    #[inline(always)]
    pub fn target(self) -> i32 {
        self.beta.min(self.alpha + 2 * FINAL_STEP) - DISC
    }

    pub fn contains(self, score: i32) -> bool {
        self.alpha < score && score < self.beta
    }

    #[inline(always)]
    pub fn negated(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The smallest difference between two scores of a search, and so the width of its null windows.
#[inline(always)]
pub fn score_step(depth: u32, empties: u32) -> i32 {
    if depth >= empties { FINAL_STEP } else { 1 }
}
