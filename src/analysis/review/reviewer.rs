//! Searches a game from its end to its start.
//!
//! Scores are backed up: a move has the score of the position after it, and a position the better of that score and
//! the best alternative's. So the score changes only by what a move loses, and what was found late in the game informs
//! the earlier moves. Connect6 backs up only proved wins and losses, as its estimates favour the side to move.

use std::time::Duration;

use super::evaluation::Evaluation;
use super::summary::Review;
use super::theory::{is_sound_book_move, prescribed_moves};
use super::turn::{Theory, Turn};
use crate::base::{GameKind, Move, Outcome};
use crate::engine::{Engine, Goal, Search, SearchError};
use crate::game::{Game, Position};
use crate::notation::Coordinates;
use crate::record::Record;
use crate::search::{Certainty, Limits, Line, Score, StopToken, TimeBudget};
use crate::system::Stopwatch;

/// A solve with more than `Effort::exact_empties` empty cells may take the review's remaining time divided by this.
const SOLVE_TIME_DIVISOR: u32 = 4;
/// About how much longer a solve takes with one more empty cell.
const SOLVE_GROWTH: u32 = 3;
/// A timed review solves each position from the end back until one takes more nodes than this, so that a slow or busy
/// machine proves as much of the endgame as a fast one.
const CHEAP_SOLVE_NODES: u64 = 1_000_000;
/// With more empty cells than this, a solve is seldom cheap.
const CHEAP_SOLVE_EMPTIES: usize = 20;
/// MultiPV in Connect6: this many turns are tried to find one that does not lose.
const CONNECT6_LINES: usize = 4;
/// Each search gets at least `Effort::game_time` divided by this, even after slow solves have used that time up.
const MIN_TIME_DIVISOR: u32 = 1000;

/// How hard a review searches. The default is that of `flipsix review`: 10 seconds a game, and exact from 20 empty
/// cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The limits of each search but a solve.
    pub limits: Limits,
    /// The time for a whole game, shared out among its searches.
    pub game_time: Option<Duration>,
    /// Reversi positions with up to this many empty cells are solved, however long that takes.
    pub exact_empties: usize,
}

impl Default for Effort {
    fn default() -> Effort {
        Effort { limits: Limits::default(), game_time: Some(Duration::from_secs(10)), exact_empties: 20 }
    }
}

impl Effort {
    /// Holds every search to `limits`. If they have a time, the Reversi endings that take up to a million nodes are
    /// solved besides, as in any timed review.
    pub fn per_search(limits: Limits) -> Effort {
        Effort { limits, game_time: None, exact_empties: 0 }
    }

    /// Whether any limit is a time. If not, a review on one thread is the same on every run.
    pub fn is_timed(&self) -> bool {
        self.game_time.is_some() || self.limits.time.is_some()
    }
}

/// Judges the turns of games.
pub struct Reviewer<'a> {
    /// The engine that searches, with its threads, hash size and book.
    pub engine: &'a mut Engine,
    /// How hard it searches.
    pub effort: Effort,
    /// Ends a review early, with the turns that are finished.
    pub stop: &'a StopToken,
}

impl Reviewer<'_> {
    /// Reviews the main line of a record.
    ///
    /// # Errors
    /// When a search's memory cannot be allocated.
    pub fn review<'r>(&mut self, record: &'r Record) -> Result<Review<'r>, SearchError> {
        Ok(Review::new(record, 1, self.game(&record.game, prescribed_moves(record), &mut |_| {})?))
    }

    /// Judges the game's turns, and returns them in order. The first `prescribed` discs or stones were a given opening,
    /// and are not blamed. `progress` gets each turn as it is judged, the last first. A stopped review returns the
    /// turns that it had finished.
    ///
    /// # Errors
    /// When a search's memory cannot be allocated.
    pub fn game(
        &mut self,
        game: &Game,
        prescribed: usize,
        progress: &mut dyn FnMut(&Turn),
    ) -> Result<Vec<Turn>, SearchError> {
        self.last_turns(game, usize::MAX, prescribed, progress)
    }

    /// As [`Reviewer::game`], for the last turn alone.
    ///
    /// # Errors
    /// When a search's memory cannot be allocated.
    pub fn last_turn(&mut self, game: &Game, prescribed: usize) -> Result<Option<Turn>, SearchError> {
        Ok(self.last_turns(game, 1, prescribed, &mut |_| {})?.pop())
    }

    fn last_turns(
        &mut self,
        game: &Game,
        count: usize,
        prescribed: usize,
        progress: &mut dyn FnMut(&Turn),
    ) -> Result<Vec<Turn>, SearchError> {
        let (positions, spans): (Vec<Position>, _) = (game.positions().collect(), game.turn_spans());
        let (engine, effort, stop) = (&mut *self.engine, self.effort, self.stop);
        let Some(last) = spans.last().cloned() else { return Ok(Vec::new()) };
        if effort.is_timed() {
            warm_up(engine, &positions[last.start], effort.limits)?;
        }
        let (started, turns_left) = (engine.clock.start(), spans.len().min(count) + 1);
        let (last_solve, are_solves_cheap) = (Some(Duration::ZERO), effort.is_timed());
        let mut pass = BackwardPass { engine, effort, stop, started, turns_left, last_solve, are_solves_cheap };
        let (mut value, pv) = pass.evaluate(game.position())?;
        // The game may end with a pass, which is no turn.
        let mut final_line: Vec<Move> = game.moves().skip(last.end).chain(pv).collect();
        let (mut side, mut turns) = (game.position().side(), Vec::new());
        for (index, plies) in spans.into_iter().enumerate().rev().take(count) {
            let (before, after) = (positions[plies.start], positions[plies.end]);
            let played: Vec<Move> = game.history()[plies.clone()].iter().map(|ply| ply.played).collect();
            let (number, colour) = (index + 1, before.side());
            let score = if colour == side { value } else { value.for_previous_mover() };
            let (best, better, theory, continuation) = (score, None, None, std::mem::take(&mut final_line));
            let coordinates = Coordinates::Native;
            let mut turn = Turn {
                number,
                colour,
                plies,
                played,
                before,
                after,
                score,
                best,
                better,
                theory,
                continuation,
                coordinates,
            };
            pass.turns_left -= 1;
            (side, value) = (colour, pass.judge(&before, &mut turn)?);
            if stop.is_stopped() {
                break;
            }
            if game.start().empties() - after.empties() <= prescribed {
                turn.accept_as(Theory::Prescribed);
            } else if is_sound_book_move(pass.engine, &turn) {
                turn.accept_as(Theory::Book);
            }
            progress(&turn);
            turns.push(turn);
        }
        turns.reverse();
        Ok(turns)
    }
}

