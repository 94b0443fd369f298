//! A position of either game.

use crate::base::{Colour, GameKind, Move, Outcome, Point, RuleError};
use crate::{connect6, reversi};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Reversi(reversi::Position),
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
    pub fn new(kind: GameKind, size: usize) -> Result<Position, RuleError> {
        match kind {
            GameKind::Reversi => reversi::Position::new(size).map(Position::Reversi),
            GameKind::Connect6 => connect6::Position::new(size).map(Position::Connect6),
        }
    }

    /// Any position, from its cells in reading order.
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

    pub fn kind(&self) -> GameKind {
        match self {
            Position::Reversi(_) => GameKind::Reversi,
            Position::Connect6(_) => GameKind::Connect6,
        }
    }

    pub fn size(&self) -> usize {
        either!(self, position => position.size())
    }

    /// Whose turn it is, or would be if the game went on.
    pub fn side(&self) -> Colour {
        either!(self, position => position.side())
    }

    pub fn cell(&self, point: Point) -> Option<Colour> {
        either!(self, position => position.cell(point))
    }

    pub fn count(&self, colour: Colour) -> usize {
        either!(self, position => position.count(colour))
    }

    pub fn empties(&self) -> usize {
        either!(self, position => position.empties())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        either!(self, position => position.outcome())
    }

    /// In reading order; a lone pass when it is forced; none after the end.
    pub fn legal_moves(&self) -> Vec<Move> {
        either!(self, position => position.legal_moves())
    }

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

    /// Reversi's score for `colour`: its lead in discs, with the empty cells given to whoever leads.
    pub fn disc_lead(&self, colour: Colour) -> Option<i32> {
        let Position::Reversi(position) = self else { return None };
        Some(if colour == Colour::Black { position.score() } else { -position.score() })
    }

    /// The position after these moves, if they are legal.
    pub fn after(mut self, moves: &[Move]) -> Option<Position> {
        moves.iter().try_for_each(|&played| self.play(played)).ok().map(|()| self)
    }

    /// Plays a move, or refuses it and changes nothing. A forced pass must be played.
    pub fn play(&mut self, played: Move) -> Result<(), RuleError> {
        either!(self, position => position.play(played))
    }
}
