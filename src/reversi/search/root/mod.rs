//! The root: iterative deepening with aspiration windows and MultiPV. Midgame iterations grow deeper, and then the
//! searches to the end of the game grow less selective until one is exact.

mod easy_move;
mod labels;
mod lines;
mod solved_pv;
mod threads;
mod wipe_out_checks;

use std::cmp::Reverse;

pub use labels::{LabelJob, label_table_bytes};
pub use threads::search;

use super::node::Node;
use super::searcher::Searcher;
use super::selectivity::Selectivity;
use super::size_policy::SizePolicy;
use super::tuning::Tuning;
use super::window::{INFINITY, Window, score_step};
use crate::base::Point;
use crate::reversi::Position;
use crate::reversi::board::{Bits, Board};
use crate::reversi::endgame;
use crate::reversi::eval::{DISC, disc_scale};
use crate::search::{Line, ScoreWindow, TimeManager};
use crate::simd::vectorised;

/// The depth limit of a midgame search. A depth must fit the one byte that a transposition table entry has for it.
const MAX_DEPTH: u32 = 200;
/// Up to this depth a midgame search ignores `SearchPlan::window`. That costs little, and gives a best move and a PV
/// even if the later iterations all fail low.
const FULL_WINDOW_DEPTH: u32 = 4;

/// What a search is asked to find. Its time and node limits are in the time manager.
#[derive(Clone, Copy, Debug)]
pub struct SearchPlan {
    /// MultiPV: how many of the best moves get their own score and line.
    pub multi_pv: usize,
    pub depth: Option<u32>,
    /// Only the exact result matters, so the search runs only the iterations that speed up the exact one.
    pub is_solve: bool,
    /// Whether the wipe-out prover runs first. It finds wipe-outs beyond the search's depth.
    pub checks_wipe_outs: bool,
    /// Only a move is wanted, so the search may stop early on an easy move.
    pub is_for_play: bool,
    /// Whether the PV of an exact score is completed to the end of the game.
    pub completes_pv: bool,
    /// If given, a score outside this window is only found as a bound.
    pub window: Option<ScoreWindow>,
    /// The moves to leave out: for each row, a bit for each column.
    pub excluded: [u32; 20],
    pub tuning: Tuning,
}

/// One step of iterative deepening.
#[derive(Clone, Copy)]
struct Iteration {
    depth: u32,
    selectivity: Selectivity,
}

impl SearchPlan {
    /// The widest window that an iteration of this depth may use: `self.window` in 64ths of a disc, or the full window
    /// if there is none or the iteration is a shallow midgame one.
    fn widest_window(self, depth: u32, empties: u32) -> Window {
        let Some(ScoreWindow { alpha, beta }) = self.window else { return Window::FULL };
        let window = Window { alpha: (alpha * DISC).div_euclid(100), beta: -(-beta * DISC).div_euclid(100) };
        match depth {
            _ if depth >= empties => window.rounded_to_final_scores(),
            ..=FULL_WINDOW_DEPTH => Window::FULL,
            _ => window,
        }
    }

    /// The schedule of iterative deepening: the midgame depths, then a search to the end of the game at each
    /// selectivity level. A solve ends its midgame iterations 16 plies short of the end.
    fn iterations(self, empties: u32, policy: SizePolicy) -> impl Iterator<Item = Iteration> {
        let limit = self.depth.unwrap_or(empties).max(1);
        let reaches_end = limit >= empties;
        let gap = if self.is_solve { 16 } else { self.tuning.endgame_gap as u32 };
        let fallback = if self.is_solve { 1 } else { empties.saturating_sub(4).clamp(1, policy.fallback_depth) };
        let last = if reaches_end { empties.saturating_sub(gap).max(fallback).min(empties - 1) } else { limit };
        let midgame = (1..=last.min(MAX_DEPTH)).map(|depth| Iteration { depth, selectivity: Selectivity::MIDGAME });
        let levels = Selectivity::schedule(empties, self.is_solve).filter(move |_| reaches_end);
        midgame.chain(levels.map(move |selectivity| Iteration { depth: empties, selectivity }))
    }
}

#[derive(Clone, Copy)]
struct RootMove<Bits> {
    cell: usize,
    flips: Bits,
    score: i32,
}

