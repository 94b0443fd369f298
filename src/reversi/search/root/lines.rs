//! The root's moves as a report gives them.

use super::{Root, RootMove, Stage};
use crate::base::Move;
use crate::reversi::board::{self, Bits, Board};
use crate::reversi::eval::DISC;
use crate::reversi::search::stored::Stored;
use crate::search::{Certainty, Line, Score};
use crate::simd::vectorised;

impl<B: Board> Root<'_, B> {
    pub(super) fn lines(&mut self, stage: Stage, is_finished: bool) -> Vec<Line> {
        let is_final = is_finished && stage.depth == self.node.empties;
        let certainty = if is_final { stage.selectivity.certainty() } else { Certainty::Estimate };
        let searched = self.moves[..self.plan.lines].iter().map(|&candidate| (candidate, self.is_decided));
        let candidates: Vec<_> = searched.chain(self.fatal.iter().map(|&candidate| (candidate, true))).collect();
        let (window, mut lines) = (self.plan.widest_window(stage.depth, self.node.empties), Vec::new());
        for (candidate, is_hunted) in candidates {
            if lines.len() >= self.wanted {
                break;
            }
            let certainty = if is_hunted { Certainty::Exact } else { certainty };
            // No score lies beyond a wipe-out, so that is exact whatever the window.
            let is_bound = !window.contains(candidate.score) && candidate.score.abs() != self.searcher.most();
            let moves = match self.plan.plays_out && certainty == Certainty::Exact && !is_bound {
                true if is_hunted => self.wipe_out_line(&candidate),
                true => self.solved_line(&candidate),
                false => vectorised!(self.searcher.board.simd(), || self.expected_play(&candidate, stage.depth)),
            };
            let score = Score::Centidiscs(candidate.score * 100 / DISC);
            lines.extend(self.images(Line { moves, turn_length: 1, score, certainty, depth: stage.depth }));
        }
        lines.truncate(self.wanted);
        lines
    }

    /// The line, then its images that start with other moves.
    fn images(&self, line: Line) -> Vec<Line> {
        let size = self.searcher.board.shape().size;
        let mut images = vec![line];
        for &symmetry in self.symmetries[1..].iter().take_while(|_| self.wanted > 1) {
            let turned = |played: &Move| {
                played.point().map_or(Move::Pass, |point| Move::Place(point.transformed(symmetry, size)))
            };
            let moves: Vec<Move> = images[0].moves.iter().map(turned).collect();
            if images.iter().all(|image| image.moves[0] != moves[0]) {
                images.push(Line { moves, ..images[0].clone() });
            }
        }
        images
    }

    /// The move, then the table's moves for as long as they lead to its score.
    #[inline(always)]
    fn expected_play(&self, candidate: &RootMove<B::Bits>, depth: u32) -> Vec<Move> {
        let board = &self.searcher.board;
        let mut moves = vec![Move::Place(board.shape().point(candidate.cell))];
        let (mut own, mut other) = self.node.discs_after(candidate.cell, candidate.flips);
        let (mut score, is_estimate) = (-candidate.score, depth < self.node.empties);
        for depth in (1..depth).rev() {
            if board.moves(own, other).is_none() && !board.moves(other, own).is_none() {
                (own, other, score) = (other, own, -score);
                moves.push(Move::Pass);
            }
            let stored = Stored::find(self.searcher.table, board::key(&own, &other));
            // Near the leaves a score is a blend, and so differs from the next one.
            let agrees = |stored: &Stored| stored.score == score || (is_estimate && stored.is_upper);
            let stored = stored.filter(|stored| stored.is_lower && agrees(stored) && stored.depth >= depth);
            let Some(cell) = stored.and_then(|stored| stored.best).filter(|&cell| board.moves(own, other).has(cell))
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
