//! A position as a problem: what it asks, and its answer.

use anyhow::{Context as _, Result, ensure};

use crate::analysis::Evaluation;
use crate::base::{GameKind, Move};
use crate::engine::{Engine, Goal, Search};
use crate::game::{Game, Position};
use crate::record::{ExpectedAnswer, Field, Record, cell_name};
use crate::search::{Certainty, Limits, Line, Score, StopToken};

pub struct Problem {
    pub position: Position,
    /// The turns that were scored, best first. There is at least one.
    turns: Vec<(Vec<Move>, Evaluation)>,
    /// The best line, played from `position`.
    pub solution: Game,
    /// The players, event and date, as far as they are known.
    pub source: String,
}

impl Problem {
    /// The problem of the record's last position, after any forced pass.
    pub fn solve(engine: &mut Engine, limits: Limits, stop: &StopToken, record: &Record) -> Result<Problem> {
        let last = *record.game.position();
        ensure!(last.outcome().is_none(), "the game is over; pick a position with --empties or --move");
        let position = last.after_forced_pass();
        let mut think = |goal| engine.think(&position, Search::new(goal).limits(limits).stop(stop)).map(|it| it.lines);
        let is_proved = |lines: &[Line]| lines.first().is_some_and(|best| best.certainty == Certainty::Exact);
        let lines = match position.kind() {
            GameKind::Reversi => think(Goal::Analyze(usize::MAX))?,
            GameKind::Connect6 => match think(Goal::Solve)? {
                lines if is_proved(&lines) => lines,
                _ => think(Goal::Analyze(1))?,
            },
        };
        let stored = stored_turns(record).filter(|_| !is_proved(&lines) && position == last);
        let line = match &stored {
            Some(turns) => turns[0].0.clone(),
            None => lines.first().context("the search found no move")?.moves.clone(),
        };
        let searched = || lines.iter().map(|line| (line.turn().to_vec(), Evaluation::of(line))).collect();
        let mut solution = Game::from_position(position);
        solution.play_all(&line).context("the file's answer is not a legal move")?;
        let details = [Field::Event, Field::Date].map(|field| record.get(field).map(str::to_owned));
        let source: Vec<String> = record.info.players().into_iter().chain(details.into_iter().flatten()).collect();
        Ok(Problem { position, turns: stored.unwrap_or_else(searched), solution, source: source.join(", ") })
    }

    pub fn is_proved(&self) -> bool {
        self.turns[0].1.is_exact
    }

    /// What the solver is asked to do, such as `Black to play and win`.
    pub fn task(&self) -> String {
        let aim = match self.turns[0].1 {
            best if best.is_forced_win() => " and win",
            best if best.is_exact && !best.is_forced_loss() => " and draw",
            _ => "",
        };
        format!("{} to play{aim}", self.position.side().title())
    }

    /// Every turn that is as good as the best, with the score: `g8 or h7: +18`.
    pub fn answer(&self) -> String {
        let names: Vec<String> = self.turns[..self.best_count()].iter().map(|(turn, _)| self.name(turn)).collect();
        format!("{}: {}{}", names.join(" or "), self.turns[0].1, if self.is_proved() { "" } else { ", not proved" })
    }

    /// The best line and the scores of the other moves, each as a sentence if there is anything to say.
    pub fn explanation(&self) -> Vec<String> {
        let line: Vec<Move> = self.solution.moves().collect();
        let others = self.turns[self.best_count()..].iter().map(|(turn, score)| format!("{} {score}", self.name(turn)));
        let others = others.collect::<Vec<_>>().join(", ");
        let line = (line.len() > self.turns[0].0.len()).then(|| format!("Best play: {}.", self.name(&line)));
        line.into_iter().chain((!others.is_empty()).then(|| format!("Other moves: {others}."))).collect()
    }

    fn best_count(&self) -> usize {
        self.turns.iter().take_while(|(_, score)| *score == self.turns[0].1).count()
    }

    fn name(&self, moves: &[Move]) -> String {
        moves.iter().map(|&played| cell_name(self.position.kind(), played)).collect::<Vec<_>>().join(" ")
    }
}

/// The scores that a problem file gives, best first, if it gives any.
fn stored_turns(record: &Record) -> Option<Vec<(Vec<Move>, Evaluation)>> {
    let Some(ExpectedAnswer::Scores(scores)) = &record.expected else { return None };
    let exact = |discs: i32| Evaluation { score: Score::Centidiscs(discs.saturating_mul(100)), is_exact: true };
    let mut turns: Vec<_> = scores.iter().map(|&(played, discs)| (vec![played], exact(discs))).collect();
    turns.sort_by(|one, other| other.1.lead().total_cmp(&one.1.lead()));
    (!turns.is_empty()).then_some(turns)
}
