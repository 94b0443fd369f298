//! The state of one search thread. The files beside this one add the search's steps to it as methods.

use std::ops::RangeInclusive;

use super::correction_history::CorrectionHistory;
use super::eval_cache::EvaluationCache;
use super::gain_history::GainHistory;
use super::selectivity::Selectivity;
use super::transposition::{NodeQuery, TableCutoff};
use super::tuning::Tuning;
use crate::reversi::board::Board;
use crate::reversi::endgame::EndgameSolver;
use crate::reversi::eval::{DISC, Evaluator};
use crate::search::{BusyTable, CacheStore, TimeManager, TranspositionTable};

/// The number of nodes between two polls of the time manager. It grows from the low end to the high, since the first
/// nodes are slow: almost each one causes a page fault in a fresh transposition table.
const NODES_PER_POLL: RangeInclusive<u64> = 16..=1024;

#[derive(Clone, Copy)]
pub struct ScoredMove<Bits> {
    pub cell: usize,
    pub flips: Bits,
    /// The move ordering score: the highest is searched first. In the midgame it estimates the move's search score.
    pub ordering_score: i32,
    /// Whether ABDADA has already deferred this move, because another thread was searching it.
    pub was_deferred: bool,
    /// In a search to the end, whether `ordering_score` includes the move's evaluation yet.
    pub is_evaluated: bool,
}

impl<Bits> ScoredMove<Bits> {
    #[inline(always)]
    pub fn new(cell: usize, flips: Bits, ordering_score: i32) -> Self {
        ScoredMove { cell, flips, ordering_score, was_deferred: false, is_evaluated: false }
    }
}

/// Why a thread is abandoning its current search and returning up the tree.
#[derive(Clone, Copy)]
pub enum Abort {
    /// The search has reached a limit or was stopped.
    Stopped,
    /// Another thread has stored this result for the node at this index of `Searcher::path`.
    Resolved(usize, TableCutoff),
}

pub struct Searcher<'a, B: Board> {
    pub board: B,
    pub evaluator: &'a Evaluator<'a>,
    pub table: &'a TranspositionTable,
    pub time_manager: &'a TimeManager,
    /// The positions that the threads are searching, for ABDADA. `None` with one thread.
    pub busy: Option<&'a BusyTable>,
    pub solver: EndgameSolver<B>,
    pub eval_cache: EvaluationCache,
    pub tuning: Tuning,
    pub selectivity: Selectivity,
    /// Counts ProbCut cut-offs and cut-offs by inexact table entries. A search to the end of the game is exact if this
    /// count does not change during it.
    pub selective_cutoffs: u64,
    /// The nodes searched since the last poll of the time manager.
    pub nodes: u64,
    pub poll_interval: u64,
    pub abort: Option<Abort>,
    /// The ancestors of the current node that other threads may be searching too, outermost first.
    pub path: Vec<NodeQuery>,
    /// The move lists of the current node and its ancestors, end to end.
    pub move_stack: Vec<ScoredMove<B::Bits>>,
    pub gain_history: GainHistory,
    pub correction_history: B::IfWide<CorrectionHistory>,
}

/// The parts of a `Searcher` that its thread keeps for the next search. The histories are not among them: they
/// describe the root's local fights, and those of earlier searches weaken play on wide boards.
struct Caches<B: Board> {
    solver: EndgameSolver<B>,
    eval_cache: EvaluationCache,
}

impl<'a, B: Board> Searcher<'a, B> {
    /// Takes over the caches in `store` if they fit the board, and else starts with empty ones.
    pub fn new(
        board: &B,
        evaluator: &'a Evaluator<'a>,
        tuning: Tuning,
        table: &'a TranspositionTable,
        time_manager: &'a TimeManager,
        busy: Option<&'a BusyTable>,
        store: &mut CacheStore,
    ) -> Self {
        let caches = store
            .take(board.shape().size)
            .unwrap_or_else(|| Caches { solver: EndgameSolver::new(board), eval_cache: EvaluationCache::new() });
        let Caches { mut solver, eval_cache } = caches;
        solver.nodes = 0;
        Searcher {
            board: board.clone(),
            evaluator,
            table,
            time_manager,
            busy,
            solver,
            eval_cache,
            tuning,
            selectivity: Selectivity::MIDGAME,
            selective_cutoffs: 0,
            nodes: 0,
            poll_interval: *NODES_PER_POLL.start(),
            abort: None,
            path: Vec::new(),
            move_stack: Vec::with_capacity(128),
            gain_history: GainHistory::new(),
            correction_history: Default::default(),
        }
    }

    /// Leaves the caches in `store`, for this thread's next search.
    pub fn keep_caches(self, store: &mut CacheStore) {
        let Searcher { board, solver, eval_cache, .. } = self;
        store.keep(board.shape().size, Caches { solver, eval_cache });
    }

    /// The highest possible score: that of a wipe-out, where one side has all the discs.
    #[inline(always)]
    pub fn max_score(&self) -> i32 {
        self.board.shape().area * DISC
    }

    /// Polls if enough nodes have been searched since the last time, and tells whether `abort` is set.
    #[inline(always)]
    pub fn must_abort(&mut self) -> bool {
        if self.nodes + self.solver.nodes >= self.poll_interval {
            self.poll();
        }
        self.abort.is_some()
    }

    /// Reports the nodes to the time manager, and sets `abort` if the search must end or if another thread has finished
    /// a node on `path`.
    pub fn poll(&mut self) {
        self.poll_interval = (self.poll_interval + self.poll_interval / 16).min(*NODES_PER_POLL.end());
        if self.time_manager.poll(std::mem::take(&mut self.nodes) + std::mem::take(&mut self.solver.nodes)) {
            self.abort = Some(Abort::Stopped);
        } else if self.abort.is_none() {
            let resolved =
                |(index, query): (usize, &NodeQuery)| Some(Abort::Resolved(index, query.answer(self.table)?));
            self.abort = self.path.iter().enumerate().find_map(resolved);
        }
    }

    /// Returns the score of a transposition table cut-off, and counts it in `selective_cutoffs` if it is inexact.
    #[inline(always)]
    pub fn use_cutoff(&mut self, cutoff: TableCutoff) -> i32 {
        self.selective_cutoffs += u64::from(cutoff.is_selective);
        cutoff.score
    }
}
