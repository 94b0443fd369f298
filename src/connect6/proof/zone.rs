//! Relevance zones: where further stones of the defender could upset a proof.

use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{Cell, CellSet, Pair};

/// A proof still holds after the defender adds any stones, so long as none is on a cell of `single`
/// and no two share a window on cells of `double`. A stone never harms its owner, so the proof then
/// also holds with those stones in place of the defence that it was found against.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zone {
    /// The cells that the attacker needs, and those on which one stone makes a counter-threat.
    pub single: CellSet,
    /// The cells on which two stones make a counter-threat.
    pub double: CellSet,
}

impl Zone {
    pub fn add_cells(&mut self, pair: Pair) {
        pair.cells().for_each(|cell| self.single.insert(cell));
    }

    /// Notes what the defender could make of its windows, were it to move with more stones in them.
    pub fn add_counter_threats(&mut self, board: &Board, defender: Colour) {
        board.add_gaps(defender, 3, &mut self.single);
        board.add_gaps(defender, 2, &mut self.double);
    }

    pub fn add(&mut self, other: &Zone) {
        self.single = self.single | other.single;
        self.double = self.double | other.double;
    }

    /// The zone of the same proof when it must also stand one stone that may fall anywhere
    /// outside `single`. Where three stones matter is not tracked, so that is everywhere.
    pub fn promoted(&self) -> Zone {
        Zone { single: self.single | self.double, double: CellSet::ALL }
    }

    /// The second stones with which `first` may upset the proof.
    pub fn partners(&self, board: &Board, first: Cell, defender: Colour) -> CellSet {
        if self.single.contains(first) {
            return CellSet::ALL;
        }
        let mut in_line = CellSet::default();
        if self.double.contains(first) {
            board.add_gaps_round(first, defender, 0, &mut in_line);
        }
        self.single | (self.double & in_line)
    }
}
