//! Correction history: the running error of the static evaluation, indexed by the move that led to the position.
//!
//! Only wide boards use it. Their local fights last for many moves, so the error that one node finds after a move
//! recurs in most of the tree.

const SLOTS: usize = 1 << 12;
/// Corrections are stored in fixed point, multiplied by this factor.
const FIXED_POINT: i32 = 16;
/// Each update decays a correction by `1 / DECAY_DIVISOR` of its value.
const DECAY_DIVISOR: i32 = 112;

#[derive(Clone, Copy)]
pub struct CorrectionHistory([i32; SLOTS]);

impl Default for CorrectionHistory {
    fn default() -> CorrectionHistory {
        CorrectionHistory([0; _])
    }
}

impl CorrectionHistory {
    /// What to add to the evaluation after the move with this hash.
    #[inline(always)]
    pub fn correction(&self, move_hash: u16) -> i32 {
        self.0[usize::from(move_hash) % SLOTS] / FIXED_POINT
    }

    /// Adds `error * rate / 1024` to the move's correction, and decays the old value.
    #[inline(always)]
    pub fn update(&mut self, move_hash: u16, error: i32, rate: i32) {
        let correction = &mut self.0[usize::from(move_hash) % SLOTS];
        *correction += error * rate * FIXED_POINT / 1024 - *correction / DECAY_DIVISOR;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correction_cancels_most_of_a_steady_error_and_affects_no_other_move() {
        let mut correction_history = CorrectionHistory::default();
        for truth in [400, -400] {
            for _ in 0..100 {
                correction_history.update(7, truth - correction_history.correction(7), 120);
            }
            assert!(
                (80..=100).contains(&(100 * correction_history.correction(7) / truth)),
                "{}",
                correction_history.correction(7)
            );
        }
        assert_eq!(correction_history.correction(8), 0);
    }
}
