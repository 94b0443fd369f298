//! The OR nodes of the threat-space search: the attacker needs only one turn that wins.

use super::limits::ThreatLimits;
use super::movegen::ThreatGenerator;
use super::search::{AttackState, ThreatSearch};
use super::tables::{MAX_TURNS, ThreatEntry, ThreatWin};
use crate::connect6::cell::Pair;
use crate::simd::{vectorised, with_simd};

impl ThreatSearch<'_, '_> {
    #[inline(always)]
    pub(super) fn attack(&mut self, stones: usize, attack: AttackState) -> Option<ThreatWin> {
        if let Some(six) = self.immediate_win(stones) {
            Some(six)
        } else if attack.limits.turns < 2 || stones == 0 {
            self.hit_depth_limit |= stones > 0;
            None
        } else {
            self.search_double_threats(stones, attack)
        }
    }

    /// Iterative deepening over the number of turns, so that a short win is found first.
    pub(super) fn iterative_deepening(&mut self, stones: usize, attack: AttackState) -> Option<ThreatWin> {
        let max_turns = attack.limits.turns;
        let mut turns = max_turns.min(3);
        match self.tables.probe(self.board.key(self.attacker, stones), attack.limits) {
            _ if max_turns < 2 || stones == 0 => return None,
            ThreatEntry::Win(win) if win.turns <= max_turns => return Some(win),
            ThreatEntry::Failure(searched) if searched >= max_turns => return None,
            ThreatEntry::Failure(searched) => turns = turns.max(searched + 1),
            ThreatEntry::Win(_) | ThreatEntry::Miss => {}
        }
        // If the killer move won in more turns than the first iteration allows, try it now at about that depth. That is
        // cheaper than the shallow iterations, which would skip it.
        if let Some((turn, length)) = self.killer(stones, attack).filter(|killer| killer.1 > turns)
            && let Some(win) = self.try_turn(
                stones,
                turn,
                ThreatLimits { turns: max_turns.min(length + 1), ..attack.limits },
                attack.block,
            )
        {
            return Some(win);
        }
        loop {
            self.hit_depth_limit = false;
            let win = self.search_double_threats(
                stones,
                AttackState { limits: ThreatLimits { turns, ..attack.limits }, ..attack },
            );
            if win.is_some() || !self.hit_depth_limit || turns == max_turns || self.is_out_of_nodes() {
                return win;
            }
            turns = max_turns.min(turns + 1 + turns / 5);
        }
    }

    #[inline(always)]
    fn killer(&self, stones: usize, attack: AttackState) -> Option<(Pair, u8)> {
        let killer = self.tables.killers.find(self.board, self.attacker, stones, attack.block);
        killer.filter(|&(_, turns)| turns <= attack.limits.turns)
    }

    /// Searches one position of the attacker: transposition table, killer move, then the generated threats.
    fn search_double_threats(&mut self, stones: usize, attack: AttackState) -> Option<ThreatWin> {
        let (key, limits) = (self.board.key(self.attacker, stones), attack.limits);
        // Transposition table cut-off.
        let entry = self.tables.probe(key, limits);
        match entry {
            ThreatEntry::Win(win) if win.turns <= limits.turns => return Some(win),
            ThreatEntry::Failure(searched) if searched >= limits.turns => {
                self.hit_depth_limit |= searched < MAX_TURNS;
                return None;
            }
            _ if self.is_out_of_nodes() => return None,
            _ => {}
        }
        let had_hit_depth_limit = std::mem::replace(&mut self.hit_depth_limit, limits.turns == 2);
        // Killer move. It is cheap and likely to win, so its node does not count against the budget.
        let killer = self.killer(stones, attack).map(|(turn, _)| turn);
        self.node_limit = self.node_limit.saturating_add(killer.is_some().into());
        self.counter.tick();
        let win = killer.and_then(|turn| self.try_turn(stones, turn, limits, attack.block));
        let win = win.or_else(|| self.try_threats(stones, attack));
        // Store a failure, unless the nodes ran out, or the table holds a win that is only too long for this depth.
        if matches!(entry, ThreatEntry::Win(_)) {
            self.hit_depth_limit = true;
        } else if win.is_none() && !self.is_out_of_nodes() {
            let turns = if self.hit_depth_limit { limits.turns } else { MAX_TURNS };
            self.tables.store_failure(key, ThreatLimits { turns, ..limits });
        }
        self.hit_depth_limit |= had_hit_depth_limit;
        win
    }

    fn try_threats(&mut self, stones: usize, AttackState { limits, last, block }: AttackState) -> Option<ThreatWin> {
        // If this is the last turn before the six, it must make three threats, which two stones cannot block.
        let min_threats = if limits.turns == 2 { 3 } else { 2 };
        let mut generator =
            ThreatGenerator::new(self.attacker, min_threats, limits.width.into(), limits.independent > 0);
        with_simd!(self.cpu, |simd| vectorised!(simd, || generator.generate(self.board, stones, last)));
        for &(_, turn) in &generator.turns.items {
            let independent =
                limits.independent.saturating_sub(u8::from(last.is_none() || generator.is_independent(turn)));
            let win = self.try_turn(stones, turn, ThreatLimits { independent, ..limits }, block);
            if win.is_some() || self.is_out_of_nodes() {
                return win;
            }
        }
        None
    }

    /// Plays `turn` and searches every defence. A win goes into the transposition table and the killer moves.
    fn try_turn(&mut self, stones: usize, turn: Pair, limits: ThreatLimits, block: Option<Pair>) -> Option<ThreatWin> {
        let win = with_simd!(self.cpu, |simd| vectorised!(simd, || {
            self.board.place_turn(turn, self.attacker);
            let win = self.defend(turn, ThreatLimits { turns: limits.turns - 1, ..limits });
            self.board.undo_turn(turn);
            win
        }))?;
        self.tables.store_win(self.board.key(self.attacker, stones), win);
        self.tables.killers.store(self.board, self.attacker, block, win.turn, win.turns);
        Some(win)
    }
}
