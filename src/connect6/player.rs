//! The Connect6 player: picks between the weaker levels and the search.

use super::board::Board;
use super::cell::Pair;
use super::eval::Evaluator;
use super::eval::pattern::PatternTable;
use super::eval::weights::{WEIGHTS, Weights};
use super::levels::{self, Strategy};
use super::mcts::{self, Graph, NodeResult, ProofReplays, Purpose, SearchTask, TurnStats, estimated_line};
use super::position::Position;
use super::proof::{ForcedWin, ProofTable};
use super::threat_search::ThreatTables;
use super::tuning::Tuning;
use crate::base::datafile::{DataError, Frame};
use crate::base::{Outcome, Point};
use crate::search::{Level, Report, Score, SearchContext};
use crate::simd::CpuPath;

/// The graph and the proofs share what the transposition table leaves of `hash`, plus `min(hash, EXTRA_MIB)` MiB.
const EXTRA_MIB: usize = 48;

/// What is kept from one search to the next.
struct SearchMemory {
    hash_mib: usize,
    graph: Graph,
    proofs: ProofTable,
    replays: ProofReplays,
}

impl SearchMemory {
    fn new(hash_mib: usize, may_forget: bool) -> SearchMemory {
        let bytes =
            (hash_mib - hash_mib / Player::TABLE_DIVISOR + hash_mib.clamp(1, EXTRA_MIB)).saturating_mul(1 << 20);
        let (graph, proofs) = (Graph::new(bytes / 2), ProofTable::new(bytes / 5 * 2, may_forget));
        SearchMemory { hash_mib, graph, proofs, replays: ProofReplays::default() }
    }
}

#[derive(Default)]
pub struct Player {
    /// Weights loaded from a file. `None` stands for the built-in ones.
    weights: Option<Box<Weights>>,
    pub tuning: Tuning,
    /// `None` until the first search.
    memory: Option<SearchMemory>,
}

impl Player {
    /// The transposition table takes at most `hash` over this. It holds only the threat-space search's failures, which
    /// are soon of no more use.
    pub const TABLE_DIVISOR: usize = 8;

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

    /// The network's value of each position for its side to move, or the result of a finished game. The positions must
    /// be of one size, since the accumulators are updated from one to the next.
    pub fn static_scores(&self, positions: &[Position], cpu: CpuPath) -> Vec<Score> {
        let mut evaluator = Evaluator::new(self.weights(), cpu);
        positions.iter().map(|position| static_score(&mut evaluator, position)).collect()
    }

    /// For each position, the network's probability for each empty cell, the likeliest first. A finished game has none.
    /// The positions must be of one size.
    pub fn policies(&self, positions: &[Position], cpu: CpuPath) -> Vec<Vec<(Point, f64)>> {
        let mut evaluator = Evaluator::new(self.weights(), cpu);
        let policy = |position: &Position| match position.stones_left() {
            0 => Vec::new(),
            stones => {
                let policy = evaluator.policy(&Board::new(position), position.side(), stones);
                policy.into_iter().map(|(cell, probability)| (cell.point(), probability)).collect()
            }
        };
        positions.iter().map(policy).collect()
    }

    /// Forgets all searches.
    pub fn clear(&mut self) {
        self.memory = None;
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
        mcts::run(position, task, context).0
    }

    /// The visits and points of the turns that earlier searches tried in `position`, most visited first.
    pub fn ranking(&self, position: &Position) -> Vec<TurnStats> {
        self.memory.as_ref().map(|memory| mcts::ranking(&memory.graph, position, &self.tuning)).unwrap_or_default()
    }

    pub fn analyze(&mut self, position: &Position, lines: usize, context: &mut SearchContext<'_>) -> Report {
        mcts::run(position, self.task(Purpose::Analysis(lines), context), context).0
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
        mcts::run(position, SearchTask { excluded: &excluded, ..self.task(Purpose::Analysis(1), context) }, context).0
    }

