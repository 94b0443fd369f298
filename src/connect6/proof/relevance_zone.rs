//! Relevance zones: the defending stones that a proof can stand.

use super::node::Branch;
use crate::base::{Colour, bits};
use crate::connect6::board::{Board, LineId, LineSet, LineState, covering};
use crate::connect6::cell::{Cell, CellSet, Pair};

/// For one line, element `n` has the windows in which `n + 1` defending stones break a proof, because later defences
/// could make a counter-threat of them. Four do so in every window that the attacker's turn leaves live.
#[derive(Clone, Copy)]
struct Limits([u32; 4]);

impl Limits {
    /// Lowers the limit of each of `windows` by one, to allow for a later stone there.
    #[inline(always)]
    fn lower(&mut self, windows: u32) {
        for index in 0..3 {
            self.0[index] |= self.0[index + 1] & windows;
        }
    }

    /// The windows of `line` in which `more` further stones of `defender` reach the limit. `more` is at most 2, and
    /// element 0 is ignored.
    #[inline(always)]
    fn reached(self, line: &LineState, defender: Colour, more: usize) -> u32 {
        (1..4).fold(0, |windows, index| windows | self.0[index] & line.windows(defender)[index + 1 - more])
    }
}

/// A proof holds against any defending stones that avoid the reserved cells and keep under each window's limit. So it
/// also serves in positions that lack some of the defending stones against which it was found.
///
/// `verify` must arrive at exactly the same zones, so a change here is a change of the proof file's format.
#[derive(Clone)]
pub struct RelevanceZone {
    /// The cells that the attacker may need, and the gaps of the windows that may gain no stone.
    pub(super) reserved: CellSet,
    pub(super) lines: LineSet,
    /// For each of `lines`, the windows in which two stones break the proof, and those in which three do.
    pub(super) limits: Box<[[u32; 2]]>,
}

/// The windows of line `id` that contain `cell`.
#[inline(always)]
fn windows_at(id: LineId, cell: Cell) -> u32 {
    let (through, offset) = LineId::through(cell, id.direction());
    if through == id { covering(offset) } else { 0 }
}

/// The windows of line `id` that stay live for `defender` after the attacker's `turn`.
#[inline(always)]
fn live_after(board: &Board, id: LineId, defender: Colour, turn: Pair) -> u32 {
    let [one, other] = turn.ends();
    board.line(id).windows(defender)[0] & !(windows_at(id, one) | windows_at(id, other))
}

#[inline(always)]
fn add_gaps(board: &Board, id: LineId, windows: u32, cells: &mut CellSet) {
    bits(board.line(id).gaps(windows)).for_each(|offset| cells.insert(id.cell(offset)));
}

impl RelevanceZone {
    /// The zone of a proof whose `turn` is already on the board: that of all its branches together, with room for each
    /// branch's defence.
    #[inline(always)]
    pub fn new(board: &Board, attacker: Colour, turn: Pair, branches: &[Branch]) -> RelevanceZone {
        let (defender, mut reserved) = (attacker.opponent(), CellSet::default());
        turn.cells().for_each(|cell| reserved.insert(cell));
        board.add_gaps(attacker, 4, &mut reserved);
        let (mut all, mut lines) = ([Limits([0; 4]); LineId::COUNT], LineSet::default());
        let mut merge = |id: LineId, limits: Limits| {
            all[id.index()].0 = std::array::from_fn(|index| all[id.index()].0[index] | limits.0[index]);
            lines.insert(id);
        };
        for same_proof in branches.chunk_by(|one, other| std::sync::Arc::ptr_eq(&one.proof, &other.proof)) {
            let (zone, next_turn) = (&same_proof[0].proof.zone, same_proof[0].proof.turn);
            reserved = reserved | zone.reserved;
            for (id, &[twos, threes]) in zone.lines.iter().zip(&zone.limits) {
                merge(id, Limits([0, twos, threes, 0]));
            }
            for branch in same_proof {
                let mut allow_for_defence = |id: LineId| {
                    let mut limits = zone.limits_on(board, id, defender, next_turn);
                    branch.fixed_stones().iter().for_each(|&stone| limits.lower(windows_at(id, stone)));
                    (branch.fixed..2).for_each(|_| limits.lower(u32::MAX));
                    merge(id, limits);
                };
                if branch.fixed == 2 {
                    for stone in branch.example {
                        (0..4).for_each(|direction| allow_for_defence(LineId::through(stone, direction).0));
                    }
                } else {
                    board.lines_with(defender, 0).for_each(|(id, _)| allow_for_defence(id));
                }
            }
        }
        let mut limits = Vec::with_capacity(lines.len());
        for id in lines.iter() {
            let Limits([ones, twos, threes, _]) = all[id.index()];
            // Where the stones on the board leave no room, the defender may have those but no others.
            let full = ones | Limits([0, twos, threes, 0]).reached(board.line(id), defender, 0);
            add_gaps(board, id, full, &mut reserved);
            limits.push([twos & !full, threes & !full]);
        }
        RelevanceZone { reserved, lines, limits: limits.into() }
    }

    #[inline(always)]
    fn limits_on(&self, board: &Board, id: LineId, defender: Colour, turn: Pair) -> Limits {
        let [twos, threes] = self.lines.rank(id).map_or([0; 2], |rank| self.limits[rank]);
        Limits([0, twos, threes, live_after(board, id, defender, turn)])
    }

    /// Whether the stones of `defender` on `board` leave whole the proof that starts with `turn`.
    #[inline(always)]
    pub fn admits(&self, board: &Board, defender: Colour, turn: Pair) -> bool {
        let is_broken = |(id, line): (LineId, &LineState)| {
            self.limits_on(board, id, defender, turn).reached(line, defender, 0) != 0
        };
        self.reserved.without(board.empty()).is_empty() && !board.lines_with(defender, 2).any(is_broken)
    }

    pub fn spoilers(&self, board: &Board, defender: Colour, turn: Pair, stones: usize) -> CellSet {
        let mut cells = self.reserved;
        for (id, line) in board.lines_with(defender, 0).filter(|(_, line)| line.windows(defender)[2 - stones] != 0) {
            add_gaps(board, id, self.limits_on(board, id, defender, turn).reached(line, defender, stones), &mut cells);
        }
        cells
    }

    #[inline(always)]
    pub fn add_partners(&self, board: &Board, defender: Colour, turn: Pair, first: Cell, cells: &mut CellSet) {
        for (id, offset) in (0..4).map(|direction| LineId::through(first, direction)) {
            let windows = self.limits_on(board, id, defender, turn).reached(board.line(id), defender, 2);
            add_gaps(board, id, windows & covering(offset), cells);
        }
    }
}
