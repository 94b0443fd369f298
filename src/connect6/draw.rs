//! Draw detection by a potential function, in the manner of Erdős and Selfridge.
//!
//! Beck's criterion for games of two stones a turn: a window (six cells in a line) is live if it has no stone of the
//! defender. Give each live window the weight 3^(-gaps/2), where gaps counts its empty cells, and call their sum the
//! potential. A defender that always takes the cell whose live windows weigh the most stops every six if the potential
//! is under 1 with the defender to move, or under 1/3 with the attacker to move.

use super::board::{Board, LineId, covering};
use super::cell::{Cell, Pair};
use super::greedy;
use crate::base::Colour;

/// A potential of 1, in fixed point.
const ONE: u32 = 2700;
/// `ONE * 3^(-gaps/2)`, rounded up, indexed by the number of stones in a window.
const WEIGHTS: [u32; 6] = [100, 174, 300, 520, 900, 1559];

/// One line's share of the potential: the summed `WEIGHTS` of its live windows that are in the mask `among`.
/// `windows[n]` has the windows with at least `n` stones, so each `n` adds only the step up from `n - 1`.
fn potential(windows: &[u32; 6], among: u32) -> u32 {
    let mut below = 0;
    let step = |(windows, weight): (&u32, u32)| {
        (windows & among).count_ones() * (weight - std::mem::replace(&mut below, weight))
    };
    windows.iter().zip(WEIGHTS).map(step).sum()
}

#[inline]
fn potential_reaches(board: &Board, side: Colour, limit: u32) -> bool {
    let mut sum = 0;
    board.lines_with(side, 0).map(|(_, line)| line.windows(side)).filter(|windows| windows[0] != 0).any(|windows| {
        sum += if windows[1] == 0 { windows[0].count_ones() * WEIGHTS[0] } else { potential(windows, u32::MAX) };
        sum >= limit
    })
}

/// Whether `[mover, opponent]` might still win, with `mover` at the start of its turn. `false` proves that the side
/// cannot win; `true` proves nothing.
#[inline]
pub fn can_win(board: &Board, mover: Colour) -> [bool; 2] {
    [potential_reaches(board, mover, ONE / 3), potential_reaches(board, mover.opponent(), ONE)]
}

/// A turn that proves the game drawn: the mover already cannot win, and after this turn neither can the opponent.
/// `None` if no such turn is found.
pub fn drawing_turn(board: &mut Board, mover: Colour, stones: usize, random: &mut fastrand::Rng) -> Option<Pair> {
    if can_win(board, mover)[0] {
        return None;
    }
    // The greedy turn is preferred, since it still sets problems for a careless opponent.
    [greedy::turn(board, mover, stones, random), safest_turn(board, mover, stones)].into_iter().find(|&turn| {
        board.place_turn(turn, mover);
        let is_safe = !can_win(board, mover.opponent())[0];
        board.undo_turn(turn);
        is_safe
    })
}

/// The defence of Beck's criterion: each stone takes the cell that lowers the opponent's potential most.
pub fn safest_turn(board: &mut Board, mover: Colour, stones: usize) -> Pair {
    let heaviest = |board: &Board| {
        let weight = |&cell: &Cell| -> u32 {
            let lines = (0..4).map(|direction| LineId::through(cell, direction));
            lines.map(|(id, offset)| potential(board.line(id).windows(mover.opponent()), covering(offset))).sum()
        };
        board.empty().iter().max_by_key(weight).unwrap_or_default()
    };
    let first = heaviest(board);
    board.place(first, mover);
    let second = if stones == 2 { heaviest(board) } else { first };
    board.undo();
    Pair::new(first, second)
}
