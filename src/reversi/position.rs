//! The rules of Reversi.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::board::{self, Bits, WideBits, board_cells, stride};
use crate::base::{Colour, GameKind, Move, Outcome, Point, RuleError, set_row};

/// Enough bits for the largest board.
type Bitboard = WideBits<7>;

/// A Reversi position on a board of any size.
///
/// The bitboards have the same layout as in the search: rows are 8 bits apart up to 8×8, and `size + 1` bits apart on
/// larger boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    size: u8,
    side: Colour,
    own: Bitboard,
    other: Bitboard,
    /// The bits that are cells of the board.
    board: Bitboard,
    /// Where `side` may play.
    moves: Bitboard,
    is_over: bool,
}

/// Leaves out `board`, `moves` and `is_over`, which follow from the fields that are hashed.
impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.size, self.side, self.own.0, self.other.0).hash(state);
    }
}

impl Position {
    /// The start position.
    #[inline]
    pub fn new(size: usize) -> Result<Position, RuleError> {
        GameKind::Reversi.check_size(size)?;
        let mut position = Position::empty(size, Colour::Black);
        let low = size / 2 - 1;
        for (row, black) in [(low, 0b10), (low + 1, 0b01)] {
            set_row(&mut position.own.0, row * stride(size) + low, black);
            set_row(&mut position.other.0, row * stride(size) + low, black ^ 0b11);
        }
        position.find_moves();
        Ok(position)
    }

    /// Any position, from its cells in reading order.
    pub fn from_cells(size: usize, cells: &[Option<Colour>], side: Colour) -> Result<Position, RuleError> {
        GameKind::Reversi.check_size(size)?;
        if cells.len() != size * size {
            return Err(RuleError::BadPosition("the number of cells does not fit the size"));
        }
        let mut position = Position::empty(size, side);
        for (colour, discs) in [(side, &mut position.own), (side.opponent(), &mut position.other)] {
            for (row, cells) in cells.chunks_exact(size).enumerate() {
                let columns = cells.iter().rfold(0, |columns, &cell| columns << 1 | u32::from(cell == Some(colour)));
                set_row(&mut discs.0, row * stride(size), columns);
            }
        }
        position.find_moves();
        Ok(position)
    }

    fn empty(size: usize, side: Colour) -> Position {
        let none = Bitboard::NONE;
        Position {
            size: size as u8,
            side,
            own: none,
            other: none,
            board: board_cells(size),
            moves: none,
            is_over: false,
        }
    }

    pub fn size(&self) -> usize {
        usize::from(self.size)
    }

    pub(super) fn stride(&self) -> usize {
        stride(self.size())
    }

    /// The mover's discs, then the opponent's.
    pub fn discs<B: Bits>(&self) -> (B, B) {
        (B::from_words(self.own), B::from_words(self.other))
    }

    /// On 8×8, the mover's discs, the opponent's, and the mover's moves.
    #[inline]
    pub fn othello_bitboards(&self) -> Option<[u64; 3]> {
        (self.size == 8).then(|| [self.own.0[0], self.other.0[0], self.moves.0[0]])
    }

    /// The symmetries that leave this position unchanged, as [`Point::transformed`] numbers them.
    pub(super) fn symmetries(&self) -> impl Iterator<Item = u8> {
        (0..8).filter(|&symmetry| {
            let transformed =
                |index| Point::from_index(index, self.stride()).transformed(symmetry, self.size()).index(self.stride());
            symmetry == 0
                || [self.own, self.other].iter().all(|discs| discs.cells().all(|index| discs.has(transformed(index))))
        })
    }

    /// The position after a move, if that is legal.
    pub fn after(mut self, played: Move) -> Option<Position> {
        self.play(played).ok().map(|()| self)
    }

    /// Whose turn it is, or would be if the game went on.
    pub fn side(&self) -> Colour {
        self.side
    }

    pub fn cell(&self, point: Point) -> Option<Colour> {
        let index = point.index(self.stride());
        if !point.is_on_board(self.size()) {
            None
        } else if self.own.has(index) {
            Some(self.side)
        } else {
            self.other.has(index).then_some(self.side.opponent())
        }
    }

    /// A bit for each column of `row` that holds a disc of `colour`.
    pub fn row(&self, colour: Colour, row: usize) -> u32 {
        self.row_of(if colour == self.side { &self.own } else { &self.other }, row)
    }

    /// A bit for each column of `row` in which the mover may play.
    pub fn legal_row(&self, row: usize) -> u32 {
        self.row_of(&self.moves, row)
    }

