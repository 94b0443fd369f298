//! Judges stones by the windows that they add to and block, without a search.

use super::board::{Board, LineId, covering};
use super::cell::{Cell, Pair};
use crate::base::Colour;

/// What a window gains with one more stone, by the number that it held.
const GAINS: [i32; 6] = [1, 5, 10, 8, 2, 0];
/// What a window is worth, by the number of its stones.
const WORTH: [i32; 6] = [0, 1, 6, 16, 24, 26];

/// By how much a stone on `cell` shifts the worth of all windows towards `side`.
fn gain(board: &Board, cell: Cell, side: Colour) -> i32 {
    let mut gain = 0;
    for (id, offset) in (0..4).map(|direction| LineId::through(cell, direction)) {
        for (owner, weights) in [(side, GAINS), (side.opponent(), WORTH)] {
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

/// Wins if it can, else blocks, else takes the best-looking stones. Ties fall at random.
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
    board.urgent_cells(side).iter().max_by_key(rank).unwrap_or_default()
}
