//! The unit of scores.

use crate::search::Score;

/// One disc, in the unit of scores.
pub const DISC: i32 = 64;

/// A search's score as a report gives it.
pub fn reported_score(score: i32) -> Score {
    Score::Centidiscs(score * 100 / DISC)
}
/// The score that a network output of 1 stands for, in units of [`disc_scale`].
pub const OUTPUT_DISCS: i32 = 16;

/// The score on a board of `area` cells that matters as much as one disc does on 8×8. Smaller boards use one disc.
#[inline(always)]
pub fn disc_scale(area: i32) -> i32 {
    area.max(64) * DISC / 64
}
