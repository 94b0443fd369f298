//! A position as a problem: what it asks, and its answer.

use anyhow::{Context as _, Result, ensure};

use crate::analysis::Evaluation;
use crate::analysis::forced_wins::{WinFinder, WinningTurns};
use crate::base::{GameKind, Move};
use crate::engine::Goal;
use crate::game::{Game, Position};
use crate::notation::Coordinates;
use crate::record::{ExpectedAnswer, Field, Record};
use crate::search::{Certainty, Line, Score};

pub struct Problem {
    pub position: Position,
    /// The turns that were scored, best first. There is at least one.
    turns: Vec<(Vec<Move>, Evaluation)>,
    /// Whether more winning turns were found than `turns` has.
    has_more_wins: bool,
    /// The best line, played from `position`.
    pub solution: Game,
    /// What the game did here, as a sentence, if the problem was drawn from one.
    sequel: Option<String>,
    /// The players, event and date, as far as they are known.
    pub source: String,
    pub coordinates: Coordinates,
}

impl Problem {
    /// The problem of the record's last position, after any forced pass.
    pub fn solve(finder: &mut WinFinder<'_>, record: &Record, coordinates: Coordinates) -> Result<Problem> {
        let last = *record.game.position();
        let flags = if last.kind() == GameKind::Reversi { "--empties or --move" } else { "--wins or --move" };
        ensure!(last.outcome().is_none(), "the game is over; pick a position with {flags}");
        let position = last.after_forced_pass();
        let mut think = |goal| finder.engine.think(&position, finder.search(goal)).map(|report| report.lines);
        let is_proved = |lines: &[Line]| lines.first().is_some_and(|best| best.certainty == Certainty::Exact);
        let lines = match position.kind() {
            GameKind::Reversi => think(Goal::Analyze(usize::MAX))?,
            GameKind::Connect6 => match think(Goal::Solve)? {
                lines if is_proved(&lines) => lines,
                _ => think(Goal::Analyze(1))?,
            },
        };
        if is_proved(&lines) && matches!(lines[0].score, Score::WinIn(_)) {
            return Problem::of_wins(position, &finder.winning_turns(&position, lines)?, record, coordinates);
        }
        match stored_turns(record).filter(|_| !is_proved(&lines) && position == last) {
            Some(turns) => Problem::new(position, &turns[0].0.clone(), turns, record, coordinates),
            None => Problem::of_lines(position, &lines, record, coordinates),
        }
    }

    /// The problem of a Connect6 game's first forced win of up to `max_turns` turns, if one is found.
    pub fn first_win(
        finder: &mut WinFinder<'_>,
        record: &Record,
        max_turns: u32,
        coordinates: Coordinates,
    ) -> Result<Option<Problem>> {
        ensure!(record.game.kind() == GameKind::Connect6, "it is Reversi, and --wins is for Connect6; use --empties");
        let Some((turn, wins)) = finder.problem(&record.game, max_turns, None)? else { return Ok(None) };
        let problem = Problem::of_wins(turn.position, &wins, record, coordinates)?;
        let verdict = match turn.played_wins {
            Some(true) => "which wins",
            Some(false) => "which gave the win away",
            None => "after which no win was found",
        };
        let sequel = format!("Move {} of the game was {}, {verdict}.", turn.number, problem.name(&turn.played));
        Ok(Some(Problem { sequel: (!turn.played.is_empty()).then_some(sequel), ..problem }))
    }

    fn of_wins(position: Position, wins: &WinningTurns, record: &Record, coordinates: Coordinates) -> Result<Problem> {
        Ok(Problem { has_more_wins: wins.has_more, ..Problem::of_lines(position, &wins.lines, record, coordinates)? })
    }

    fn of_lines(position: Position, lines: &[Line], record: &Record, coordinates: Coordinates) -> Result<Problem> {
        let turns = lines.iter().map(|line| (line.turn().to_vec(), Evaluation::of(line))).collect();
        Problem::new(position, &lines.first().context("the search found no move")?.moves, turns, record, coordinates)
    }

    fn new(
        position: Position,
        best_line: &[Move],
        turns: Vec<(Vec<Move>, Evaluation)>,
        record: &Record,
        coordinates: Coordinates,
    ) -> Result<Problem> {
        let mut solution = Game::from_position(position);
        solution.play_all(best_line).context("the file's answer is not a legal move")?;
        let details = [Field::Event, Field::Date].map(|field| record.get(field).map(str::to_owned));
        let source: Vec<String> = record.info.players().into_iter().chain(details.into_iter().flatten()).collect();
        Ok(Problem {
            position,
            turns,
            has_more_wins: false,
            solution,
            sequel: None,
            source: source.join(", "),
            coordinates,
        })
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

    /// The best line, the scores of the other moves and the game's own, each as a sentence if there is anything to say.
    pub fn explanation(&self) -> Vec<String> {
        let line: Vec<Move> = self.solution.moves().collect();
        let line = (line.len() > self.turns[0].0.len()).then(|| format!("Best play: {}.", self.name(&line)));
        let others = self.turns[self.best_count()..].iter().map(|(turn, score)| format!("{} {score}", self.name(turn)));
        let others = others.collect::<Vec<_>>().join(", ");
        let is_list_of_wins = matches!(self.turns[0].1.score, Score::WinIn(_));
        let heading = if is_list_of_wins { "Also winning" } else { "Other moves" };
        let others = (!others.is_empty()).then(|| format!("{heading}: {others}."));
        let more = self.has_more_wins.then(|| "More turns win than are listed.".to_owned());
        [line, others, more, self.sequel.clone()].into_iter().flatten().collect()
    }

    fn best_count(&self) -> usize {
        self.turns.iter().take_while(|(_, score)| *score == self.turns[0].1).count()
    }

    fn name(&self, moves: &[Move]) -> String {
        self.coordinates.on(&self.position).names(moves, " ")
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
