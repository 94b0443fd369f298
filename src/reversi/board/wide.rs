//! Boards from 10×10 up, in `N` words.

use super::{Bits, Board, Shape, Words, scalar, vector, wide_flips};
use crate::simd::{Simd, vectorised};

#[derive(Clone)]
pub struct Wide<const N: usize, S> {
    simd: S,
    shape: Shape<Words<N>>,
}

impl<const N: usize, S> Wide<N, S> {
    pub fn new(size: usize, simd: S) -> Wide<N, S> {
        Wide { simd, shape: Shape::new(size) }
    }
}

impl<const N: usize, S: Simd> Board for Wide<N, S> {
    type Bits = Words<N>;
    type Simd = S;
    type IfWide<T: Copy + Default> = [T; 1];
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn shape(&self) -> &Shape<Words<N>> {
        &self.shape
    }

    #[inline(always)]
    fn moves(&self, own: Words<N>, other: Words<N>) -> Words<N> {
        closing_cells(self.simd, own, other, self.shape.stride as u32) & self.shape.empty(own, other)
    }

    #[inline(always)]
    fn flips(&self, own: Words<N>, other: Words<N>, cell: usize) -> Words<N> {
        wide_flips(&own, &other, cell, self.shape.stride)
    }

    #[inline(never)]
    fn last_flips(&self, own: Words<N>, cell: usize) -> i32 {
        self.flips(own, self.shape.empty(own, Words::single(cell)), cell).count() as i32
    }

    #[inline(never)]
    fn stable(&self, discs: Words<N>, empty: Words<N>) -> Words<N> {
        let stride = self.shape.stride as u32;
        let steps = [1, stride, stride + 1, stride - 1];
        let mut safe = self.shape.walls;
        for (safe, step) in safe.iter_mut().zip(steps) {
            let open = fixed_point(empty, |open| (open | open.up(step) | open.down(step)) & self.shape.cells);
            *safe = *safe | !open;
        }
        fixed_point(Words::NONE, |stable| {
            (0..4).fold(discs, |found, line| found & (safe[line] | stable.up(steps[line]) | stable.down(steps[line])))
        })
    }

    #[inline(always)]
    fn neighbours(&self, cells: Words<N>) -> Words<N> {
        let stride = self.shape.stride as u32;
        let beside = cells.up(1) | cells.down(1);
        let row = beside | cells;
        beside | row.up(stride) | row.down(stride)
    }

    #[inline(never)]
    fn quadrant(&self, cell: usize) -> Words<N> {
        *self.shape.quadrants.iter().find(|quadrant| quadrant.has(cell)).unwrap_or(&Words::NONE)
    }
}

/// The cells that close a run, occupied or off the board as they may be.
#[inline(always)]
pub fn closing_cells<S: Simd, const N: usize>(simd: S, own: Words<N>, other: Words<N>, stride: u32) -> Words<N> {
    if S::PREFERS_U64X4 {
        vectorised!(simd, || vector::wide_moves::<S::U64x4, N>(simd, own, other, stride))
    } else {
        scalar::wide_moves(own, other, stride)
    }
}

fn fixed_point<B: Bits>(mut cells: B, grow: impl Fn(B) -> B) -> B {
    loop {
        let grown = grow(cells);
        if grown == cells {
            return cells;
        }
        cells = grown;
    }
}
