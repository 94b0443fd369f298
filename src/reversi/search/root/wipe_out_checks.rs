//! Before the search, finds the root moves that win or lose by a wipe-out.

use super::{Root, RootMove};
use crate::reversi::board::Board;
use crate::reversi::search::wipe_out::{self, MAX_ATTACKS, WipeOutProver};

impl<B: Board> Root<'_, B> {
    pub(super) fn is_wipe_out_win(&self, candidate: &RootMove<B::Bits>) -> bool {
        self.wipe_out_wins.iter().any(|win| win.cell == candidate.cell)
    }

    /// Takes the moves that lose to a wipe-out out of `moves`. If all lose, those that last longest stay. If a move
    /// wins by a wipe-out and only one line is wanted, that move alone stays.
    pub(super) fn find_wipe_outs(&mut self) {
        let (node, max_score) = (&self.node, self.searcher.max_score());
        let [mut attack, mut defence] = [wipe_out::NODE_BUDGET / 4, wipe_out::NODE_BUDGET]
            .map(|nodes| WipeOutProver::new(&self.searcher.board, self.searcher.time_manager, nodes));
        for attacks in 1..=MAX_ATTACKS {
            let after = |candidate: &RootMove<B::Bits>| node.discs_after(candidate.cell, candidate.flips);
            for candidate in &self.moves {
                let (victim, attacker) = after(candidate);
                if self.is_wipe_out_win(candidate) || !attack.is_lost(victim, attacker, attacks - 1) {
                    continue;
                }
                self.wipe_out_wins.push(RootMove { score: max_score, ..*candidate });
                if self.max_lines == 1 {
                    (self.moves, self.is_decided) = (self.wipe_out_wins.clone(), true);
                    return;
                }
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
}