struct Root<'a, B: Board> {
    searcher: Searcher<'a, B>,
    node: Node<B>,
    plan: SearchPlan,
    /// The moves to search, best first. Of several moves that are symmetric to each other, only one is here.
    moves: Vec<RootMove<B::Bits>>,
    /// The moves that win by a proved wipe-out, the fastest first. They are in `moves` too.
    wipe_out_wins: Vec<RootMove<B::Bits>>,
    /// The moves that lose to a proved wipe-out, the slowest loss first. They are not in `moves`.
    wipe_out_losses: Vec<RootMove<B::Bits>>,
    /// Whether all of `moves` are proved wipe-outs, won or lost, so that nothing is left to search.
    is_decided: bool,
    /// The symmetries that leave the position unchanged, the identity first.
    symmetries: Vec<u8>,
    /// How many lines a report may have, counting symmetric copies and wipe-out losses.
    max_lines: usize,
    /// Replaces the searcher's time manager while a PV is completed, so that those nodes are not counted.
    uncounted: &'a TimeManager,
}

impl<'a, B: Board> Root<'a, B> {
    fn new(mut searcher: Searcher<'a, B>, position: &Position, plan: SearchPlan, uncounted: &'a TimeManager) -> Self {
        let node = Node::<B>::new(position, searcher.evaluator);
        let shape = searcher.board.shape().clone();
        let symmetries: Vec<u8> = position.symmetries().collect();
        let is_wanted = |point: Point| {
            plan.excluded[usize::from(point.row)] >> point.column & 1 == 0
                && symmetries.iter().all(|&symmetry| point.transformed(symmetry, shape.size) >= point)
        };
        let mut moves = Vec::with_capacity(32);
        vectorised!(searcher.board.simd(), || {
            for cell in searcher.board.moves(node.own, node.other).cells().filter(|&cell| is_wanted(shape.point(cell)))
            {
                let flips = searcher.board.flips(node.own, node.other, cell);
                let score = -searcher.search_horizon(&node.after(cell, flips, searcher.evaluator), Window::FULL, 0);
                moves.push(RootMove { cell, flips, score });
            }
        });
        moves.sort_by_key(|candidate| Reverse(candidate.score));
        let mut root = Root {
            searcher,
            node,
            plan,
            moves,
            wipe_out_wins: Vec::new(),
            wipe_out_losses: Vec::new(),
            is_decided: false,
            symmetries,
            max_lines: plan.multi_pv,
            uncounted,
        };
        if plan.checks_wipe_outs {
            root.find_wipe_outs();
        }
        root.plan.multi_pv = plan.multi_pv.min(root.moves.len());
        root
    }

    /// The main thread's iterative deepening, with a report and a time check after each iteration. It calls `share`
    /// before each iteration that helpers can take part in, with that iteration's index.
    fn run_main(&mut self, share: &mut dyn FnMut(&Self, usize), progress: &mut dyn FnMut(&[Line])) -> Vec<Line> {
        if self.is_decided {
            let lines = self.lines(Iteration { depth: self.node.empties, selectivity: Selectivity::EXACT }, true);
            self.searcher.poll();
            progress(&lines);
            return lines;
        }
        let mut lines = self.lines(Iteration { depth: 1, selectivity: Selectivity::MIDGAME }, false);
        let mut instability = 1.0_f64;
        for (index, iteration) in self.plan.iterations(self.node.empties, SizePolicy::of::<B>()).enumerate() {
            if self.searcher.busy_table(&self.node, iteration.depth).is_some() {
                share(self, index);
            }
            let before = self.moves[0];
            let is_finished = self.run_iteration(iteration);
            let best = self.moves[0];
            if is_finished {
                lines = self.lines(iteration, true);
                progress(&lines);
            } else if best.cell != before.cell && self.plan.multi_pv == 1 {
                // The iteration was cut short, but a new move has beaten the old best. Its score may be only a bound.
                lines = self.lines(iteration, false);
            }
            // Time management: best-move instability or a falling score earns more time.
            let is_unstable = best.cell != before.cell || best.score < before.score - 2 * self.disc_scale();
            instability = if is_unstable { 1.6 } else { (instability * 0.85).max(0.7) };
            let may_go_on = is_finished && self.searcher.time_manager.allows_iteration(instability);
            if !may_go_on || (!is_unstable && self.is_easy_move(iteration.depth)) {
                break;
            }
        }
        lines
    }

