//! The sizes of the network's layers.

use crate::simd::{BLOCK, MAX_WIDTH};

/// There is an error head for a mover that faces no threat, and one for a single threat.
pub const ERROR_HEADS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// Half the number of channels for each cell.
    pub width: usize,
    /// The units of each of the two hidden layers.
    pub hidden: usize,
    /// The output units of the line layer, for each line of the board; 0 for a network without that layer.
    pub line: usize,
}

impl Dimensions {
    /// The fixed dimensions of version 1 of the weights file.
    pub const VERSION_1: Dimensions = Dimensions { width: 16, hidden: 32, line: 0 };

    pub const fn channels(self) -> usize {
        2 * self.width
    }

    /// The number of inputs to the first hidden layer: the cells' summed channels, then each side's summed line units,
    /// then each side's maximum line units.
    pub const fn pools(self) -> usize {
        self.channels() + 4 * self.line
    }

    /// The weights and biases of the error heads, which end a weights file.
    pub const fn error_numbers(self) -> usize {
        ERROR_HEADS * (self.hidden + 1)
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
