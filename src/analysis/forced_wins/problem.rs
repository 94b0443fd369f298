//! A forced win as a problem, with all the first turns that are found to win.

use std::ops::RangeInclusive;

use super::{SolvedTurn, WinFinder, line_through, starts, win_in};
use crate::base::Colour;
use crate::book::Turn;
use crate::engine::{Goal, SearchError};
use crate::game::{Game, Position};
use crate::search::Line;

/// The lengths of a problem's win that may be asked for. A win in one turn is a six that is already there to make.
pub const PROBLEM_TURNS: RangeInclusive<u32> = 2..=99;
/// A game's very first forced win is often too long for a person to find, so by default a problem is a shorter one.
pub const DEFAULT_PROBLEM_TURNS: u32 = 6;
/// Where one stone wins by itself, hundreds of turns do. So the list ends here.
const MAX_WINS: usize = 20;
/// The search for further wins ends when this many turns in a row could not be proved to win.
const MAX_MISSES: usize = 3;

/// The first turns that are proved to win a position. Others may win too.
pub struct WinningTurns {
    /// A line for each, the shortest win first.
    pub lines: Vec<Line>,
    /// Whether more were found than are listed.
    pub has_more: bool,
}

impl WinFinder<'_> {
    /// The first position of `game` in which `side`, or either, is found to have a forced win of two to `max_turns`
    /// turns.
    pub fn problem(
        &mut self,
        game: &Game,
        max_turns: u32,
        side: Option<Colour>,
    ) -> Result<Option<(SolvedTurn, WinningTurns)>, SearchError> {
        let fits = |turn: &SolvedTurn| {
            side.is_none_or(|side| side == turn.position.side())
                && turn.win_in().is_some_and(|turns| (*PROBLEM_TURNS.start()..=max_turns).contains(&turns))
        };
        let Some(turn) = self.every_turn(game)?.into_iter().find(fits) else { return Ok(None) };
        let mut known = Vec::from_iter(turn.proof.clone());
        known.extend(turn.played_proof.clone().filter(|_| !starts(&known[0], &turn.played)));
        let wins = self.winning_turns(&turn.position, known)?;
        Ok(Some((turn, wins)))
    }

    /// Adds the other winning turns of `position` to `lines`, the wins that are known.
    pub fn winning_turns(&mut self, position: &Position, mut lines: Vec<Line>) -> Result<WinningTurns, SearchError> {
        if lines.iter().any(|line| win_in(line) == Some(1)) {
            // The engine lists the sixes without a search, and cannot leave turns out of that list.
            lines = self.engine.think(position, self.search(Goal::Analyze(MAX_WINS + 1)))?.lines;
        } else {
            self.add_further_wins(position, &mut lines)?;
        }
        lines.sort_by_key(win_in);
        let has_more = lines.len() > MAX_WINS;
        lines.truncate(MAX_WINS);
        Ok(WinningTurns { lines, has_more })
    }

    /// MultiPV with no fixed number of lines: asks for the best turn not yet tried, until that no longer wins.
    fn add_further_wins(&mut self, position: &Position, lines: &mut Vec<Line>) -> Result<(), SearchError> {
        let turn_of = |line: &Line| line.turn().iter().copied().collect::<Turn>();
        let (mut tried, mut misses): (Vec<Turn>, _) = (lines.iter().map(turn_of).collect(), 0);
        while lines.len() <= MAX_WINS
            && misses < MAX_MISSES
            && tried.len() < position.turn_count()
            && !self.stop.is_stopped()
        {
            let report = self.engine.think(position, self.search(Goal::Analyze(1)).excluding(&tried))?;
            let Some(best) = report.best().filter(|best| !tried.iter().any(|turn| starts(best, turn))) else { break };
            tried.push(turn_of(best));
            let win = if win_in(best).is_some() { Some(best.clone()) } else { self.prove_turn(position, best)? };
            misses = if win.is_some() { 0 } else { misses + 1 };
            lines.extend(win);
        }
        Ok(())
    }

    /// The win that starts with the turn of `line`, if a solve of the position after it finds one. An analysis spends
    /// few of its visits on proofs.
    fn prove_turn(&mut self, position: &Position, line: &Line) -> Result<Option<Line>, SearchError> {
        let Some(after) = position.after(line.turn()).filter(|after| after.outcome().is_none()) else {
            return Ok(None);
        };
        let report = self.engine.think(&after, self.search(Goal::Solve))?;
        Ok(report.best().and_then(|reply| line_through(line.turn(), reply)))
    }
}
