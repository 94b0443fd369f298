//! The evaluation: mobility, frontier, corners and stable discs.

use std::marker::PhantomData;

use super::board::{Bits, Board, Kernel};
use super::search::Node;

/// The score of one disc.
pub const DISC: i32 = 64;

#[derive(Clone)]
pub struct Features;

impl Features {
    pub fn swapped(&self) -> Features {
        Features
    }
}

#[derive(Default)]
pub struct Evaluator<'a>(PhantomData<&'a ()>);

impl Evaluator<'_> {
    pub fn features<B: Bits>(&self, _own: B, _other: B) -> Features {
        Features
    }

    pub fn features_after<B: Bits>(&self, _features: &Features, _cell: usize, _flips: B) -> Features {
        Features
    }

    #[inline(always)]
    pub fn score<B: Board>(&self, board: &B, node: &Node<B>, moves: B::Bits) -> i32 {
        board.kernel().run(
            #[inline(always)]
            move || {
                let (shape, own, other) = (board.shape(), node.own, node.other);
                let empty = shape.empty(own, other);
                let lead = |cells: B::Bits| (own & cells).count() as i32 - (other & cells).count() as i32;
                let (moves, replies) = (moves.count() as i32, board.moves(other, own).count() as i32);
                let open_corners = shape.corners & empty;
                let stable = if open_corners == shape.corners {
                    0
                } else {
                    lead(board.stable(own, empty) | board.stable(other, empty))
                };
                let size = shape.size as i32;
                let score = 3 * size * DISC * (moves - replies) / (moves + replies + 2)
                    - DISC / 2 * lead(board.neighbours(empty))
                    + size * DISC * 3 / 4 * lead(shape.corners)
                    - size * DISC / 4 * lead(board.neighbours(open_corners))
                    + DISC * stable;
                score.clamp(1 - shape.area * DISC, shape.area * DISC - 1)
            },
        )
    }
}
