//! Infers a transcript's game and board size from its moves.

use super::line::MoveLine;
use super::opening::J9;
use crate::base::{GameKind, Move, Point};
use crate::game::Position;
use crate::notation::Coordinates;
use crate::record::error::ParseError;
use crate::record::move_list::{self, MoveList, ParsedMove};
use crate::record::{Hint, Record};

/// J9 can open both games. A transcript that starts with it is taken for Reversi if this many of its moves are legal in
/// Reversi, which a Connect6 game would not manage by chance.
const REVERSI_PROOF_MOVES: usize = 8;

/// The text and the moves of one transcript. Rows are parsed as counting from 1, as in Reversi, and are renumbered if
/// the game turns out to be Connect6.
#[derive(Clone, Default)]
pub struct Transcript {
    text: String,
    moves: Vec<ParsedMove>,
    start: Option<Position>,
    /// Whether some move is not written in Connect6's style, which is in capitals with gaps, as in `J9 K8`.
    pub has_reversi_spelling: bool,
}

impl Transcript {
    pub fn from_start(start: Position) -> Transcript {
        Transcript { start: Some(start), ..Transcript::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    pub fn followed_by(mut self, line: &MoveLine<'_>) -> Transcript {
        let offset = self.text.len();
        let shifted =
            |parsed: &ParsedMove| ParsedMove { span: offset + parsed.span.start..offset + parsed.span.end, ..*parsed };
        self.moves.extend(line.moves.iter().map(shifted));
        self.text.push_str(&line.text);
        self.has_reversi_spelling |= line.has_reversi_spelling;
        self
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.moves.iter().filter_map(|parsed| parsed.played.point())
    }

    /// Whether the first move is a usual one: a legal first move in Reversi on some size, which includes Connect6's J9,
    /// or `j10`, the centre on Little Golem.
    pub fn opens_a_game(&self) -> bool {
        move_list::reversi_sizes(&self.moves).next().is_some() || self.is_little_golem(Hint::default())
    }

    /// Whether the first stone is in the centre if rows count from 1, as J10 is on 19×19. flipsix's Connect6 rows count
    /// from 0, which makes J9 the centre.
    fn is_centred_from_1(&self, hint: Hint) -> bool {
        let size = hint.size.unwrap_or(GameKind::Connect6.default_size());
        self.start.is_none() && self.points().next().is_some_and(|first| is_centre(first, size))
    }

    /// Whether this is Connect6 in Little Golem's notation: it opens in the centre with rows counted from 1, and has
    /// lower-case letters or a turn's stones run together.
    fn is_little_golem(&self, hint: Hint) -> bool {
        self.has_reversi_spelling && self.is_centred_from_1(hint)
    }

    pub fn replay(&self, hint: Hint) -> Result<Record, ParseError> {
        let as_reversi = || MoveList::new(self.moves.clone());
        match (self.start, hint.kind) {
            (Some(start @ Position::Reversi(_)), _) => as_reversi().replay(start, &self.text),
            (Some(_), _) | (None, Some(GameKind::Connect6)) => self.as_connect6(hint),
            (None, Some(GameKind::Reversi)) => as_reversi().replay_reversi(hint, &self.text),
            (None, None) if hint.size.is_some_and(|size| GameKind::Reversi.check_size(size).is_err()) => {
                self.as_connect6(hint)
            }
            (None, None) => {
                let reversi = as_reversi().replay_reversi(hint, &self.text);
                if !self.is_connect6(&reversi) {
                    return reversi;
                } else if hint.size.is_some() || self.points().any(|point| !point.is_on_board(8)) {
                    return self.as_connect6(hint);
                }
                // So few stones in a corner say little about the game, and nothing about its size.
                let mut record = self.as_connect6(Hint { size: Some(GameKind::Connect6.default_size()), ..hint })?;
                record.notes.push("these moves are not Reversi, so they were read as Connect6 on 19x19".to_owned());
                Ok(record)
            }
        }
    }

    /// Whether the moves are Connect6, given their replay as `reversi`. Nearly any list of cells is legal in Connect6,
    /// so the test is strict enough that a mistyped Reversi game stays an error.
    fn is_connect6(&self, reversi: &Result<Record, ParseError>) -> bool {
        let legal = match reversi {
            Ok(_) => self.moves.len(),
            Err(error) => self.moves.iter().take_while(|parsed| parsed.span.start < error.at).count(),
        };
        let opens_8x8 = move_list::reversi_sizes(&self.moves).next() == Some(8);
        let soon_fails = reversi.is_err() && legal < if opens_8x8 { 2 } else { 4 };
        match (self.points().next() == Some(J9), self.has_reversi_spelling) {
            (true, false) => legal < REVERSI_PROOF_MOVES,
            (true, true) => soon_fails,
            (false, false) => {
                soon_fails && (self.points().any(|point| !point.is_on_board(8)) || self.fills_centre_after(legal))
            }
            (false, true) => self.is_little_golem(Hint::default()) && reversi.is_err(),
        }
    }

    /// Whether a move after number `bad`, counting from 0, is the first to land where Reversi starts with a disc. A
    /// Reversi game would need a second slip for that.
    fn fills_centre_after(&self, bad: usize) -> bool {
        let is_central = |point: Point| [point.column, point.row].iter().all(|axis| (3..=4).contains(axis));
        self.points().position(is_central).is_some_and(|first| first > bad)
    }

    /// The size of the Connect6 board, if `rows` turns each point as it was parsed into its place from some corner.
    fn connect6_size(&self, hint: Hint, rows: fn(Point) -> Point) -> usize {
        let given = self.start.map(|start| start.size()).or(hint.size);
        given.unwrap_or_else(|| connect6_size(&self.points().map(rows).collect::<Vec<_>>()))
    }

    /// Whether Connect6 rows count from 1 at the bottom. Coordinates that the user chose give way to the spelling in
    /// which flipsix writes transcripts, so that such a file can be shown in other coordinates.
    fn counts_from_bottom(&self, hint: Hint) -> bool {
        match hint.coordinates {
            Coordinates::Native => self.is_little_golem(hint),
            _ if self.has_reversi_spelling => true,
            Coordinates::LittleGolem => self.is_centred_from_1(hint),
            Coordinates::Championship => {
                let size = self.connect6_size(hint, from_row_0);
                !self.points().next().is_some_and(|first| is_centre(from_row_0(first), size))
            }
        }
    }

    fn as_connect6(&self, hint: Hint) -> Result<Record, ParseError> {
        let from_bottom = self.counts_from_bottom(hint);
        let size = self.connect6_size(hint, if from_bottom { |point| point } else { from_row_0 });
        let start = self.start.map_or_else(|| move_list::start(GameKind::Connect6, size, 0), Ok)?;
        let native = |point: Point| Move::Place(if from_bottom { point.upside_down(size) } else { from_row_0(point) });
        let renumbered = |parsed: &ParsedMove| ParsedMove {
            played: parsed.played.point().map_or(Move::Pass, native),
            ..parsed.clone()
        };
        let mut record = MoveList::new(self.moves.iter().map(renumbered).collect()).replay(start, &self.text)?;
        if !from_bottom && hint.coordinates != Coordinates::Native {
            let note = "these moves look like flipsix's own, so their rows were read from 0 at the top";
            record.notes.push(note.to_owned());
        } else if !from_bottom && self.is_centred_from_1(hint) {
            let note = "the first stone is off centre, as rows count from 0; small letters read as on Little Golem";
            record.notes.push(note.to_owned());
        }
        Ok(record)
    }
}

/// A point that was parsed with rows from 1, if they count from 0.
fn from_row_0(point: Point) -> Point {
    Point::new(point.column, point.row.wrapping_add(1))
}

fn is_centre(point: Point, size: usize) -> bool {
    point.column == point.row && usize::from(point.row) * 2 + 1 == size
}

/// The size whose centre holds the first stone, or else the smallest size from 19 up that holds all the stones.
fn connect6_size(stones: &[Point]) -> usize {
    let kind = GameKind::Connect6;
    let centred = stones.first().filter(|first| first.column == first.row).map(|first| usize::from(first.row) * 2 + 1);
    if centred == Some(kind.default_size()) {
        return kind.default_size();
    }
    let fits = |&size: &usize| kind.check_size(size).is_ok() && stones.iter().all(|stone| stone.is_on_board(size));
    centred.into_iter().chain(kind.default_size()..=26).find(fits).unwrap_or(kind.default_size())
}
