//! The order in which moves are tried.

use super::gains::MoveKey;
use super::stored::Stored;
use super::{INFINITY, Node, Searcher, Tuning, Window};
use crate::reversi::board::{self, Bits, Board};
use crate::reversi::endgame::MAX_EMPTIES;
use crate::reversi::eval::{DISC, disc_scale};
use crate::simd::vectorised;

#[derive(Clone, Copy)]
pub struct Candidate<Bits> {
    pub cell: usize,
    pub flips: Bits,
    /// The highest is tried first.
    pub rank: i32,
    /// Another thread was busy with it when its turn first came.
    pub was_put_off: bool,
}

/// Whether a node is costly enough to look up all of its children in the table first.
#[inline(always)]
fn looks_ahead(depth: u32, empties: u32) -> bool {
    depth >= if depth == empties { MAX_EMPTIES + 2 } else { 5 }
}

impl<B: Board> Searcher<'_, B> {
    /// Adds a node's moves to the candidates.
    #[inline(always)]
    pub(super) fn list_moves(&mut self, node: &Node<B>, moves: B::Bits, depth: u32) {
        let are_in_table = if depth == node.empties { depth - 1 > MAX_EMPTIES } else { depth >= 3 };
        for cell in moves.cells() {
            let flips = self.board.flips(node.own, node.other, cell);
            let (own, other) = node.discs_after(cell, flips);
            if are_in_table {
                self.table.prefetch(board::key(&own, &other));
            }
            if depth < node.empties {
                self.cache.prefetch(self.cache.slot(&own, &other));
            }
            self.candidates.push(Candidate { cell, flips, rank: 0, was_put_off: false });
        }
    }

    /// A move that the table already shows to be good enough, and its score.
    #[inline(always)]
    pub(super) fn transposition_cut(
        &mut self,
        node: &Node<B>,
        first: usize,
        window: Window,
        depth: u32,
    ) -> Option<(i32, usize)> {
        if !looks_ahead(depth, node.empties) {
            return None;
        }
        for index in first..self.candidates.len() {
            let Candidate { cell, flips, .. } = self.candidates[index];
            let (own, other) = node.discs_after(cell, flips);
            if let Some(stored) = Stored::find(self.table, board::key(&own, &other))
                && -stored.score >= window.beta
                && stored.settles(window.negated(), depth - 1, self.selectivity)
            {
                return Some((-self.trust(stored), cell));
            }
        }
        None
    }

    /// Moves the candidate on `cell` to the place `first`, and tells whether there is one.
    #[inline(always)]
    pub(super) fn put_first(&mut self, first: usize, cell: Option<usize>) -> bool {
        let candidates = &mut self.candidates[first..];
        let place = cell.and_then(|cell| candidates.iter().position(|candidate| candidate.cell == cell));
        place.inspect(|&place| candidates.swap(0, place)).is_some()
    }

    /// Ranks and sorts the candidates from `first` on.
    pub(super) fn rank(&mut self, node: &Node<B>, moves: B::Bits, first: usize, window: Window, depth: u32) {
        // One move needs no sorting, but unless it is the only one, its rank decides its reduction.
        if self.candidates.len() - first < 2 && (depth == node.empties || moves.count() == 1) {
            return;
        }
        vectorised!(self.board.simd(), move || {
            if depth < node.empties && self.ranking_depth(depth, node.empties) == 0 {
                self.rank_by_gains(node, first, window, depth);
            } else {
                for index in first..self.candidates.len() {
                    let Candidate { cell, flips, .. } = self.candidates[index];
                    self.candidates[index].rank = self.promise(node, (cell, flips), window, depth);
                }
            }
            for index in first + 1..self.candidates.len() {
                let candidate = self.candidates[index];
                let mut place = index;
                while place > first && self.candidates[place - 1].rank < candidate.rank {
                    self.candidates[place] = self.candidates[place - 1];
                    place -= 1;
                }
                self.candidates[place] = candidate;
            }
        });
    }

    /// Evaluates only the moves that are new, or that have done well enough to matter here.
    #[inline(always)]
    fn rank_by_gains(&mut self, node: &Node<B>, first: usize, window: Window, depth: u32) {
        let score = self.evaluate(node);
        let Tuning { ranking_margin, ranking_growth, ranking_lead, memory, reply_cost, .. } = self.tuning;
        let alpha = window.alpha.max(score - self.margin(node, 0, depth, ranking_lead));
        let floor = alpha - self.margin(node, 0, depth, ranking_margin + ranking_growth * (depth as i32 - 3));
        for index in first..self.candidates.len() {
            let Candidate { cell, flips, .. } = self.candidates[index];
            let key = MoveKey::new(node.side, cell, flips);
            let (gain, is_known) = self.gains.guess(key);
            let mut value = score + gain;
            if !is_known || value > floor {
                value = self.leaf(node, cell, flips);
                self.gains.learn(key, value - score, memory);
            }
            if !B::IS_WIDE {
                let (own, other) = node.discs_after(cell, flips);
                value += (8 - self.board.moves(own, other).count() as i32) * reply_cost;
            }
            self.candidates[index].rank = value;
        }
    }

    /// The depth of the searches that rank a node's moves.
    #[inline(always)]
    fn ranking_depth(&self, depth: u32, empties: u32) -> u32 {
        if depth == empties {
            (empties.saturating_sub(18) * 5 / 12).min(8)
        } else {
            (depth + 3).saturating_sub(self.tuning.ranking_start as u32) / 3
        }
    }

    /// How soon to try a move: the best first move is likely to be good enough, and cheap to prove so.
    #[inline(always)]
    fn promise(&mut self, node: &Node<B>, (cell, flips): (usize, B::Bits), window: Window, depth: u32) -> i32 {
        let child = node.after(cell, flips, self.evaluator);
        let replies = self.board.moves(child.own, child.other);
        let ranking_depth = self.ranking_depth(depth, node.empties);
        // The solver seldom meets a position twice, so the cache would cost more than it saves.
        let mut value = if ranking_depth == 0
            && let Some(score) = self.evaluator.score(&self.board, &child.features, child.own, child.other)
        {
            self.nodes += 1;
            -score
        } else {
            let scale = disc_scale(self.board.shape().area);
            let (alpha, beta) = (window.alpha - 6 * scale, window.beta + 12 * scale);
            let window = Window { alpha: alpha.max(-INFINITY), beta: beta.min(INFINITY) };
            -self.scout(&child, window.negated(), ranking_depth)
        };
        if depth < node.empties {
            return value;
        }
        // Once a move is well over the bound, a larger margin is worth less than a smaller tree.
        let surplus = (value - window.beta - 6 * DISC).max(0);
        value -= surplus * 10 / 16;
        // The tree grows with the replies, but each further one adds less.
        value - 42 * DISC * replies.count() as i32 / (24 + replies.count() as i32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reversi::board::{Job, with_board};
    use crate::reversi::{Player, Position};
    use crate::search::{Limits, TimeManager, TranspositionTable};
    use crate::simd::CpuPath;

    #[test]
    fn a_lone_move_after_the_hint_is_ranked() {
        struct Check(Position);
        impl Job for Check {
            type Output = ();

            fn run<B: Board>(self, board: &B) {
                let (player, table, time_manager) = (
                    Player::default(),
                    TranspositionTable::new(1).unwrap(),
                    TimeManager::unattended(Limits::default()),
                );
                let evaluator = player.data.evaluator(8);
                let mut searcher = Searcher::new(board, &evaluator, Tuning::for_size(8), &table, &time_manager, None);
                let node = Node::<B>::new(&self.0, &evaluator);
                let moves = board.moves(node.own, node.other);
                searcher.list_moves(&node, moves, 4);
                searcher.rank(&node, moves, searcher.candidates.len() - 1, Window::FULL, 4);
                assert_ne!(searcher.candidates.last().unwrap().rank, 0);
            }
        }
        with_board(8, CpuPath::detect(), Check(Position::new(8).unwrap()));
    }
}
