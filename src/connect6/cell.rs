//! Cells, turns and sets of cells, as the search sees them.

use std::ops::{BitAnd, BitOr, BitXor};

use super::position::MAX_SIZE;
use crate::base::{Move, Point, list_bits};

/// The difference in index between vertical neighbours. A power of two makes rows and columns cheap to find.
pub const STRIDE: usize = 32;
pub const CELLS: usize = MAX_SIZE * STRIDE;
/// How far a cell's index moves with one step along a row, a column and the two diagonals.
pub const STEPS: [usize; 4] = [1, STRIDE, STRIDE + 1, STRIDE - 1];

/// A cell's index, `row * STRIDE + column`, on a board of any size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u16);

impl Cell {
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn row(self) -> usize {
        self.index() / STRIDE
    }

    pub const fn column(self) -> usize {
        self.index() % STRIDE
    }

    pub const fn point(self) -> Point {
        Point::from_index(self.index(), STRIDE)
    }

    /// The direction from this cell to `other`, as an index into [`STEPS`]. `None` unless they are on one line and at
    /// most five cells apart, so that one window can hold both.
    pub fn direction_to(self, other: Cell) -> Option<usize> {
        let down = other.row() as i32 - self.row() as i32;
        let across = other.column() as i32 - self.column() as i32;
        match (down, across) {
            _ if down.abs().max(across.abs()) > 5 => None,
            (0, _) => Some(0),
            (_, 0) => Some(1),
            _ if down == across => Some(2),
            _ if down == -across => Some(3),
            _ => None,
        }
    }
}

impl From<Point> for Cell {
    fn from(point: Point) -> Cell {
        Cell(point.index(STRIDE) as u16)
    }
}

/// One or two cells without an order: the stones of a turn, or the gaps of a threat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair(Cell, Cell);

impl Pair {
    /// The number of bits that `to_bits` uses: 10 for each cell.
    pub const BITS: u32 = 20;

    pub fn new(one: Cell, other: Cell) -> Pair {
        Pair(one.min(other), one.max(other))
    }

    pub const fn single(cell: Cell) -> Pair {
        Pair(cell, cell)
    }

    /// Both cells, or the only cell twice.
    pub const fn ends(self) -> [Cell; 2] {
        [self.0, self.1]
    }

    pub fn len(self) -> usize {
        1 + usize::from(self.0 != self.1)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.ends().into_iter().take(self.len())
    }

    pub fn moves(self) -> impl Iterator<Item = Move> {
        self.cells().map(|cell| Move::Place(cell.point()))
    }

    pub fn contains(self, cell: Cell) -> bool {
        (self.0 == cell) | (self.1 == cell)
    }

    pub fn other(self, end: Cell) -> Cell {
        if self.0 == end { self.1 } else { self.0 }
    }

    pub fn to_bits(self) -> u64 {
        u64::from(self.0.0) | u64::from(self.1.0) << 10
    }

    pub fn from_bits(bits: u64) -> Pair {
        Pair(Cell(bits as u16 & 1023), Cell((bits >> 10) as u16 & 1023))
    }
}

/// A bitboard, with a bit for each cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSet([u64; CELLS / 64]);

impl CellSet {
    pub const ALL: CellSet = CellSet([u64::MAX; CELLS / 64]);

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    pub fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64] &= !(1 << (cell.index() % 64));
    }

    /// The cells whose count is not 0. Every count must be under 128.
    #[inline(always)]
    pub fn where_not_zero(counts: &[u8; CELLS]) -> CellSet {
        let mut bytes = [0; CELLS / 8];
        for (byte, eight) in bytes.iter_mut().zip(counts.as_chunks().0) {
            // Adding 0x7f sets a byte's top bit unless the byte is 0. The product gathers the eight top bits.
            let tops = (u64::from_le_bytes(*eight) + 0x7f7f_7f7f_7f7f_7f7f) & 0x8080_8080_8080_8080;
            *byte = (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8;
        }
        CellSet(std::array::from_fn(|word| u64::from_le_bytes(bytes.as_chunks().0[word])))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn without(&self, other: &CellSet) -> CellSet {
        CellSet(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    /// Writes the set's cells to `cells`, from `length` on, and returns the new length. It may overwrite eight more.
    #[inline(always)]
    pub fn list(&self, cells: &mut [Cell], mut length: usize) -> usize {
        for (word, start) in self.0.iter().zip((0..).step_by(64)).filter(|&(&word, _)| word != 0) {
            length = list_bits::<_, 8>(*word, start, Cell, cells, length);
        }
        length
    }

    /// The cells in reading order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        let (mut word, mut set) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while set == 0 {
                word += 1;
                set = *self.0.get(word)?;
            }
            let cell = Cell((word * 64) as u16 + set.trailing_zeros() as u16);
            set &= set - 1;
            Some(cell)
        })
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    fn bitand(self, other: CellSet) -> CellSet {
        CellSet(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    fn bitor(self, other: CellSet) -> CellSet {
        CellSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitXor for CellSet {
    type Output = CellSet;

    fn bitxor(self, other: CellSet) -> CellSet {
        CellSet(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}
