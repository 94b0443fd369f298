//! Counts the leaves of the game tree, to check and to time move generation.

use super::Position;
use super::board::{Bits, Board, BoardJob, with_board};
use crate::search::TimeManager;
use crate::simd::CpuPath;
use crate::simd::vectorised;

/// The least remaining depth at which a node polls the time manager. Shallower subtrees are counted too quickly to need
/// it.
const fn poll_depth<B: Board>() -> u32 {
    if B::IS_WIDE { 3 } else { 5 }
}

/// The number of leaves `depth` plies ahead, or `None` if the time manager ends first.
pub fn perft(position: &Position, depth: u32, cpu: CpuPath, time_manager: &TimeManager) -> Option<u64> {
    struct PerftJob<'a> {
        position: &'a Position,
        depth: u32,
        time_manager: &'a TimeManager,
    }
    impl BoardJob for PerftJob<'_> {
        type Output = Option<u64>;

        fn run<B: Board>(self, board: &B) -> Option<u64> {
            let (own, other) = self.position.discs();
            if self.depth == 0 { Some(1) } else { leaves(board, own, other, self.depth, self.time_manager) }
        }
    }
    with_board(position.size(), cpu, PerftJob { position, depth, time_manager })
}

fn leaves<B: Board>(board: &B, own: B::Bits, other: B::Bits, depth: u32, time_manager: &TimeManager) -> Option<u64> {
    vectorised!(board.simd(), move || {
        let moves = board.moves(own, other);
        if depth == 1 {
            return Some(u64::from(moves.count().max(1)));
        }
        if depth >= const { poll_depth::<B>() } && time_manager.poll(0) {
            return None;
        }
        if moves.is_none() {
            return if board.moves(other, own).is_none() {
                Some(1)
            } else {
                leaves(board, other, own, depth - 1, time_manager)
            };
        }
        let mut total = 0;
        for cell in moves.cells() {
            let flips = board.flips(own, other, cell);
            let (own, other) = (other ^ flips, own ^ flips ^ B::Bits::single(cell));
            total += match depth {
                // The child's moves are the leaves. If it has none, its pass or the finished game counts as one leaf.
                2 => u64::from(board.moves(own, other).count().max(1)),
                _ => leaves(board, own, other, depth - 1, time_manager)?,
            };
        }
        Some(total)
    })
}
