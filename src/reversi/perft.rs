//! Counts the leaves of the game tree, to check and to time move generation.

use super::Position;
use super::board::{Bits, Board, Job, with_board};
use crate::search::TimeManager;
use crate::simd::CpuPath;
use crate::simd::vectorised;

/// Subtrees shallower than this are quick on any board, and are counted without a look at the time manager.
const POLL_DEPTH: u32 = 3;

/// The number of leaves `depth` plies ahead, or `None` if the time manager ends first.
pub fn perft(position: &Position, depth: u32, cpu: CpuPath, time_manager: &TimeManager) -> Option<u64> {
    struct Count<'a>(&'a Position, u32, &'a TimeManager);
    impl Job for Count<'_> {
        type Output = Option<u64>;

        fn run<B: Board>(self, board: &B) -> Option<u64> {
            let (own, other) = self.0.discs();
            if self.1 == 0 { Some(1) } else { leaves(board, own, other, self.1, self.2) }
        }
    }
    with_board(position.size(), cpu, Count(position, depth, time_manager))
}

fn leaves<B: Board>(board: &B, own: B::Bits, other: B::Bits, depth: u32, time_manager: &TimeManager) -> Option<u64> {
    vectorised!(board.simd(), move || {
        let moves = board.moves(own, other);
        if depth == 1 {
            return Some(u64::from(moves.count().max(1)));
        }
        if depth >= POLL_DEPTH + u32::from(!B::IS_WIDE) * 2 && time_manager.poll(0) {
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
                // With no move, the pass or the finished game is the one leaf.
                2 => u64::from(board.moves(own, other).count().max(1)),
                _ => leaves(board, own, other, depth - 1, time_manager)?,
            };
        }
        Some(total)
    })
}