    fn disc_scale(&self) -> i32 {
        disc_scale(self.searcher.board.shape().area)
    }

    /// Searches each MultiPV line in turn, and tells whether the iteration was finished.
    fn run_iteration(&mut self, iteration: Iteration) -> bool {
        self.searcher.selectivity = iteration.selectivity;
        // Depth 1 needs no search, since `Root::new` has evaluated every move. The exception is the game's last move.
        let is_new = iteration.depth > 1 || self.node.empties == 1;
        self.searcher.eval_cache.prepare(iteration.depth);
        if iteration.depth + endgame::MAX_EMPTIES >= self.node.empties {
            self.searcher.solver.prepare(iteration.depth);
        }
        let is_finished =
            !is_new || (0..self.plan.multi_pv).all(|pv_index| self.aspiration_search(pv_index, iteration.depth));
        if is_finished {
            self.moves[..self.plan.multi_pv].sort_by_key(|candidate| Reverse(candidate.score));
        }
        self.searcher.poll();
        is_finished
    }

    /// Aspiration window search: moves the best of `moves[pv_index..]` to `pv_index`, with its score. The window starts
    /// narrow, round the previous score, and widens until it holds the score or the score is outside the plan's window.
    /// Returns false if the search was aborted.
    fn aspiration_search(&mut self, pv_index: usize, depth: u32) -> bool {
        let step = score_step(depth, self.node.empties);
        let round = |score: i32| ((score + step / 2).div_euclid(step) * step).clamp(-INFINITY, INFINITY);
        let mut width = if step > 1 { step } else { self.disc_scale() * self.searcher.tuning.aspiration_width / 16 };
        let guess = round(self.moves[pv_index].score);
        let mut window = Window { alpha: guess - width, beta: guess + width };
        let widest = self.plan.widest_window(depth, self.node.empties);
        loop {
            window = window.clamped(widest, step);
            let score = self.search_root_moves(pv_index, window, depth);
            if self.searcher.abort.is_some() {
                return false;
            } else if !widest.contains(score) {
                self.moves[pv_index].score = score;
                return true;
            } else if score <= window.alpha {
                window = Window { alpha: round(score - width), beta: score + step };
            } else if score >= window.beta {
                window = Window { alpha: score - step, beta: round(score + width) };
            } else {
                return true;
            }
            width = (width + width / 2).min(INFINITY);
            // A selective search can fail high and low by turns for ever, so once `width` is large, use the full
            // window.
            if width > 16 * self.disc_scale() {
                window = Window::FULL;
            }
        }
    }

    /// The root's move loop, over `moves[pv_index..]`. Returns the best score. Each move that raises alpha is moved up
    /// to `moves[pv_index]`.
    fn search_root_moves(&mut self, pv_index: usize, mut window: Window, depth: u32) -> i32 {
        let busy = self.searcher.busy_table(&self.node, depth);
        let mut queue: Vec<_> = self.moves[pv_index..].iter().map(|&candidate| (candidate, false)).collect();
        let (mut best, mut next) = (-INFINITY, 0);
        while let Some(&(candidate, was_deferred)) = queue.get(next).filter(|_| window.alpha < window.beta) {
            next += 1;
            let child = self.node.after(candidate.cell, candidate.flips, self.searcher.evaluator);
            // ABDADA: defer a move, other than the first, that another thread is searching.
            let mark = busy.filter(|_| next > 1 && !was_deferred).map(|busy| busy.enter(child.key()));
            if matches!(mark, Some(None)) {
                queue.push((candidate, true));
                continue;
            }
            let reduction = self.searcher.reduction(&self.node, depth, next - 1, 0);
            let score = self.searcher.search_move(&child, window, depth, next - 1, reduction);
            if self.searcher.abort.is_some() {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                window.alpha = score;
                self.moves.retain(|other| other.cell != candidate.cell);
                self.moves.insert(pv_index, RootMove { score, ..candidate });
            }
        }
        best
    }
}
