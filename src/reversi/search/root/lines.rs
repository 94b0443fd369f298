//! Turns the root's moves into the lines of a report: one principal variation (PV) for each MultiPV move.

use super::{Iteration, Root, RootMove};
use crate::base::Move;
use crate::reversi::board::{self, Bits, Board};
use crate::reversi::eval::reported_score;
use crate::reversi::search::transposition::TranspositionEntry;
use crate::search::{Certainty, Line};
use crate::simd::vectorised;

impl<B: Board> Root<'_, B> {
    /// The lines to report after `iteration`, best first. Proved wipe-outs come first if won, and last if lost.
    pub(super) fn lines(&mut self, iteration: Iteration, is_finished: bool) -> Vec<Line> {
        let is_final = is_finished && iteration.depth == self.node.empties;
        let certainty = if is_final { iteration.selectivity.certainty() } else { Certainty::Estimate };
        let searched = self.moves[..self.plan.multi_pv].iter().filter(|candidate| !self.is_wipe_out_win(candidate));
        let [wins, losses] =
            [&self.wipe_out_wins, &self.wipe_out_losses].map(|moves| moves.iter().map(|&candidate| (candidate, true)));
        let candidates: Vec<_> =
            wins.chain(searched.map(|&candidate| (candidate, self.is_decided))).chain(losses).collect();
        let (window, mut lines) = (self.plan.widest_window(iteration.depth, self.node.empties), Vec::new());
        for (candidate, is_wipe_out) in candidates {
            if lines.len() >= self.max_lines {
                break;
            }
            let certainty = if is_wipe_out { Certainty::Exact } else { certainty };
            // A score outside the window is only a bound, unless it is a wipe-out's, which no score can go beyond.
            let is_bound = !window.contains(candidate.score) && candidate.score.abs() != self.searcher.max_score();
            let moves = match self.plan.completes_pv && certainty == Certainty::Exact && !is_bound {
                true if is_wipe_out => self.wipe_out_pv(&candidate),
                true => self.solved_pv(&candidate),
                false => vectorised!(self.searcher.board.simd(), || self.pv_from_table(&candidate, iteration.depth)),
            };
            let score = reported_score(candidate.score);
            let line = Line { moves, turn_length: 1, score, certainty, depth: iteration.depth };
            lines.extend(self.with_symmetric_copies(line));
        }
        lines.truncate(self.max_lines);
        lines
    }

    /// `line`, then its symmetric copies that start with a different move. A report of one line gets no copies.
    fn with_symmetric_copies(&self, line: Line) -> Vec<Line> {
        let size = self.searcher.board.shape().size;
        let mut copies = vec![line];
        for &symmetry in self.symmetries[1..].iter().take_while(|_| self.max_lines > 1) {
            let moves: Vec<Move> = copies[0].moves.iter().map(|played| played.transformed(symmetry, size)).collect();
            if copies.iter().all(|copy| copy.moves[0] != moves[0]) {
                copies.push(Line { moves, ..copies[0].clone() });
            }
        }
        copies
    }

    /// Reads the PV from the transposition table: the root move, then hash moves while their entries match its score.
    #[inline(always)]
    fn pv_from_table(&self, candidate: &RootMove<B::Bits>, depth: u32) -> Vec<Move> {
        let board = &self.searcher.board;
        let mut moves = vec![Move::Place(board.shape().point(candidate.cell))];
        let (mut own, mut other) = self.node.discs_after(candidate.cell, candidate.flips);
        let (mut score, is_estimate) = (-candidate.score, depth < self.node.empties);
        for depth in (1..depth).rev() {
            if board.moves(own, other).is_none() && !board.moves(other, own).is_none() {
                (own, other, score) = (other, own, -score);
                moves.push(Move::Pass);
            }
            let entry = TranspositionEntry::probe(self.searcher.table, board::key(&own, &other));
            // In the midgame any hash move will do. A node's score is blended with its static evaluation, a late root
            // move is searched less deeply, and an earlier search that was cut short leaves deeper, one-sided bounds.
            let entry = entry.filter(|entry| is_estimate || (entry.lower == score && entry.depth >= depth));
            let Some(cell) = entry.and_then(|entry| entry.best).filter(|&cell| board.moves(own, other).has(cell))
            else {
                break;
            };
            moves.push(Move::Place(board.shape().point(cell)));
            let flips = board.flips(own, other, cell);
            (own, other, score) = (other ^ flips, own ^ flips ^ B::Bits::single(cell), -score);
        }
        moves
    }
}
