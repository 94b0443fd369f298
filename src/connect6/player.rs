//! The Connect6 player: picks between the weaker levels and the search.

use super::board::Board;
use super::cell::Pair;
use super::eval::Evaluator;
use super::eval::pattern::PatternTable;
use super::eval::weights::{WEIGHTS, Weights};
use super::levels::{self, Strategy};
use super::mcts::{self, Graph, ProofError, ProofReplays, ProofStone, Purpose, SearchTask, TurnStats, estimated_line};
use super::position::Position;
use super::threat_search::{KillerMoves, ThreatTables};
use super::tuning::Tuning;
use crate::base::datafile::{DataError, Frame};
use crate::base::{Colour, Point};
use crate::search::{Level, Report, Score, SearchContext};
use crate::simd::CpuPath;

/// The search graph gets the half of `hash` that the transposition table leaves, plus `min(hash, EXTRA_MIB)` MiB.
const EXTRA_MIB: usize = 48;

#[derive(Default)]
pub struct Player {
    /// Weights loaded from a file. `None` stands for the built-in ones.
    weights: Option<Box<Weights>>,
    pub tuning: Tuning,
    /// The state that is kept from one search to the next. `None` until the first search.
    search_state: Option<(Graph, KillerMoves, ProofReplays)>,
}

impl Player {
    pub fn load(&mut self, frame: Frame) -> Result<(), DataError> {
        if !frame.is(WEIGHTS) {
            return Err(frame.wrong_kind("weights or a book"));
        }
        self.weights = Some(Box::new(Weights::read(frame)?));
        Ok(())
    }

    /// Unpacks the weights and builds the pattern table now, so that the first search does not spend its time on that.
    pub fn prepare(&self) {
        PatternTable::get();
        self.weights();
    }

    fn weights(&self) -> &Weights {
        self.weights.as_deref().unwrap_or_else(|| Weights::built_in())
    }

    /// The network's value of an unfinished position, for the side to move.
    pub fn static_score(&self, position: &Position, cpu: CpuPath) -> Score {
        let (board, side, stones) = (&mut Board::new(position), position.side(), position.stones_left());
        let mut evaluator = Evaluator::new(self.weights(), cpu);
        if board.winning_turn(side, stones).is_some() {
            return Score::WinIn(1);
        } else if stones == 2 {
            return Score::Points(evaluator.value(board, side));
        }
        // The network values only positions at the start of a turn, so finish this turn with the policy's best stone.
        let (_, stone) = evaluator.rank(board, side, 1, &board.candidate_cells(side), 1).items[0];
        board.place(stone, side);
        Score::Points(-evaluator.value(board, side.opponent()))
    }

    /// The network's probability for each empty cell of an unfinished position, the likeliest first.
    pub fn policy(&self, position: &Position, cpu: CpuPath) -> Vec<(Point, f64)> {
        let mut evaluator = Evaluator::new(self.weights(), cpu);
        let policy = evaluator.policy(&Board::new(position), position.side(), position.stones_left());
        policy.into_iter().map(|(cell, probability)| (cell.point(), probability)).collect()
    }

    /// Forgets all searches.
    pub fn clear(&mut self) {
        self.search_state = None;
    }

    /// Whether `level` finds its turn by a search here, and so may take one from a book instead.
    pub fn searches(level: Level, position: &Position) -> bool {
        matches!(Strategy::of(level, position), Strategy::Search { .. })
    }

    pub fn choose(&mut self, position: &Position, context: &mut SearchContext<'_>) -> Report {
        let settings = context.settings;
        let nodes = match Strategy::of(settings.level, position) {
            Strategy::Search { nodes } => nodes,
            Strategy::Instant(heuristic) => {
                let weights = self.weights.as_deref();
                let (turn, points) = levels::instant_turn(position, heuristic, weights, settings.cpu, context.random);
                let lines = vec![estimated_line(&[turn], Score::Points(points), 1)];
                return Report { lines, nodes: 1, elapsed: context.time_manager.elapsed() };
            }
        };
        // Graded levels search on one thread: their node limit is per thread, so more would make them stronger.
        let threads = if settings.level == Level::Max { settings.threads } else { 1 };
        let task = SearchTask { nodes, threads, ..self.task(Purpose::Play, context) };
        mcts::run(position, task, context)
    }

    /// The visits and points of the turns that earlier searches tried in `position`, most visited first.
    pub fn ranking(&self, position: &Position) -> Vec<TurnStats> {
        self.search_state.as_ref().map(|(graph, ..)| mcts::ranking(graph, position, &self.tuning)).unwrap_or_default()
    }

    pub fn analyze(&mut self, position: &Position, lines: usize, context: &mut SearchContext<'_>) -> Report {
        mcts::run(position, self.task(Purpose::Analysis(lines), context), context)
    }

    /// Scores the best of the turns that are not `excluded`. There is no line if all of those lose at once, and a
    /// position that needs no search may give an excluded turn.
    pub fn best_other(
        &mut self,
        position: &Position,
        excluded: impl Iterator<Item = [Point; 2]>,
        context: &mut SearchContext<'_>,
    ) -> Report {
        let excluded: Vec<Pair> = excluded.map(|[one, other]| Pair::new(one.into(), other.into())).collect();
        mcts::run(position, SearchTask { excluded: &excluded, ..self.task(Purpose::Analysis(1), context) }, context)
    }

    pub fn solve(&mut self, position: &Position, context: &mut SearchContext<'_>) -> Report {
        mcts::run(position, self.task(Purpose::Proof, context), context)
    }

    /// Forgets the wins that earlier searches saved for reuse, so that the next search builds a proof of its own.
    pub fn forget_proof_replays(&mut self) {
        self.search_state.iter_mut().for_each(|(.., replays)| *replays = ProofReplays::default());
    }

    /// The proof tree of `claim`: a winner, and the most turns that it needs. The last search must have built the proof
    /// rather than reused an earlier search's win, so call `forget_proof_replays` before that search.
    pub fn proof(
        &mut self,
        position: &Position,
        claim: (Colour, u8),
        context: &SearchContext<'_>,
    ) -> Result<Vec<ProofStone>, ProofError> {
        mcts::proof_tree(position, claim, self.task(Purpose::Proof, context), context)
    }

    fn task<'a, 'c: 'a>(&'a mut self, purpose: Purpose, context: &SearchContext<'c>) -> SearchTask<'a> {
        let ((graph, killers, replays), hash) = (self.search_state.get_or_insert_default(), context.settings.hash_mib);
        graph.next_search(hash / 2 + hash.clamp(1, EXTRA_MIB));
        SearchTask {
            weights: self.weights.as_deref().unwrap_or_else(|| Weights::built_in()),
            graph,
            tables: ThreatTables { table: context.table, killers },
            replays,
            tuning: if purpose == Purpose::Proof { Tuning::FOR_PROOF } else { self.tuning },
            purpose,
            excluded: &[],
            threads: context.settings.threads,
            nodes: u64::MAX,
        }
    }
}