/// Loads the weights and sets up the transposition table, by a search that is stopped before it starts. A cold engine
/// would spend the first search's time on that.
fn warm_up(engine: &mut Engine, position: &Position, limits: Limits) -> Result<(), SearchError> {
    let stopped = StopToken::default();
    stopped.stop();
    engine.think(position, Search::new(Goal::Analyze(1)).limits(limits).stop(&stopped))?;
    engine.prepare(position);
    Ok(())
}

fn after_turn(before: &Position, line: &Line) -> Position {
    before.after(line.turn()).unwrap_or(*before)
}

/// The state of one game's review.
struct BackwardPass<'a> {
    engine: &'a mut Engine,
    effort: Effort,
    stop: &'a StopToken,
    started: Stopwatch,
    turns_left: usize,
    /// How long the latest solve took; `None` once solving has been given up.
    last_solve: Option<Duration>,
    /// Whether solves within `CHEAP_SOLVE_NODES` are still tried.
    are_solves_cheap: bool,
}

impl BackwardPass<'_> {
    /// Fills in `turn.best` and `turn.better`, and may replace `turn.score` by a proved score. Returns the score of
    /// `before`, the position in which the turn was played.
    fn judge(&mut self, before: &Position, turn: &mut Turn) -> Result<Evaluation, SearchError> {
        if before.legal_moves().len() == 1 {
            return Ok(turn.score);
        }
        let lines = self.search(before, if before.kind() == GameKind::Reversi { 2 } else { CONNECT6_LINES })?;
        let is_proved = |line: &Line| line.certainty == Certainty::Exact;
        let (same, mut others): (Vec<&Line>, Vec<&Line>) = lines.iter().partition(|line| turn.starts(line));
        if let Some(proved) = same.iter().find(|line| is_proved(line) && !turn.score.is_exact) {
            turn.score = Evaluation::of(proved);
        }
        let is_quiet = matches!(turn.score.score, Score::Points(_));
        if is_quiet && same.first().copied() == lines.first() || matches!(turn.score.score, Score::WinIn(_)) {
            others.clear();
        }
        let other = match before.kind() {
            GameKind::Reversi => others.first().copied().cloned(),
            GameKind::Connect6 => self.first_unrefuted(before, &others)?,
        };
        turn.better = other.filter(|line| Evaluation::of(line).beats(turn.score));
        turn.best = turn.better.as_ref().map_or(turn.score, Evaluation::of);
        // The best score is exact only if no other move could be better: it wins every cell, or is a forced win, or all
        // the lines are proved.
        let is_wipeout = turn.best.score == Score::Centidiscs(100 * before.size().pow(2) as i32);
        turn.best.is_exact &= is_wipeout || matches!(turn.best.score, Score::WinIn(_)) || lines.iter().all(is_proved);
        // If the best line is a proved loss, the position is lost whatever was played.
        if let Some(lost) = lines.first().filter(|line| is_proved(line) && matches!(line.score, Score::LossIn(_))) {
            (turn.better, turn.best) = (None, Evaluation::of(lost));
            turn.score = if turn.score.is_exact { turn.score } else { turn.best };
        }
        let is_estimate = is_quiet && matches!(turn.best.score, Score::Points(_));
        let is_proved_win = |line: &Line| is_proved(line) && matches!(line.score, Score::WinIn(_));
        Ok(lines.first().filter(|line| is_estimate || is_proved_win(line)).map_or(turn.best, Evaluation::of))
    }

    /// The first of these Connect6 lines whose turn is not found to lose by a search of the position after it, with
    /// that search's score. The turn played was scored that way too, and a score from `before` would look better by
    /// comparison. A proved line needs no search.
    fn first_unrefuted(&mut self, before: &Position, lines: &[&Line]) -> Result<Option<Line>, SearchError> {
        for &line in lines {
            if line.certainty == Certainty::Exact {
                return Ok(Some(line.clone()));
            }
            let (reply, reply_moves) = self.evaluate(&after_turn(before, line))?;
            let value = reply.for_previous_mover();
            if !matches!(value.score, Score::LossIn(_)) {
                let certainty = if value.is_exact { Certainty::Exact } else { Certainty::Estimate };
                let moves = [line.turn(), &reply_moves].concat();
                return Ok(Some(Line { moves, score: value.score, certainty, ..*line }));
            }
        }
        Ok(None)
    }

    /// The score of a position for its side to move, and its principal variation.
    fn evaluate(&mut self, position: &Position) -> Result<(Evaluation, Vec<Move>), SearchError> {
        let score = match (position.disc_lead(position.side()), position.outcome()) {
            (Some(lead), Some(_)) => Score::Centidiscs(100 * lead),
            (_, Some(Outcome::Win(winner))) if winner == position.side() => Score::WinIn(1),
            (_, Some(Outcome::Win(_))) => Score::LossIn(0),
            _ => Score::Points(0),
        };
        let best = self.search(position, 1)?.into_iter().next();
        Ok(best.map_or((Evaluation { score, is_exact: true }, Vec::new()), |line| (Evaluation::of(&line), line.moves)))
    }

    /// The best line if the position can be solved, or else the best `count` lines. Empty if the game is over.
    fn search(&mut self, position: &Position, count: usize) -> Result<Vec<Line>, SearchError> {
        if position.outcome().is_some() {
            return Ok(Vec::new());
        }
        let may_be_cheap = position.empties() > self.effort.exact_empties && position.empties() <= CHEAP_SOLVE_EMPTIES;
        if self.are_solves_cheap && may_be_cheap && position.kind() == GameKind::Reversi {
            match self.solve(position, Limits::nodes(CHEAP_SOLVE_NODES))? {
                Some(lines) => return Ok(lines),
                None => self.are_solves_cheap = false,
            }
        }
        if let Some(limits) = self.limits_for_solving(position)
            && let Some(lines) = self.solve(position, limits)?
        {
            return Ok(lines);
        }
        self.last_solve = None;
        let searches_left = self.turns_left * if position.kind() == GameKind::Reversi { 1 } else { 2 };
        let share = self.time_left().map(|left| left / searches_left as u32);
        let share = share.max(self.effort.game_time.map(|time| time / MIN_TIME_DIVISOR)).map(TimeBudget::fixed);
        let time = share.into_iter().chain(self.effort.limits.time).min_by_key(|time| time.maximum);
        let limits = Limits { time, ..self.effort.limits };
        Ok(self.engine.think(position, Search::new(Goal::Analyze(count)).limits(limits).stop(self.stop))?.lines)
    }

    /// The best line, if it is proved within `limits`.
    fn solve(&mut self, position: &Position, limits: Limits) -> Result<Option<Vec<Line>>, SearchError> {
        let started = self.engine.clock.start();
        let report = self.engine.think(position, Search::new(Goal::Solve).limits(limits).stop(self.stop))?;
        if report.best().is_some_and(|line| line.certainty != Certainty::Exact) {
            return Ok(None);
        }
        self.last_solve = Some(started.elapsed());
        Ok(Some(report.lines))
    }

    /// The limits for solving `position`, or `None` if it is not to be solved. With up to `exact_empties` empty cells
    /// it always is; with more, only if the last solve's time suggests that this one will finish.
    fn limits_for_solving(&self, position: &Position) -> Option<Limits> {
        /// With more empty cells than this, a solve is not even tried.
        const MAX_EMPTIES: usize = 30;
        match position.empties() {
            _ if position.kind() != GameKind::Reversi => None,
            empties if empties <= self.effort.exact_empties => Some(Limits::default()),
            empties if empties > MAX_EMPTIES => None,
            _ => {
                let allowed = self.time_left()? / SOLVE_TIME_DIVISOR;
                (self.last_solve? * SOLVE_GROWTH < allowed).then(|| Limits::movetime(allowed))
            }
        }
    }

    fn time_left(&self) -> Option<Duration> {
        self.effort.game_time.map(|time| time.saturating_sub(self.started.elapsed()))
    }
}
