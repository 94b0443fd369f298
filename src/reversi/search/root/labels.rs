//! Scores every move of many positions. It builds no lines, which would cost more than a shallow search.

use super::{Root, SearchPlan};
use crate::base::Point;
use crate::reversi::Position;
use crate::reversi::board::{Board, BoardJob};
use crate::reversi::eval::{Evaluator, reported_score};
use crate::reversi::search::searcher::Searcher;
use crate::reversi::search::size_policy::SizePolicy;
use crate::search::{CacheStore, Score, TimeManager, TranspositionTable};

/// The bytes of transposition table that scoring every move to `depth` can use. A table is cleared for each position,
/// so more would only cost time.
pub fn label_table_bytes(depth: u32, size: usize, empties: usize) -> usize {
    let doublings = match depth {
        _ if depth as usize >= empties => empties as u32 + 4,
        _ if size <= 8 => depth + 12,
        _ => 2 * depth + 11,
    };
    1 << doublings.min(30)
}

/// Searches each of `positions` as a new engine would. A position with no move but a pass is skipped.
pub struct LabelJob<'a> {
    /// They are all of one size.
    pub positions: &'a [Position],
    pub plan: SearchPlan,
    pub evaluator: &'a Evaluator<'a>,
    pub table: &'a mut TranspositionTable,
    pub time_manager: &'a TimeManager,
    /// Gets a position's index, a move and its score.
    pub found: &'a mut dyn FnMut(usize, Point, Score),
}

impl BoardJob for LabelJob<'_> {
    type Output = ();

    fn run<B: Board>(self, board: &B) {
        let LabelJob { positions, plan, evaluator, table, time_manager, found } = self;
        let depth = plan.depth.unwrap_or(u32::MAX);
        // Depth 1 leaves nothing behind that could change another position's scores, so one searcher does them all.
        let shared = if depth == 1 { positions.len() } else { 1 };
        for (group, positions) in positions.chunks(shared).enumerate() {
            table.clear();
            table.reserve(label_table_bytes(depth, positions[0].size(), positions[0].empties()));
            let store = &mut CacheStore::default();
            let mut searcher = Searcher::new(board, evaluator, plan.tuning, table, time_manager, None, store);
            for (index, position) in (group * shared..).zip(positions) {
                if position.outcome().is_none() && !position.must_pass() {
                    let plan = SearchPlan { is_solve: depth as usize >= position.empties(), ..plan };
                    let mut root = Root::new(searcher, position, plan, time_manager);
                    root.score_every_move(|point, score| found(index, point, score));
                    searcher = root.searcher;
                }
            }
        }
    }
}

impl<B: Board> Root<'_, B> {
    fn score_every_move(&mut self, mut found: impl FnMut(Point, Score)) {
        let mut iterations = self.plan.iterations(self.node.empties, SizePolicy::of::<B>());
        if !iterations.all(|iteration| self.run_iteration(iteration)) {
            return;
        }
        let shape = self.searcher.board.shape();
        for candidate in &self.moves {
            for &symmetry in &self.symmetries {
                found(shape.point(candidate.cell).transformed(symmetry, shape.size), reported_score(candidate.score));
            }
        }
    }
}
