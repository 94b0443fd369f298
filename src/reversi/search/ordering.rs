//! Move generation, the enhanced transposition cut-off and the midgame's move ordering, for interior nodes.

use super::gain_history::MoveKey;
use super::move_sort::sort_moves;
use super::node::Node;
use super::searcher::{ScoredMove, Searcher};
use super::size_policy::SizePolicy;
use super::transposition::TranspositionEntry;
use super::tuning::Tuning;
use super::window::{INFINITY, Window};
use crate::reversi::board::{self, Bits, Board};
use crate::reversi::endgame::MAX_EMPTIES;
use crate::reversi::eval::disc_scale;
use crate::simd::vectorised;

/// Whether the enhanced transposition cut-off pays: only in a search to the end, and well above the endgame solver. In
/// the midgame it weakens play.
#[inline(always)]
fn tries_etc(depth: u32, empties: u32) -> bool {
    depth == empties && depth >= MAX_EMPTIES + 2
}

impl<B: Board> Searcher<'_, B> {
    /// Pushes a node's moves on `move_stack`, and prefetches the children's table and cache entries.
    #[inline(always)]
    pub(super) fn generate_moves(&mut self, node: &Node<B>, moves: B::Bits, depth: u32) {
        let prefetches = !SizePolicy::of::<B>().has_staged_moves || tries_etc(depth, node.empties);
        for cell in moves.cells() {
            let flips = self.board.flips(node.own, node.other, cell);
            if prefetches {
                self.prefetch_child(node, cell, flips, depth);
            }
            self.move_stack.push(ScoredMove::new(cell, flips, 0));
        }
    }

    /// Starts to fetch the table and cache entries of the position after a move. `depth` is the parent's.
    #[inline(always)]
    pub(super) fn prefetch_child(&self, node: &Node<B>, cell: usize, flips: B::Bits, depth: u32) {
        let (own, other) = node.discs_after(cell, flips);
        if if depth == node.empties { depth - 1 > MAX_EMPTIES } else { depth >= 3 } {
            self.table.prefetch(board::key(&own, &other));
        }
        self.eval_cache.prefetch(self.eval_cache.slot(&own, &other));
    }

    /// Enhanced transposition cut-off (ETC): the score and cell of a move whose table entry already reaches beta.
    #[inline(always)]
    pub(super) fn enhanced_transposition_cutoff(
        &mut self,
        node: &Node<B>,
        first: usize,
        window: Window,
        depth: u32,
    ) -> Option<(i32, usize)> {
        if !tries_etc(depth, node.empties) {
            return None;
        }
        for index in first..self.move_stack.len() {
            let ScoredMove { cell, flips, .. } = self.move_stack[index];
            let (own, other) = node.discs_after(cell, flips);
            if let Some(entry) = TranspositionEntry::probe(self.table, board::key(&own, &other))
                && -entry.upper >= window.beta
                && let Some(cutoff) = entry.cutoff(window.negated(), depth - 1, self.selectivity)
            {
                return Some((-self.use_cutoff(cutoff), cell));
            }
        }
        None
    }

    /// Swaps the move on `cell` to `move_stack[first]`, and tells whether there is such a move.
    #[inline(always)]
    pub(super) fn move_to_front(&mut self, first: usize, cell: Option<usize>) -> bool {
        let candidates = &mut self.move_stack[first..];
        let at = cell.and_then(|cell| candidates.iter().position(|candidate| candidate.cell == cell));
        at.inspect(|&at| candidates.swap(0, at)).is_some()
    }

    /// Midgame move ordering: scores and sorts `move_stack[first..]`. `moves` is all of the node's legal moves.
    pub(super) fn order_moves(&mut self, node: &Node<B>, moves: B::Bits, first: usize, window: Window, depth: u32) {
        // A lone move after the hash move still needs its ordering score, which LMR and futility pruning use.
        if moves.count() == 1 {
            return;
        }
        vectorised!(self.board.simd(), move || {
            match (depth + 3).saturating_sub(self.tuning.ordering_search_start as u32) / 3 {
                0 => self.score_by_gain_history(node, first, window, depth),
                shallow => self.score_by_search(node, first, window, shallow),
            }
            self.drop_futile_moves(node, first, window.alpha, depth);
            sort_moves(&mut self.move_stack, first);
        });
    }

    /// Gives `move_stack[first..]` ordering scores from the static evaluation. A move that gain history puts far below
    /// alpha is not evaluated, and gets the predicted score.
    #[inline(always)]
    fn score_by_gain_history(&mut self, node: &Node<B>, first: usize, window: Window, depth: u32) {
        let score = self.evaluate(node);
        let Tuning { ordering_margin, ordering_growth, ordering_max_lead, gain_retention, mobility_weight, .. } =
            self.tuning;
        let alpha = window.alpha.max(score - self.sigma_margin(node, 0, depth, ordering_max_lead));
        let floor = alpha - self.sigma_margin(node, 0, depth, ordering_margin + ordering_growth * (depth as i32 - 3));
        for index in first..self.move_stack.len() {
            let ScoredMove { cell, flips, .. } = self.move_stack[index];
            let key = MoveKey::new(node.side, cell, flips);
            let (gain, is_known) = self.gain_history.predict(key);
            let mut value = score + gain;
            if !is_known || value > floor {
                value = self.evaluate_move(node, cell, flips);
                self.gain_history.update(key, value - score, gain_retention);
            }
            if SizePolicy::of::<B>().orders_by_mobility {
                let (own, other) = node.discs_after(cell, flips);
                value += (8 - self.board.moves(own, other).count() as i32) * mobility_weight;
            }
            self.move_stack[index].ordering_score = value;
        }
    }

    /// Gives `move_stack[first..]` ordering scores from searches to `depth`, in a window round the node's own.
    #[inline(always)]
    fn score_by_search(&mut self, node: &Node<B>, first: usize, window: Window, depth: u32) {
        let scale = disc_scale(self.board.shape().area);
        let (alpha, beta) = (window.alpha - 6 * scale, window.beta + 12 * scale);
        let window = Window { alpha: alpha.max(-INFINITY), beta: beta.min(INFINITY) };
        for index in first..self.move_stack.len() {
            let ScoredMove { cell, flips, .. } = self.move_stack[index];
            let child = node.after(cell, flips, self.evaluator);
            self.move_stack[index].ordering_score = -self.shallow_search(&child, window.negated(), depth);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reversi::board::{BoardJob, with_board};
    use crate::reversi::{Player, Position};
    use crate::search::{Limits, TimeManager, TranspositionTable};
    use crate::simd::CpuPath;

    #[test]
    fn a_single_move_after_the_hash_move_gets_an_ordering_score() {
        struct Check(Position);
        impl BoardJob for Check {
            type Output = ();

            fn run<B: Board>(self, board: &B) {
                let (player, table, time_manager) = (
                    Player::default(),
                    TranspositionTable::new(1).unwrap(),
                    TimeManager::without_stop_token(Limits::default()),
                );
                let evaluator = player.data.evaluator(8);
                let (tuning, store) = (Tuning::for_size(8), &mut Default::default());
                let mut searcher = Searcher::new(board, &evaluator, tuning, &table, &time_manager, None, store);
                let node = Node::<B>::new(&self.0, &evaluator);
                let moves = board.moves(node.own, node.other);
                searcher.generate_moves(&node, moves, 4);
                searcher.order_moves(&node, moves, searcher.move_stack.len() - 1, Window::FULL, 4);
                assert_ne!(searcher.move_stack.last().unwrap().ordering_score, 0);
            }
        }
        with_board(8, CpuPath::detect(), Check(Position::new(8).unwrap()));
    }
}
