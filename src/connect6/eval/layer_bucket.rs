//! Layer-stack buckets, as in NNUE. Which side is making threats changes what every line is worth, so each dense layer
//! has a set of weights for each such kind of position. Only one set is used at a time, so buckets cost no time.

use crate::base::Colour;
use crate::connect6::board::Board;

/// The number of threat levels: no threat, a single threat, or more.
const THREAT_LEVELS: usize = 3;
pub const LAYER_BUCKETS: usize = 2 * THREAT_LEVELS;

/// Selects a layer's set of weights. Buckets 0 to 2 are for the start of a turn, when the mover faces no threat, a
/// single threat or more. Buckets 3 to 5 are for the turn's last stone, by the threats that the mover has made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LayerBucket(u8);

impl LayerBucket {
    #[inline(always)]
    pub fn of(board: &Board, mover: Colour, stones: usize) -> LayerBucket {
        let (first, side) = if stones == 2 { (0, mover.opponent()) } else { (THREAT_LEVELS, mover) };
        LayerBucket((first + board.threat_count(side).min(THREAT_LEVELS - 1)) as u8)
    }

    pub fn all() -> impl Iterator<Item = LayerBucket> {
        (0..LAYER_BUCKETS as u8).map(LayerBucket)
    }

    /// The number of stones that the mover has left to place.
    pub fn stones(self) -> usize {
        2 - self.index() / THREAT_LEVELS
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The bucket of the line layer for one line. The line's `strength` (0 for a two, 1 for a three, 2 for a threat)
    /// takes the place of the threat level.
    #[inline(always)]
    pub fn for_line(self, strength: u8) -> usize {
        self.index() / THREAT_LEVELS * THREAT_LEVELS + usize::from(strength)
    }
}
