//! The sizes of the network's layers.

use crate::simd::{BLOCK, MAX_WIDTH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// Half the channels of a cell.
    pub width: usize,
    pub hidden: usize,
    /// The units of a line; 0 for a network without that layer.
    pub line: usize,
}

impl Dimensions {
    /// Those of version 1 of the file.
    pub const VERSION_1: Dimensions = Dimensions { width: 16, hidden: 32, line: 0 };

    pub const fn channels(self) -> usize {
        2 * self.width
    }

    /// The inputs of the hidden layer: the cells' sums, then each side's sums of line units, then its greatest ones.
    pub const fn pools(self) -> usize {
        self.channels() + 4 * self.line
    }

    pub fn check(self) -> Result<Dimensions, &'static str> {
        let fits = |count: usize, least, most| count.is_multiple_of(BLOCK) && (least..=most).contains(&count);
        let is_right = fits(self.width, BLOCK, MAX_WIDTH / 4)
            && fits(self.hidden, BLOCK, MAX_WIDTH)
            && fits(self.line, 0, MAX_WIDTH / 4);
        is_right
            .then_some(self)
            .ok_or("a network's width, hidden units and line units must be multiples of 16, up to 128, 512 and 128")
    }
}
