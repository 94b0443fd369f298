//! Runs a search on its threads. The main thread starts alone, and wakes the helpers at the first iteration that is
//! deep enough to share, so a shallow search pays nothing for them.

use std::sync::OnceLock;

use super::{Root, RootMove, SearchPlan};
use crate::reversi::Position;
use crate::reversi::board::{Board, BoardJob, with_board};
use crate::reversi::eval::Evaluator;
use crate::reversi::search::searcher::Searcher;
use crate::reversi::search::size_policy::SizePolicy;
use crate::search::{BusyTable, CacheStore, Line, Report, SearchContext};

/// Searches a position whose mover has a move other than a pass.
pub fn search(
    position: &Position,
    plan: SearchPlan,
    evaluator: &Evaluator<'_>,
    context: &mut SearchContext<'_>,
) -> Report {
    with_board(position.size(), context.settings.cpu, SearchJob { position, plan, evaluator, context })
}

struct SearchJob<'a, 'b> {
    position: &'a Position,
    plan: SearchPlan,
    evaluator: &'a Evaluator<'a>,
    context: &'a mut SearchContext<'b>,
}

impl BoardJob for SearchJob<'_, '_> {
    type Output = Report;

    fn run<B: Board>(self, board: &B) -> Report {
        let SearchJob { position, plan, evaluator, context } = self;
        let (table, time_manager, threads) = (context.table, context.time_manager, context.settings.threads);
        let (busy, uncounted, handover) = (BusyTable::of(threads), time_manager.uncounted(), OnceLock::new());
        let new_root = |plan: SearchPlan, store: &mut CacheStore| {
            let searcher = Searcher::new(board, evaluator, plan.tuning, table, time_manager, busy.as_ref(), store);
            Root::new(searcher, position, plan, &uncounted)
        };
        let report = |lines: Vec<Line>| Report { lines, nodes: time_manager.nodes(), elapsed: time_manager.elapsed() };
        let helper = |store: &mut CacheStore| {
            // The main thread has checked for wipe-outs, and hands over the moves that are left.
            let mut root = new_root(SearchPlan { checks_wipe_outs: false, ..plan }, store);
            handover.get().into_iter().for_each(|handover| root.run_helper(handover));
            root.searcher.keep_caches(store);
        };
        let lines = context.workers.run(threads, time_manager, helper, |store, wake_helpers| {
            let mut root = new_root(plan, store);
            let share = &mut |root: &Root<'_, B>, first_iteration| {
                handover.get_or_init(|| Handover { plan: root.plan, moves: root.moves.clone(), first_iteration });
                wake_helpers();
            };
            let lines = root.run_main(share, &mut |lines| (context.progress)(&report(lines.to_vec())));
            root.searcher.keep_caches(store);
            lines
        });
        report(lines)
    }
}

/// The main thread's state when it wakes the helpers.
struct Handover<Bits> {
    plan: SearchPlan,
    moves: Vec<RootMove<Bits>>,
    first_iteration: usize,
}

impl<B: Board> Root<'_, B> {
    /// A helper thread's iterative deepening. Its results reach the main thread through the transposition table.
    fn run_helper(&mut self, handover: &Handover<B::Bits>) {
        (self.plan, self.moves) = (handover.plan, handover.moves.clone());
        for iteration in self.plan.iterations(self.node.empties, SizePolicy::of::<B>()).skip(handover.first_iteration) {
            if !self.run_iteration(iteration) {
                break;
            }
        }
    }
}
