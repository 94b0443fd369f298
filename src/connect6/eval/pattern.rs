//! Line patterns: what one side has along one line through an empty cell.
//!
//! A pattern is two rays. A ray runs from the cell for up to five cells, and ends before an enemy
//! stone or the edge, so the same patterns serve on every size.

use crate::connect6::cell::Cell;

/// Bit `n` is set for an own stone `n + 1` cells away, and one more bit marks the ray's end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray(u8);

impl Ray {
    const fn open(length: usize) -> Ray {
        Ray(1 << if length < 5 { length } else { 5 })
    }

    #[inline(always)]
    fn length(self) -> u32 {
        (self.0 | 1).ilog2()
    }

    /// The empty cells, numbered as the stones are.
    #[inline(always)]
    pub fn gaps(self) -> u8 {
        !self.0 & ((1 << self.length()) - 1)
    }
}

/// Ray 0, towards lower cell indices, and ray 1, in six bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern(u16);

impl Pattern {
    pub const COUNT: usize = 64 * 64;

    fn new([low, high]: [Ray; 2]) -> Pattern {
        Pattern(u16::from(low.0) | u16::from(high.0) << 6)
    }

    #[inline(always)]
    pub fn ray(self, way: usize) -> Ray {
        Ray((self.0 >> (6 * way)) as u8 & 63)
    }

    /// The patterns of `cell` on an empty board, by direction.
    pub fn at_start(cell: Cell, size: usize) -> [Pattern; 4] {
        let (up, left) = (cell.row(), cell.column());
        let (down, right) = (size - 1 - up, size - 1 - left);
        [[left, right], [up, down], [up.min(left), down.min(right)], [up.min(right), down.min(left)]]
            .map(|lengths| Pattern::new(lengths.map(Ray::open)))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Pattern::COUNT
    }

    /// With an own stone at `distance` along one ray, if the ray reaches so far.
    #[inline(always)]
    pub fn with_stone(self, way: usize, distance: usize) -> Pattern {
        self.flipped(way, distance, 1 << distance)
    }

    /// With an enemy stone at `distance` along one ray, if the ray reaches so far.
    #[inline(always)]
    pub fn with_block(self, way: usize, distance: usize) -> Pattern {
        self.flipped(way, distance, (self.ray(way).0 >> distance | 1) << distance)
    }

    #[inline(always)]
    fn flipped(self, way: usize, distance: usize, bits: u8) -> Pattern {
        let bits = std::hint::select_unpredictable(self.ray(way).0 >> distance > 1, bits, 0);
        Pattern(self.0 ^ u16::from(bits) << (6 * way))
    }

    pub fn mirrored(self) -> Pattern {
        Pattern::new([self.ray(1), self.ray(0)])
    }

    /// The number of stones in each live window through the cell.
    pub fn windows(self) -> impl Iterator<Item = u32> {
        let (low, high) = (self.ray(0), self.ray(1));
        let stones = |ray: Ray, cells: u32| (ray.0 & ((1 << cells) - 1)).count_ones();
        (5 - high.length()..=low.length()).map(move |cells| stones(low, cells) + stones(high, 5 - cells))
    }

    /// The patterns that have weights: one of each mirrored two, with a stone in some live window.
    /// The rest count for nothing, so the empty parts of a board do not sway the evaluation.
    pub fn learned() -> impl Iterator<Item = Pattern> {
        let all = (1..64).flat_map(|low| (low..64).map(move |high| Pattern::new([Ray(low), Ray(high)])));
        all.filter(|pattern| pattern.windows().any(|stones| stones > 0))
    }
}
