//! A game in progress: its start, its moves, and undo.

use std::ops::Range;

use super::Position;
use crate::base::{Colour, GameKind, Move, Outcome, Point, RuleError};

/// A game keeps a copy of its position after every multiple of this many plies. Undo replays from the last copy, so its
/// cost is bounded, and a game takes far less memory than with a copy for each ply.
const SNAPSHOT_PLIES: usize = 32;

/// A move as it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ply {
    pub colour: Colour,
    pub played: Move,
    /// Whether this is a forced pass that the game inserted because the player left it out. It is undone with the move
    /// after it.
    pub implied: bool,
}

/// A game of Reversi or Connect6: its start, and the moves since.
///
/// ```
/// # use flipsix::*;
/// let mut game = Game::new(GameKind::Reversi, 8)?;
/// game.play(Move::Place(Point::new(5, 4)))?;
/// assert_eq!((game.turn(), game.legal_moves().len()), (Some(Colour::White), 3));
/// assert_eq!(game.to_string(), "5f");
/// # Ok::<(), RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    history: Vec<Ply>,
    /// Index `i` has the position after `(i + 1) * SNAPSHOT_PLIES` plies.
    snapshots: Vec<Position>,
}

impl Game {
    /// A new game on a board of `size` by `size` cells.
    ///
    /// # Errors
    /// When the game is not played on that size.
    pub fn new(kind: GameKind, size: usize) -> Result<Game, RuleError> {
        Position::new(kind, size).map(Game::from_position)
    }

