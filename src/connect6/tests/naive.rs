//! Connect6 on a plain list of cells, sharing no code with the engine's board or threat search.

use crate::base::{Colour, Point};
use crate::connect6::position::Position;

#[derive(Clone)]
pub struct NaiveBoard {
    pub size: usize,
    pub cells: Vec<Option<Colour>>,
    windows: Vec<[usize; 6]>,
}

impl NaiveBoard {
    pub fn new(position: &Position) -> NaiveBoard {
        let size = position.size();
        let mut windows = Vec::new();
        for start in Point::all(size) {
            for (across, down) in [(1, 0), (0, 1), (1, 1), (-1, 1)] {
                let at = |step: i8| {
                    Point::new(
                        start.column.wrapping_add_signed(across * step),
                        start.row.wrapping_add_signed(down * step),
                    )
                };
                if at(5).is_on_board(size) {
                    windows.push([0, 1, 2, 3, 4, 5].map(|step| at(step).index(size)));
                }
            }
        }
        NaiveBoard { size, cells: Point::all(size).map(|point| position.cell(point)).collect(), windows }
    }

    pub fn position(&self, side: Colour) -> Position {
        Position::from_cells(self.size, &self.cells, side).unwrap()
    }

    /// The gaps of each window that `side` can fill with at most `stones` stones.
    pub fn threats(&self, side: Colour, stones: usize) -> impl Iterator<Item = Vec<usize>> {
        let is_threat = move |window: &&[usize; 6]| {
            window.iter().all(|&cell| self.cells[cell] != Some(side.opponent()))
                && window.iter().filter(|&&cell| self.cells[cell].is_none()).count() <= stones
        };
        let gaps = |window: &[usize; 6]| window.iter().copied().filter(|&cell| self.cells[cell].is_none()).collect();
        self.windows.iter().filter(is_threat).map(gaps)
    }

    pub fn can_make_six(&self, side: Colour, stones: usize) -> bool {
        self.threats(side, stones).next().is_some()
    }

    /// Every turn of `stones` stones. A turn of one stone has its cell twice.
    pub fn turns(&self, stones: usize) -> Vec<[usize; 2]> {
        let empties: Vec<usize> = (0..self.cells.len()).filter(|&cell| self.cells[cell].is_none()).collect();
        if stones == 1 || empties.len() == 1 {
            return empties.iter().map(|&cell| [cell; 2]).collect();
        }
        empties.iter().enumerate().flat_map(|(at, &one)| empties[..at].iter().map(move |&other| [other, one])).collect()
    }

    /// The turns that block all of the opponent's threats. Any other turn loses at once, unless it makes six itself.
    pub fn defences(&self, defender: Colour, stones: usize) -> Vec<[usize; 2]> {
        let threats: Vec<_> = self.threats(defender.opponent(), 2).collect();
        let mut turns = self.turns(stones);
        turns.retain(|turn| threats.iter().all(|gaps| gaps.contains(&turn[0]) || gaps.contains(&turn[1])));
        turns
    }

    pub fn after<T>(&mut self, turn: [usize; 2], side: Colour, look: impl FnOnce(&mut NaiveBoard) -> T) -> T {
        assert!(turn.iter().all(|&cell| self.cells[cell].is_none()));
        turn.iter().for_each(|&cell| self.cells[cell] = Some(side));
        let seen = look(self);
        turn.iter().for_each(|&cell| self.cells[cell] = None);
        seen
    }

    /// Whether `side`, to move, wins within `turns` turns against every defence. It tries only the turns that `oracle`
    /// suggests.
    pub fn wins(&mut self, side: Colour, stones: usize, turns: u32, oracle: &mut MoveOracle<'_>) -> bool {
        if self.can_make_six(side, stones) || turns <= 1 {
            return self.can_make_six(side, stones);
        }
        let tries = oracle(self, stones, turns);
        tries.into_iter().any(|turn| self.after(turn, side, |next| next.loses(side.opponent(), 2, turns - 1, oracle)))
    }

    /// Whether `side`, to move, loses within `turns` turns of its opponent, whatever it plays.
    pub fn loses(&mut self, side: Colour, stones: usize, turns: u32, oracle: &mut MoveOracle<'_>) -> bool {
        self.cells.contains(&None)
            && !self.can_make_six(side, stones)
            && (self.defences(side, stones).into_iter())
                .all(|turn| self.after(turn, side, |next| next.wins(side.opponent(), 2, turns, oracle)))
    }
}

/// Suggests the attacker's turns, given a board, the stones to place and the turns left.
pub type MoveOracle<'a> = dyn FnMut(&NaiveBoard, usize, u32) -> Vec<[usize; 2]> + 'a;
