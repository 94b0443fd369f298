//! The OR nodes of the threat-space search: the attacker needs only one turn that wins.

use std::sync::Arc;

use super::limits::ThreatLimits;
use super::movegen::ThreatGenerator;
use super::search::{AttackState, ThreatSearch};
use super::tables::MAX_TURNS;
use crate::connect6::cell::Pair;
use crate::connect6::proof::{Proof, Recalled};
use crate::simd::{vectorised, with_simd};

impl ThreatSearch<'_, '_> {
    /// The attacker's position after a block.
    #[inline(always)]
    pub(super) fn attack(&mut self, stones: usize, attack: AttackState) -> Option<Arc<Proof>> {
        match self.recall(stones, attack) {
            Recalled::Win(proof) => Some(proof),
            _ if attack.limits.turns < 2 || stones == 0 => {
                self.hit_depth_limit |= stones > 0;
                None
            }
            Recalled::Killer(turn, turns) if turns <= attack.limits.turns => {
                self.search_double_threats(stones, attack, Some(turn))
            }
            _ => self.search_double_threats(stones, attack, None),
        }
    }

    #[inline(always)]
    fn recall(&self, stones: usize, attack: AttackState) -> Recalled {
        let max_turns = attack.limits.turns.saturating_add(self.slack);
        self.tables.proofs.recall(self.board, self.attacker, stones, attack.block, max_turns)
    }

    /// Iterative deepening over the number of turns, so that a short win is found first.
    pub(super) fn iterative_deepening(&mut self, stones: usize, attack: AttackState) -> Option<Arc<Proof>> {
        let max_turns = attack.limits.turns;
        let killer = match self.recall(stones, attack) {
            Recalled::Win(proof) => return Some(proof),
            Recalled::Killer(turn, length) => Some((turn, length)).filter(|_| length <= max_turns),
            Recalled::Nothing => None,
        };
        let failed = self.tables.failed_turns(self.board.key(self.attacker, stones), attack.limits);
        if max_turns < 2 || stones == 0 || failed >= max_turns {
            return None;
        }
        let mut turns = max_turns.min(3).max(failed + 1);
        // If the killer move won in more turns than the first iteration allows, try it now at about that depth. That is
        // cheaper than the shallow iterations, which would skip it.
        if let Some((turn, length)) = killer.filter(|killer| killer.1 > turns)
            && let limits = (ThreatLimits { turns: max_turns.min(length + 1), ..attack.limits })
            && let Some(proof) = self.try_turn(turn, limits, attack.block)
        {
            return Some(proof);
        }
        loop {
            self.hit_depth_limit = false;
            let iteration = AttackState { limits: ThreatLimits { turns, ..attack.limits }, ..attack };
            let killer = killer.filter(|killer| killer.1 <= turns).map(|killer| killer.0);
            let proof = self.search_double_threats(stones, iteration, killer);
            if proof.is_some() || !self.hit_depth_limit || turns == max_turns || self.is_out_of_nodes() {
                return proof;
            }
            turns = max_turns.min(turns + 1 + turns / 5);
        }
    }

    /// Searches one position of the attacker: transposition table, killer move, then the generated threats.
    fn search_double_threats(
        &mut self,
        stones: usize,
        attack: AttackState,
        killer: Option<Pair>,
    ) -> Option<Arc<Proof>> {
        let (key, limits) = (self.board.key(self.attacker, stones), attack.limits);
        // Transposition table cut-off.
        let failed = self.tables.failed_turns(key, limits);
        if failed >= limits.turns {
            self.hit_depth_limit |= failed < MAX_TURNS;
            return None;
        } else if self.is_out_of_nodes() {
            return None;
        }
        let had_hit_depth_limit = std::mem::replace(&mut self.hit_depth_limit, limits.turns == 2);
        // Killer move. It is cheap and likely to win, so its node does not count against the budget.
        self.node_limit = self.node_limit.saturating_add(killer.is_some().into());
        self.counter.tick();
        let proof = killer.and_then(|turn| self.try_turn(turn, limits, attack.block));
        let proof = proof.or_else(|| self.try_threats(stones, attack));
        if proof.is_none() && !self.is_out_of_nodes() {
            let turns = if self.hit_depth_limit { limits.turns } else { MAX_TURNS };
            self.tables.store_failure(key, ThreatLimits { turns, ..limits });
        }
        self.hit_depth_limit |= had_hit_depth_limit;
        proof
    }

    fn try_threats(&mut self, stones: usize, AttackState { limits, last, block }: AttackState) -> Option<Arc<Proof>> {
        // If this is the last turn before the six, it must make three threats, which two stones cannot block.
        let min_threats = if limits.turns == 2 { 3 } else { 2 };
        let mut generator =
            ThreatGenerator::new(self.attacker, min_threats, limits.width.into(), limits.independent > 0);
        with_simd!(self.cpu, |simd| vectorised!(simd, || generator.generate(self.board, stones, last)));
        for &(_, turn) in &generator.turns.items {
            let independent =
                limits.independent.saturating_sub(u8::from(last.is_none() || generator.is_independent(turn)));
            let proof = self.try_turn(turn, ThreatLimits { independent, ..limits }, block);
            if proof.is_some() || self.is_out_of_nodes() {
                return proof;
            }
        }
        None
    }

    /// Plays `turn` and searches every defence. A win goes into the table of proofs.
    fn try_turn(&mut self, turn: Pair, limits: ThreatLimits, block: Option<Pair>) -> Option<Arc<Proof>> {
        with_simd!(self.cpu, |simd| vectorised!(simd, || {
            self.board.place_turn(turn, self.attacker);
            let branches = self.defend(turn, ThreatLimits { turns: limits.turns - 1, ..limits });
            let proof = match branches {
                Some(branches) => Some(self.tables.proofs.add(self.board, self.attacker, block, turn, &branches)),
                None => None,
            };
            self.board.undo_turn(turn);
            proof
        }))
    }
}
