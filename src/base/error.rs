//! Why the rules refuse something.

use super::{Colour, GameKind};

/// A refusal by the rules. The message of a refused move reads on from the move's own name:
/// "4d" + " is occupied".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The game is not played on that size.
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
    /// It is the turn of this colour, not of the one that moved.
    #[error("is out of turn, as {0} is to move")]
    OutOfTurn(Colour),
    /// The position cannot be set up, for this reason.
    #[error("{0}")]
    BadPosition(&'static str),
}