    /// Searches for a proof. Returns the report, and the win of either side if one was proven.
    pub fn solve(&mut self, position: &Position, context: &mut SearchContext<'_>) -> (Report, Option<ForcedWin>) {
        // Make room for the whole proof, unless this search goes on with an earlier one.
        let is_new = |memory: &SearchMemory| {
            memory
                .graph
                .find(Purpose::Proof.salted(Board::new(position).key(position.side(), position.stones_left())))
                .is_none()
        };
        self.memory.take_if(|memory| memory.proofs.bytes() > memory.proofs.budget() / 2 && is_new(memory));
        let (report, result) = mcts::run(position, self.task(Purpose::Proof, context), context);
        let win = forced_win(position, &report, result);
        (report, win)
    }

    /// Forgets all searches, and makes the next one keep every proof whole.
    #[cfg(feature = "cli")]
    pub(super) fn start_slice(&mut self, hash_mib: usize) {
        self.clear();
        self.memory = Some(SearchMemory::new(hash_mib, false));
    }

    /// Training targets from the last `solve` of `position`.
    #[cfg(feature = "cli")]
    pub fn samples(&self, position: &Position) -> Vec<mcts::ProofSample> {
        self.memory
            .as_ref()
            .map(|memory| mcts::harvest(&memory.graph, position, &Tuning::FOR_PROOF))
            .unwrap_or_default()
    }

    pub(super) fn task<'a, 'c: 'a>(&'a mut self, purpose: Purpose, context: &SearchContext<'c>) -> SearchTask<'a> {
        let hash_mib = context.settings.hash_mib;
        self.memory.take_if(|memory| memory.hash_mib != hash_mib);
        let SearchMemory { graph, proofs, replays, .. } =
            self.memory.get_or_insert_with(|| SearchMemory::new(hash_mib, true));
        graph.next_search();
        let built_in = || if purpose == Purpose::Proof { Weights::prover() } else { Weights::built_in() };
        SearchTask {
            weights: self.weights.as_deref().unwrap_or_else(built_in),
            graph,
            tables: ThreatTables { failures: context.table, proofs },
            replays,
            tuning: if purpose == Purpose::Proof { Tuning::FOR_PROOF } else { self.tuning },
            purpose,
            excluded: &[],
            shard: None,
            max_proof_bytes: None,
            threads: context.settings.threads,
            nodes: u64::MAX,
        }
    }
}

/// The win of either side, from what `mcts::run` has returned.
pub(super) fn forced_win(position: &Position, report: &Report, result: Option<NodeResult>) -> Option<ForcedWin> {
    match (report.best()?.score, result) {
        (Score::WinIn(_), Some(NodeResult::Won(proof))) => Some(ForcedWin::of_mover(position, Some(proof))),
        (Score::WinIn(_), _) => Some(ForcedWin::of_mover(position, None)),
        (Score::LossIn(_), Some(NodeResult::Lost(loss))) => Some(ForcedWin::of_opponent(position, &loss.branches)),
        (Score::LossIn(_), _) => Some(ForcedWin::of_opponent(position, &[])),
        _ => None,
    }
}

fn static_score(evaluator: &mut Evaluator<'_>, position: &Position) -> Score {
    let (board, side, stones) = (&mut Board::new(position), position.side(), position.stones_left());
    match position.outcome() {
        Some(Outcome::Win(winner)) if winner == side => Score::WinIn(0),
        Some(Outcome::Win(_)) => Score::LossIn(0),
        Some(Outcome::Draw) => Score::Points(0),
        None if board.winning_turn(side, stones).is_some() => Score::WinIn(1),
        None if stones == 2 => Score::Points(evaluator.value(board, side)),
        // The network values only positions at the start of a turn, so finish this turn with the policy's best stone.
        None => {
            let (_, stone) = evaluator.rank(board, side, 1, &board.candidate_cells(side), 1).items[0];
            board.place(stone, side);
            Score::Points(-evaluator.value(board, side.opponent()))
        }
    }
}
