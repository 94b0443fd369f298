//! Shares out the visits from the root, among lines, aims and threads, and ends the search.

use std::sync::{Arc, Mutex};

use super::graph::{Graph, Handle};
use super::node::{Finding, Node, Victory};
use super::report::plain_line;
use super::select::Aim;
use super::siege::{Siege, Sieges};
use super::{Searcher, Spot};
use crate::base::Colour;
use crate::connect6::board::{Board, mix};
use crate::connect6::cell::Pair;
use crate::connect6::eval::{Evaluator, weights::Weights};
use crate::connect6::meter::Meter;
use crate::connect6::proof::{Effort, Memory, Zone};
use crate::connect6::{Position, Tuning, draw, greedy};
use crate::search::{Certainty, Context, Key, Line, Report, Score, TimeManager, with_helpers};

/// A depth of 1 stands for so many visits, and each further turn for four times as many.
const FIRST_VISITS: u32 = 16;
const MAX_DEPTH: u32 = 14;
/// The threat search's nodes at the root before anything else, when playing and when not.
const FIRST_NODES: [u64; 2] = [40, 2000];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only the turn matters, so that a forced one can come at once.
    Play,
    /// So many lines.
    Analysis(usize),
    /// Only a proof matters.
    Proof,
}

/// What a search is to find, and with what.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub weights: &'a Weights,
    pub graph: &'a Graph,
    pub memory: Memory<'a>,
    pub sieges: &'a Sieges,
    pub tuning: Tuning,
    pub purpose: Purpose,
    pub threads: usize,
    /// A limit besides the time manager's.
    pub nodes: u64,
}

impl<'a> Task<'a> {
    fn lines(&self) -> usize {
        if let Purpose::Analysis(lines) = self.purpose { lines } else { 1 }
    }

    pub(super) fn searcher(
        self,
        board: Board,
        time_manager: &'a TimeManager,
        cpu: crate::simd::CpuPath,
    ) -> Searcher<'a> {
        let Task { graph, memory, tuning, .. } = self;
        Searcher {
            board,
            evaluator: Evaluator::new(self.weights, cpu),
            meter: Meter::new(time_manager, self.nodes),
            graph,
            memory,
            tuning,
        }
    }
}

pub fn run(position: &Position, task: Task<'_>, context: &mut Context<'_>) -> Report {
    let (side, stones) = (position.side(), position.stones_left());
    let mut board = Board::new(position);
    if let Some(mut lines) = settled(&mut board, side, stones, task, context.random) {
        lines.truncate(task.lines());
        let report = Report { lines, nodes: 1, elapsed: context.time_manager.elapsed() };
        (context.progress)(&report);
        return report;
    }
    let (time_manager, cpu, excluded) = (context.time_manager, context.settings.cpu, &Mutex::new(Vec::new()));
    let new_root = || Root {
        searcher: task.searcher(board.clone(), time_manager, cpu),
        task,
        side,
        stones,
        excluded,
        visits: 0,
        inherited: None,
    };
    let report = with_helpers(task.threads, time_manager, |_| new_root().help(), || new_root().lead(context));
    (context.progress)(&report);
    report
}

/// The answer where there is nothing to search: a six, a loss at once, a dead draw or an empty board.
fn settled(
    board: &mut Board,
    side: Colour,
    stones: usize,
    task: Task<'_>,
    random: &mut fastrand::Rng,
) -> Option<Vec<Line>> {
    let exact = |turns: &[Pair], score| Line { certainty: Certainty::Exact, ..plain_line(turns, score, 1) };
    if board.winning_turn(side, stones).is_some() {
        let mut sixes: Vec<Pair> = board.threats(side).filter(|gaps| gaps.len() <= stones).collect();
        sixes.sort_unstable_by_key(|&gaps| (gaps.len(), gaps));
        sixes.dedup();
        // No stone may follow a six.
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
        Some(vec![plain_line(&[turn], Score::Points(0), 1)])
    }
}

pub(super) struct Root<'a> {
    pub searcher: Searcher<'a>,
    pub task: Task<'a>,
    pub side: Colour,
    pub stones: usize,
    /// The turns above the line that all threads are working on.
    excluded: &'a Mutex<Vec<Pair>>,
    visits: u32,
    /// A win that follows from the proof of an earlier turn, and that proof after it.
    pub inherited: Option<(Arc<Victory>, Siege)>,
}

