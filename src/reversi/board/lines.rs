//! Bitboard operations on all four line directions of a wide board at once, in a vector's lanes or one by one.

use super::bits::{Bits, WideBits};
use super::{scalar, vector};
use crate::simd::U64x4;

/// Arrays of two are for the two senses of a line: towards higher cells, then towards lower ones.
pub trait Lines<const N: usize>: Copy {
    /// A bitboard for each line direction.
    type Sets: Copy;

    /// The same `cells` for every direction.
    fn each(self, cells: WideBits<N>) -> Self::Sets;
    fn and(self, left: Self::Sets, right: Self::Sets) -> Self::Sets;
    fn or(self, left: Self::Sets, right: Self::Sets) -> Self::Sets;
    /// `left & !right`.
    fn without(self, left: Self::Sets, right: Self::Sets) -> Self::Sets;
    /// The cells one step on from those of `sets`.
    fn after(self, sets: Self::Sets) -> [Self::Sets; 2];
    /// The cells one step past each disc of a run of `other` that starts next to `from`.
    fn ends(self, from: WideBits<N>, other: WideBits<N>) -> [Self::Sets; 2];
    /// The cells that are in the set of any direction.
    fn on_any(self, sets: Self::Sets) -> WideBits<N>;
    /// The cells that are in the sets of two or more directions.
    fn on_several(self, sets: Self::Sets) -> WideBits<N>;
    /// The cells that are in the sets of three or more directions.
    fn on_most(self, sets: Self::Sets) -> WideBits<N>;

    /// The cells that are in both `left` and `right`, in either sense.
    #[inline(always)]
    fn meet(self, left: [Self::Sets; 2], right: [Self::Sets; 2]) -> Self::Sets {
        self.or(self.and(left[0], right[0]), self.and(left[1], right[1]))
    }
}

/// One direction at a time. It holds the stride.
#[derive(Clone, Copy)]
pub struct ScalarLines(pub u32);

impl ScalarLines {
    #[inline(always)]
    fn steps(self) -> [u32; 4] {
        [1, self.0 - 1, self.0, self.0 + 1]
    }
}

impl<const N: usize> Lines<N> for ScalarLines {
    type Sets = [WideBits<N>; 4];

    #[inline(always)]
    fn each(self, cells: WideBits<N>) -> Self::Sets {
        [cells; 4]
    }

    #[inline(always)]
    fn and(self, left: Self::Sets, right: Self::Sets) -> Self::Sets {
        [left[0] & right[0], left[1] & right[1], left[2] & right[2], left[3] & right[3]]
    }

    #[inline(always)]
    fn or(self, left: Self::Sets, right: Self::Sets) -> Self::Sets {
        [left[0] | right[0], left[1] | right[1], left[2] | right[2], left[3] | right[3]]
    }

    #[inline(always)]
    fn without(self, left: Self::Sets, right: Self::Sets) -> Self::Sets {
        self.and(left, [!right[0], !right[1], !right[2], !right[3]])
    }

    #[inline(always)]
    fn after(self, sets: Self::Sets) -> [Self::Sets; 2] {
        let [mut up, mut down] = [sets; 2];
        for (line, step) in self.steps().into_iter().enumerate() {
            (up[line], down[line]) = (sets[line].shl(step), sets[line].shr(step));
        }
        [up, down]
    }

    #[inline(always)]
    fn ends(self, from: WideBits<N>, other: WideBits<N>) -> [Self::Sets; 2] {
        let [mut up, mut down] = [[WideBits::NONE; 4]; 2];
        for (line, step) in self.steps().into_iter().enumerate() {
            [up[line], down[line]] = scalar::wide_ends(from, other, step);
        }
        [up, down]
    }

    #[inline(always)]
    fn on_any(self, [a, b, c, d]: Self::Sets) -> WideBits<N> {
        a | b | c | d
    }

    #[inline(always)]
    fn on_several(self, [a, b, c, d]: Self::Sets) -> WideBits<N> {
        (a & b) | (c & d) | ((a | b) & (c | d))
    }

    #[inline(always)]
    fn on_most(self, [a, b, c, d]: Self::Sets) -> WideBits<N> {
        (a & b & (c | d)) | (c & d & (a | b))
    }
}

/// A vector for each word of the bitboard, with one direction in each lane.
#[derive(Clone, Copy)]
pub struct VectorLines<V: U64x4> {
    pub simd: V::Simd,
    pub stride: u32,
}

impl<V: U64x4, const N: usize> Lines<N> for VectorLines<V> {
    type Sets = [V; N];

    #[inline(always)]
    fn each(self, cells: WideBits<N>) -> [V; N] {
        let mut sets = [V::splat(self.simd, 0); N];
        for (set, word) in sets.iter_mut().zip(cells.0) {
            *set = V::splat(self.simd, word);
        }
        sets
    }

    #[inline(always)]
    fn and(self, mut left: [V; N], right: [V; N]) -> [V; N] {
        for word in 0..N {
            left[word] = left[word].and(right[word]);
        }
        left
    }

    #[inline(always)]
    fn or(self, mut left: [V; N], right: [V; N]) -> [V; N] {
        for word in 0..N {
            left[word] = left[word].or(right[word]);
        }
        left
    }

    #[inline(always)]
    fn without(self, mut left: [V; N], right: [V; N]) -> [V; N] {
        for word in 0..N {
            left[word] = right[word].not_and(left[word]);
        }
        left
    }

    #[inline(always)]
    fn after(self, sets: [V; N]) -> [[V; N]; 2] {
        let ([step, carry], none) = (vector::line_steps::<V>(self.simd, self.stride), V::splat(self.simd, 0));
        let [mut up, mut down] = [sets; 2];
        for word in 0..N {
            up[word] = sets[word].shl(step).or(if word > 0 { sets[word - 1].shr(carry) } else { none });
            down[word] = sets[word].shr(step).or(if word + 1 < N { sets[word + 1].shl(carry) } else { none });
        }
        [up, down]
    }

    #[inline(always)]
    fn ends(self, from: WideBits<N>, other: WideBits<N>) -> [[V; N]; 2] {
        vector::wide_ends(self.simd, from, other, self.stride)
    }

    #[inline(always)]
    fn on_any(self, sets: [V; N]) -> WideBits<N> {
        vector::union_of_lines(sets)
    }

    #[inline(always)]
    fn on_several(self, sets: [V; N]) -> WideBits<N> {
        vector::combine_lines(
            sets,
            #[inline(always)]
            |[a, b, c, d]| a.and(b).or(c.and(d)).or(a.or(b).and(c.or(d))),
        )
    }

    #[inline(always)]
    fn on_most(self, sets: [V; N]) -> WideBits<N> {
        vector::combine_lines(
            sets,
            #[inline(always)]
            |[a, b, c, d]| a.and(b).and(c.or(d)).or(c.and(d).and(a.or(b))),
        )
    }
}
