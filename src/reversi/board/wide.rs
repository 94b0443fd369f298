//! Boards from 10×10 up, whose bitboards have `N` 64-bit words.

use super::bits::{Bits, WideBits};
use super::interface::{Board, list_moves_scalar};
use super::lines::{ScalarLines, VectorLines};
use super::move_list::{MoveList, OrderingMasks};
use super::quiet_moves::{self, MovesByKind};
use super::rays::{self, RayWord};
use super::scalar::{self, wide_flips};
use super::shape::BoardShape;
use super::vector;
use crate::simd::{Simd, vectorised};

#[derive(Clone)]
pub struct WideBoard<const N: usize, S> {
    simd: S,
    shape: BoardShape<WideBits<N>>,
    ray_table: &'static [[RayWord; N]],
}

impl<const N: usize, S> WideBoard<N, S> {
    pub fn new(size: usize, simd: S) -> WideBoard<N, S> {
        WideBoard { simd, shape: BoardShape::new(size), ray_table: rays::ray_table(size, N).as_chunks().0 }
    }
}

impl<const N: usize, S: Simd> Board for WideBoard<N, S> {
    type Bits = WideBits<N>;
    type Simd = S;
    type IfWide<T: Copy + Default> = [T; 1];
    const IS_WIDE: bool = true;

    #[inline(always)]
    fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn shape(&self) -> &BoardShape<WideBits<N>> {
        &self.shape
    }

    #[inline(always)]
    fn moves(&self, own: WideBits<N>, other: WideBits<N>) -> WideBits<N> {
        closing_cells(self.simd, own, other, self.shape.stride as u32) & self.shape.empty(own, other)
    }

    #[inline(always)]
    fn moves_by_kind(&self, discs: [WideBits<N>; 2]) -> [[MovesByKind<WideBits<N>>; 2]; 1] {
        let (simd, empty, stride) = (self.simd, self.shape.empty(discs[0], discs[1]), self.shape.stride as u32);
        if S::PREFERS_U64X4 {
            [quiet_moves::classify(VectorLines::<S::U64x4> { simd, stride }, discs, empty, stride)]
        } else {
            [vectorised!(simd, || quiet_moves::classify(ScalarLines(stride), discs, empty, stride))]
        }
    }

    #[inline(always)]
    fn flips(&self, own: WideBits<N>, other: WideBits<N>, cell: usize) -> WideBits<N> {
        let (simd, stride) = (self.simd, self.shape.stride);
        if S::PREFERS_U64X4 {
            rays::flips::<S::U64x4, N>(simd, &own, &other, &self.ray_table[cell], stride as u64)
        } else {
            wide_flips(&own, &other, cell, stride)
        }
    }

    #[inline(always)]
    fn last_flips(&self, own: WideBits<N>, cell: usize) -> i32 {
        self.flips(own, self.shape.empty(own, WideBits::single(cell)), cell).count() as i32
    }

    #[inline(always)]
    fn stable(&self, discs: WideBits<N>, empty: WideBits<N>) -> WideBits<N> {
        let (lines, stride) = ((self.ray_table, &self.shape.line_ends), self.shape.stride as u64);
        vectorised!(self.simd, || rays::stable::<S::U64x4, N>(self.simd, [&discs, &empty], lines, stride))
    }

    #[inline(always)]
    fn neighbours(&self, cells: WideBits<N>) -> WideBits<N> {
        let stride = self.shape.stride as u32;
        let beside = cells.shl(1) | cells.shr(1);
        let row = beside | cells;
        beside | row.shl(stride) | row.shr(stride)
    }

    #[inline(always)]
    fn quadrant(&self, cell: usize) -> WideBits<N> {
        let holds = |view: usize| usize::from(self.shape.quadrants[view].has(cell));
        self.shape.quadrants[(holds(1) + 2 * holds(2) + 3 * holds(3)) % 4]
    }

    #[inline(always)]
    fn list_moves(
        &self,
        list: &mut MoveList<WideBits<N>>,
        sets: [WideBits<N>; 3],
        masks: &OrderingMasks<WideBits<N>>,
    ) -> u16 {
        list_moves_scalar(self, list, sets, masks)
    }
}

/// The cells just past a run of `other` that starts next to `own`, even if occupied or off the board.
#[inline(always)]
pub fn closing_cells<S: Simd, const N: usize>(
    simd: S,
    own: WideBits<N>,
    other: WideBits<N>,
    stride: u32,
) -> WideBits<N> {
    if S::PREFERS_U64X4 {
        vectorised!(simd, || vector::wide_moves::<S::U64x4, N>(simd, own, other, stride))
    } else {
        scalar::wide_moves(own, other, stride)
    }
}
