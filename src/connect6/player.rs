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
use crate::base::{Colour, Outcome, Point};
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
