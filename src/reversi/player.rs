//! The Reversi player: picks a move by a search or as a skill level would, and analyses positions.

use super::Position;
use super::board::with_board;
use super::data::Networks;
use super::eval::network::Network;
use super::eval::reported_score;
use super::levels::{self, SkillLevel};
use super::search::{self, LabelJob, SearchPlan, Tuning};
use crate::base::datafile::{DataError, Frame};
use crate::base::{Move, Point};
use crate::search::random::choice;
use crate::search::{
    Certainty, Level, Line, Report, Score, ScoreWindow, SearchContext, TimeManager, TranspositionTable,
};
use crate::simd::CpuPath;

#[derive(Default)]
pub struct Player {
    pub data: Networks,
    /// Search parameters that replace the built-in ones, for the tuner.
    pub tuning: Option<Tuning>,
}

impl Player {
    pub fn load(&mut self, frame: Frame) -> Result<(), DataError> {
        Network::read(frame).map(|network| self.data.set_network(network))
    }

    /// Picks a move to play, at the level that the settings give.
    pub fn choose(&self, position: &Position, context: &mut SearchContext<'_>) -> Report {
        let moves = position.legal_moves();
        let limit = context.time_manager.limits().depth;
        let plan = |multi_pv, depth: Option<u32>| SearchPlan {
            is_for_play: true,
            completes_pv: false,
            ..self.plan(position, multi_pv, [depth, limit].into_iter().flatten().min())
        };
        match context.settings.level {
            Level::Random => unsearched(choice(context.random, moves)),
            Level::Greedy => unsearched(levels::greedy_move(position)),
            _ if moves.len() == 1 => self.search(position, plan(1, Some(1)), context),
            Level::Graded(level) => {
                let skill = SkillLevel::new(level).varied_in(position);
                let plan = SearchPlan {
                    checks_wipe_outs: skill.checks_wipe_outs(),
                    ..plan(skill.multi_pv(), Some(skill.depth(position)))
                };
                let mut report = self.search(position, plan, context);
                skill.sort_with_noise(position, &mut report.lines, context.random);
                report.lines.truncate(1);
                report
            }
            Level::Max => self.search(position, plan(1, None), context),
        }
    }

    /// Scores the best `multi_pv` moves.
    pub fn analyze(&self, position: &Position, multi_pv: usize, context: &mut SearchContext<'_>) -> Report {
        self.search(position, self.plan(position, multi_pv, context.time_manager.limits().depth), context)
    }

    /// Scores the best of the moves that are not `excluded`. Some move must be left, and with a move its mirror images
    /// must be excluded.
    pub fn best_other(
        &self,
        position: &Position,
        excluded: impl Iterator<Item = Point>,
        context: &mut SearchContext<'_>,
    ) -> Report {
        let mut plan =
            SearchPlan { completes_pv: false, ..self.plan(position, 1, context.time_manager.limits().depth) };
        excluded.for_each(|point| plan.excluded[usize::from(point.row)] |= 1 << point.column);
        self.search(position, plan, context)
    }

    /// A cheaper [`Player::analyze`], for training. It skips the wipe-out prover, which would take half of a shallow
    /// search's time, and does not extend the PV of an exact score to the end of the game. With no depth limit, it
    /// solves the position.
    pub fn quick_analyze(&self, position: &Position, multi_pv: usize, context: &mut SearchContext<'_>) -> Report {
        let plan = self.plan(position, multi_pv, context.time_manager.limits().depth);
        let is_solve = plan.depth.is_none();
        self.search(position, SearchPlan { checks_wipe_outs: false, completes_pv: false, is_solve, ..plan }, context)
    }

    pub fn solve(&self, position: &Position, context: &mut SearchContext<'_>) -> Report {
        self.search(position, SearchPlan { is_solve: true, ..self.plan(position, 1, None) }, context)
    }

    /// Searches for the best move, as [`Player::solve`] does if `solves` and as [`Player::analyze`] does otherwise. A
    /// score outside `window` is only a bound.
    pub fn search_in_window(
        &self,
        position: &Position,
        window: Option<ScoreWindow>,
        solves: bool,
        context: &mut SearchContext<'_>,
    ) -> Report {
        let depth = context.time_manager.limits().depth.filter(|_| !solves);
        self.search(position, SearchPlan { window, is_solve: solves, ..self.plan(position, 1, depth) }, context)
    }

    /// Scores every move of each of `positions`, which are of one size, to the depth that `time_manager` allows.
    pub fn score_moves(
        &self,
        positions: &[Position],
        cpu: CpuPath,
        table: &mut TranspositionTable,
        time_manager: &TimeManager,
        found: &mut dyn FnMut(usize, Point, Score),
    ) {
        let Some(first) = positions.first() else { return };
        let plan = SearchPlan { checks_wipe_outs: false, ..self.plan(first, usize::MAX, time_manager.limits().depth) };
        let evaluator = &self.data.evaluator(first.size());
        with_board(first.size(), cpu, LabelJob { positions, plan, evaluator, table, time_manager, found });
    }

    /// The static evaluation for the side to move, in 64ths of a disc.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.data.evaluator(position.size()).score_positions(&[*position], CpuPath::detect())[0]
    }

    /// The static evaluations of positions of one size.
    pub fn static_scores(&self, positions: &[Position], cpu: CpuPath) -> Vec<Score> {
        let Some(first) = positions.first() else { return Vec::new() };
        self.data.evaluator(first.size()).score_positions(positions, cpu).into_iter().map(reported_score).collect()
    }

    fn plan(&self, position: &Position, multi_pv: usize, depth: Option<u32>) -> SearchPlan {
        let tuning = self.tuning.unwrap_or_else(|| Tuning::for_size(position.size()));
        SearchPlan {
            multi_pv,
            depth,
            is_solve: false,
            checks_wipe_outs: true,
            is_for_play: false,
            completes_pv: true,
            window: None,
            excluded: Default::default(),
            tuning,
        }
    }

    fn search(&self, position: &Position, plan: SearchPlan, context: &mut SearchContext<'_>) -> Report {
        if position.outcome().is_some() {
            return Report::default();
        }
        let evaluator = self.data.evaluator(position.size());
        let Some(passed) = position.after(Move::Pass) else {
            return search::search(position, plan, &evaluator, context);
        };
        let SearchContext { settings, table, workers, time_manager, random, progress } = context;
        let progress = &mut |report: &Report| progress(&before_pass(report.clone()));
        let context = &mut SearchContext { settings, table, workers, time_manager, random, progress };
        let window = plan.window.map(ScoreWindow::negated);
        before_pass(search::search(&passed, SearchPlan { multi_pv: 1, window, ..plan }, &evaluator, context))
    }
}

/// Turns a report on the position after a forced pass into one on the position before it.
fn before_pass(mut report: Report) -> Report {
    for line in &mut report.lines {
        line.moves.insert(0, Move::Pass);
        if let Score::Centidiscs(score) = &mut line.score {
            *score = -*score;
        }
    }
    report
}

/// A report for a move that was chosen without a search.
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
