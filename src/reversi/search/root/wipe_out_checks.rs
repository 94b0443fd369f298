//! Before the search, removes the root moves that lose to a wipe-out or come close to one.

use super::{Root, RootMove};
use crate::reversi::board::{Bits, Board};
use crate::reversi::eval::DISC;
use crate::reversi::search::searcher::Searcher;
use crate::reversi::search::wipe_out::{self, MAX_ATTACKS, WipeOutProver};

/// A move that is picked for its safety from a wipe-out must keep at least this many 16ths of the best move's score.
const KEPT_LEAD: i32 = 11;
/// If the opponent has at least this many times the mover's discs, the mover drops risky moves with any positive score,
/// not just a large one. On the largest boards a large lead comes too late. Sound players hardly ever reach this ratio.
const OUTNUMBERED_RATIO: u32 = 4;

impl<B: Board> Root<'_, B> {
    /// Takes the moves that lose to a wipe-out out of `moves`. If all lose, those that last longest stay. If a move
    /// wins by a wipe-out and only one line is wanted, that move alone stays.
    pub(super) fn find_wipe_outs(&mut self) {
        let (node, max_score) = (&self.node, self.searcher.max_score());
        let [mut attack, mut defence] = [wipe_out::NODE_BUDGET / 4, wipe_out::NODE_BUDGET]
            .map(|nodes| WipeOutProver::new(&self.searcher.board, self.searcher.time_manager, nodes));
        for attacks in 1..=MAX_ATTACKS {
            let after = |candidate: &RootMove<B::Bits>| node.discs_after(candidate.cell, candidate.flips);
            let wins = |(victim, attacker)| attack.is_lost(victim, attacker, attacks - 1);
            if let Some(index) = self.moves.iter().map(after).position(wins).filter(|_| self.max_lines == 1) {
                self.moves = vec![RootMove { score: max_score, ..self.moves[index] }];
                self.is_decided = true;
                return;
            }
            // Wipe-outs of four or more attacker's moves are costly to look for, so only the best moves are checked,
            // until eight are safe.
            let mut safe_moves_wanted = if attacks <= 3 { usize::MAX } else { 8 };
            let (losing, safe): (Vec<_>, Vec<_>) = self.moves.iter().partition(|candidate| {
                let (attacker, victim) = after(candidate);
                let is_losing = safe_moves_wanted > 0 && defence.attack(attacker, victim, attacks);
                safe_moves_wanted = safe_moves_wanted.saturating_sub(usize::from(!is_losing));
                is_losing
            });
            let lost = losing.into_iter().map(|candidate| RootMove { score: -max_score, ..candidate });
            if safe.is_empty() {
                (self.moves, self.is_decided) = (lost.collect(), true);
                return;
            }
            self.wipe_out_losses.splice(..0, lost);
            self.moves = safe;
        }
    }

    /// If the mover has a safe move that keeps a clear lead, drops the moves that come close to a wipe-out. It does
    /// nothing once half the cells are full, since a dropped move could then make an exact score wrong.
    pub(super) fn drop_risky_moves(&mut self) {
        let Searcher { board, time_manager, .. } = &self.searcher;
        let area = board.shape().area;
        let is_outnumbered = OUTNUMBERED_RATIO * self.node.own.count() <= self.node.other.count();
        let min_lead = if is_outnumbered { 0 } else { area * DISC / 10 };
        let is_leading = |moves: &[RootMove<B::Bits>]| moves.first().is_some_and(|best| best.score > min_lead);
        if 2 * self.node.empties as i32 <= area || !is_leading(&self.moves) {
            return;
        }
        let safe_moves = |nodes| {
            let judged = |&candidate: &RootMove<B::Bits>| {
                let (attacker, victim) = self.node.discs_after(candidate.cell, candidate.flips);
                let prover = WipeOutProver::new(board, time_manager, nodes);
                Some(prover.finds_escape(attacker, victim)?.then_some(candidate))
            };
            self.moves.iter().map_while(judged).flatten().collect::<Vec<_>>()
        };
        if let Some(safe) = wipe_out::ESCAPE_BUDGETS.into_iter().map(safe_moves).find(|safe| is_leading(safe)) {
            self.moves = safe;
        }
        self.keep_disc_reserve(min_lead.max(self.moves[0].score * KEPT_LEAD / 16));
    }

    /// Guards against a wipe-out, which the evaluation invites by favouring few discs. A move's reserve is the number
    /// of discs that the mover keeps after the reply that flips the most, capped at the board's width. Finds the
    /// largest reserve among the moves that score at least `floor`, and drops every move with a smaller one.
    fn keep_disc_reserve(&mut self, floor: i32) {
        let (board, node) = (&self.searcher.board, &self.node);
        let reserve = |candidate: &RootMove<B::Bits>| {
            let (attacker, victim) = node.discs_after(candidate.cell, candidate.flips);
            let flipped = board.moves(attacker, victim).cells().map(|cell| board.flips(attacker, victim, cell).count());
            (victim.count() - flipped.max().unwrap_or(0)).min(board.shape().size as u32)
        };
        let best_reserve =
            self.moves.iter().filter(|candidate| candidate.score >= floor).map(reserve).max().unwrap_or(0);
        self.moves.retain(|candidate| reserve(candidate) >= best_reserve);
    }
}
