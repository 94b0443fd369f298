//! The network's input features. They are updated lazily: a stone that is placed and taken back between two evaluations
//! costs nothing.

use super::pattern::PatternTable;
use crate::base::{Colour, bits};
use crate::connect6::board::{Board, LineId};
use crate::connect6::cell::{CELLS, Cell, CellSet, STEPS};

/// A row of a weight table: `2 * n` if the pattern is the mover's and `2 * n + 1` if it is the opponent's, where `n` is
/// the pattern's number or its family, depending on the table.
pub type Row = u16;

/// One pattern of `cell` was replaced, so its accumulator subtracts row `before` and adds row `after`.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub struct PatternChange {
    pub cell: Cell,
    pub before: Row,
    pub after: Row,
}

/// An input of the line layer: an empty cell, and the weight row for the family of its pattern along that line.
#[derive(Clone, Copy)]
pub struct LineCell {
    pub cell: Cell,
    pub family: Row,
}

#[derive(Clone)]
pub struct PatternInputs {
    pattern_table: &'static PatternTable,
    /// The stones on the board at the last update.
    stones: Vec<(Cell, Colour)>,
    /// For each cell, its pattern numbers by direction and side.
    numbers: Box<[[[u16; 2]; 4]; SLOTS]>,
    /// For each cell, how many of its pattern numbers are not 0.
    counts: [u8; SLOTS],
    /// For each line and side, a mask of the offsets whose pattern number is not 0.
    offsets: Box<[[u32; 2]; LineId::COUNT]>,
}

/// An upper bound on the patterns that one stone changes (11 cells × 4 directions × 2 sides), as a power of two.
const MAX_CHANGES: usize = 128;
/// The length of the arrays that are indexed by cell. A power of two lets a cheap modulo replace the bounds check.
const SLOTS: usize = CELLS.next_power_of_two();

impl Default for PatternInputs {
    fn default() -> PatternInputs {
        PatternInputs {
            pattern_table: PatternTable::get(),
            stones: Vec::new(),
            numbers: Box::new([Default::default(); SLOTS]),
            counts: [0; SLOTS],
            offsets: Box::new([[0; 2]; LineId::COUNT]),
        }
    }
}

impl PatternInputs {
    /// Brings the features up to date with `board`. Writes the changed patterns to the start of `changes`, and returns
    /// their number.
    #[inline(always)]
    pub fn update(&mut self, board: &Board, mover: Colour, changes: &mut Vec<PatternChange>) -> usize {
        let mut stones = std::mem::take(&mut self.stones);
        let shared = stones.iter().zip(board.stones()).take_while(|(old, new)| old == new).count();
        let (old, new) = (&stones[shared..], &board.stones()[shared..]);
        changes.resize(changes.len().max((old.len() + new.len()) * MAX_CHANGES), PatternChange::default());
        let mut count = 0;
        for (stones_in, not_in) in [(old, new), (new, old)] {
            for stone in stones_in {
                if !not_in.contains(stone) {
                    count += self.update_around(board, stone.0, mover, &mut changes[count..]);
                }
            }
        }
        stones.truncate(shared);
        stones.extend_from_slice(new);
        self.stones = stones;
        count
    }

    /// Recomputes the patterns within five cells of `stone`, and returns how many it wrote to `changes`.
    #[inline(always)]
    fn update_around(&mut self, board: &Board, stone: Cell, mover: Colour, changes: &mut [PatternChange]) -> usize {
        let (mut count, changes, pattern_table) = (0, &mut changes[..MAX_CHANGES], self.pattern_table);
        for (direction, step) in STEPS.into_iter().enumerate() {
            let (id, centre) = LineId::through(stone, direction);
            let (line, reach, offsets) =
                (*board.line(id), (0x7ff_u64 << centre >> 5) as u32, &mut self.offsets[id.index()]);
            let (start, mut stale) = (stone.index().wrapping_sub(centre * step), 0);
            for side in Colour::BOTH {
                let (old, new) = (offsets[side.index()], line.gaps(line.windows(side)[1]) & reach);
                stale |= u64::from(old & reach | new) << (32 * side.index());
                offsets[side.index()] = old & !reach | new;
            }
            for bit in bits(stale) {
                let (side, offset) = (bit / 32 % 2, bit % 32);
                let cell = Cell((start.wrapping_add(offset * step) % SLOTS) as u16);
                let after = pattern_table.number(&line, offset, side);
                let before = std::mem::replace(&mut self.numbers[cell.index()][direction][side], after);
                self.counts[cell.index()] = self.counts[cell.index()] + u8::from(after != 0) - u8::from(before != 0);
                let owner = (side ^ mover.index()) as Row;
                changes[count % MAX_CHANGES] =
                    PatternChange { cell, before: 2 * before + owner, after: 2 * after + owner };
                count += usize::from(before != after);
            }
        }
        count
    }

    /// The cells that have a non-zero pattern number: the empty cells that share a live window with a stone.
    #[inline(always)]
    pub fn active_cells(&self) -> CellSet {
        CellSet::where_not_zero(self.counts.first_chunk().expect("there is room for every cell"))
    }

    #[cfg(feature = "cli")]
    pub fn count(&self, cell: Cell) -> usize {
        self.counts[cell.index()].into()
    }

    /// The weight rows of a cell's eight patterns. Rows 0 and 1 stand for no pattern.
    #[cfg(feature = "cli")]
    pub fn rows(&self, cell: Cell, mover: Colour) -> [Row; 8] {
        std::array::from_fn(|slot| {
            2 * self.numbers[cell.index()][slot / 2][slot % 2] + ((slot % 2) ^ mover.index()) as Row
        })
    }

    /// Fills `lines` with the inputs of the line layer: for each line, the gaps of its live windows with at least two
    /// stones. The mover's lines come first.
    #[inline(always)]
    pub fn strong_lines(&self, board: &Board, mover: Colour, lines: &mut StrongLines) {
        lines.members.clear();
        lines.ends.clear();
        for (owner, side) in [(0, mover), (1, mover.opponent())] {
            for (id, line) in board.lines_with(side, 2) {
                let gaps = line.gaps(line.windows(side)[2]);
                for offset in bits(gaps) {
                    let cell = id.cell(offset);
                    let family = self.pattern_table.family(self.numbers[cell.index()][id.direction()][side.index()]);
                    lines.members.push(LineCell { cell, family: 2 * family as Row + owner });
                }
                if gaps != 0 {
                    let strength = u8::from(line.windows(side)[3] != 0) + u8::from(line.windows(side)[4] != 0);
                    lines.ends.push((lines.members.len(), strength));
                }
            }
        }
    }
}

/// The lines on which a side has a live window with at least two stones, each as a list of its gaps.
#[derive(Clone, Default)]
pub struct StrongLines {
    members: Vec<LineCell>,
    /// For each line, the end of its cells in `members`, and its strength: 0 for a two, 1 for a three, 2 for a threat.
    ends: Vec<(usize, u8)>,
}

impl StrongLines {
    /// Each line's cells, of which it has at least one, and its strength.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&[LineCell], u8)> {
        let mut start = 0;
        self.ends.iter().map(move |&(end, strength)| (&self.members[std::mem::replace(&mut start, end)..end], strength))
    }
}