    fn row_of(&self, cells: &Bitboard, row: usize) -> u32 {
        let (word, shift) = (row * self.stride() / 64, row * self.stride() % 64);
        let two_words = u128::from(cells.0[word]) | u128::from(*cells.0.get(word + 1).unwrap_or(&0)) << 64;
        (two_words >> shift) as u32 & ((1 << self.size) - 1)
    }

    pub fn count(&self, colour: Colour) -> usize {
        (if colour == self.side { self.own } else { self.other }).count() as usize
    }

    pub fn empties(&self) -> usize {
        self.size() * self.size() - (self.own | self.other).count() as usize
    }

    /// Black's lead in discs, with the empty cells given to whoever leads.
    pub fn score(&self) -> i32 {
        let lead = self.count(Colour::Black) as i32 - self.count(Colour::White) as i32;
        lead + lead.signum() * self.empties() as i32
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.is_over.then(|| match self.score().cmp(&0) {
            Ordering::Greater => Outcome::Win(Colour::Black),
            Ordering::Less => Outcome::Win(Colour::White),
            Ordering::Equal => Outcome::Draw,
        })
    }

    pub fn must_pass(&self) -> bool {
        !self.is_over && self.moves.is_none()
    }

    /// The moves in reading order, a single pass if it is forced, or nothing once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.must_pass() {
            return vec![Move::Pass];
        }
        self.moves.cells().map(|index| Move::Place(Point::from_index(index, self.stride()))).collect()
    }

    /// How many discs a legal move would turn over.
    pub fn flip_count(&self, point: Point) -> usize {
        self.flips(point.index(self.stride())).count() as usize
    }

    /// Tells why a move is illegal, if it is.
    #[inline]
    pub fn check(&self, played: Move) -> Result<(), RuleError> {
        match played {
            _ if self.is_over => Err(RuleError::GameOver),
            Move::Pass if self.must_pass() => Ok(()),
            Move::Pass => Err(RuleError::NeedlessPass),
            Move::Place(point) if !point.is_on_board(self.size()) => Err(RuleError::OffBoard),
            Move::Place(point) if self.moves.has(point.index(self.stride())) => Ok(()),
            Move::Place(point) if self.cell(point).is_some() => Err(RuleError::Occupied),
            Move::Place(_) => Err(RuleError::NoFlips),
        }
    }

    /// Plays a move, or refuses it and changes nothing.
    #[inline]
    pub fn play(&mut self, played: Move) -> Result<(), RuleError> {
        self.check(played)?;
        match played.point().map(|point| point.index(self.stride())) {
            Some(index) if self.size <= 8 => self.play_small(index),
            index => self.play_any(index),
        }
        Ok(())
    }

    /// Plays a legal move on the cell at `index`, or with `None` a pass.
    fn play_any(&mut self, index: Option<usize>) {
        let (flips, placed) =
            index.map_or((Bitboard::NONE, Bitboard::NONE), |index| (self.flips(index), Bitboard::single(index)));
        (self.own, self.other) = (self.other ^ flips, self.own | flips | placed);
        self.side = self.side.opponent();
        self.find_moves();
    }

    /// The fast path of `play` for a legal move up to 8×8, where only the first word of each bitboard is used.
    #[inline]
    fn play_small(&mut self, index: usize) {
        let [own, other, moves] = board::small_play(self.own.0[0], self.other.0[0], index);
        (self.own.0[0], self.other.0[0], self.moves.0[0]) = (own, other, moves & self.board.0[0]);
        self.side = self.side.opponent();
        self.is_over = self.moves.0[0] == 0 && self.moves_of(&self.other, &self.own).is_none();
    }

    fn flips(&self, index: usize) -> Bitboard {
        if self.size <= 8 {
            low_word(board::small_flips(self.own.0[0], self.other.0[0], index))
        } else {
            board::wide_flips(&self.own, &self.other, index, self.stride())
        }
    }

    fn moves_of(&self, own: &Bitboard, other: &Bitboard) -> Bitboard {
        if self.size <= 8 {
            low_word(board::small_moves(own.0[0], other.0[0]) & self.board.0[0])
        } else {
            board::wide_moves(*own, *other, self.stride() as u32) & self.board & !(*own | *other)
        }
    }

    fn find_moves(&mut self) {
        self.moves = self.moves_of(&self.own, &self.other);
        self.is_over = self.moves.is_none() && self.moves_of(&self.other, &self.own).is_none();
    }
}

fn low_word(word: u64) -> Bitboard {
    WideBits([word, 0, 0, 0, 0, 0, 0])
}