    /// A game that starts from any position.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::from_position(Position::parse(GameKind::Reversi, "XO-------------- X")?);
    /// game.play_text("c1")?;
    /// assert_eq!(game.outcome(), Some(Outcome::Win(Colour::Black)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn from_position(start: Position) -> Game {
        Game { start, position: start, history: Vec::new(), snapshots: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Every move since the start, including the forced passes that the player left out.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Reversi, 8)?;
    /// game.play_text("d3 c3 b3 b2 f5 a3 a1 c1 e3")?;
    /// assert_eq!(game.moves().nth(8), Some(Move::Pass));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        self.history.iter().map(|ply| ply.played)
    }

    /// As [`Game::moves`], without the passes that the player left out. Playing them from the start gives an equal
    /// game.
    pub fn given_moves(&self) -> impl Iterator<Item = Move> {
        self.history.iter().filter(|ply| !ply.implied).map(|ply| ply.played)
    }

    /// Every move since the start, with its colour.
    pub(crate) fn history(&self) -> &[Ply] {
        &self.history
    }

    /// The discs or stones played since the start, in order.
    pub(crate) fn placed(&self) -> impl DoubleEndedIterator<Item = (Colour, Point)> {
        self.history.iter().filter_map(|ply| Some((ply.colour, ply.played.point()?)))
    }

    /// The cells that a diagram marks as the last move: the latest disc, or the stones of the latest Connect6 turn.
    pub(crate) fn last_turn(&self) -> Vec<Point> {
        let mover = self.placed().next_back().map(|(colour, _)| colour);
        let latest = self.placed().rev().take(if self.kind() == GameKind::Connect6 { 2 } else { 1 });
        latest.filter(|&(colour, _)| Some(colour) == mover).map(|(_, point)| point).collect()
    }

    /// The moves of each turn, as indices into the history. A pass is no turn: there is nothing to choose.
    pub(crate) fn turn_spans(&self) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (index, ply) in self.history().iter().enumerate().filter(|(_, ply)| ply.played != Move::Pass) {
            match spans.last_mut() {
                Some(span) if span.end == index && self.history()[span.start].colour == ply.colour => span.end += 1,
                _ => spans.push(index..index + 1),
            }
        }
        spans
    }

    /// Which game this is.
    pub fn kind(&self) -> GameKind {
        self.position.kind()
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.position.size()
    }

    /// The side to move, or `None` after the end.
    pub fn turn(&self) -> Option<Colour> {
        self.outcome().is_none().then(|| self.position.side())
    }

    /// The result, or `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    /// What stands on a cell.
    pub fn cell(&self, point: Point) -> Option<Colour> {
        self.position.cell(point)
    }

    /// The legal moves in reading order: a lone pass when it is forced, none after the end.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.position.legal_moves()
    }

    /// Plays a move. A forced pass before it may be left out.
    ///
    /// # Errors
    /// When the move is illegal. The game is then unchanged.
    pub fn play(&mut self, played: Move) -> Result<(), RuleError> {
        self.play_as(None, played)
    }

    /// Plays all of these moves, such as a Connect6 turn, or none.
    ///
    /// # Errors
    /// When one of them is illegal.
    pub fn play_all(&mut self, moves: &[Move]) -> Result<(), RuleError> {
        let before = self.history.len();
        moves.iter().try_for_each(|&played| self.play(played)).inspect_err(|_| self.truncate(before))
    }

    /// As [`Game::play`], where `colour` must be the side to move once any forced pass is taken.
    pub(crate) fn play_as(&mut self, colour: Option<Colour>, played: Move) -> Result<(), RuleError> {
        if played == Move::Pass || !self.position.must_pass() {
            return self.push(colour, played, false);
        }
        self.push(None, Move::Pass, true)?;
        self.push(colour, played, false).inspect_err(|_| self.truncate(self.history.len() - 1))
    }

    /// The bytes that the game holds on the heap.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.history.capacity() * size_of::<Ply>() + self.snapshots.capacity() * size_of::<Position>()
    }

    /// Makes room for `plies` more moves.
    pub(crate) fn reserve(&mut self, plies: usize) {
        self.history.reserve(plies);
    }

    fn push(&mut self, colour: Option<Colour>, played: Move, implied: bool) -> Result<(), RuleError> {
        let mover = self.position.side();
        if colour.is_some_and(|colour| colour != mover) && self.outcome().is_none() {
            return Err(RuleError::OutOfTurn(mover));
        }
        self.position.play(played)?;
        // Growing from four plies by doubling would cost as much as playing them.
        if self.history.capacity() == 0 {
            self.history.reserve(SNAPSHOT_PLIES);
        }
        self.history.push(Ply { colour: mover, played, implied });
        if self.history.len().is_multiple_of(SNAPSHOT_PLIES) {
            // Most games need one snapshot, and a `Vec` would start with room for four.
            self.snapshots.reserve_exact(1);
            self.snapshots.push(self.position);
        }
        Ok(())
    }

    /// Takes back one disc, stone or pass, and returns it. If the player left out a forced pass just before it, that is
    /// taken back too. The time that this takes does not grow with the length of the game.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Connect6, 19)?;
    /// game.play_text("J9 K10 L11")?;
    /// assert_eq!(game.undo(), Some(Move::parse(GameKind::Connect6, "L11")?));
    /// assert_eq!(game.position().moves_left_in_turn(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn undo(&mut self) -> Option<Move> {
        let (last, earlier) = self.history.split_last()?;
        let played = last.played;
        self.truncate(earlier.len() - usize::from(earlier.last().is_some_and(|ply| ply.implied)));
        Some(played)
    }

    /// Goes back to the position after the first `plies` moves.
    pub(crate) fn truncate(&mut self, plies: usize) {
        self.history.truncate(plies);
        self.snapshots.truncate(self.history.len() / SNAPSHOT_PLIES);
        self.position = *self.snapshots.last().unwrap_or(&self.start);
        for ply in &self.history[self.snapshots.len() * SNAPSHOT_PLIES..] {
            self.position.play(ply.played).expect("this move was played from this position");
        }
    }

    /// The start position, then the position after each move.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Reversi, 8)?;
    /// game.play_text("f5 d6")?;
    /// assert!(game.positions().map(|position| position.count(Colour::Black)).eq([2, 4, 3]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let later =
            self.history.iter().scan(self.start, |position, ply| position.play(ply.played).ok().map(|()| *position));
        std::iter::once(self.start).chain(later)
    }
}