/// One of the lines that are wanted: the root without the turns of those above it.
pub(super) struct Rank {
    pub node: Handle,
    pub turn: Pair,
    pub depth: u32,
}

impl Searcher<'_> {
    pub(super) fn root(&mut self, spot: Spot<'_>) -> Handle {
        let salt = spot.excluded.iter().fold(0, |salt, turn| salt ^ mix(!turn.to_bits()));
        let Key(first, second) = self.board.key(spot.side, spot.stones);
        let key = Key(first ^ salt, second ^ salt);
        self.graph.find(key).unwrap_or_else(|| {
            let blocks = self.board.blocks(spot.side.opponent());
            let threats = blocks.as_ref().map_or(0, |blocks| blocks.stones_needed());
            let points =
                (threats < 2).then(|| if spot.stones == 2 { self.evaluator.value(&self.board, spot.side) } else { 0 });
            let estimate = points.map(|points| self.estimate(points, [true; 2], threats));
            let node = self.open(spot, estimate, blocks.as_ref());
            self.graph.add(key, node)
        })
    }
}

impl Root<'_> {
    fn spot<'s>(&self, excluded: &'s [Pair]) -> Spot<'s> {
        Spot { side: self.side, stones: self.stones, block: None, excluded }
    }

    /// Makes so many visits, unless the node is settled or the search stops first. Tells if it is open.
    fn work(&mut self, node: &Handle, excluded: &[Pair], visits: u32) -> bool {
        let (tuning, spot, mut found) = (self.task.tuning, self.spot(excluded), node.lock().finding());
        // Analysis must not hide a win that `solve` finds at once.
        let is_early = matches!(self.task.purpose, Purpose::Analysis(_)) && excluded.is_empty() && self.visits < 4096;
        let share = if is_early { 50 } else { tuning.proving };
        for _ in 0..visits {
            let Finding::Open(estimate) = found else { return false };
            self.visits = self.visits.wrapping_add(1);
            let is_proving = (self.visits % 100 * 61 % 100) < share as u32;
            let proving = if estimate.value > -0.5 { Aim::Attack } else { Aim::Defence };
            found = self.searcher.visit(node, spot, if is_proving { proving } else { Aim::Value });
            self.searcher.meter.tick();
            if self.searcher.meter.is_stopped() {
                break;
            }
        }
        matches!(found, Finding::Open(_))
    }

    fn help(mut self) {
        while !self.searcher.meter.is_stopped() {
            let excluded = self.excluded.lock().map(|excluded| excluded.clone()).unwrap_or_default();
            let node = self.searcher.root(self.spot(&excluded));
            if !self.work(&node, &excluded, 32) {
                self.searcher.meter.poll();
                std::thread::yield_now();
            }
        }
    }

    fn lead(mut self, context: &mut Context<'_>) -> Report {
        let (time_manager, is_play) = (context.time_manager, self.task.purpose == Purpose::Play);
        let last_depth = time_manager.limits().depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let first = self.first();
        self.seek_shorter_win(&first, FIRST_NODES[usize::from(!is_play)]);
        let (mut ranks, mut visits, mut reported) = (Vec::new(), FIRST_VISITS / 2, 0);
        loop {
            let before = ranks.first().map(|rank: &Rank| rank.turn);
            ranks = self.round(&first, visits, ranks);
            let depth = ((visits / FIRST_VISITS).max(1).ilog2() + u32::from(visits >= FIRST_VISITS) * 2) / 2;
            ranks.iter_mut().for_each(|rank| rank.depth = rank.depth.max(depth).max(1));
            let is_settled = ranks.iter().all(|rank| rank.node.lock().verdict.is_some());
            let is_forced = is_play && first.lock().is_forced();
            // A round takes only a quarter as long as those before it.
            let instability = if before == Some(ranks[0].turn) { 1.1 } else { 2.2 };
            if is_settled
                || is_forced
                || depth >= last_depth
                || self.searcher.meter.is_stopped()
                || !time_manager.allows_iteration(instability)
            {
                break;
            } else if visits >= 2 * reported {
                (context.progress)(&self.report(&ranks, time_manager));
                reported = visits;
            }
            visits += 1 << (visits.ilog2() - 2);
        }
        if matches!(first.lock().verdict, Some(Finding::Won(_))) {
            self.seek_shorter_win(&first, 500 + self.searcher.meter.nodes() / 32);
            ranks[0].turn = self.choice(&first, &[]).unwrap_or(ranks[0].turn);
        }
        self.report(&ranks, time_manager)
    }

    /// The node of the best line. An inherited win stays out of the graph, which does not hold its proof.
    fn first(&mut self) -> Handle {
        let node = self.searcher.root(self.spot(&[]));
        let siege = self.task.sieges.find(&self.searcher.board, self.side);
        let Some(mut siege) = siege.filter(|_| self.stones == 2) else { return node };
        self.searcher.meter.set_aside(true);
        let turn = self.searcher.press(&mut siege);
        self.searcher.meter.set_aside(false);
        let is_needless = matches!(&node.lock().verdict, Some(Finding::Won(known)) if known.turns <= siege.turns + 1);
        let Some(turn) = turn.filter(|_| !is_needless) else { return node };
        let (victory, mut node) =
            (Arc::new(Victory { turn, turns: siege.turns + 1, zone: Zone::EVERYWHERE }), Node::new(None, 0));
        node.settle(Finding::Won(victory.clone()));
        self.inherited = Some((victory, siege));
        Handle::new(node)
    }

    /// Brings each line up to so many visits. After a stop, the lines not reached stay as they were.
    fn round(&mut self, first: &Handle, visits: u32, earlier: Vec<Rank>) -> Vec<Rank> {
        let (mut ranks, mut excluded) = (Vec::new(), Vec::new());
        while ranks.len() < self.task.lines() && (ranks.is_empty() || !self.searcher.meter.is_stopped()) {
            self.excluded.lock().map(|mut shared| shared.clone_from(&excluded)).ok();
            let node = if ranks.is_empty() { first.clone() } else { self.searcher.root(self.spot(&excluded)) };
            while node.lock().visits < visits {
                if !self.work(&node, &excluded, 1) || self.searcher.meter.is_stopped() {
                    break;
                }
            }
            let Some(turn) = self.choice(&node, &excluded) else { break };
            excluded.push(turn);
            ranks.push(Rank { node, turn, depth: 0 });
        }
        if self.searcher.meter.is_stopped() {
            ranks.extend(earlier.into_iter().filter(|rank| !excluded.contains(&rank.turn)));
            ranks.truncate(self.task.lines());
        }
        ranks
    }

    /// The node's best turn, unless all that are left lose at once.
    fn choice(&mut self, node: &Handle, excluded: &[Pair]) -> Option<Pair> {
        let (mut node, spot) = (node.lock(), self.spot(excluded));
        if node.verdict.is_none() && node.edges.is_empty() {
            let blocks = self.searcher.board.blocks(self.side.opponent());
            self.searcher.choose(&mut node, spot, blocks.as_ref(), Aim::Value);
        }
        match &node.verdict {
            Some(Finding::Won(victory)) => Some(victory.turn),
            Some(Finding::Lost(loss)) if self.task.purpose == Purpose::Play => loss.toughest,
            Some(Finding::Lost(loss)) => loss.defences.first().copied(),
            _ => node.favourite(&self.task.tuning).map(|edge| edge.turn),
        }
    }

    /// Runs the threat search at the root for as long as it finds a win, or a shorter one.
    fn seek_shorter_win(&mut self, node: &Handle, nodes: u64) {
        let (spot, last_node) = (self.spot(&[]), self.searcher.meter.nodes() + nodes);
        loop {
            let turns = match &node.lock().verdict {
                Some(Finding::Won(victory)) => victory.turns - 1,
                Some(_) => return,
                None => u8::MAX,
            };
            let left = last_node.saturating_sub(self.searcher.meter.nodes());
            let mut prover = self.searcher.prover(spot.side, left);
            let efforts = [Effort::QUICK, Effort::CAREFUL, Effort::THOROUGH];
            let prove =
                |effort: Effort| prover.prove(spot.stones, Effort { turns: turns.min(effort.turns), ..effort }, None);
            let Some(win) = efforts.into_iter().find_map(prove) else { return };
            let (won, mut node) = (Finding::Won(self.searcher.with_zone(spot.side, win)), node.lock());
            node.verdict = None;
            node.settle(won);
        }
    }
}
