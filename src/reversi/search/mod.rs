//! Principal variation search, for the midgame and for all but the last cells of the endgame.
//!
//! Scores are in 64ths of a disc. A pass costs no depth, so a search whose depth is the number of
//! empty cells stays so down the tree and reaches the end of the game.

mod blend;
mod cache;
mod corrections;
mod frontier;
mod gains;
mod node;
mod ordering;
mod probcut;
mod reductions;
mod root;
mod stored;
mod tuning;
mod visit;
mod wipe_out;

pub use root::{Plan, search};
pub use tuning::Tuning;

use crate::simd::vectorised;
use std::ops::RangeInclusive;

use super::board::{Bits, Board};
use super::endgame::{self, Endgame};
use super::eval::{DISC, Evaluator};
use crate::search::{BusyTable, TimeManager, TranspositionTable};
use cache::EvaluationCache;
use corrections::Corrections;
use gains::Gains;
use node::Node;
use ordering::Candidate;
use probcut::{Selectivity, risks_wipe_out};
use stored::Stored;
use visit::Visit;

/// Beyond any score, and a whole number of steps of either kind.
const INFINITY: i32 = 500 * DISC;
/// Final scores are even, so the windows of a search to the end move in steps of two discs.
const FINAL_STEP: i32 = 2 * DISC;
/// The nodes between two looks at the time manager. The first looks come sooner, since a fresh table
/// costs a page fault at almost every node.
const NODES_PER_POLL: RangeInclusive<u64> = 16..=1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl Window {
    const FULL: Window = Window { alpha: -INFINITY, beta: INFINITY };

    /// The null window that tells whether a score is over `alpha`.
    #[inline(always)]
    fn above(alpha: i32, step: i32) -> Window {
        Window { alpha, beta: alpha + step }
    }

    /// The narrowest window round this one whose ends are final scores.
    #[inline(always)]
    fn on_final_scores(self) -> Window {
        Window { alpha: self.alpha & -FINAL_STEP, beta: (self.beta + FINAL_STEP - 1) & -FINAL_STEP }
    }

    /// The part of this window that is within `limits`, or else their nearest null window.
    fn within(self, limits: Window, step: i32) -> Window {
        let alpha = self.alpha.max(limits.alpha).min(limits.beta - step);
        Window { alpha, beta: self.beta.min(limits.beta).max(alpha + step) }
    }

    fn contains(self, score: i32) -> bool {
        self.alpha < score && score < self.beta
    }

    #[inline(always)]
    fn negated(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The distance between neighbouring scores of a search.
#[inline(always)]
fn score_step(depth: u32, empties: u32) -> i32 {
    if depth >= empties { FINAL_STEP } else { 1 }
}

/// Why a thread is leaving its nodes without a result.
#[derive(Clone, Copy)]
enum Halt {
    Ended,
    /// Another thread has settled the node at this place in the path.
    Settled(usize, Stored),
}

/// One thread's search.
struct Searcher<'a, B: Board> {
    board: B,
    evaluator: &'a Evaluator<'a>,
    table: &'a TranspositionTable,
    time_manager: &'a TimeManager,
    busy: Option<&'a BusyTable>,
    endgame: Endgame<B>,
    cache: EvaluationCache,
    tuning: Tuning,
    selectivity: Selectivity,
    /// Counts unproved results, so that a subtree that used none is known to be exact.
    guesses: u64,
    /// The nodes that the time manager has not yet been told of.
    nodes: u64,
    poll_interval: u64,
    halt: Option<Halt>,
    path: Vec<Visit>,
    /// The move lists of all nodes on the path, end to end.
    candidates: Vec<Candidate<B::Bits>>,
    gains: Gains,
    corrections: B::IfWide<Corrections>,
}

impl<'a, B: Board> Searcher<'a, B> {
    fn new(
        board: &B,
        evaluator: &'a Evaluator<'a>,
        tuning: Tuning,
        table: &'a TranspositionTable,
        time_manager: &'a TimeManager,
        busy: Option<&'a BusyTable>,
    ) -> Self {
        Searcher {
            board: board.clone(),
            evaluator,
            table,
            time_manager,
            busy,
            endgame: Endgame::new(board),
            cache: EvaluationCache::new(),
            tuning,
            selectivity: Selectivity::MIDGAME,
            guesses: 0,
            nodes: 0,
            poll_interval: *NODES_PER_POLL.start(),
            halt: None,
            path: Vec::new(),
            candidates: Vec::with_capacity(128),
            gains: Gains::new(),
            corrections: Default::default(),
        }
    }

    /// The score of a wipe-out.
    #[inline(always)]
    fn most(&self) -> i32 {
        self.board.shape().area * DISC
    }

    fn poll(&mut self) {
        self.poll_interval = (self.poll_interval + self.poll_interval / 16).min(*NODES_PER_POLL.end());
        if self.time_manager.poll(std::mem::take(&mut self.nodes) + std::mem::take(&mut self.endgame.nodes)) {
            self.halt = Some(Halt::Ended);
        } else if self.halt.is_none() {
            let settled = |(place, visit): (usize, &Visit)| Some(Halt::Settled(place, visit.settled(self.table)?));
            self.halt = self.path.iter().enumerate().find_map(settled);
        }
    }

    /// The score of `node`, or a bound outside the window. It means nothing once `halt` is set.
    #[inline(always)]
    fn score(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        // Solving the last few cells costs little more than evaluating them.
        let is_near_end = node.empties <= endgame::MAX_EMPTIES.min(depth + self.tuning.solving_gap as u32);
        if depth < node.empties && !is_near_end {
            if depth <= 1 {
                // With dozens of moves a node, a shallow search is long without reaching `interior`.
                if B::IS_WIDE && self.nodes >= self.poll_interval / 8 {
                    self.poll();
                }
                self.frontier(node, window, depth)
            } else {
                self.interior(node, window, depth)
            }
        } else {
            let window = window.on_final_scores();
            if is_near_end && window.beta - window.alpha == FINAL_STEP {
                self.endgame.solve(node.own, node.other, window.alpha / DISC, node.empties) * DISC
            } else {
                self.interior(node, window, node.empties)
            }
        }
    }

    fn interior(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            if self.nodes + self.endgame.nodes >= self.poll_interval {
                self.poll();
            }
            if self.halt.is_some() {
                return 0;
            }
            // Nothing beats a wipe-out, and proving that would take the whole tree.
            let most = self.most();
            if window.alpha >= most || window.beta <= -most {
                return most * window.alpha.signum();
            }
            let key = node.key();
            self.table.prefetch(key);
            let moves = self.board.moves(node.own, node.other);
            if moves.is_none() {
                return self.without_move(node, window, depth);
            }
            if depth == node.empties
                && let Some(bound) = self.endgame.stability_cut(node.own, node.other, window.alpha / DISC, depth)
            {
                return bound * DISC;
            }
            let stored = Stored::find(self.table, key);
            if let Some(stored) = stored.filter(|stored| stored.settles(window, depth, self.selectivity)) {
                return self.trust(stored);
            }
            let visit = Visit { key, window, depth, selectivity: self.selectivity };
            // Below 8×8, the move that a midgame search liked best tends to have a larger proof than the ranking's first.
            let is_choosy = depth == node.empties && self.board.shape().size < 8;
            let stored = stored.filter(|stored| !is_choosy || stored.depth >= depth);
            let recalled = || self.cache.find(self.cache.slot(&node.own, &node.other))?.best();
            let hint = stored.and_then(|stored| stored.best).or_else(|| if depth <= 3 { recalled() } else { None });
            let is_shared = self.busy_table(node, depth).is_some();
            if is_shared {
                self.path.push(visit);
            }
            let first = self.candidates.len();
            let score = self.expand(node, moves, visit, hint);
            self.candidates.truncate(first);
            if is_shared { self.leave_path(score) } else { score }
        })
    }

    fn without_move(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        if self.board.moves(node.other, node.own).is_none() {
            self.board.shape().final_score(node.own, node.other) * DISC
        } else {
            -self.score(&node.after_pass(), window.negated(), depth)
        }
    }

    #[inline(always)]
    fn trust(&mut self, stored: Stored) -> i32 {
        self.guesses += u64::from(stored.selectivity != Selectivity::EXACT);
        stored.score
    }

    /// The other threads, if this node's subtrees are large enough to be worth sharing.
    #[inline(always)]
    fn busy_table(&self, node: &Node<B>, depth: u32) -> Option<&'a BusyTable> {
        self.busy.filter(|_| depth >= if depth == node.empties { 13 } else { 5 })
    }

    fn leave_path(&mut self, score: i32) -> i32 {
        self.path.pop();
        match self.halt {
            Some(Halt::Settled(place, stored)) if place == self.path.len() => {
                self.halt = None;
                self.trust(stored)
            }
            _ => score,
        }
    }

    /// Searches a node that the table has not settled, and stores the result.
    #[inline(always)]
    fn expand(&mut self, node: &Node<B>, moves: B::Bits, visit: Visit, hint: Option<usize>) -> i32 {
        let Visit { key, window, depth, .. } = visit;
        if let Some(bound) = self.probable_cut(node, window, depth) {
            self.guesses += 1;
            return bound;
        }
        let (first, guesses) = (self.candidates.len(), self.guesses);
        self.list_moves(node, moves, depth);
        let blend = self.blend(node, depth, None);
        let wider = Visit { window: blend.map_or(window, |blend| blend.widen(window)), ..visit };
        let (score, cell) = match self.transposition_cut(node, first, wider.window, depth) {
            Some(cut) => cut,
            None => self.best_candidate(node, first, moves, wider, hint),
        };
        let score = blend.map_or(score, |blend| blend.apply(score));
        if self.halt.is_none() {
            if B::IS_WIDE && depth < node.empties {
                let evaluation = self.evaluate(node);
                self.correct(node, evaluation, score, window, depth);
            }
            let is_proved = depth == node.empties && guesses == self.guesses;
            let selectivity = if is_proved { Selectivity::EXACT } else { self.selectivity };
            let (is_lower, is_upper) = (score > window.alpha, score < window.beta);
            Stored { score, is_lower, is_upper, best: is_lower.then_some(cell), depth, selectivity }
                .save(self.table, key);
        }
        score
    }

    /// Searches the candidates from `first` on, and returns the best score and its move.
    #[inline(always)]
    fn best_candidate(
        &mut self,
        node: &Node<B>,
        first: usize,
        moves: B::Bits,
        visit: Visit,
        hint: Option<usize>,
    ) -> (i32, usize) {
        let Visit { mut window, depth, .. } = visit;
        let busy = self.busy_table(node, depth);
        let unranked = first + usize::from(self.put_first(first, hint));
        let mut best = (-INFINITY, 0);
        let mut index = first;
        while index < self.candidates.len() && window.alpha < window.beta {
            if index == unranked && index <= first + 1 {
                self.rank(node, moves, index, window, depth);
            }
            let Candidate { cell, flips, was_put_off, rank } = self.candidates[index];
            index += 1;
            // Not a `break`: moves that were put off come after the worse ones.
            if index > first + 1 && self.is_hopeless(node, depth, window.alpha - rank) {
                best.0 = best.0.max(rank.midpoint(window.alpha));
                continue;
            }
            let child = node.after(cell, flips, self.evaluator);
            let mark = busy.filter(|_| index > first + 1 && !was_put_off).map(|busy| busy.enter(child.key()));
            if matches!(mark, Some(None)) {
                self.candidates.push(Candidate { was_put_off: true, ..self.candidates[index - 1] });
                continue;
            }
            let place = index - 1 - first;
            let reduction = self.reduction(node, depth, place, window.alpha - rank);
            let score = self.score_move(&child, window, depth, place, reduction);
            if self.halt.is_some() {
                break;
            }
            if score > best.0 {
                best = (score, cell);
                window.alpha = window.alpha.max(score);
            }
        }
        best
    }

    /// The score of the move to `child`. A move after the first is expected to fail, which a null
    /// window shows most cheaply.
    #[inline(always)]
    fn score_move(&mut self, child: &Node<B>, window: Window, depth: u32, place: usize, reduction: u32) -> i32 {
        let null = Window::above(window.alpha, score_step(depth - 1, child.empties));
        if reduction > 0 && !(B::IS_WIDE && risks_wipe_out(child)) {
            let score = -self.score(child, null.negated(), depth - 1 - reduction);
            if score <= window.alpha {
                return score;
            }
        }
        if place > 0 && null != window {
            let score = -self.score(child, null.negated(), depth - 1);
            if score <= window.alpha || score >= window.beta {
                return score;
            }
        }
        -self.score(child, window.negated(), depth - 1)
    }

    /// A side search that only guides this one. It may guess freely without spoiling a proof.
    #[inline(always)]
    fn scout(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        let saved = (self.selectivity, self.guesses);
        self.selectivity = Selectivity::MIDGAME;
        let score = self.score(node, window, depth);
        (self.selectivity, self.guesses) = saved;
        score
    }
}
