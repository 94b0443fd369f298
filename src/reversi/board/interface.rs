//! The `Board` trait, which small boards (up to 8×8) and wide boards (from 10×10) implement.

use super::bits::Bits;
use super::move_list::{CELL_WEIGHTS, MAX_MOVES, MoveList, OrderingMasks, REPLY_WEIGHTS};
use super::quiet_moves::MovesByKind;
use super::shape::BoardShape;
use crate::simd::Simd;

/// Move generation for one range of board sizes on one SIMD back end. The search, the solver and the evaluation are
/// generic over this trait.
pub trait Board: Clone + Send + Sync + 'static {
    type Bits: Bits;
    type Simd: Simd;
    /// `[T; 1]` on a wide board and `[T; 0]` on a small one: an `Option` that is decided at compile time.
    type IfWide<T: Copy + Default>: Copy + Default + AsRef<[T]> + AsMut<[T]>;
    const IS_WIDE: bool;

    fn simd(&self) -> Self::Simd;
    fn shape(&self) -> &BoardShape<Self::Bits>;
    fn moves(&self, own: Self::Bits, other: Self::Bits) -> Self::Bits;
    /// The mover's and the opponent's moves, classified by what their flips open to the other side. Wide boards only.
    fn moves_by_kind(&self, discs: [Self::Bits; 2]) -> Self::IfWide<[MovesByKind<Self::Bits>; 2]>;
    /// The discs that a move on the empty `cell` flips: none if the move is illegal.
    fn flips(&self, own: Self::Bits, other: Self::Bits, cell: usize) -> Self::Bits;
    /// How many discs `own` flips by playing on `cell`, which must be the only empty cell.
    fn last_flips(&self, own: Self::Bits, cell: usize) -> i32;
    /// The subset of `discs` that is stable (can never be flipped). Some stable discs may be missed.
    fn stable(&self, discs: Self::Bits, empty: Self::Bits) -> Self::Bits;
    /// The cells next to any of `cells`. Bits off the board may be set too.
    fn neighbours(&self, cells: Self::Bits) -> Self::Bits;
    /// The quarter of the board that holds `cell`.
    fn quadrant(&self, cell: usize) -> Self::Bits;
    /// Fills `list` with the mover's moves and their sort keys, and returns the lowest key. `sets` is the mover's
    /// discs, the opponent's discs and the mover's legal moves.
    fn list_moves(
        &self,
        list: &mut MoveList<Self::Bits>,
        sets: [Self::Bits; 3],
        masks: &OrderingMasks<Self::Bits>,
    ) -> u16;
}

/// [`Board::list_moves`] for any board, one move at a time.
#[inline(always)]
pub fn list_moves_scalar<B: Bits>(
    board: &impl Board<Bits = B>,
    list: &mut MoveList<B>,
    [own, other, moves]: [B; 3],
    masks: &OrderingMasks<B>,
) -> u16 {
    list.sort_keys = [u16::MAX; MAX_MOVES];
    let mut lowest_key = u16::MAX;
    for (index, cell) in (0..MAX_MOVES).zip(moves.cells()) {
        let changed = board.flips(own, other, cell) | B::single(cell);
        let replies = board.moves(other & !changed, own | changed);
        let mut cost = (changed & masks.changed).count() as u16;
        for (&weight, &cells) in REPLY_WEIGHTS.iter().zip(&masks.replies) {
            cost += weight * (replies & cells).count() as u16;
        }
        for (&weight, cells) in CELL_WEIGHTS.iter().zip(&masks.cell) {
            cost += weight * u16::from(!cells.has(cell));
        }
        (list.changed[index], list.replies[index], list.cells[index]) = (changed, replies, cell as u64);
        list.sort_keys[index] = cost * MAX_MOVES as u16 + index as u16;
        lowest_key = lowest_key.min(list.sort_keys[index]);
    }
    lowest_key
}
