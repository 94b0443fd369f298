//! The greedy player: scores a stone by the windows that it extends and blocks, without a search.

use super::board::{Board, LineId, covering};
use super::cell::{Cell, Pair};
use crate::base::Colour;

/// The score for adding a stone to an own live window, by the stones that it already holds.
const ATTACK_SCORES: [i32; 6] = [1, 5, 10, 8, 2, 0];
/// The score for blocking a live window of the opponent, by the stones that it holds.
const BLOCK_SCORES: [i32; 6] = [0, 1, 6, 16, 24, 26];

/// The score of a stone of `side` on `cell`, summed over the windows through the cell.
fn gain(board: &Board, cell: Cell, side: Colour) -> i32 {
    let mut gain = 0;
    for (id, offset) in (0..4).map(|direction| LineId::through(cell, direction)) {
        for (owner, weights) in [(side, ATTACK_SCORES), (side.opponent(), BLOCK_SCORES)] {
            let mut below = 0;
            for (windows, weight) in board.line(id).windows(owner).iter().zip(weights) {
                let windows = windows & covering(offset);
                if windows == 0 {
                    break;
                }
                gain += windows.count_ones() as i32 * (weight - below);
                below = weight;
            }
        }
    }
    gain
}

/// A turn that wins if it can, else blocks threats, else takes the highest-scoring cells. Ties go to the cell nearest
/// the centre, and are then broken at random.
pub fn turn(board: &mut Board, side: Colour, stones: usize, random: &mut fastrand::Rng) -> Pair {
    if let Some(turn) = board.winning_turn(side, stones) {
        return turn;
    }
    let first = stone(board, side, random);
    if stones == 1 {
        return Pair::single(first);
    }
    board.place(first, side);
    let second = stone(board, side, random);
    board.undo();
    Pair::new(first, second)
}

fn stone(board: &Board, side: Colour, random: &mut fastrand::Rng) -> Cell {
    let off_centre = |cell: Cell| [cell.row(), cell.column()].map(|axis| axis.abs_diff(board.size() / 2));
    let rank = |&cell: &Cell| (gain(board, cell, side), !off_centre(cell).iter().sum::<usize>(), random.u32(..));
    board.candidate_cells(side).iter().max_by_key(rank).unwrap_or_default()
}
