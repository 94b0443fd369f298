//! A position of either game.

use super::Bitboard;
use crate::base::{Colour, GameKind, Move, Outcome, Point, RuleError};
use crate::{connect6, reversi};

/// A board and the side to move, without a history. It can be a key of a hash map, and be stored with serde.
///
/// ```
/// # use flipsix::*;
/// let start = Position::new(GameKind::Reversi, 8)?;
/// let next = start.after(&start.legal_moves()[..1]).unwrap();
/// assert_eq!((next.side(), next.count(Colour::Black), next.empties()), (Colour::White, 4, 59));
/// # Ok::<(), RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    #[doc(hidden)]
    #[non_exhaustive]
    Reversi(reversi::Position),
    #[doc(hidden)]
    #[non_exhaustive]
    Connect6(connect6::Position),
}

macro_rules! either {
    ($self:ident, $inner:ident => $call:expr) => {
        match $self {
            Position::Reversi($inner) => $call,
            Position::Connect6($inner) => $call,
        }
    };
}

impl Position {
    /// The start position.
    ///
    /// # Errors
    /// When the game is not played on that size.
    #[inline]
    pub fn new(kind: GameKind, size: usize) -> Result<Position, RuleError> {
        match kind {
            GameKind::Reversi => reversi::Position::new(size).map(Position::Reversi),
            GameKind::Connect6 => connect6::Position::new(size).map(Position::Connect6),
        }
    }

    /// Any position, from its cells in reading order.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut cells = [None; 36];
    /// cells[14] = Some(Colour::Black);
    /// let position = Position::from_cells(GameKind::Connect6, 6, &cells, Colour::White)?;
    /// assert_eq!(position.cell(Point::new(2, 2)), Some(Colour::Black));
    /// # Ok::<(), RuleError>(())
    /// ```
    ///
    /// # Errors
    /// When the cells do not fit the size, or cannot occur in that game.
    pub fn from_cells(
        kind: GameKind,
        size: usize,
        cells: &[Option<Colour>],
        side: Colour,
    ) -> Result<Position, RuleError> {
        match kind {
            GameKind::Reversi => reversi::Position::from_cells(size, cells, side).map(Position::Reversi),
            GameKind::Connect6 => connect6::Position::from_cells(size, cells, side).map(Position::Connect6),
        }
    }

    /// The image of this position under `symmetry`, which maps each cell to its image.
    pub(crate) fn transformed(&self, symmetry: impl Fn(Point) -> Point) -> Result<Position, RuleError> {
        let (size, mut cells) = (self.size(), vec![None; self.size().pow(2)]);
        Point::all(size).for_each(|point| cells[symmetry(point).index(size)] = self.cell(point));
        Ok(match (self, Position::from_cells(self.kind(), size, &cells, self.side())?) {
            (Position::Connect6(original), Position::Connect6(image)) => {
                Position::Connect6(image.with_stones_allowed(original.stones_allowed()))
            }
            (_, image) => image,
        })
    }

    /// This position under one of the board's eight symmetries, as [`Point::transformed`] numbers them.
    #[must_use]
    pub fn image(&self, symmetry: u8) -> Position {
        self.transformed(|point| point.transformed(symmetry, self.size())).expect("the rules are symmetric")
    }

    /// The same cells with `side` to move, as a position set up anew.
    pub(crate) fn with_side(&self, side: Colour) -> Result<Position, RuleError> {
        Position::from_cells(self.kind(), self.size(), &self.cells(), side)
    }

    /// The stones left in the turn of a Connect6 problem whose stone counts suggest another number. `None` if the cells
    /// and the side to move tell all.
    pub(crate) fn unusual_stones_left(&self) -> Option<u8> {
        let Position::Connect6(position) = self else { return None };
        let stones = position.stones_allowed();
        (position.outcome().is_none() && stones != position.usual_stones_allowed()).then_some(stones)
    }

    /// This position with `stones` left in the turn. `None` unless it is Connect6, and that is 1 or 2.
    pub(crate) fn with_stones_left(self, stones: u8) -> Option<Position> {
        match (self, stones) {
            (Position::Connect6(_), 1 | 2) if self.outcome().is_some() => Some(self),
            (Position::Connect6(position), 1 | 2) => Some(Position::Connect6(position.with_stones_allowed(stones))),
            _ => None,
        }
    }

    /// Which game this is.
    pub fn kind(&self) -> GameKind {
        match self {
            Position::Reversi(_) => GameKind::Reversi,
            Position::Connect6(_) => GameKind::Connect6,
        }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        either!(self, position => position.size())
    }

    /// Whose turn it is, or would be if the game went on.
    pub fn side(&self) -> Colour {
        either!(self, position => position.side())
    }

    /// What stands on a cell.
    pub fn cell(&self, point: Point) -> Option<Colour> {
        either!(self, position => position.cell(point))
    }

