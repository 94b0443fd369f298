//! The attacker's side of a proof: one turn that wins is enough.

use super::forcing::Forcing;
use super::memory::{Known, MAX_TURNS, Win};
use super::{Attack, Effort, Prover};
use crate::connect6::cell::Pair;

impl Prover<'_, '_> {
    pub(super) fn attack(&mut self, stones: usize, attack: Attack) -> Option<Win> {
        let effort = attack.effort;
        if let Some(turn) = self.board.winning_turn(self.attacker, stones) {
            return Some(Win { turn, turns: 1, defence: None });
        } else if effort.turns < 2 || stones == 0 {
            self.cut_short |= stones > 0;
            return None;
        } else if effort.singles == 0 && !effort.follows_hints {
            return if attack.last.is_some() { self.doubles(stones, attack) } else { self.deepen(stones, attack) };
        }
        let key = self.board.key(self.attacker, stones);
        if let Some(win) = self.known_win(stones).filter(|win| win.turns <= effort.turns) {
            return Some(win);
        }
        let hint = self.memory.hint(key).filter(|_| effort.follows_hints);
        let doubles =
            Effort { singles: 0, follows_hints: false, turns: effort.turns.min(Effort::CAREFUL.turns), ..effort };
        let doubles = if hint.is_some() { Effort { turns: doubles.turns.min(4), ..doubles } } else { doubles };
        self.deepen(stones, Attack { effort: doubles, ..attack }).or_else(|| match hint {
            Some(turn) => self.try_turn(stones, turn, effort),
            None if effort.singles > 0 => self.singles(stones, attack),
            None => None,
        })
    }

    /// Double threats with ever more turns, so that a short win is found first.
    fn deepen(&mut self, stones: usize, attack: Attack) -> Option<Win> {
        let most = attack.effort.turns;
        let mut turns = most.min(3);
        match self.memory.recall(self.board.key(self.attacker, stones), attack.effort) {
            Known::Win(win) if win.turns <= most => return Some(win),
            Known::Failure(searched) if searched >= most => return None,
            Known::Failure(searched) => turns = turns.max(searched + 1),
            Known::Win(_) | Known::Nothing => {}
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
        self.meter.tick();
        let is_last_chance = effort.turns == 2;
        let was_cut_short = std::mem::replace(&mut self.cut_short, is_last_chance);
        let win = self.try_forcing(stones, attack, if is_last_chance { 3 } else { 2 });
        if matches!(known, Known::Win(_)) {
            self.cut_short = true;
        } else if win.is_none() && !self.is_spent() {
            let turns = if self.cut_short { effort.turns } else { MAX_TURNS };
            self.memory.store_failure(key, Effort { turns, ..effort });
        }
        self.cut_short |= was_cut_short;
        win
    }

    fn singles(&mut self, stones: usize, attack: Attack) -> Option<Win> {
        let (key, effort) = (self.board.key(self.attacker, stones), attack.effort);
        let has_failed =
            matches!(self.memory.recall(key, effort), Known::Failure(searched) if searched >= effort.turns);
        if has_failed || effort.turns < 3 || self.is_spent() {
            return None;
        }
        self.meter.tick();
        let win = self.try_forcing(stones, attack, 1);
        if win.is_none() && !self.is_spent() {
            self.memory.store_failure(key, effort);
        }
        win
    }

    /// Tries the turns that make at least `least` threats.
    fn try_forcing(&mut self, stones: usize, Attack { effort, last }: Attack, least: u8) -> Option<Win> {
        let mut forcing = Forcing::new(self.board, self.attacker, least, effort.width.into(), last, effort.jumps > 0);
        forcing.generate(self.board, stones);
        forcing.turns.items.iter().find_map(|&(_, turn)| {
            let jumps = effort.jumps.saturating_sub(u8::from(last.is_none() || forcing.is_jump(turn)));
            self.try_turn(stones, turn, Effort { jumps, ..effort })
        })
    }

    fn try_turn(&mut self, stones: usize, turn: Pair, mut effort: Effort) -> Option<Win> {
        if self.is_spent() {
            return None;
        }
        self.board.place_turn(turn, self.attacker);
        effort.turns -= 1;
        let longest = self.defend(self.board.turn_length(), Attack { effort, last: Some(turn) }, None);
        self.board.undo_turn(turn);
        let win = longest.map(|longest| Win { turn, turns: longest.turns + 1, defence: longest.stones })?;
        self.memory.store_win(self.board.key(self.attacker, stones), win);
        Some(win)
    }
}
