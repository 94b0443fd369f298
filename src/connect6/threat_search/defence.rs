//! The AND nodes of the threat-space search: every block must lose.

use arrayvec::ArrayVec;

use super::limits::ThreatLimits;
use super::movegen::ordering_score;
use super::search::{AttackState, ThreatSearch};
use crate::base::Colour;
use crate::connect6::cell::Pair;
use crate::connect6::proof::Branch;

impl ThreatSearch<'_, '_> {
    /// The branches of the win that starts with the attacker's `turn`, which is already on the board. `None` unless the
    /// turn makes at least a double threat, leaves the defender no threat, and beats every block.
    #[inline(always)]
    pub(super) fn defend(&mut self, turn: Pair, limits: ThreatLimits) -> Option<ArrayVec<Branch, 4>> {
        let defender = self.attacker.opponent();
        if self.board.has_threat(defender) || !self.board.has_threat(self.attacker) {
            return None;
        }
        let blocks = self.board.find_blocks(self.attacker);
        if !blocks.singles.is_empty() {
            return None;
        }
        if !blocks.pairs.is_empty() && (limits.turns < 2 || self.is_out_of_nodes()) {
            self.hit_depth_limit = true;
            return None;
        }
        let (mut ranked, mut branches) = (ArrayVec::<_, 4>::new(), ArrayVec::<Branch, 4>::new());
        for &block in &blocks.pairs {
            self.tables.failures.prefetch(self.board.key_after(block, defender));
            self.tables.proofs.prefetch(self.board, self.attacker, block);
            ranked.push((if blocks.pairs.len() > 1 { self.block_score(block) } else { 0 }, block));
        }
        while let Some(best) = (0..ranked.len()).max_by_key(|&index| ranked[index].0) {
            let (_, block) = ranked.swap_remove(best);
            self.board.place_turn(block, defender);
            // Blocks differ little, so the proof against one often holds against the next.
            let proof = match branches.iter().find(|branch| branch.proof.holds(self.board, self.attacker)) {
                Some(branch) => Some(branch.proof.clone()),
                None => {
                    self.attack(self.board.turn_length(), AttackState { limits, last: Some(turn), block: Some(block) })
                }
            };
            self.board.undo_turn(block);
            branches.push(Branch::only(block, proof?));
        }
        Some(branches)
    }

    /// The move-ordering score of a block: its cells' `ordering_score` for both sides, summed. Trying the best block
    /// first refutes a bad attack early.
    #[inline(always)]
    fn block_score(&self, block: Pair) -> i32 {
        let mut score = 0;
        for cell in block.ends() {
            score += ordering_score(self.board, cell, Colour::Black) + ordering_score(self.board, cell, Colour::White);
        }
        score
    }
}
