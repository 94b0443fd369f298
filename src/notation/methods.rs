//! The public methods that parse and print moves, positions and games.

use std::fmt;

use crate::base::{Colour, GameKind, Move, RuleError};
use crate::game::{Game, Position};
use crate::notation::{self, BoardError, NotationError};

/// A move that cannot be read or played.
///
/// ```
/// # use flipsix::*;
/// let error = Game::new(GameKind::Reversi, 8)?.play_text("f5 a1").unwrap_err();
/// assert_eq!((error.index, error.to_string()), (1, "\"a1\" flips no disc".to_owned()));
/// # Ok::<(), RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text} {cause}")]
#[non_exhaustive]
pub struct MoveError {
    /// Its index among the moves that were given, from 0.
    pub index: usize,
    text: String,
    cause: String,
}

impl MoveError {
    fn new(index: usize, text: &str, cause: impl fmt::Display) -> MoveError {
        MoveError { index, text: crate::base::quoted(text, 20), cause: cause.to_string() }
    }
}

impl Move {
    /// Reads `4c`, `c4` or `C4` in Reversi, `J9` in Connect6, or `pass`.
    ///
    /// ```
    /// # use flipsix::*;
    /// assert_eq!(Move::parse(GameKind::Reversi, "c4")?, Move::Place(Point::new(2, 3)));
    /// // Connect6 counts its rows from 0.
    /// assert_eq!(Move::parse(GameKind::Connect6, "C4")?, Move::Place(Point::new(2, 4)));
    /// # Ok::<(), MoveError>(())
    /// ```
    ///
    /// # Errors
    /// When the text names no cell of the game's largest board.
    pub fn parse(kind: GameKind, text: &str) -> Result<Move, MoveError> {
        let size = kind.sizes().last().unwrap_or_default();
        notation::parse_move(kind, size, text).map_err(|error: NotationError| MoveError::new(0, text, error))
    }

    /// The move as the native protocol spells it, which differs between the games.
    ///
    /// ```
    /// # use flipsix::*;
    /// let corner = Move::Place(Point::new(0, 0));
    /// assert_eq!(format!("{} {}", corner.display(GameKind::Reversi), corner.display(GameKind::Connect6)), "1a A0");
    /// ```
    pub fn display(self, kind: GameKind) -> impl fmt::Display {
        notation::format_move(kind, self)
    }
}

impl Position {
    /// Reads what a position prints: its cells in reading order (`X` Black, `O` White, `-` empty),
    /// a space, and the side to move. [`record`](crate::record) reads the looser forms that people type.
    ///
    /// ```
    /// # use flipsix::*;
    /// let position = Position::parse(GameKind::Reversi, "-----OX--XO----- X")?;
    /// assert_eq!(position, Position::new(GameKind::Reversi, 4)?);
    /// assert_eq!(position.to_string(), "-----OX--XO----- X");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the text is no position of that game.
    pub fn parse(kind: GameKind, text: &str) -> Result<Position, BoardError> {
        let (cells, side) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        notation::parse_board(kind, cells, side.trim())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&notation::format_board(self))
    }
}

impl Game {
    /// Plays moves as the command `play` takes them, such as `f5 d6`, `f5d6` or `white d6`: all of them, or none.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Connect6, 19)?;
    /// game.play_text("J9 K10 L11")?;
    /// assert_eq!(game.turn(), Some(Colour::Black));
    /// assert!(game.play_text("A0 J9").is_err());
    /// assert_eq!(game.to_string(), "J9 K10 L11");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When a move cannot be read, or is illegal.
    pub fn play_text(&mut self, text: &str) -> Result<(), MoveError> {
        let (kind, size, before) = (self.kind(), self.size(), self.history().len());
        let mut words = text.split_whitespace().peekable();
        let colour = words.next_if(|word| Colour::from_name(word).is_some() && text.trim() != *word);
        let mut colour = colour.and_then(Colour::from_name);
        let words: Vec<&str> = words.flat_map(notation::split_moves).collect();
        notation::check_capitals(kind, size, &words)
            .map_err(|error| MoveError::new(error.index, &error.written, &error))?;
        let play = |(index, word)| {
            let played = notation::parse_move(kind, size, word).map_err(|error| MoveError::new(index, word, error))?;
            self.play_as(colour.take(), played).map_err(|error: RuleError| MoveError::new(index, word, error))
        };
        words.into_iter().enumerate().try_for_each(play).inspect_err(|_| self.truncate(before))
    }
}

/// The moves since the start, passes included, as [`Game::play_text`] reads them.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&notation::format_moves(self.kind(), &self.moves().collect::<Vec<_>>(), " "))
    }
}
