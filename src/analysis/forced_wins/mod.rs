//! The forced wins in a game of Connect6. The solver can miss a win and cannot invent one, so a position without a
//! proof is unknown, and never "no win".

mod problem;

use std::time::Duration;

use super::Evaluation;
use crate::base::{Move, Outcome};
use crate::engine::{Engine, Goal, Search, SearchError};
use crate::game::{Game, Position};
use crate::search::{Certainty, Limits, Line, Score, StopToken};
pub use problem::{DEFAULT_PROBLEM_TURNS, PROBLEM_TURNS, WinningTurns};

/// The position before a turn of a game, and what was proved about it.
pub struct SolvedTurn {
    /// The move number, from 1, as in a review.
    pub number: usize,
    /// How many of the game's stones come before it.
    pub placed: usize,
    pub position: Position,
    /// The game's own turn. It is empty where an unfinished game stops.
    pub played: Vec<Move>,
    /// The best line, if its score is proved.
    pub proof: Option<Line>,
    /// Whether `played` forces a win, if that is proved either way.
    pub played_wins: Option<bool>,
    /// The line from `played` to the six, if the position after it is proved lost.
    played_proof: Option<Line>,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl SolvedTurn {
    /// The number of turns within which the mover wins, if that is proved.
    pub fn win_in(&self) -> Option<u32> {
        self.proof.as_ref().and_then(win_in)
    }

    /// Works out whether the game's own turn wins, given the proof of the position after it. If it does, that proves
    /// this position too, however little its own search found.
    fn back_up(&mut self, next: Option<&Line>) {
        if self.played.is_empty() {
            return;
        }
        self.played_proof = next.and_then(|reply| line_through(&self.played, reply));
        if let Some(line) = &self.played_proof
            && self.win_in().is_none_or(|turns| win_in(line) < Some(turns))
        {
            self.proof = Some(line.clone());
        }
        let is_the_proof = self.proof.as_ref().is_some_and(|line| win_in(line).is_some() && starts(line, &self.played));
        self.played_wins = match self.position.after(&self.played).and_then(|after| after.outcome()) {
            Some(outcome) => Some(outcome != Outcome::Draw),
            None if is_the_proof => Some(true),
            None => next.map(|_| self.played_proof.is_some()),
        };
    }

    /// Whether the position after the game's turn must have a proof, given this one's.
    fn decides_the_next(&self) -> bool {
        self.played_wins == Some(true) || self.proof.as_ref().is_some_and(|line| matches!(line.score, Score::LossIn(_)))
    }
}

fn win_in(line: &Line) -> Option<u32> {
    match (line.score, line.certainty) {
        (Score::WinIn(turns), Certainty::Exact) => Some(turns),
        _ => None,
    }
}

/// Whether `line` starts with `turn`, in either order of its stones.
fn starts(line: &Line, turn: &[Move]) -> bool {
    line.turn().len() == turn.len() && turn.iter().all(|stone| line.turn().contains(stone))
}

/// The winning line that starts with `turn`, if `reply`, the best line after it, is a proved loss.
fn line_through(turn: &[Move], reply: &Line) -> Option<Line> {
    let score = Evaluation::of(reply).for_previous_mover().score;
    let line = Line { moves: [turn, &reply.moves].concat(), turn_length: turn.len(), score, ..reply.clone() };
    win_in(&line).map(|_| line)
}

/// Looks for the forced wins of Connect6 games and positions.
pub struct WinFinder<'a> {
    pub engine: &'a mut Engine,
    /// The limits of each search.
    pub limits: Limits,
    pub stop: &'a StopToken,
}

impl WinFinder<'_> {
    /// Solves the position before each whole turn of `game`, and the one in which an unfinished game stops.
    pub fn every_turn(&mut self, game: &Game) -> Result<Vec<SolvedTurn>, SearchError> {
        let mut turns = unsolved_turns(game);
        // Go from the end to the start, so that each search finds the proofs of the later positions in its graph.
        let mut next = None;
        for turn in turns.iter_mut().rev() {
            self.solve_turn(turn)?;
            turn.back_up(next.as_ref());
            next.clone_from(&turn.proof);
        }
        // A proof may cover a later position whose own search had failed. A second search then finds it at once.
        for index in 1..turns.len() {
            if turns[index].proof.is_none() && turns[index - 1].decides_the_next() {
                self.solve_turn(&mut turns[index])?;
                for index in [index, index - 1] {
                    let next = turns.get(index + 1).and_then(|next| next.proof.clone());
                    turns[index].back_up(next.as_ref());
                }
            }
        }
        Ok(turns)
    }

    fn solve_turn(&mut self, turn: &mut SolvedTurn) -> Result<(), SearchError> {
        let report = self.engine.think(&turn.position, self.search(Goal::Solve))?;
        (turn.nodes, turn.elapsed) = (turn.nodes + report.nodes, turn.elapsed + report.elapsed);
        turn.proof = report.lines.into_iter().next().filter(|line| line.certainty == Certainty::Exact);
        Ok(())
    }

    /// A search within the limits.
    pub fn search<'s>(&self, goal: Goal) -> Search<'s> {
        Search::new(goal).limits(self.limits).stop(self.stop)
    }
}

fn unsolved_turns(game: &Game) -> Vec<SolvedTurn> {
    let (positions, moves): (Vec<Position>, Vec<Move>) = (game.positions().collect(), game.moves().collect());
    let mut spans = game.turn_spans();
    if game.outcome().is_none() {
        // Half a turn can be judged only as the start of some whole one, so it is left out.
        let half_turn = spans.pop_if(|last| positions[last.start].side() == game.position().side());
        let end = half_turn.map_or(moves.len(), |half_turn| half_turn.start);
        spans.push(end..end);
    }
    let turns = (1..).zip(spans).map(|(number, span)| SolvedTurn {
        number,
        placed: span.start,
        position: positions[span.start],
        played: moves[span].to_vec(),
        proof: None,
        played_wins: None,
        played_proof: None,
        nodes: 0,
        elapsed: Duration::ZERO,
    });
    turns.collect()
}
