//! Errors for illegal moves, sizes and positions.

use super::{Colour, GameKind};

/// An illegal move, size or position. The message for a move is written to follow the move's name: "4d" + " is
/// occupied".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The game is not played on the board size that was asked for.
    #[error("{}", .0.size_rule())]
    BadSize(GameKind),
    /// The cell is outside the board.
    #[error("is off the board")]
    OffBoard,
    /// The cell is taken.
    #[error("is occupied")]
    Occupied,
    /// The Reversi move would turn nothing over.
    #[error("flips no disc")]
    NoFlips,
    /// The side that passed has a legal move.
    #[error("is not allowed while there is a legal move")]
    NeedlessPass,
    /// The game has ended.
    #[error("comes after the end of the game")]
    GameOver,
    /// A side moved out of turn. The colour given is the one to move.
    #[error("is out of turn, as {0} is to move")]
    OutOfTurn(Colour),
    /// The position cannot be set up, for this reason.
    #[error("{0}")]
    BadPosition(&'static str),
}

impl GameKind {
    pub(crate) fn check_size(self, size: usize) -> Result<(), RuleError> {
        if self.sizes().any(|allowed| allowed == size) { Ok(()) } else { Err(RuleError::BadSize(self)) }
    }
}
