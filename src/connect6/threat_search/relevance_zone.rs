//! Relevance zones: where further stones of the defender could upset a proof.

use crate::base::{Colour, bits};
use crate::connect6::board::{Board, LineId, covering};
use crate::connect6::cell::{Cell, CellSet, Pair};

/// The relevance zone of a proof. The proof still holds after the defender adds any stones, so long as none is on a
/// cell of `single`, no two on cells of `double` share a window, and no three share a window anywhere. A stone never
/// harms its owner, so the proof then also holds with the added stones in place of the defence that it refuted.
#[derive(Clone, Copy, Debug, Default)]
pub struct RelevanceZone {
    /// The cells on which one extra defending stone may break the proof: those that the attacker needs, and those that
    /// give the defender a threat of its own (a counter-threat).
    pub single: CellSet,
    /// The cells on which two extra defending stones in one window make a counter-threat.
    pub double: CellSet,
}

impl RelevanceZone {
    pub const EVERYWHERE: RelevanceZone = RelevanceZone { single: CellSet::ALL, double: CellSet::ALL };

    pub fn add_cells(&mut self, pair: Pair) {
        pair.cells().for_each(|cell| self.single.insert(cell));
    }

    /// Adds the cells on which one or two more stones would give the defender a threat.
    pub fn add_counter_threats(&mut self, board: &Board, defender: Colour) {
        board.add_gaps(defender, 3, &mut self.single);
        board.add_gaps(defender, 2, &mut self.double);
    }

    /// Like `add_counter_threats`, but only for the windows through `cell`.
    pub fn add_counter_threats_around(&mut self, board: &Board, cell: Cell, defender: Colour) {
        board.add_gaps_around(cell, defender, 3, &mut self.single);
        board.add_gaps_around(cell, defender, 2, &mut self.double);
    }

    pub fn add_threats(&mut self, board: &Board, attacker: Colour) {
        board.add_gaps(attacker, 4, &mut self.single);
    }

    pub fn add(&mut self, other: &RelevanceZone) {
        self.single = self.single | other.single;
        self.double = self.double | other.double;
    }

    /// The zone of the same proof if the defender may already have one extra stone anywhere outside `single`. One more
    /// stone on `double` may then break it, so those cells join `single`. The new `double` is the whole board, since
    /// the cells on which three stones matter are not tracked.
    pub fn promoted(&self) -> RelevanceZone {
        RelevanceZone { single: self.single | self.double, double: CellSet::ALL }
    }

    /// Whether the proof, which was found on `board`, still holds with the defender's stones `added`.
    pub fn holds_with(&self, board: &Board, added: &CellSet, defender: Colour) -> bool {
        let is_harmless = |cell: Cell, direction| {
            let (id, offset) = LineId::through(cell, direction);
            bits(board.line(id).windows(defender)[0] & covering(offset)).all(|start| {
                let stones = (start..start + 6).map(|offset| id.cell(offset)).filter(|&cell| added.contains(cell));
                stones.clone().count() < 3 && stones.filter(|&cell| self.double.contains(cell)).count() < 2
            })
        };
        added.iter().all(|cell| !self.single.contains(cell) && (0..4).all(|direction| is_harmless(cell, direction)))
    }

    /// The cells on which a second stone, together with `first`, may upset the proof. `in_line` holds the cells that
    /// share a live window with `first`.
    #[inline]
    pub fn second_stones(&self, first: Cell, in_line: &CellSet) -> CellSet {
        match (self.single.contains(first), self.double.contains(first)) {
            (true, _) => CellSet::ALL,
            (false, true) => self.single | (self.double & *in_line),
            (false, false) => self.single,
        }
    }
}
