//! Boards from 10×10 up, in `N` words.

use super::rays::{self, Star};
use super::{Bits, Board, Children, Choices, Shape, Tariff, Words, choices, scalar, vector, wide_flips};
use crate::simd::{Simd, vectorised};

#[derive(Clone)]
pub struct Wide<const N: usize, S> {
    simd: S,
    shape: Shape<Words<N>>,
    stars: &'static [[Star; N]],
}

impl<const N: usize, S> Wide<N, S> {
    pub fn new(size: usize, simd: S) -> Wide<N, S> {
        Wide { simd, shape: Shape::new(size), stars: rays::stars(size, N).as_chunks().0 }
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
    fn choices(&self, discs: [Words<N>; 2]) -> [[Choices<Words<N>>; 2]; 1] {
        let (simd, empty, stride) = (self.simd, self.shape.empty(discs[0], discs[1]), self.shape.stride as u32);
        if S::PREFERS_U64X4 {
            [vectorised!(simd, || choices::vector::<S::U64x4, N>(simd, discs, empty, stride))]
        } else {
            [choices::scalar(discs, empty, stride)]
        }
    }

    #[inline(always)]
    fn flips(&self, own: Words<N>, other: Words<N>, cell: usize) -> Words<N> {
        let (simd, stride) = (self.simd, self.shape.stride);
        if S::PREFERS_U64X4 {
            vectorised!(simd, || rays::flips::<S::U64x4, N>(simd, &own, &other, &self.stars[cell], stride as u64))
        } else {
            wide_flips(&own, &other, cell, stride)
        }
    }

    #[inline(always)]
    fn last_flips(&self, own: Words<N>, cell: usize) -> i32 {
        self.flips(own, self.shape.empty(own, Words::single(cell)), cell).count() as i32
    }

    #[inline(always)]
    fn stable(&self, discs: Words<N>, empty: Words<N>) -> Words<N> {
        let (lines, stride) = ((self.stars, &self.shape.walls), self.shape.stride as u64);
        vectorised!(self.simd, || rays::stable::<S::U64x4, N>(self.simd, [&discs, &empty], lines, stride))
    }

    #[inline(always)]
    fn neighbours(&self, cells: Words<N>) -> Words<N> {
        let stride = self.shape.stride as u32;
        let beside = cells.up(1) | cells.down(1);
        let row = beside | cells;
        beside | row.up(stride) | row.down(stride)
    }

    #[inline(always)]
    fn quadrant(&self, cell: usize) -> Words<N> {
        let holds = |view: usize| usize::from(self.shape.quadrants[view].has(cell));
        self.shape.quadrants[(holds(1) + 2 * holds(2) + 3 * holds(3)) % 4]
    }

    #[inline(always)]
    fn list(&self, children: &mut Children<Words<N>>, sets: [Words<N>; 3], tariff: &Tariff<Words<N>>) -> u16 {
        children.list(self, sets, tariff)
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
