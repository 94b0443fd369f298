//! Turns a request into a search, a book move or a level's move.

use super::Position;
use super::data::NetworksAndBooks;
use super::levels::{self, Grade};
use super::search::{self, Plan, Tuning};
use crate::base::Move;
use crate::base::datafile::{DataError, Frame};
use crate::search::random::choice;
use crate::search::{Certainty, Context, Level, Line, Report, Score, ScoreWindow};

#[derive(Default)]
pub struct Player {
    pub data: NetworksAndBooks,
    /// In place of the built-in constants.
    pub tuning: Option<Tuning>,
}

impl Player {
    pub fn load(&mut self, frame: Frame) -> Result<(), DataError> {
        self.data.load(frame)
    }

    pub fn choose(&self, position: &Position, context: &mut Context<'_>) -> Report {
        let moves = position.legal_moves();
        let limit = context.time_manager.limits().depth;
        let plan = |lines, depth: Option<u32>| Plan {
            is_for_play: true,
            plays_out: false,
            ..self.plan(position, lines, [depth, limit].into_iter().flatten().min())
        };
        match context.settings.level {
            Level::Random => unsearched(choice(context.random, moves)),
            Level::Greedy => unsearched(levels::greediest(position)),
            _ if moves.len() == 1 => self.search(position, plan(1, Some(1)), context),
            Level::Graded(level) => {
                let grade = Grade::new(level);
                let plan = Plan { is_wary: grade.is_wary(), ..plan(grade.lines(), Some(grade.depth(position))) };
                let mut report = self.search(position, plan, context);
                grade.misjudge(position, &mut report.lines, context.random);
                report.lines.truncate(1);
                report
            }
            Level::Max => {
                let book = context.settings.book.then(|| self.data.book(position.size())).flatten();
                let picked = book.and_then(|book| match context.settings.book_randomness {
                    Some(discs) => book.pick_within(position, discs, context.random),
                    None => book.pick(position, context.random),
                });
                match picked {
                    Some(line) => Report { lines: vec![line], ..Report::default() },
                    None => self.search(position, plan(1, None), context),
                }
            }
        }
    }

    pub fn book_lines(&self, position: &Position) -> Vec<Line> {
        self.data.book(position.size()).map_or_else(Vec::new, |book| book.lines(position))
    }

    pub fn analyze(&self, position: &Position, lines: usize, context: &mut Context<'_>) -> Report {
        self.search(position, self.plan(position, lines, context.time_manager.limits().depth), context)
    }

    /// As [`Player::analyze`], without the hunt for wipe-outs, which would take half of a shallow search's time,
    /// and without whole lines. With no limit on the depth, it solves.
    pub fn glance(&self, position: &Position, lines: usize, context: &mut Context<'_>) -> Report {
        let plan = self.plan(position, lines, context.time_manager.limits().depth);
        let is_for_proof = plan.depth.is_none();
        self.search(position, Plan { is_wary: false, plays_out: false, is_for_proof, ..plan }, context)
    }

    pub fn solve(&self, position: &Position, context: &mut Context<'_>) -> Report {
        self.search(position, Plan { is_for_proof: true, ..self.plan(position, 1, None) }, context)
    }

    /// As [`Player::solve`], or else as [`Player::analyze`] for one move, within a window.
    pub fn bound(
        &self,
        position: &Position,
        window: Option<ScoreWindow>,
        solves: bool,
        context: &mut Context<'_>,
    ) -> Report {
        let depth = context.time_manager.limits().depth.filter(|_| !solves);
        self.search(position, Plan { window, is_for_proof: solves, ..self.plan(position, 1, depth) }, context)
    }

    /// The evaluation alone, in 64ths of a disc.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.data.evaluator(position.size()).score_position(position)
    }

    fn plan(&self, position: &Position, lines: usize, depth: Option<u32>) -> Plan {
        let tuning = self.tuning.unwrap_or_else(|| Tuning::for_size(position.size()));
        Plan {
            lines,
            depth,
            is_for_proof: false,
            is_wary: true,
            is_for_play: false,
            plays_out: true,
            window: None,
            tuning,
        }
    }

    fn search(&self, position: &Position, plan: Plan, context: &mut Context<'_>) -> Report {
        if position.outcome().is_some() {
            return Report::default();
        }
        let evaluator = self.data.evaluator(position.size());
        let Some(passed) = position.after(Move::Pass) else {
            return search::search(position, plan, &evaluator, context);
        };
        let Context { settings, table, time_manager, random, progress } = context;
        let progress = &mut |report: &Report| progress(&before_pass(report.clone()));
        let context = &mut Context { settings, table, time_manager, random, progress };
        let window = plan.window.map(ScoreWindow::negated);
        before_pass(search::search(&passed, Plan { lines: 1, window, ..plan }, &evaluator, context))
    }
}

/// A report on the position after a pass, as the side that passes sees it.
fn before_pass(mut report: Report) -> Report {
    for line in &mut report.lines {
        line.moves.insert(0, Move::Pass);
        if let Score::Centidiscs(score) = &mut line.score {
            *score = -*score;
        }
    }
    report
}

fn unsearched(chosen: Option<Move>) -> Report {
    let line = |chosen| Line {
        moves: vec![chosen],
        turn_length: 1,
        score: Score::Centidiscs(0),
        certainty: Certainty::Estimate,
        depth: 0,
    };
    Report { lines: chosen.map(line).into_iter().collect(), ..Report::default() }
}
