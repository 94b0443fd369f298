//! Line patterns: what one side has along one line through an empty cell.
//!
//! A pattern is two rays. A ray runs from the cell for up to five cells, and ends before an enemy
//! stone or the edge, so the same patterns serve on every size.

use std::sync::OnceLock;

use crate::connect6::board::LineState;

/// The patterns that have weights, and the kinds into which they fall.
pub const PATTERNS: usize = 1936;
pub const FAMILIES: usize = 5 * 6 * 4;

/// Bit `n` is set for an own stone `n + 1` cells away, and one more bit marks the ray's end.
type Ray = u8;

/// The ray from an empty cell, by the two bits of each of five cells as [`Line`] has them, nearest first.
fn ray(cells: impl Iterator<Item = usize>, side: usize) -> Ray {
    let (mut ray, mut length) = (0, 0);
    for cell in cells.take_while(|cell| cell >> side & 1 != 0) {
        ray |= u8::from(cell != 3) << length;
        length += 1;
    }
    ray | 1 << length
}

/// The number of stones in each live window through the cell.
fn windows(low: Ray, high: Ray) -> impl Iterator<Item = u32> + Clone {
    let stones = |ray: Ray, cells: u32| (ray & ((1 << cells) - 1)).count_ones();
    (5 - high.ilog2()..=low.ilog2()).map(move |cells| stones(low, cells) + stones(high, 5 - cells))
}

/// Numbers the patterns with a stone in some live window from 1, mirrored ones alike. The rest are 0
/// and count for nothing, so the empty parts of a board do not sway the evaluation.
pub struct Catalogue {
    /// By side. The index of the lower ones includes the cell itself, and they are 0 if it is taken.
    low_rays: [[Ray; 4096]; 2],
    high_rays: [[Ray; 1024]; 2],
    numbers: [u16; 64 * 64],
    /// By the most stones in a window, the windows with so many, and those with one fewer.
    families: [u8; PATTERNS + 1],
}

impl Catalogue {
    pub fn get() -> &'static Catalogue {
        static CATALOGUE: OnceLock<Catalogue> = OnceLock::new();
        CATALOGUE.get_or_init(|| {
            let cells = |index: usize| (0..5).map(move |cell| index >> (2 * cell) & 3);
            let low = |index: usize, side| if index >> 10 == 3 { ray(cells(index).rev(), side) } else { 0 };
            let low_rays = [0, 1].map(|side| std::array::from_fn(|index| low(index, side)));
            let high_rays = [0, 1].map(|side| std::array::from_fn(|index| ray(cells(index), side)));
            let mut catalogue = Catalogue { low_rays, high_rays, numbers: [0; 64 * 64], families: [0; PATTERNS + 1] };
            let all = (1..64).flat_map(|low| (low..64).map(move |high| (low, high)));
            for (number, (low, high)) in
                (1..).zip(all.filter(|&(low, high)| windows(low, high).any(|stones| stones > 0)))
            {
                let most = windows(low, high).max().unwrap_or(1);
                let with = |stones: u32| windows(low, high).filter(|&count| count == stones).count() as u8;
                catalogue.families[usize::from(number)] =
                    ((most as u8 - 1) * 6 + with(most) - 1) * 4 + with(most - 1).min(3);
                for (one, other) in [(low, high), (high, low)] {
                    catalogue.numbers[usize::from(one) + 64 * usize::from(other)] = number;
                }
            }
            catalogue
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
