//! Why a turn is bad, in a coach's words. Each fact is checked on the board, and the best move is kept back, so that
//! the player can try again.

use super::turn::Turn;
use crate::base::{GameKind, Move, Point};
use crate::connect6::threats;
use crate::game::Position;
use crate::search::Score;

/// A corner that is taken more than this many moves later is too remote to explain a move.
const CORNER_HORIZON: usize = 7;
/// The least difference in the number of legal moves that is worth telling.
const MOBILITY_GAP: usize = 3;

impl Turn {
    /// One sentence on why the turn is bad, or nothing if it is not an error.
    pub(crate) fn reason(&self) -> String {
        if !self.is_error() {
            return String::new();
        }
        let faults = match self.before.kind() {
            GameKind::Reversi => [self.concession(), self.change_of_result()],
            GameKind::Connect6 => [self.win_missed(), self.open_threat().or_else(|| self.win_allowed())],
        };
        let faults: Vec<String> = faults.into_iter().flatten().collect();
        format!("It {}.", if faults.is_empty() { self.plain_loss() } else { faults.join(", and ") })
    }

    fn opponent(&self) -> &'static str {
        self.colour.opponent().title()
    }

    fn plain_loss(&self) -> String {
        match self.before.kind() {
            GameKind::Reversi => {
                let about = if self.is_exact() { "" } else { "about " };
                format!("loses {about}{}", count(self.loss().round() as usize, "disc"))
            }
            GameKind::Connect6 => {
                let (side, from, to) = (self.colour.title(), self.best.number(), self.score.number());
                format!("lowers {side}'s chance of winning from {from:.0}% to {to:.0}%")
            }
        }
    }

    /// Reversi: the gravest thing that the move gives away and the best move does not.
    fn concession(&self) -> Option<String> {
        let played = ReplayedLine::new(self.before, &[&self.played[..], &self.continuation].concat());
        let best = ReplayedLine::new(self.before, &self.better.as_ref()?.moves);
        self.wipe_out(&played)
            .or_else(|| self.corner(&played, &best))
            .or_else(|| self.forced_pass(&played, &best))
            .or_else(|| self.x_square())
            .or_else(|| self.mobility(&played, &best))
    }

    fn wipe_out(&self, played: &ReplayedLine) -> Option<String> {
        let plies = played.positions.iter().position(|position| position.count(self.colour) == 0)?;
        let when = if plies == 2 { "at once" } else { "by force" };
        (plies == 2 || self.score.is_exact).then(|| format!("lets {} wipe out every disc {when}", self.opponent()))
    }

    fn corner(&self, played: &ReplayedLine, best: &ReplayedLine) -> Option<String> {
        let is_avoided = |corner: &Move| {
            let is_open = best.positions.get(1).is_some_and(|after| after.legal_moves().contains(corner));
            !is_open && !self.best_moves().contains(corner) && best.corners_lost().all(|(_, lost)| lost != *corner)
        };
        let (ply, corner) = played.corners_lost().find(|(_, corner)| is_avoided(corner))?;
        let (opponent, corner) = (self.opponent(), self.name(&[corner]));
        Some(if ply == 1 {
            format!("lets {opponent} take the corner {corner}")
        } else {
            format!("gives {opponent} the corner {corner} after {} of best play", count(ply - 1, "more move"))
        })
    }

    fn forced_pass(&self, played: &ReplayedLine, best: &ReplayedLine) -> Option<String> {
        let is_forced = played.positions.get(2)?.must_pass() && !best.positions.get(2)?.must_pass();
        is_forced.then(|| format!("lets {} force a pass", self.opponent()))
    }

    fn x_square(&self) -> Option<String> {
        let corner = self.name(&[empty_corner_behind(&self.before, self.played[0])?]);
        let is_avoided = empty_corner_behind(&self.before, *self.best_moves().first()?).is_none();
        let is_secret = corner == self.name(self.best_moves());
        (is_avoided && !is_secret).then(|| format!("plays an X-square while the corner {corner} is still empty"))
    }

    fn mobility(&self, played: &ReplayedLine, best: &ReplayedLine) -> Option<String> {
        let both = |plies: usize| played.mobility(plies).zip(best.mobility(plies));
        let own = both(2).filter(|&(left, could)| left + MOBILITY_GAP <= could).map(|(left, could)| {
            let (side, left) = (self.colour.title(), count(left, "move"));
            format!("leaves {side} {left} after the reply, where the best move leaves {could}")
        });
        own.or_else(|| {
            let (given, could) = both(1).filter(|&(given, could)| could + MOBILITY_GAP <= given)?;
            Some(format!("leaves {} {given} moves, where the best move leaves {could}", self.opponent()))
        })
    }

    fn change_of_result(&self) -> Option<String> {
        let change = match (self.best.advantage(), self.score.advantage()) {
            (1, -1) => "a won game into a lost one",
            (1, 0) => "a won game into a draw",
            (0, -1) => "a drawn game into a lost one",
            _ => return None,
        };
        self.is_exact().then(|| format!("turns {change}"))
    }

    fn win_missed(&self) -> Option<String> {
        match self.best.score {
            _ if !self.missed_win() => None,
            Score::WinIn(1) => Some("misses a chance to make six at once".to_owned()),
            Score::WinIn(turns) => Some(format!("misses a forced win in {turns} turns")),
            _ => None,
        }
    }

    /// Connect6: a line that the opponent can now complete, by preference the one that the reply does.
    fn open_threat(&self) -> Option<String> {
        let Position::Connect6(after) = &self.after else { return None };
        let open =
            threats(after).into_iter().filter(|threat| threat.owner != self.colour && threat.owner == after.side());
        let gaps = open.map(|threat| threat.gaps.into_iter().map(Move::Place).collect::<Vec<_>>());
        let gaps = gaps.min_by_key(|gaps| !gaps.iter().all(|gap| self.reply().contains(gap)))?;
        Some(format!("fails to block {}'s threat to make six with {}", self.opponent(), self.name(&gaps)))
    }

    fn win_allowed(&self) -> Option<String> {
        let (Score::LossIn(turns), opponent) = (self.score.score, self.opponent()) else { return None };
        Some(if self.score.is_exact {
            format!("allows {opponent} a forced win in {}", count(turns as usize, "turn"))
        } else {
            format!("gives {opponent} an attack that beats every defence tried")
        })
    }
}

