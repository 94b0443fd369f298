//! The search's board: for every line and side, bitboards of the six-cell windows by their number of stones.
//!
//! A cell's offset is its position along a line, and its bit in that line's masks. A window is represented by the bit
//! of its first cell. A window is live for a side while it holds no stone of the other side, and its gaps are its empty
//! cells. One stone changes four lines, each by a few bit operations.

use super::cell::{CELLS, Cell, CellSet, Pair, STEPS, STRIDE};
use super::position::{MAX_SIZE, Position};
use crate::base::{Colour, Point, bits, splitmix64};
use crate::search::HashKey;

const LINES_PER_DIRECTION: usize = 64;

/// A row, column or diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineId(pub u8);

impl LineId {
    /// The line through `cell` in `direction`, and the cell's offset on that line.
    #[inline(always)]
    pub fn through(cell: Cell, direction: usize) -> (LineId, usize) {
        let (row, column) = (cell.row(), cell.column());
        let (number, offset) = match direction {
            0 => (row, column),
            1 => (column, row),
            2 => (column + MAX_SIZE - row, row),
            _ => (column + row, row),
        };
        (LineId((direction * LINES_PER_DIRECTION + number) as u8), offset)
    }

    pub const COUNT: usize = 4 * LINES_PER_DIRECTION;

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn direction(self) -> usize {
        usize::from(self.0) / LINES_PER_DIRECTION
    }

    #[inline(always)]
    fn number(self) -> usize {
        usize::from(self.0) % LINES_PER_DIRECTION
    }

    #[inline(always)]
    pub fn cell(self, offset: usize) -> Cell {
        /// For each line, the cell index at offset 0 (which may be off the board), and the step to the next cell.
        static ORIGINS_AND_STEPS: [[u16; 2]; LineId::COUNT] = {
            let (mut table, mut id) = ([[0; 2]; LineId::COUNT], 0);
            while id < LineId::COUNT {
                let (direction, number) = (id / LINES_PER_DIRECTION, id % LINES_PER_DIRECTION);
                let start = (number * [STRIDE, 1, 1, 1][direction]).wrapping_sub([0, 0, MAX_SIZE, 0][direction]);
                table[id] = [start as u16, STEPS[direction] as u16];
                id += 1;
            }
            table
        };
        let [start, step] = ORIGINS_AND_STEPS[self.index()];
        Cell(start.wrapping_add(offset as u16 * step))
    }
}

/// The mask of the windows that contain the cell at `offset`.
#[inline(always)]
pub const fn covering(offset: usize) -> u32 {
    0x3f << offset >> 5
}

/// The bitboards of one row, column or diagonal.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct LineState {
    /// `windows[side][n]` has a bit for each live window of `side` with at least `n` stones.
    windows: [[u32; 6]; 2],
    stones: [u32; 2],
    pub empty: u32,
}

impl LineState {
    /// The live windows of `side`. Element `n` has those with at least `n` stones.
    #[inline(always)]
    pub fn windows(&self, side: Colour) -> &[u32; 6] {
        &self.windows[side.index()]
    }

    #[inline(always)]
    pub fn stones(&self, side: Colour) -> u32 {
        self.stones[side.index()]
    }

    /// The empty cells of the windows in the mask `windows`.
    #[inline(always)]
    pub fn gaps(&self, windows: u32) -> u32 {
        let two = windows | windows << 1;
        (two | two << 2 | two << 4) & self.empty
    }
}

/// A set of lines, a word for each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineSet(pub [u64; 4]);

