//! The root of the MCTS: iterations, MultiPV, the helper threads, and when to stop.

use std::sync::{Arc, Mutex};

use super::graph::NodeRef;
use super::node::GraphNode;
use super::result::NodeResult;
use super::searcher::{Searcher, TurnState};
use super::select::SelectionMode;
use super::task::{Purpose, SearchTask};
use crate::base::{Colour, splitmix64};
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::eval::Evaluation;
use crate::connect6::position::Position;
use crate::connect6::proof::{Proof, Recalled};
use crate::connect6::threat_search::ThreatLimits;
use crate::connect6::{draw, greedy};
use crate::search::{Certainty, HashKey, Line, Report, Score, SearchContext, TimeManager};

/// The number of root visits that is reported as depth 1. Each further depth takes four times as many.
const DEPTH_1_VISITS: u32 = 16;
const MAX_DEPTH: u32 = 14;
/// The node budget of the threat-space search that precedes the MCTS: `[in play, in analysis or solve]`.
const ROOT_THREAT_NODES: [u64; 2] = [40, 2000];

/// Searches `position`. Returns the report, and the result of its first line unless the position needed no search.
pub fn run(position: &Position, task: SearchTask<'_>, context: &mut SearchContext<'_>) -> (Report, Option<NodeResult>) {
    let (side, stones) = (position.side(), position.stones_left());
    let mut board = Board::new(position);
    if let Some(mut lines) = immediate_result(&mut board, side, stones, task, context.random) {
        lines.truncate(task.lines());
        let report = Report { lines, nodes: 1, elapsed: context.time_manager.elapsed() };
        (context.progress)(&report);
        return (report, None);
    }
    let (time_manager, cpu, excluded) =
        (context.time_manager, context.settings.cpu, &Mutex::new(task.excluded.to_vec()));
    let new_root = || RootSearch {
        searcher: task.searcher(board.clone(), time_manager, cpu),
        task,
        side,
        stones,
        symmetries: if task.purpose == Purpose::Proof { position.symmetries() } else { 0 },
        excluded,
        visits: 0,
        shortest: None,
    };
    let (report, result) = context.workers.run(
        task.threads,
        time_manager,
        |_| new_root().run_helper(),
        |_, wake_helpers| {
            wake_helpers();
            new_root().run_main(time_manager, context.progress)
        },
    );
    (context.progress)(&report);
    (report, result)
}

/// The lines of a position that needs no search: an immediate six, unblockable threats, a proven draw or an empty
/// board.
fn immediate_result(
    board: &mut Board,
    side: Colour,
    stones: usize,
    task: SearchTask<'_>,
    random: &mut fastrand::Rng,
) -> Option<Vec<Line>> {
    let exact = |turns: &[Pair], score| Line { certainty: Certainty::Exact, ..estimated_line(turns, score, 1) };
    if board.winning_turn(side, stones).is_some() {
        let mut sixes: Vec<Pair> = board.threats(side).filter(|gaps| gaps.len() <= stones).collect();
        sixes.sort_unstable_by_key(|&gaps| (gaps.len(), gaps));
        sixes.dedup();
        // A six ends the game at once, so drop a two-stone turn if one of its stones makes six alone.
        let ends_early = |gaps: Pair| gaps.len() == 2 && gaps.cells().any(|gap| sixes.contains(&Pair::single(gap)));
        Some(sixes.iter().filter(|&&gaps| !ends_early(gaps)).map(|&gaps| exact(&[gaps], Score::WinIn(1))).collect())
    } else if board.threat_count(side.opponent()) > stones {
        let turn = greedy::turn(board, side, stones, random);
        board.place_turn(turn, side);
        let turns: Vec<Pair> = std::iter::once(turn).chain(board.winning_turn(side.opponent(), 2)).collect();
        Some(vec![exact(&turns, Score::LossIn(1))])
    } else if task.lines() > 1 {
        None
    } else if let Some(turn) = draw::drawing_turn(board, side, stones, random) {
        Some(vec![exact(&[turn], Score::Points(0))])
    } else {
        let turn = board.stones().is_empty().then(|| greedy::turn(board, side, stones, random))?;
        Some(vec![estimated_line(&[turn], Score::Points(0), 1)])
    }
}

/// A line with `turns` as its principal variation, and an unproven score.
pub fn estimated_line(turns: &[Pair], score: Score, depth: u32) -> Line {
    let moves = turns.iter().flat_map(|turn| turn.moves()).collect();
    Line { moves, turn_length: turns[0].len(), score, certainty: Certainty::Estimate, depth }
}

/// One thread's state at the root.
pub(super) struct RootSearch<'a> {
    pub searcher: Searcher<'a>,
    pub task: SearchTask<'a>,
    pub side: Colour,
    pub stones: usize,
    symmetries: u8,
    /// The turns excluded from the MultiPV line that the main thread is searching. The helper threads read it, so that
    /// they work on the same line.
    excluded: &'a Mutex<Vec<Pair>>,
    visits: u32,
    /// The shortest win found outside the graph, whose nodes keep the first proof that they get.
    shortest: Option<Arc<Proof>>,
}

