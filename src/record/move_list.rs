//! The moves that a parser found, and their replay under the rules.

use std::ops::Range;

use super::error::ParseError;
use super::{Hint, Record, cell_name};
use crate::base::{Colour, GameKind, Move, RuleError};
use crate::game::{Game, Position};

/// A move as a parser found it, not yet checked against the rules.
#[derive(Clone, Debug)]
pub struct ParsedMove {
    /// The side that moved, if the format says so.
    pub colour: Option<Colour>,
    pub played: Move,
    /// The bytes of the game's text that hold the move.
    pub span: Range<usize>,
}

impl ParsedMove {
    /// A move that is spelled `word`, a slice of `text`.
    pub fn new(colour: Option<Colour>, played: Move, text: &str, word: &str) -> ParsedMove {
        let at = nom::Offset::offset(text, word);
        ParsedMove { colour, played, span: at..at + word.len() }
    }
}

/// The moves and comments of one game, before they are replayed.
pub struct MoveList {
    pub moves: Vec<ParsedMove>,
    /// Each comment with the number of moves before it, in order.
    comments: Vec<(usize, String)>,
}

impl Default for MoveList {
    /// An empty list with capacity for a whole 8×8 game.
    fn default() -> MoveList {
        MoveList::new(Vec::with_capacity(64))
    }
}

impl MoveList {
    pub fn new(moves: Vec<ParsedMove>) -> MoveList {
        MoveList { moves, comments: Vec::new() }
    }

    /// Adds a comment on the latest move.
    pub fn comment(&mut self, text: impl Into<String>) {
        self.comments.push((self.moves.len(), text.into()));
    }

    /// Plays the moves from `start`. An error quotes the illegal move from `text`, or names its cell if `text` is
    /// empty.
    pub fn replay(&self, start: Position, text: &str) -> Result<Record, ParseError> {
        let mut record = Record::new(Game::from_position(start));
        // Reserve room for four extra plies, since a record may leave out its passes.
        record.game.reserve(if self.moves.is_empty() { 0 } else { self.moves.len() + 4 });
        let mut comments = self.comments.iter().peekable();
        for index in 0..=self.moves.len() {
            while let Some((_, comment)) = comments.next_if(|(moves, _)| *moves == index) {
                record.add_comment(record.game.history().len(), comment);
            }
            if let Some(parsed) = self.moves.get(index)
                && let Err(error) = record.game.play_as(parsed.colour, parsed.played)
                && !self.is_harmless(index, error, &record.game)
            {
                return Err(illegal_move(parsed, error, &record.game, text));
            }
        }
        Ok(record)
    }

    /// Whether the illegal move at `index` can be ignored. Some programs write passes after the end of the game, or the
    /// second stone of a Connect6 turn whose first stone won.
    fn is_harmless(&self, index: usize, error: RuleError, game: &Game) -> bool {
        let ends_the_winning_turn = || {
            game.kind() == GameKind::Connect6
                && index + 1 == self.moves.len()
                && game.history().last().is_some_and(|last| last.colour == game.position().side())
        };
        error == RuleError::GameOver && (self.moves[index].played == Move::Pass || ends_the_winning_turn())
    }

    /// Plays the moves as Reversi, on the size in `hint`, or else on each size on which the first move is legal until
    /// one works. If all fail, returns the error that lies furthest into the game.
    pub fn replay_reversi(&self, hint: Hint, text: &str) -> Result<Record, ParseError> {
        let on = |size| self.replay(start(GameKind::Reversi, size, 0)?, text);
        let mut sizes = reversi_sizes(&self.moves).filter(|_| hint.size.is_none());
        on(sizes.next().or(hint.size).unwrap_or(GameKind::Reversi.default_size())).or_else(|error| {
            match sizes.next().map(on) {
                Some(Ok(record)) => Ok(record),
                Some(Err(later)) if later.at > error.at => Err(later),
                _ => Err(error),
            }
        })
    }
}

/// The Reversi sizes on which the first move is legal, the likeliest first. Most first moves
/// fit two: f5 opens 8×8 and 12×12.
pub fn reversi_sizes(moves: &[ParsedMove]) -> impl Iterator<Item = usize> + use<> {
    let first = moves.first().and_then(|parsed| parsed.played.point());
    let nearer = first.filter(|point| point.column.abs_diff(point.row) == 1).map(|point| point.column.min(point.row));
    let [small, large] = nearer.map_or([0, 0], |nearer| [usize::from(nearer) * 2, usize::from(nearer) * 2 + 4]);
    (if large == 8 { [large, small] } else { [small, large] })
        .into_iter()
        .filter(|&size| GameKind::Reversi.check_size(size).is_ok())
}

/// The usual start position. If `size` is invalid, the error points to byte `at` of the game's text.
pub fn start(kind: GameKind, size: usize, at: usize) -> Result<Position, ParseError> {
    Position::new(kind, size).map_err(|error| ParseError::new(at, format!("the size is {size}, but {error}")))
}

fn illegal_move(parsed: &ParsedMove, error: RuleError, game: &Game, text: &str) -> ParseError {
    let number = game.history().iter().filter(|ply| ply.played != Move::Pass).count() + 1;
    let spelled = text.get(parsed.span.clone()).filter(|word| !word.is_empty());
    let name = match (spelled, parsed.played) {
        (Some(word), _) => format!(", {},", word.replace(char::is_control, " ")),
        (None, Move::Place(point)) if !point.is_on_board(26) => String::new(),
        (None, played) => format!(", {},", cell_name(game.kind(), played)),
    };
    ParseError::new(parsed.span.start, format!("move {number}{name} {error}"))
}
