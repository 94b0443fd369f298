//! Principal variation search (PVS): fail-soft alpha-beta that tries each move after the first with a null window.

use super::node::Node;
use super::searcher::{ScoredMove, Searcher};
use super::selectivity::Selectivity;
use super::size_policy::SizePolicy;
use super::transposition::{NodeQuery, TranspositionEntry};
use super::window::{FINAL_STEP, INFINITY, Window, score_step};
use crate::reversi::board::{Bits, Board};
use crate::reversi::endgame;
use crate::reversi::eval::DISC;
use crate::simd::vectorised;

impl<B: Board> Searcher<'_, B> {
    /// The score of `node`, or a bound on it if it lies outside `window`. The result is void once `abort` is set.
    #[inline(always)]
    pub(super) fn search(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        // Near the end of the game, solve the node even if `depth` falls a few plies short, as that costs little more.
        let is_near_end = node.empties <= endgame::MAX_EMPTIES.min(depth + self.tuning.solver_gap as u32);
        if depth < node.empties && !is_near_end {
            if depth <= 1 {
                if SizePolicy::of::<B>().polls_at_horizon && self.nodes >= self.poll_interval / 8 {
                    self.poll();
                }
                self.search_horizon(node, window, depth)
            } else {
                self.search_interior(node, window, depth)
            }
        } else {
            let window = window.rounded_to_final_scores();
            // The endgame solver takes only null windows, and orders its moves without the evaluation.
            if is_near_end && window.beta - window.alpha == FINAL_STEP && !self.is_close_call(node, window.target()) {
                self.solver.solve(node.own, node.other, window.alpha / DISC, node.empties) * DISC
            } else {
                self.search_interior(node, window, node.empties)
            }
        }
    }

    fn search_interior(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        vectorised!(self.board.simd(), move || {
            self.nodes += 1;
            if self.must_abort() {
                return 0;
            }
            // Cut off if the window lies beyond the range of scores, which a search would need the whole tree to show.
            let max_score = self.max_score();
            if window.alpha >= max_score || window.beta <= -max_score {
                return max_score * window.alpha.signum();
            }
            let key = node.key();
            self.table.prefetch(key);
            let moves = self.board.moves(node.own, node.other);
            if moves.is_none() {
                return self.pass_or_end(node, window, depth);
            }
            // Stability cut-off.
            if depth == node.empties
                && let Some(bound) = self.solver.stability_cutoff(node.own, node.other, window.alpha / DISC, depth)
            {
                return bound * DISC;
            }
            // Transposition table probe and cut-off.
            let entry = TranspositionEntry::probe(self.table, key);
            if let Some(cutoff) = entry.and_then(|entry| entry.cutoff(window, depth, self.selectivity)) {
                return self.use_cutoff(cutoff);
            }
            let query = NodeQuery { key, window, depth, selectivity: self.selectivity };
            // Hash move: from the transposition table, or near the horizon from the evaluation cache. A search to the
            // end ignores a move that a midgame search stored, which was not chosen for the size of its proof.
            let entry = entry.filter(|entry| depth < node.empties || entry.depth >= depth);
            let cached_move = || self.eval_cache.find(self.eval_cache.slot(&node.own, &node.other))?.best();
            let hash_move =
                entry.and_then(|entry| entry.best).or_else(|| if depth <= 3 { cached_move() } else { None });
            let is_shared = self.busy_table(node, depth).is_some();
            if is_shared {
                self.path.push(query);
            }
            let first = self.move_stack.len();
            let score = self.search_and_store(node, moves, query, hash_move);
            self.move_stack.truncate(first);
            if is_shared { self.leave_path(score) } else { score }
        })
    }

    /// The score of a node whose mover has no move: the final score, or else the search after a pass.
    pub(super) fn pass_or_end(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        if self.board.moves(node.other, node.own).is_none() {
            self.board.shape().final_score(node.own, node.other) * DISC
        } else {
            -self.search(&node.after_pass(), window.negated(), depth)
        }
    }

    /// Searches a node that had no transposition table cut-off, and stores the result in the table.
    #[inline(always)]
    fn search_and_store(&mut self, node: &Node<B>, moves: B::Bits, query: NodeQuery, hash_move: Option<usize>) -> i32 {
        let NodeQuery { key, window, depth, .. } = query;
        // Multi-ProbCut, with reverse futility pruning and razoring.
        if let Some(bound) = self.probcut(node, window, depth) {
            self.selective_cutoffs += 1;
            return bound;
        }
        // Move generation, of all moves or at first of the hash move alone.
        let is_staged = SizePolicy::of::<B>().has_staged_moves && depth < node.empties;
        let first_stage = hash_move.filter(|&cell| is_staged && moves.has(cell)).map_or(moves, B::Bits::single);
        let (first, cutoffs_before) = (self.move_stack.len(), self.selective_cutoffs);
        self.generate_moves(node, first_stage, depth);
        let blend = self.blend(node, depth, None);
        let wider = NodeQuery { window: blend.map_or(window, |blend| blend.widen(window)), ..query };
        // Enhanced transposition cut-off, or else the move loop.
        let (score, cell) = match self.enhanced_transposition_cutoff(node, first, wider.window, depth) {
            Some(cut) => cut,
            None => self.search_moves(node, first, [moves, moves ^ first_stage], wider, hash_move),
        };
        let score = blend.map_or(score, |blend| blend.apply(score));
        if self.abort.is_none() {
            // Correction history update.
            if SizePolicy::of::<B>().has_correction_history && depth < node.empties {
                let evaluation = self.evaluate(node);
                self.update_correction_history(node, evaluation, score, window, depth);
            }
            // Transposition table store.
            let is_proved = depth == node.empties && cutoffs_before == self.selective_cutoffs;
            let selectivity = if is_proved { Selectivity::EXACT } else { self.selectivity };
            TranspositionEntry::new(score, cell, NodeQuery { selectivity, ..query }).store(self.table, key);
        }
        score
    }

    /// The move loop. Searches `move_stack[first..]` and then the `later` ones of the node's `moves`, and returns the best
    /// score and its cell.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node<B>,
        first: usize,
        [moves, later]: [B::Bits; 2],
        query: NodeQuery,
        hash_move: Option<usize>,
    ) -> (i32, usize) {
        let NodeQuery { mut window, depth, .. } = query;
        let busy = self.busy_table(node, depth);
        let first_unordered = first + usize::from(self.move_to_front(first, hash_move));
        let mut best = (-INFINITY, 0);
        let mut index = first;
        while window.alpha < window.beta {
            if SizePolicy::of::<B>().has_staged_moves && index == first_unordered {
                self.generate_moves(node, later, depth);
            }
            if index == self.move_stack.len() {
                break;
            }
            // Move ordering, delayed until the hash move has failed to cut off.
            if depth < node.empties {
                if index == first_unordered {
                    self.order_moves(node, moves, index, window, depth);
                }
            } else if index >= first_unordered && index + 1 < self.move_stack.len() {
                if index == first_unordered {
                    self.score_by_proof_size(node, index, window.target());
                }
                self.pick_smallest_proof(node, index, window.target());
            }
            let ScoredMove { cell, flips, was_deferred, ordering_score, .. } = self.move_stack[index];
            index += 1;
            // Futility pruning. The loop goes on, since a move that ABDADA deferred to the end of the list may have a
            // higher ordering score.
            if index > first + 1 && self.is_futile(node, depth, window.alpha - ordering_score) {
                best.0 = best.0.max(ordering_score.midpoint(window.alpha));
                continue;
            }
            if SizePolicy::of::<B>().has_staged_moves {
                self.prefetch_child(node, cell, flips, depth);
            }
            let child = node.after(cell, flips, self.evaluator);
            // ABDADA: defer a move, other than the first, that another thread is searching.
            let mark = busy.filter(|_| index > first + 1 && !was_deferred).map(|busy| busy.enter(child.key()));
            if matches!(mark, Some(None)) {
                self.move_stack.push(ScoredMove { was_deferred: true, ..self.move_stack[index - 1] });
                continue;
            }
            let move_index = index - 1 - first;
            let reduction = self.reduction(node, depth, move_index, window.alpha - ordering_score);
            let score = self.search_move(&child, window, depth, move_index, reduction);
            if self.abort.is_some() {
                break;
            }
            if score > best.0 {
                best = (score, cell);
                window.alpha = window.alpha.max(score);
            }
        }
        best
    }

    /// Searches the move that leads to `child`, and returns its score for the side that made it. `depth` is the
    /// parent's, and `move_index` is the move's position in the move order, from 0.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        child: &Node<B>,
        window: Window,
        depth: u32,
        move_index: usize,
        reduction: u32,
    ) -> i32 {
        let null = Window::null(window.alpha, score_step(depth - 1, child.empties));
        // Late move reductions (LMR): a reduced null-window search, which is trusted only if it fails low.
        if reduction > 0 {
            let score = -self.search(child, null.negated(), depth - 1 - reduction);
            if score <= window.alpha {
                return score;
            }
        }
        // Null window search at full depth: the cheapest way to show that a later move is no better.
        if move_index > 0 && null != window {
            let score = -self.search(child, null.negated(), depth - 1);
            if score <= window.alpha || score >= window.beta {
                return score;
            }
        }
        // Full window search, of the first move or as a re-search.
        -self.search(child, window.negated(), depth - 1)
    }

    /// A midgame search for ProbCut or move ordering. It restores `selective_cutoffs`, so that its own pruning does not
    /// mark the enclosing search as inexact.
    #[inline(always)]
    pub(super) fn shallow_search(&mut self, node: &Node<B>, window: Window, depth: u32) -> i32 {
        let saved = (self.selectivity, self.selective_cutoffs);
        self.selectivity = Selectivity::MIDGAME;
        let score = self.search(node, window, depth);
        (self.selectivity, self.selective_cutoffs) = saved;
        score
    }
}