impl LineSet {
    #[inline(always)]
    pub fn insert(&mut self, id: LineId) {
        self.0[id.direction()] |= 1 << id.number();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The number of lines that [`LineSet::iter`] yields before `id`, if that is in the set.
    #[inline(always)]
    pub fn rank(&self, id: LineId) -> Option<usize> {
        let (word, bit) = (self.0[id.direction()], 1 << id.number());
        let earlier = (0..3).map(|direction| self.0[direction].count_ones() * u32::from(direction < id.direction()));
        (word & bit != 0).then(|| (earlier.sum::<u32>() + (word & (bit - 1)).count_ones()) as usize)
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = LineId> {
        // Joining the four words into two `u128`s leaves one unpredictable branch (the switch of word) instead of
        // three.
        let wide = |low: u64, high: u64| u128::from(low) | u128::from(high) << 64;
        let (mut low, mut high) = (wide(self.0[0], self.0[1]), wide(self.0[2], self.0[3]));
        std::iter::from_fn(move || {
            let (word, first) = if low != 0 { (&mut low, 0) } else { (&mut high, 128) };
            let id = (*word != 0).then(|| LineId(first + word.trailing_zeros() as u8));
            *word &= word.wrapping_sub(1);
            id
        })
    }
}

impl std::ops::BitOr for LineSet {
    type Output = LineSet;

    #[inline(always)]
    fn bitor(self, other: LineSet) -> LineSet {
        LineSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// The state that placing one stone overwrote.
#[derive(Clone, Copy, Default)]
struct UndoRecord {
    lines: [LineState; 4],
    twos: [LineSet; 2],
    fours: [LineSet; 2],
}

/// A board with make and unmake. It does not track whose turn it is, and never holds a six: a search ends at the threat
/// before the six.
#[derive(Clone)]
pub struct Board {
    size: usize,
    lines: Box<[LineState; LineId::COUNT]>,
    /// The lines of at least six cells, which leaves out the short diagonals.
    long_lines: LineSet,
    /// For each side, the lines with a live window of at least two stones, and of at least four.
    twos: [LineSet; 2],
    fours: [LineSet; 2],
    empty: CellSet,
    key: HashKey,
    /// The Zobrist hash of the size and each side's stones alone.
    own_keys: [u64; 2],
    stones: Vec<(Cell, Colour)>,
    undo_records: Vec<UndoRecord>,
}

impl Board {
    pub fn new(position: &Position) -> Board {
        let size = position.size();
        let mut board = Board {
            size,
            lines: Box::new([LineState::default(); LineId::COUNT]),
            long_lines: LineSet::default(),
            twos: Default::default(),
            fours: Default::default(),
            empty: CellSet::default(),
            key: random_key(2 * CELLS + size),
            own_keys: [random_key(2 * CELLS + size).0; 2],
            stones: Vec::with_capacity(64),
            undo_records: Vec::with_capacity(64),
        };
        for cell in Point::all(size).map(Cell::from) {
            board.empty.insert(cell);
            for (line, offset) in (0..4).map(|direction| LineId::through(cell, direction)) {
                board.lines[line.index()].empty |= 1 << offset;
            }
        }
        for (id, line) in (0..=u8::MAX).zip(board.lines.iter_mut()) {
            let live = line.empty & line.empty >> 5;
            line.windows = [[live, 0, 0, 0, 0, 0]; 2];
            board.long_lines.0[LineId(id).direction()] |= u64::from(live != 0) << LineId(id).number();
        }
        for point in Point::all(size) {
            if let Some(side) = position.cell(point) {
                board.place(point.into(), side);
            }
        }
        board
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn empty(&self) -> &CellSet {
        &self.empty
    }

    pub fn empties(&self) -> usize {
        self.size * self.size - self.stones.len()
    }

    /// The stones on the board, in the order in which they were placed.
    pub fn stones(&self) -> &[(Cell, Colour)] {
        &self.stones
    }

    /// The number of stones in a full turn: 2, unless fewer cells are empty.
    pub fn turn_length(&self) -> usize {
        self.empties().min(2)
    }

    #[inline(always)]
    pub fn line(&self, id: LineId) -> &LineState {
        &self.lines[usize::from(id.0)]
    }

    /// A superset of the lines on which `side` has a live window with at least `stones` stones.
    #[inline(always)]
    pub fn lines_with(&self, side: Colour, stones: usize) -> impl Iterator<Item = (LineId, &LineState)> {
        let set = match stones {
            0 | 1 => self.long_lines,
            2 | 3 => self.twos[side.index()],
            _ => self.fours[side.index()],
        };
        set.iter().map(|id| (id, self.line(id)))
    }

    /// Adds to `cells` the gaps of the live windows in which `side` has at least `stones` stones.
    #[inline(always)]
    pub fn add_gaps(&self, side: Colour, stones: usize, cells: &mut CellSet) {
        for (id, line) in self.lines_with(side, stones) {
            for offset in bits(line.gaps(line.windows(side)[stones])) {
                cells.insert(id.cell(offset));
            }
        }
    }

    /// Adds to `cells` the gaps of the live windows through `cell` in which `side` has at least `stones` stones.
    #[inline(always)]
    pub fn add_gaps_around(&self, cell: Cell, side: Colour, stones: usize, cells: &mut CellSet) {
        for (id, offset) in (0..4).map(|direction| LineId::through(cell, direction)) {
            let line = self.line(id);
            bits(line.gaps(line.windows(side)[stones] & covering(offset))).for_each(|gap| cells.insert(id.cell(gap)));
        }
    }

    /// Whether `side` could make six with two more stones.
    #[inline(always)]
    pub fn has_threat(&self, side: Colour) -> bool {
        self.fours[side.index()].0.iter().fold(0, |any, word| any | word) != 0
    }

    /// The Zobrist key of this board with `side` to move and `stones` stones left in its turn.
    #[inline(always)]
    pub fn key(&self, side: Colour, stones: usize) -> HashKey {
        let turn = ZOBRIST_KEYS[side.index()][STRIDE - stones];
        HashKey(self.key.0 ^ turn.0, self.key.1 ^ turn.1)
    }

    /// The Zobrist key of the position after `side` plays the two stones of `turn`.
    #[inline(always)]
    pub fn key_after(&self, turn: Pair, side: Colour) -> HashKey {
        let (key, [one, other]) =
            (self.key(side.opponent(), 2), turn.ends().map(|cell| ZOBRIST_KEYS[side.index()][cell.index()]));
        HashKey(key.0 ^ one.0 ^ other.0, key.1 ^ one.1 ^ other.1)
    }

    #[inline(always)]
    pub fn own_key(&self, side: Colour) -> u64 {
        self.own_keys[side.index()]
    }

    /// What [`Board::own_key`] was before `side` played `turn`.
    #[inline(always)]
    pub fn own_key_before(&self, turn: Pair, side: Colour) -> u64 {
        turn.cells().fold(self.own_key(side), |key, cell| key ^ ZOBRIST_KEYS[side.index()][cell.index()].0)
    }

    #[inline(always)]
    pub fn place(&mut self, cell: Cell, side: Colour) {
        debug_assert!(self.empty.contains(cell));
        if self.undo_records.len() == self.stones.len() {
            self.undo_records.push(Default::default());
        }
        let record = &mut self.undo_records[self.stones.len()];
        (record.twos, record.fours) = (self.twos, self.fours);
        let (own, other) = (side.index(), side.opponent().index());
        for direction in 0..4 {
            let (id, offset) = LineId::through(cell, direction);
            let line = &mut self.lines[usize::from(id.0)];
            record.lines[direction] = *line;
            let (touched, bit) = (covering(offset), 1 << id.number());
            let (mine, theirs) = (line.windows[own], line.windows[other]);
            line.windows[own] = std::array::from_fn(|count| mine[count] | mine[count.saturating_sub(1)] & touched);
            line.windows[other] = std::array::from_fn(|count| theirs[count] & !touched);
            line.stones[own] |= 1 << offset;
            line.empty &= !(1 << offset);
            let bit_if = |condition: bool| if condition { bit } else { 0 };
            self.twos[own].0[direction] |= bit_if(mine[1] & touched != 0);
            self.fours[own].0[direction] |= bit_if(mine[3] & touched != 0);
            self.twos[other].0[direction] &= !bit_if(theirs[2] & !touched == 0);
            self.fours[other].0[direction] &= !bit_if(theirs[4] & !touched == 0);
        }
        self.stones.push((cell, side));
        self.empty.remove(cell);
        self.toggle_key(cell, side);
    }

    /// Takes back the last stone.
    #[inline(always)]
    pub fn undo(&mut self) {
        let Some((cell, side)) = self.stones.pop() else { return };
        let record = &self.undo_records[self.stones.len()];
        (self.twos, self.fours) = (record.twos, record.fours);
        for direction in 0..4 {
            let (id, _) = LineId::through(cell, direction);
            self.lines[usize::from(id.0)] = record.lines[direction];
        }
        self.empty.insert(cell);
        self.toggle_key(cell, side);
    }

    #[inline(always)]
    pub fn place_turn(&mut self, turn: Pair, side: Colour) {
        for &cell in &turn.ends()[..turn.len()] {
            self.place(cell, side);
        }
    }

    #[inline(always)]
    pub fn undo_turn(&mut self, turn: Pair) {
        for _ in 0..turn.len() {
            self.undo();
        }
    }

    /// Takes back stones until `stones` are left on the board.
    pub fn undo_to(&mut self, stones: usize) {
        (stones..self.stones.len()).for_each(|_| self.undo());
    }

    #[inline(always)]
    fn toggle_key(&mut self, cell: Cell, side: Colour) {
        let key = ZOBRIST_KEYS[side.index()][cell.index()];
        self.key = HashKey(self.key.0 ^ key.0, self.key.1 ^ key.1);
        self.own_keys[side.index()] ^= key.0;
    }
}

/// A Zobrist key for each side and cell. Cells 30 and 31 are off every board, so their keys serve to encode the side to
/// move with 2 stones or 1 stone left to place.
static ZOBRIST_KEYS: [[HashKey; CELLS]; 2] = {
    let mut keys = [[HashKey(0, 0); CELLS]; 2];
    let mut index = 0;
    while index < 2 * CELLS {
        keys[index / CELLS][index % CELLS] = random_key(index);
        index += 1;
    }
    keys
};

const fn random_key(index: usize) -> HashKey {
    HashKey(splitmix64(2 * index as u64), splitmix64(2 * index as u64 + 1))
}
