//! Line patterns: the arrangement of one side's stones along one line through an empty cell.
//!
//! A pattern is two rays, one in each direction. A ray runs from the cell for up to five cells, and ends before an
//! enemy stone or the edge, so the same patterns serve on every board size.

use std::sync::OnceLock;

use crate::base::Colour;
use crate::connect6::board::LineState;

/// The number of patterns that have weights.
pub const PATTERNS: usize = 1936;
/// The number of pattern families, which are coarse classes of patterns. The factors count the values of the three
/// fields that `PatternTable::families` describes.
pub const FAMILIES: usize = 5 * 6 * 4;

/// One side's stones in one direction from a cell. Bit `n` is set for a stone `n + 1` cells away, except that the
/// highest set bit marks the ray's length: `0b1010` is three cells long, with a stone on the second.
type Ray = u8;

/// A pattern as [`codes_from`] finds it, or 0 for none. The upper six bits are the ray towards higher offsets. The
/// lower six are the other ray, with its bits reversed.
pub type Code = u16;
const CODES: usize = 64 * 64;

/// The cells whose patterns one stone can change on a line.
pub const SPAN: usize = 11;
/// [`SPAN`], rounded up to fill a vector.
pub const SPAN_LANES: usize = 16;

/// The patterns of `side` on the [`SPAN`] cells of `line` from offset `start`. The other lanes keep their `old` codes.
/// `factors` must be [`LANE_FACTORS`].
#[inline(always)]
pub fn codes_from(
    line: &LineState,
    side: Colour,
    start: usize,
    factors: &[u16; SPAN_LANES],
    old: &[Code; SPAN_LANES],
) -> [Code; SPAN_LANES] {
    let (stones, usable) = (line.stones(side), line.stones(side) | line.empty);
    let [low_stones, low_usable] = [(stones << 5 >> start) as u16, (usable << 5 >> start) as u16];
    let [high_stones, high_usable] = [(stones >> 1 >> start) as u16, (usable >> 1 >> start) as u16];
    let (active, mut codes) = ((line.gaps(line.windows(side)[1]) >> start) as u16, *old);
    // The loop has no branch, and multiplies where it would shift by the lane, so that it becomes vector code.
    for (code, &factor) in codes.iter_mut().zip(factors) {
        let five = |cells: u16| cells.wrapping_mul(factor) >> 11;
        let high_end = five(high_usable).wrapping_add(1) & !five(high_usable);
        let high = five(high_stones) & (high_end - 1) | high_end;
        let beyond = [1, 2, 4].iter().fold(five(!low_usable), |beyond, shift| beyond | beyond >> shift);
        let low = (five(low_stones) & !beyond) << 1 | (beyond + 1);
        let found = if five(active) & 1 != 0 { low | high << 6 } else { 0 };
        *code = if factor != 0 { found } else { *code };
    }
    codes
}

/// Lane `n` moves bits `n` to `n + 4` to the top.
pub static LANE_FACTORS: [u16; SPAN_LANES] = [2048, 1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 0, 0, 0, 0, 0];

/// The number of stones in each live window through a cell whose two rays are `low` and `high`.
fn windows(low: Ray, high: Ray) -> impl Iterator<Item = u32> + Clone {
    let stones = |ray: Ray, cells: u32| (ray & ((1 << cells) - 1)).count_ones();
    (5 - high.ilog2()..=low.ilog2()).map(move |cells| stones(low, cells) + stones(high, 5 - cells))
}

/// Lookup tables from a code to a pattern number. Patterns with a stone in some live window are numbered
/// from 1, and mirror images share a number. All others are 0 and have no weights, so the empty parts of a board do not
/// affect the evaluation.
pub struct PatternTable {
    numbers: [u16; CODES],
    /// Each pattern's family. It encodes the most stones in one window, the number of windows with that count, and the
    /// number of windows, up to 3, with one stone fewer.
    families: [u8; PATTERNS + 1],
}

impl PatternTable {
    pub fn get() -> &'static PatternTable {
        static TABLE: OnceLock<PatternTable> = OnceLock::new();
        TABLE.get_or_init(|| {
            let mut pattern_table = PatternTable { numbers: [0; CODES], families: [0; PATTERNS + 1] };
            let all = (1..64).flat_map(|low| (low..64).map(move |high| (low, high)));
            for (number, (low, high)) in
                (1..).zip(all.filter(|&(low, high)| windows(low, high).any(|stones| stones > 0)))
            {
                let most = windows(low, high).max().unwrap_or(1);
                let with = |stones: u32| windows(low, high).filter(|&count| count == stones).count() as u8;
                pattern_table.families[usize::from(number)] =
                    ((most as u8 - 1) * 6 + with(most) - 1) * 4 + with(most - 1).min(3);
                for (one, other) in [(low, high), (high, low)] {
                    pattern_table.numbers[usize::from(one.reverse_bits() >> 2) + 64 * usize::from(other)] = number;
                }
            }
            pattern_table
        })
    }

    #[inline(always)]
    pub fn number(&self, code: Code) -> u16 {
        self.numbers[usize::from(code) % CODES]
    }

    #[inline(always)]
    pub fn family(&self, number: u16) -> usize {
        self.families[usize::from(number)].into()
    }
}
