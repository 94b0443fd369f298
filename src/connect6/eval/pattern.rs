//! Line patterns: the arrangement of one side's stones along one line through an empty cell.
//!
//! A pattern is two rays, one in each direction. A ray runs from the cell for up to five cells, and ends before an
//! enemy stone or the edge, so the same patterns serve on every board size.

use std::sync::OnceLock;

use crate::connect6::board::LineState;

/// The number of patterns that have weights.
pub const PATTERNS: usize = 1936;
/// The number of pattern families, which are coarse classes of patterns. The factors count the values of the three
/// fields that `PatternTable::families` describes.
pub const FAMILIES: usize = 5 * 6 * 4;

/// One side's stones in one direction from a cell. Bit `n` is set for a stone `n + 1` cells away, except that the
/// highest set bit marks the ray's length: `0b1010` is three cells long, with a stone on the second.
type Ray = u8;

/// The ray of `side` over five `cells`, nearest first. Each cell is two bits, as in [`LineState::usable`].
fn ray(cells: impl Iterator<Item = usize>, side: usize) -> Ray {
    let (mut ray, mut length) = (0, 0);
    for cell in cells.take_while(|cell| cell >> side & 1 != 0) {
        ray |= u8::from(cell != 3) << length;
        length += 1;
    }
    ray | 1 << length
}

/// The number of stones in each live window through a cell whose two rays are `low` and `high`.
fn windows(low: Ray, high: Ray) -> impl Iterator<Item = u32> + Clone {
    let stones = |ray: Ray, cells: u32| (ray & ((1 << cells) - 1)).count_ones();
    (5 - high.ilog2()..=low.ilog2()).map(move |cells| stones(low, cells) + stones(high, 5 - cells))
}

/// Lookup tables from the cells of a line to a pattern number. Patterns with a stone in some live window are numbered
/// from 1, and mirror images share a number. All others are 0 and have no weights, so the empty parts of a board do not
/// affect the evaluation.
pub struct PatternTable {
    /// For each side, the ray towards lower offsets. The index is 12 bits of `LineState::usable`: five cells and then
    /// the centre cell. The ray is 0 if the centre is occupied.
    low_rays: [[Ray; 4096]; 2],
    /// For each side, the ray towards higher offsets. The index is the 10 bits of `LineState::usable` after the centre.
    high_rays: [[Ray; 1024]; 2],
    numbers: [u16; 64 * 64],
    /// Each pattern's family. It encodes the most stones in one window, the number of windows with that count, and the
    /// number of windows, up to 3, with one stone fewer.
    families: [u8; PATTERNS + 1],
}

impl PatternTable {
    pub fn get() -> &'static PatternTable {
        static TABLE: OnceLock<PatternTable> = OnceLock::new();
        TABLE.get_or_init(|| {
            let cells = |index: usize| (0..5).map(move |cell| index >> (2 * cell) & 3);
            let low = |index: usize, side| if index >> 10 == 3 { ray(cells(index).rev(), side) } else { 0 };
            let low_rays = [0, 1].map(|side| std::array::from_fn(|index| low(index, side)));
            let high_rays = [0, 1].map(|side| std::array::from_fn(|index| ray(cells(index), side)));
            let mut pattern_table =
                PatternTable { low_rays, high_rays, numbers: [0; 64 * 64], families: [0; PATTERNS + 1] };
            let all = (1..64).flat_map(|low| (low..64).map(move |high| (low, high)));
            for (number, (low, high)) in
                (1..).zip(all.filter(|&(low, high)| windows(low, high).any(|stones| stones > 0)))
            {
                let most = windows(low, high).max().unwrap_or(1);
                let with = |stones: u32| windows(low, high).filter(|&count| count == stones).count() as u8;
                pattern_table.families[usize::from(number)] =
                    ((most as u8 - 1) * 6 + with(most) - 1) * 4 + with(most - 1).min(3);
                for (one, other) in [(low, high), (high, low)] {
                    pattern_table.numbers[usize::from(one) + 64 * usize::from(other)] = number;
                }
            }
            pattern_table
        })
    }

    #[inline(always)]
    pub fn number(&self, line: &LineState, offset: usize, side: usize) -> u16 {
        let cells = (line.usable >> (2 * offset)) as usize;
        let (low, high) = (self.low_rays[side][cells % 4096], self.high_rays[side][(cells >> 12) % 1024]);
        self.numbers[(usize::from(low) + 64 * usize::from(high)) % 4096]
    }

    #[inline(always)]
    pub fn family(&self, number: u16) -> usize {
        self.families[usize::from(number)].into()
    }
}
