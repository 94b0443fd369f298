//! A mobility heuristic that the trainer can add to its target scores, to start the training of a wide network (10×10
//! and up). The search never uses it.
//!
//! A wide board's game is so long that self-play needs dozens of generations to carry the value of mobility back from
//! the result to the opening.

use crate::reversi::Position;
use crate::reversi::board::{Bits, Board, BoardJob, with_board};
use crate::simd::CpuPath;

/// The mover's advantage from having more moves and fewer frontier discs, in discs. It fades to 0 as the board goes
/// from one third to two thirds full.
pub fn mobility_hint(position: &Position) -> f32 {
    struct HintJob<'a>(&'a Position);
    impl BoardJob for HintJob<'_> {
        type Output = f32;

        fn run<B: Board>(self, board: &B) -> f32 {
            let (shape, (own, other)) = (board.shape(), self.0.discs::<B::Bits>());
            let count = |cells: B::Bits| cells.count() as f32;
            let (moves, replies) = (count(board.moves(own, other)), count(board.moves(other, own)));
            let empty = shape.empty(own, other);
            let frontier = board.neighbours(empty);
            let lead = 3.0 * shape.size as f32 * (moves - replies) / (moves + replies + 2.0) + count(other & frontier)
                - count(own & frontier);
            lead * (3.0 * count(empty) / shape.area as f32 - 1.0).clamp(0.0, 1.0)
        }
    }
    with_board(position.size(), CpuPath::Portable, HintJob(position))
}