/// The start of a Reversi line that is legal. `positions[n]` is the position after `n` of its moves.
struct ReplayedLine {
    moves: Vec<Move>,
    positions: Vec<Position>,
}

impl ReplayedLine {
    fn new(start: Position, moves: &[Move]) -> ReplayedLine {
        let mut position = start;
        let later = moves.iter().map_while(|&played| position.play(played).ok().map(|()| position));
        let positions: Vec<Position> = std::iter::once(start).chain(later).collect();
        ReplayedLine { moves: moves[..positions.len() - 1].to_vec(), positions }
    }

    /// The corners that the first mover's opponent soon takes, each with the number of moves before it.
    fn corners_lost(&self) -> impl Iterator<Item = (usize, Move)> {
        let start = self.positions[0];
        let is_edge = move |line: u8| line == 0 || usize::from(line) + 1 == start.size();
        self.moves.iter().copied().enumerate().take(CORNER_HORIZON + 1).filter(move |&(ply, played)| {
            self.positions[ply].side() != start.side()
                && played.point().is_some_and(|point| is_edge(point.column) && is_edge(point.row))
        })
    }

    /// How many cells the side to move can play after `plies` moves, unless the line or the game ends first.
    fn mobility(&self, plies: usize) -> Option<usize> {
        let position = self.positions.get(plies).filter(|position| position.outcome().is_none())?;
        Some(position.legal_bitboard().indices().count())
    }
}

/// The corner that is diagonally next to the cell `played`, if there is one and it is empty.
fn empty_corner_behind(position: &Position, played: Move) -> Option<Move> {
    let (point, last) = (played.point()?, position.size() as u8 - 1);
    let edge = |line: u8| [0, last].into_iter().find(|edge| edge.abs_diff(line) == 1);
    let corner = Point::new(edge(point.column)?, edge(point.row)?);
    position.cell(corner).is_none().then_some(Move::Place(corner))
}

/// `1 move` or `2 moves`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
