//! A book's moves and their scores.

use std::cmp::Reverse;

use super::key::{Canonical, StoredTurn, Turn};
use crate::base::{GameKind, Move, Outcome};
use crate::game::Position;
use crate::search::{Certainty, Line, Score};

/// A Connect6 win in `n` turns scores `WIN - n`, and a loss `n - WIN`. No score is beyond this.
pub const WIN: i32 = 1_000_000;
/// Scores beyond this are wins and losses.
pub const DECIDED: i32 = WIN - 1000;
/// The score of a Connect6 position whose listed turns all lose, while others have not been searched.
const PROBABLY_LOST: i32 = -2000;

/// A score for the side to move, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Hundredths of a disc, or Connect6's points.
    pub score: i32,
    /// The depth of the search that the score comes from, here or at the end of the book's best line.
    pub depth: u8,
    pub is_exact: bool,
}

impl Value {
    /// The value of a position with these moves.
    pub fn of(moves: &[BookMove]) -> Option<Value> {
        let best = moves.iter().map(|listed| listed.value).max_by_key(|value| (value.score, value.is_exact))?;
        // Only a search covers the moves that are not listed.
        let is_complete =
            moves.iter().all(|listed| listed.value.is_exact) && moves.iter().any(|listed| listed.is_searched);
        let is_exact = is_complete || best.is_exact && best.score > DECIDED;
        Some(Value {
            is_exact,
            score: if !is_exact && best.score < -DECIDED { PROBABLY_LOST } else { best.score },
            ..best
        })
    }

    /// The negamax step: this value as the opponent had it on the turn that led here.
    fn for_previous_mover(self) -> Value {
        Value { score: -self.score - i32::from(self.score < -DECIDED), ..self }
    }

    /// The order in which one result replaces another.
    pub fn trust(self) -> (bool, u8) {
        (self.is_exact, self.depth)
    }

    /// Whether this should stand against `other`, though that comes from a later position. Searches of one time limit
    /// differ a little in depth, so only a clear gap counts.
    pub fn outranks(self, other: Value) -> bool {
        !other.is_exact && (self.is_exact || u32::from(self.depth) > u32::from(other.depth) * 5 / 4 + 2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub turn: StoredTurn,
    pub value: Value,
    /// Whether the value comes from a search of the move's own position, and not from the position after it.
    pub is_searched: bool,
    /// Whether a back-up has found the position after it in the book.
    pub is_link: bool,
}

impl BookMove {
    /// The move for a search's result.
    pub fn searched(canonical: &Canonical, line: &Line) -> BookMove {
        let score = match line.score {
            Score::Centidiscs(score) | Score::Points(score) => score,
            Score::WinIn(turns) => WIN - turns as i32,
            Score::LossIn(turns) => turns as i32 - WIN,
        };
        let (depth, is_exact) = (line.depth.min(u8::MAX.into()) as u8, line.certainty == Certainty::Exact);
        BookMove {
            turn: canonical.store(line.turn()),
            value: Value { score, depth, is_exact },
            is_searched: true,
            is_link: false,
        }
    }

    /// The key that sorts moves best first.
    pub fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.value.score), self.turn)
    }

    /// Takes the value that the position after the move gives it, unless its own search is worth more.
    pub fn back_up(&mut self, value: Value) {
        self.is_link = true;
        if !(self.is_searched && (self.value.is_exact || self.value.outranks(value))) {
            (self.value, self.is_searched) = (value, false);
        }
    }

    pub fn line(&self, kind: GameKind, turn: &[Move]) -> Line {
        let Value { score, depth, is_exact } = self.value;
        let score = match kind {
            GameKind::Reversi => Score::Centidiscs(score),
            _ if score > DECIDED => Score::WinIn((WIN - score).unsigned_abs()),
            _ if score < -DECIDED => Score::LossIn((WIN + score).unsigned_abs()),
            _ => Score::Points(score),
        };
        let certainty = if is_exact { Certainty::Exact } else { Certainty::Estimate };
        Line { moves: turn.to_vec(), turn_length: turn.len(), score, certainty, depth: depth.into() }
    }
}

/// The legal turns that `moves` stand for in `position`, mirror images included, best first and each with its value.
pub fn lines(position: &Position, canonical: &Canonical, moves: &[BookMove]) -> Vec<(Line, Value)> {
    let mut lines: Vec<(Line, Value)> = Vec::new();
    for listed in moves {
        for step in canonical.turns(listed.turn).filter_map(|turn| Step::new(position, turn)) {
            if lines.iter().all(|(line, _)| line.moves != step.turn[..]) {
                lines.push((listed.line(position.kind(), &step.turn), listed.value));
            }
        }
    }
    lines.sort_by_key(|(line, value)| (Reverse(value.score), line.moves[0].point()));
    lines
}

/// A whole turn, and where it leads. A book has no position with a forced pass, so the step takes that too.
#[derive(Clone, Debug)]
pub struct Step {
    pub turn: Turn,
    pub after: Position,
    /// Whether the opponent had to pass.
    pub has_pass: bool,
}

impl Step {
    /// `None` unless `turn` is legal and complete.
    pub fn new(position: &Position, mut turn: Turn) -> Option<Step> {
        // A stone that makes six ends the game, so it must be its turn's second.
        if turn.len() == 2 && position.after(&turn[..1])?.outcome().is_some() {
            turn.reverse();
        }
        // A position is large, so the moves are played in place.
        let mut step = Step { turn, after: *position, has_pass: false };
        step.turn.iter().try_for_each(|&played| step.after.play(played)).ok()?;
        if step.after.side() == position.side() && step.after.outcome().is_none() {
            return None;
        }
        step.has_pass = step.after.must_pass() && step.after.play(Move::Pass).is_ok();
        Some(step)
    }

    /// The turn's value if it ends the game.
    pub fn final_value(&self, position: &Position) -> Option<Value> {
        let score = match (self.after.outcome()?, self.after.disc_lead(position.side())) {
            (_, Some(lead)) => 100 * lead,
            (Outcome::Draw, None) => 0,
            (Outcome::Win(_), None) => WIN - 1,
        };
        Some(Value { score, depth: 1, is_exact: true })
    }

    /// The turn's value, given that of the position after it.
    pub fn value_from(&self, after: Value) -> Value {
        if self.has_pass { after } else { after.for_previous_mover() }
    }
}
