//! The attacker's side of a proof: one turn that wins is enough.

use super::forcing::Forcing;
use super::memory::{Known, MAX_TURNS, Win};
use super::{Attack, Effort, Prover};
use crate::connect6::cell::Pair;
use crate::simd::{vectorised, with_simd};

impl Prover<'_, '_> {
    #[inline(always)]
    pub(super) fn attack(&mut self, stones: usize, attack: Attack) -> Option<Win> {
        if let Some(six) = self.six(stones) {
            Some(six)
        } else if attack.effort.turns < 2 || stones == 0 {
            self.cut_short |= stones > 0;
            None
        } else {
            self.doubles(stones, attack)
        }
    }

    /// Searches with ever more turns, so that a short win is found first. But a win that beat a
    /// like defence is the cheapest to try.
    pub(super) fn deepen(&mut self, stones: usize, attack: Attack) -> Option<Win> {
        let most = attack.effort.turns;
        let mut turns = most.min(3);
        match self.memory.recall(self.board.key(self.attacker, stones), attack.effort) {
            _ if most < 2 || stones == 0 => return None,
            Known::Win(win) if win.turns <= most => return Some(win),
            Known::Failure(searched) if searched >= most => return None,
            Known::Failure(searched) => turns = turns.max(searched + 1),
            Known::Win(_) | Known::Nothing => {}
        }
        if let Some((turn, length)) = self.killer(stones, attack).filter(|killer| killer.1 > turns)
            && let Some(win) =
                self.try_turn(stones, turn, Effort { turns: most.min(length + 1), ..attack.effort }, attack.block)
        {
            return Some(win);
        }
        loop {
            self.cut_short = false;
            let win = self.doubles(stones, Attack { effort: Effort { turns, ..attack.effort }, ..attack });
            if win.is_some() || !self.cut_short || turns == most || self.is_spent() {
                return win;
            }
            turns = most.min(turns + 1 + turns / 5);
        }
    }

    #[inline(always)]
    fn killer(&self, stones: usize, attack: Attack) -> Option<(Pair, u8)> {
        let killer = self.memory.killers.find(self.board, self.attacker, stones, attack.block);
        killer.filter(|&(_, turns)| turns <= attack.effort.turns)
    }

    fn doubles(&mut self, stones: usize, attack: Attack) -> Option<Win> {
        let (key, effort) = (self.board.key(self.attacker, stones), attack.effort);
        let known = self.memory.recall(key, effort);
        match known {
            Known::Win(win) if win.turns <= effort.turns => return Some(win),
            Known::Failure(searched) if searched >= effort.turns => {
                self.cut_short |= searched < MAX_TURNS;
                return None;
            }
            _ if self.is_spent() => return None,
            _ => {}
        }
        let was_cut_short = std::mem::replace(&mut self.cut_short, effort.turns == 2);
        // Following a killer is cheap and likely to win, so it does not use up the prover's nodes.
        let killer = self.killer(stones, attack).map(|(turn, _)| turn);
        self.last_node = self.last_node.saturating_add(killer.is_some().into());
        self.meter.tick();
        let win = killer.and_then(|turn| self.try_turn(stones, turn, effort, attack.block));
        let win = win.or_else(|| self.try_forcing(stones, attack));
        if matches!(known, Known::Win(_)) {
            self.cut_short = true;
        } else if win.is_none() && !self.is_spent() {
            let turns = if self.cut_short { effort.turns } else { MAX_TURNS };
            self.memory.store_failure(key, Effort { turns, ..effort });
        }
        self.cut_short |= was_cut_short;
        win
    }

    fn try_forcing(&mut self, stones: usize, Attack { effort, last, block }: Attack) -> Option<Win> {
        let least = if effort.turns == 2 { 3 } else { 2 };
        let mut forcing = Forcing::new(self.attacker, least, effort.width.into(), effort.jumps > 0);
        with_simd!(self.cpu, |simd| vectorised!(simd, || forcing.generate(self.board, stones, last)));
        for &(_, turn) in &forcing.turns.items {
            let jumps = effort.jumps.saturating_sub(u8::from(last.is_none() || forcing.is_jump(turn)));
            let win = self.try_turn(stones, turn, Effort { jumps, ..effort }, block);
            if win.is_some() || self.is_spent() {
                return win;
            }
        }
        None
    }

    fn try_turn(&mut self, stones: usize, turn: Pair, effort: Effort, block: Option<Pair>) -> Option<Win> {
        let win = with_simd!(self.cpu, |simd| vectorised!(simd, || {
            self.board.place_turn(turn, self.attacker);
            let win = self.defend(turn, Effort { turns: effort.turns - 1, ..effort });
            self.board.undo_turn(turn);
            win
        }))?;
        self.memory.store_win(self.board.key(self.attacker, stones), win);
        self.memory.killers.store(self.board, self.attacker, block, win.turn, win.turns);
        Some(win)
    }
}