/// One MultiPV line. `node` is the root position with the turns of all better lines excluded, and `turn` is the best
/// turn that remains.
pub(super) struct RootLine<'a> {
    pub node: NodeRef<'a>,
    pub turn: Pair,
    pub depth: u32,
}

impl<'a> Searcher<'a> {
    /// Finds or adds the root node. Each set of excluded turns has a node of its own, under a salted key.
    pub(super) fn root(&mut self, state: TurnState<'_>) -> NodeRef<'a> {
        let salt = state.excluded.iter().fold(0, |salt, turn| salt ^ splitmix64(!turn.to_bits()));
        let HashKey(first, second) = self.node_key(state.side, state.stones);
        let key = HashKey(first ^ salt, second ^ salt);
        self.graph.find(key).unwrap_or_else(|| {
            let threats = self.board.threat_count(state.side.opponent());
            let evaluation = (threats < 2).then(|| match state.stones {
                2 => self.evaluator.evaluate(&self.board, state.side),
                _ => Evaluation::default(),
            });
            let estimate = evaluation.map(|evaluation| self.estimate(evaluation, [true; 2], threats));
            self.expand(key, state, estimate, threats)
        })
    }
}

impl<'a> RootSearch<'a> {
    fn state<'s>(&self, excluded: &'s [Pair]) -> TurnState<'s> {
        TurnState {
            side: self.side,
            stones: self.stones,
            block: None,
            excluded,
            shard: self.task.shard,
            symmetries: self.symmetries,
        }
    }

    /// Makes `visits` visits, unless the node is proven or the search stops first. Returns whether it is still
    /// unproven.
    fn run_visits(&mut self, node: &GraphNode, excluded: &[Pair], visits: u32) -> bool {
        let (tuning, state, mut found) = (self.task.tuning, self.state(excluded), node.result());
        // In analysis, half of the first 4096 visits aim at a proof, so that it finds the wins that `solve` finds
        // quickly.
        let is_early = matches!(self.task.purpose, Purpose::Analysis(_)) && excluded.is_empty() && self.visits < 4096;
        let share = if is_early { 50 } else { tuning.proof_visit_percent };
        for _ in 0..visits {
            let NodeResult::Open(estimate) = found else { return false };
            self.visits = self.visits.wrapping_add(1);
            // Multiplying by 61, which is coprime to 100, permutes 0..100. So `share` of every 100 visits aim at a
            // proof, and they are spread out rather than consecutive.
            let is_proving = (self.visits % 100 * 61 % 100) < share as u32;
            let proof_mode = if estimate.value > -0.5 { SelectionMode::Attack } else { SelectionMode::Defence };
            found = self.searcher.visit_node(node, state, if is_proving { proof_mode } else { SelectionMode::Value });
            self.searcher.counter.tick();
            if self.task.max_proof_bytes.is_some_and(|bytes| self.task.tables.proofs.bytes() > bytes) {
                self.searcher.counter.end_search();
            }
            if self.searcher.counter.is_stopped() {
                break;
            }
        }
        matches!(found, NodeResult::Open(_))
    }

    fn run_helper(mut self) {
        while !self.searcher.counter.is_stopped() {
            let excluded = self.excluded.lock().map(|excluded| excluded.clone()).unwrap_or_default();
            let node = self.searcher.root(self.state(&excluded));
            if !self.run_visits(&node, &excluded, 32) {
                self.searcher.counter.poll();
                std::thread::yield_now();
            }
        }
    }

    fn run_main(
        mut self,
        time_manager: &TimeManager,
        progress: &mut dyn FnMut(&Report),
    ) -> (Report, Option<NodeResult>) {
        let is_play = self.task.purpose == Purpose::Play;
        let last_depth = time_manager.limits().depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let first = self.searcher.root(self.state(self.task.excluded));
        self.recall_win(&first);
        self.seek_shorter_win(&first, ROOT_THREAT_NODES[usize::from(!is_play)]);
        let (mut lines, mut visits, mut reported) = (Vec::new(), DEPTH_1_VISITS / 2, 0);
        loop {
            let before = lines.first().map(|line: &RootLine<'_>| line.turn);
            lines = self.iterate(visits, lines);
            if lines.is_empty() {
                return (Report::default(), Some(first.result()));
            }
            let depth = ((visits / DEPTH_1_VISITS).max(1).ilog2() + u32::from(visits >= DEPTH_1_VISITS) * 2) / 2;
            lines.iter_mut().for_each(|line| line.depth = line.depth.max(depth).max(1));
            let is_proven = lines.iter().all(|line| line.node.proven().is_some());
            let is_forced = is_play && first.is_forced();
            // Allow more time if the best turn has changed. Even a stable turn gets a factor over 1: `allows_iteration`
            // assumes that an iteration doubles the time, but here it adds at most a quarter.
            let instability = if before == Some(lines[0].turn) { 1.1 } else { 2.2 };
            if is_proven
                || is_forced
                || depth >= last_depth
                || self.searcher.counter.is_stopped()
                || !time_manager.allows_iteration(instability)
            {
                break;
            } else if visits >= 2 * reported {
                progress(&self.report(&lines, time_manager));
                reported = visits;
            }
            visits += 1 << (visits.ilog2() - 2);
        }
        if matches!(first.proven(), Some(NodeResult::Won(_))) {
            self.seek_shorter_win(&first, 500 + self.searcher.counter.nodes() / 32);
        }
        (self.report(&lines, time_manager), Some(self.first_result(&first)))
    }

    /// The result of `first`, the node of the first MultiPV line, with the shortest win known.
    pub(super) fn first_result(&self, first: &GraphNode) -> NodeResult {
        match (first.result(), &self.shortest) {
            (NodeResult::Won(proof), Some(other)) if proof.turns <= other.turns => NodeResult::Won(proof),
            (result, shortest) => shortest.clone().map_or(result, NodeResult::Won),
        }
    }

    fn set_win(&mut self, first: &GraphNode, proof: Arc<Proof>) {
        first.set_proven(&mut first.lock(), NodeResult::Won(proof.clone()));
        self.shortest = self.shortest.take().into_iter().chain([proof]).min_by_key(|proof| proof.turns);
    }

    /// Takes over a win from an earlier search: the next step of a reported proof, or a proof in the table.
    fn recall_win(&mut self, first: &GraphNode) {
        if !self.task.excluded.is_empty() {
            return;
        }
        if let Some(proof) = self.task.replays.find(&self.searcher.board, self.side).filter(|_| self.stones == 2) {
            self.set_win(first, proof);
        }
        if let Recalled::Win(proof) = self.searcher.recall(self.state(&[])) {
            self.set_win(first, proof);
        }
    }

    /// One iteration: brings each MultiPV line up to `visits` visits. After a stop, the lines not reached are taken
    /// from `earlier`.
    fn iterate(&mut self, visits: u32, earlier: Vec<RootLine<'a>>) -> Vec<RootLine<'a>> {
        let (mut lines, mut excluded) = (Vec::new(), self.task.excluded.to_vec());
        while lines.len() < self.task.lines() && (lines.is_empty() || !self.searcher.counter.is_stopped()) {
            self.excluded.lock().map(|mut shared| shared.clone_from(&excluded)).ok();
            let node = self.searcher.root(self.state(&excluded));
            while node.visits() < visits {
                if !self.run_visits(&node, &excluded, 1) || self.searcher.counter.is_stopped() {
                    break;
                }
            }
            let Some(turn) = self.best_turn(&node, &excluded, lines.is_empty()) else { break };
            excluded.push(turn);
            lines.push(RootLine { node, turn, depth: 0 });
        }
        if self.searcher.counter.is_stopped() {
            lines.extend(earlier.into_iter().filter(|line| !excluded.contains(&line.turn)));
            lines.truncate(self.task.lines());
        }
        lines
    }

    /// The turn to play from a root node. `None` if every turn that is not excluded loses at once.
    fn best_turn(&mut self, node: &GraphNode, excluded: &[Pair], is_first: bool) -> Option<Pair> {
        loop {
            match if is_first { self.first_result(node) } else { node.result() } {
                NodeResult::Won(proof) => return Some(proof.turn),
                NodeResult::Lost(loss) if self.task.purpose == Purpose::Play => return loss.toughest,
                NodeResult::Lost(loss) => return loss.slowest,
                NodeResult::Open(_) | NodeResult::Drawn => {}
            }
            if let Some(turn) = node.best_turn(&self.task.tuning) {
                return Some(turn);
            }
            let blocks = self.searcher.board.blocks(self.side.opponent());
            self.searcher.select_edge(node, self.state(excluded), blocks.as_ref(), SelectionMode::Value);
        }
    }

    /// Runs the threat-space search at the root, within `nodes` nodes, and repeats it as long as it finds a shorter
    /// win. That search cannot leave turns out.
    fn seek_shorter_win(&mut self, first: &GraphNode, nodes: u64) {
        if !self.task.excluded.is_empty() {
            return;
        }
        let (state, node_limit) = (self.state(&[]), self.searcher.counter.nodes() + nodes);
        loop {
            let turns = match self.first_result(first) {
                NodeResult::Won(proof) => proof.turns - 1,
                NodeResult::Open(_) => u8::MAX,
                NodeResult::Lost(_) | NodeResult::Drawn => return,
            };
            let left = node_limit.saturating_sub(self.searcher.counter.nodes());
            let mut threat_search = self.searcher.threat_search(state.side, left).strict();
            let presets = [ThreatLimits::QUICK, ThreatLimits::CAREFUL, ThreatLimits::THOROUGH];
            let prove = |limits: ThreatLimits| {
                threat_search.prove(state.stones, ThreatLimits { turns: turns.min(limits.turns), ..limits }, None)
            };
            let Some(proof) = presets.into_iter().find_map(prove) else { return };
            self.set_win(first, proof);
        }
    }
}