    /// All cells in reading order, as [`Position::from_cells`] takes them.
    pub fn cells(&self) -> Vec<Option<Colour>> {
        let mut cells = vec![None; self.size().pow(2)];
        for colour in Colour::BOTH {
            self.bitboard(colour).indices().for_each(|index| cells[index] = Some(colour));
        }
        cells
    }

    /// The cells that hold a side's discs or stones.
    pub fn bitboard(&self, colour: Colour) -> Bitboard {
        Bitboard::from_rows(self.size(), |row| self.row(colour, row))
    }

    /// The cells on which the side to move may play: none if it must pass, or after the end.
    #[inline]
    pub fn legal_bitboard(&self) -> Bitboard {
        match self.othello_bitboards() {
            Some([.., moves]) => Bitboard::from_othello(moves),
            None => Bitboard::from_rows(self.size(), |row| self.legal_row(row)),
        }
    }

    /// A bit for each column of `row` that holds a disc or stone of `colour`.
    #[inline]
    pub(crate) fn row(&self, colour: Colour, row: usize) -> u32 {
        either!(self, position => position.row(colour, row))
    }

    /// A bit for each column of `row` in which the side to move may play.
    #[inline]
    pub(crate) fn legal_row(&self, row: usize) -> u32 {
        either!(self, position => position.legal_row(row))
    }

    /// In 8×8 Reversi, the mover's discs, the opponent's and the mover's moves, which are quicker to read than rows.
    #[inline]
    pub(crate) fn othello_bitboards(&self) -> Option<[u64; 3]> {
        if let Position::Reversi(position) = self { position.othello_bitboards() } else { None }
    }

    /// The Reversi positions among these.
    pub(crate) fn of_reversi(positions: &[Position]) -> Vec<reversi::Position> {
        positions
            .iter()
            .filter_map(|&each| if let Position::Reversi(inner) = each { Some(inner) } else { None })
            .collect()
    }

    /// The Connect6 positions among these.
    pub(crate) fn of_connect6(positions: &[Position]) -> Vec<connect6::Position> {
        positions
            .iter()
            .filter_map(|&each| if let Position::Connect6(inner) = each { Some(inner) } else { None })
            .collect()
    }

    /// The number of a side's discs or stones.
    pub fn count(&self, colour: Colour) -> usize {
        either!(self, position => position.count(colour))
    }

    /// The number of empty cells.
    pub fn empties(&self) -> usize {
        either!(self, position => position.empties())
    }

    /// The number of discs or stones on the board.
    pub(crate) fn occupied(&self) -> usize {
        self.size().pow(2) - self.empties()
    }

    /// The result, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        either!(self, position => position.outcome())
    }

    /// The legal moves in reading order: a lone pass when it is forced, none after the end.
    pub fn legal_moves(&self) -> Vec<Move> {
        either!(self, position => position.legal_moves())
    }

    /// Whether the only legal move is a pass.
    pub fn must_pass(&self) -> bool {
        matches!(self, Position::Reversi(position) if position.must_pass())
    }

    /// How many moves are left in this turn: none after the end.
    pub fn moves_left_in_turn(&self) -> usize {
        match self {
            Position::Reversi(position) => usize::from(position.outcome().is_none()),
            Position::Connect6(position) => position.stones_left(),
        }
    }

    /// How many turns, other than a pass, the side to move can choose from.
    pub(crate) fn turn_count(&self) -> usize {
        let cells = self.legal_bitboard().indices().count();
        if self.moves_left_in_turn() == 2 { cells * (cells - 1) / 2 } else { cells }
    }

    /// Reversi's score for `colour`: its lead in discs, with the empty cells given to whoever leads.
    ///
    /// ```
    /// # use flipsix::*;
    /// let wiped_out = Position::parse(GameKind::Reversi, "XXX------------- O")?;
    /// assert_eq!(wiped_out.disc_lead(Colour::White), Some(-16));
    /// # Ok::<(), BoardError>(())
    /// ```
    pub fn disc_lead(&self, colour: Colour) -> Option<i32> {
        let Position::Reversi(position) = self else { return None };
        Some(if colour == Colour::Black { position.score() } else { -position.score() })
    }

    /// The position after these moves, if they are legal.
    pub fn after(mut self, moves: &[Move]) -> Option<Position> {
        moves.iter().try_for_each(|&played| self.play(played)).ok().map(|()| self)
    }

    /// The position after its forced pass, or this one if there is none.
    pub(crate) fn after_forced_pass(self) -> Position {
        self.after(&[Move::Pass]).unwrap_or(self)
    }

    /// Tells whether [`Position::play`] would take a move.
    ///
    /// # Errors
    /// When the move is illegal.
    #[inline]
    pub fn check(&self, played: Move) -> Result<(), RuleError> {
        either!(self, position => position.check(played).map(drop))
    }

    /// Plays a move, or refuses it and changes nothing. A forced pass must be played.
    ///
    /// # Errors
    /// When the move is illegal.
    #[inline]
    pub fn play(&mut self, played: Move) -> Result<(), RuleError> {
        either!(self, position => position.play(played))
    }
}
