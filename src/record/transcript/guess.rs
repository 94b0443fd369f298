//! Tells a transcript's game and size from its moves.

use super::line::Line;
use crate::base::{GameKind, Move, Point};
use crate::game::Position;
use crate::record::error::Fault;
use crate::record::script::{self, Script, Step};
use crate::record::syntax::upside_down;
use crate::record::{Hint, Record};

/// Connect6's usual first stone, J9, as Reversi would read it. It also opens 16×16 and 20×20.
const J9: Point = Point::new(9, 8);
/// The centre as Little Golem names it, with its rows counted from 1 at the bottom.
const J10: Point = Point::new(9, 9);
/// A Connect6 game is not legal as Reversi for this many moves by chance.
const CONVINCING_MOVES: usize = 8;

pub fn is_connect6_centre(point: Point) -> bool {
    point == J9 || point == J10
}

/// How many of the first four moves are legal from a usual start.
pub fn opening_length(steps: &[Step]) -> usize {
    let steps = &steps[..steps.len().min(4)];
    if steps.first().and_then(|step| step.played.point()).is_some_and(is_connect6_centre) {
        return steps.len();
    }
    let starts = script::reversi_sizes(steps).filter_map(|size| Position::new(GameKind::Reversi, size).ok());
    let legal = |mut position: Position| steps.iter().take_while(|step| position.play(step.played).is_ok()).count();
    starts.map(legal).max().unwrap_or(0)
}

/// Moves with their rows counted from 1, as in Reversi.
#[derive(Clone, Default)]
pub struct Moves {
    text: String,
    steps: Vec<Step>,
    start: Option<Position>,
    /// Some move is not spelled as Connect6's are: a capital, a number, then a gap.
    pub has_reversi_spelling: bool,
}

impl Moves {
    pub fn from_start(start: Position) -> Moves {
        Moves { start: Some(start), ..Moves::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    pub fn followed_by(mut self, line: &Line<'_>) -> Moves {
        let offset = self.text.len();
        let shifted = |step: &Step| Step { span: offset + step.span.start..offset + step.span.end, ..*step };
        self.steps.extend(line.steps.iter().map(shifted));
        self.text.push_str(&line.text);
        self.has_reversi_spelling |= line.has_reversi_spelling;
        self
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.steps.iter().filter_map(|step| step.played.point())
    }

    /// Whether the first move is a legal one in Reversi, which also covers the centre in Connect6.
    pub fn opens_a_game(&self) -> bool {
        script::reversi_sizes(&self.steps).next().is_some() || self.is_little_golem(Hint::default())
    }

    /// Whether the first stone is in the centre only if the rows count from 1.
    fn is_centred_from_1(&self, hint: Hint) -> bool {
        let size = hint.size.unwrap_or(GameKind::Connect6.default_size());
        let is_centre = |first: Point| first.column == first.row && usize::from(first.row) * 2 + 1 == size;
        self.start.is_none() && self.points().next().is_some_and(is_centre)
    }

    /// Little Golem has small letters, and the stones of a turn run together.
    fn is_little_golem(&self, hint: Hint) -> bool {
        self.has_reversi_spelling && self.is_centred_from_1(hint)
    }

    pub fn replay(&self, hint: Hint) -> Result<Record, Fault> {
        let as_reversi = || Script::new(self.steps.clone());
        match (self.start, hint.kind) {
            (Some(start @ Position::Reversi(_)), _) => as_reversi().replay(start, &self.text),
            (Some(_), _) | (None, Some(GameKind::Connect6)) => self.as_connect6(hint),
            (None, Some(GameKind::Reversi)) => as_reversi().replay_reversi(hint, &self.text),
            (None, None) if hint.size.is_some_and(|size| GameKind::Reversi.check_size(size).is_err()) => {
                self.as_connect6(hint)
            }
            (None, None) => {
                let reversi = as_reversi().replay_reversi(hint, &self.text);
                if self.is_connect6(&reversi) { self.as_connect6(hint) } else { reversi }
            }
        }
    }

    /// Nearly any list of cells is legal in Connect6, so a mistyped Reversi game must not be taken
    /// for one.
    fn is_connect6(&self, reversi: &Result<Record, Fault>) -> bool {
        let legal = match reversi {
            Ok(_) => self.steps.len(),
            Err(fault) => self.steps.iter().take_while(|step| step.span.start < fault.at).count(),
        };
        let opens_8x8 = script::reversi_sizes(&self.steps).next() == Some(8);
        let soon_fails = reversi.is_err() && legal < if opens_8x8 { 2 } else { 4 };
        match (self.points().next() == Some(J9), self.has_reversi_spelling) {
            (true, false) => legal < CONVINCING_MOVES,
            (true, true) => soon_fails,
            (false, false) => soon_fails && self.points().any(|point| !point.is_on_board(8)),
            (false, true) => self.is_little_golem(Hint::default()) && reversi.is_err(),
        }
    }

    fn as_connect6(&self, hint: Hint) -> Result<Record, Fault> {
        let from_row_0 = |point: Point| Point::new(point.column, point.row.wrapping_add(1));
        let is_little_golem = self.is_little_golem(hint);
        let size = match hint.size {
            Some(size) => size,
            None if is_little_golem => GameKind::Connect6.default_size(),
            None => connect6_size(&self.points().map(from_row_0).collect::<Vec<_>>()),
        };
        let start = self.start.map_or_else(|| script::start(GameKind::Connect6, size, 0), Ok)?;
        let native = |point| Move::Place(if is_little_golem { upside_down(point, size) } else { from_row_0(point) });
        let renumbered = |step: &Step| Step { played: step.played.point().map_or(Move::Pass, native), ..step.clone() };
        let mut record = Script::new(self.steps.iter().map(renumbered).collect()).replay(start, &self.text)?;
        if !is_little_golem && self.is_centred_from_1(hint) {
            let note = "the first stone is off centre, as rows count from 0; small letters read as on Little Golem";
            record.notes.push(note.to_owned());
        }
        Ok(record)
    }
}

/// The board whose centre the first stone is on; failing that the usual one, or the least that fits.
fn connect6_size(stones: &[Point]) -> usize {
    let kind = GameKind::Connect6;
    let centred = stones.first().filter(|first| first.column == first.row).map(|first| usize::from(first.row) * 2 + 1);
    if centred == Some(kind.default_size()) {
        return kind.default_size();
    }
    let fits = |&size: &usize| kind.check_size(size).is_ok() && stones.iter().all(|stone| stone.is_on_board(size));
    centred.into_iter().chain(kind.default_size()..=26).find(fits).unwrap_or(kind.default_size())
}
