//! The defender's side of a proof: every turn must lose.
//!
//! Each function gives `None` unless that is proved. If it is given a zone, it adds that of the
//! proof.

use super::forcing::promise;
use super::{Attack, Effort, Prover, Zone};
use crate::connect6::cell::{Cell, Pair};
use crate::connect6::threats::Blocks;

/// The defence that holds out longest.
#[derive(Clone, Copy)]
pub(super) struct Longest {
    /// The turns that the attacker then needs.
    pub turns: u8,
    pub stones: Option<Pair>,
}

impl Longest {
    const AT_ONCE: Longest = Longest { turns: 1, stones: None };

    /// Weighs the defence that starts with `first` and goes on as `rest`.
    fn consider(&mut self, first: Pair, rest: Longest) {
        if rest.turns >= self.turns || self.stones.is_none() {
            self.stones = Some(Pair::new(first.ends()[0], rest.stones.unwrap_or(first).ends()[1]));
        }
        self.turns = self.turns.max(rest.turns);
    }
}

impl Prover<'_, '_> {
    /// The start of the defender's turn.
    pub(super) fn defend(&mut self, stones: usize, mut attack: Attack, mut zone: Option<&mut Zone>) -> Option<Longest> {
        let defender = self.attacker.opponent();
        if stones == 0 || self.board.winning_turn(defender, stones).is_some() {
            return None;
        }
        let (blocks, effort) = (self.board.blocks(self.attacker), &mut attack.effort);
        let threats = blocks.as_ref().map_or(0, Blocks::stones_needed);
        match &mut zone {
            Some(zone) => zone.add_counter_threats(self.board, defender),
            None if threats >= 2 || effort.follows_hints || (threats == 1 && effort.singles > 0) => {}
            None => return None,
        }
        effort.singles = effort.singles.saturating_sub(u8::from(threats < 2));
        self.answer(stones, blocks, attack, zone)
    }

    fn place_rest(&mut self, stones: usize, attack: Attack, zone: Option<&mut Zone>) -> Option<Longest> {
        self.answer(stones, self.board.blocks(self.attacker), attack, zone)
    }

    fn answer(
        &mut self,
        stones: usize,
        blocks: Option<Blocks>,
        attack: Attack,
        mut zone: Option<&mut Zone>,
    ) -> Option<Longest> {
        let Some(blocks) = blocks else {
            return match stones {
                0 => self.reply(attack, zone).map(|turns| Longest { turns, stones: None }),
                _ => self.place_freely(stones, attack, zone),
            };
        };
        if let Some(zone) = &mut zone {
            self.board.threats(self.attacker).for_each(|gaps| zone.add_cells(gaps));
        }
        if blocks.stones_needed() > stones { Some(Longest::AT_ONCE) } else { self.block(stones, &blocks, attack, zone) }
    }

    fn block(
        &mut self,
        stones: usize,
        blocks: &Blocks,
        attack: Attack,
        mut zone: Option<&mut Zone>,
    ) -> Option<Longest> {
        if attack.effort.turns < 2 {
            self.cut_short = true;
            return None;
        }
        let pairs = blocks.pairs.iter().copied().filter(|_| stones == 2);
        let all = blocks.singles.iter().map(|&cell| Pair::single(cell)).chain(pairs);
        let mut ranked: arrayvec::ArrayVec<_, 6> =
            all.map(|block| (-block.ends().map(|cell| self.worth(cell)).iter().sum::<i32>(), block)).collect();
        ranked.sort_unstable();
        let mut longest = Longest::AT_ONCE;
        for (_, block) in ranked {
            self.board.place_turn(block, self.attacker.opponent());
            let rest = self.place_rest(stones - block.len(), attack, zone.as_deref_mut());
            self.board.undo_turn(block);
            longest.consider(block, rest?);
        }
        Some(longest)
    }

    /// The defender may place a stone anywhere. If the attack wins when that stone is left out,
    /// only the cells in that proof's zone need a proof of their own, and each of those rules out
    /// the cells outside its own zone in turn.
    fn place_freely(&mut self, stones: usize, attack: Attack, zone: Option<&mut Zone>) -> Option<Longest> {
        let attack = Attack { effort: Effort { jumps: self.jumps, ..attack.effort }, last: None };
        let mut last_zone = Zone::default();
        let mut longest = Longest { stones: None, ..self.place_rest(stones - 1, attack, Some(&mut last_zone))? };
        let mut whole = last_zone.promoted();
        let mut open = last_zone.single & *self.board.empty();
        while let Some(cell) = open.iter().max_by_key(|&cell| self.worth(cell)) {
            last_zone = Zone::default();
            self.board.place(cell, self.attacker.opponent());
            let rest = self.place_rest(stones - 1, attack, Some(&mut last_zone));
            self.board.undo();
            longest.consider(Pair::single(cell), rest?);
            open.remove(cell);
            let still_open = open & last_zone.single;
            whole.add(&if still_open == open { last_zone } else { last_zone.promoted() });
            open = still_open;
        }
        if let Some(zone) = zone {
            zone.add(&whole);
        }
        Some(longest)
    }

    /// The turns that the attacker needs now that the defender has moved. A zone is gathered by
    /// walking the proof once more, which spares the far more common failures that cost.
    pub(super) fn reply(&mut self, attack: Attack, zone: Option<&mut Zone>) -> Option<u8> {
        let win = self.attack(self.board.turn_length(), attack)?;
        let Some(zone) = zone else { return Some(win.turns) };
        zone.add_cells(win.turn);
        if win.turns == 1 {
            return Some(1);
        } else if self.is_spent() {
            return None;
        }
        self.meter.tick();
        let attack = Attack { effort: Effort { turns: win.turns - 1, ..attack.effort }, last: Some(win.turn) };
        self.board.place_turn(win.turn, self.attacker);
        let longest = self.defend(self.board.turn_length(), attack, Some(zone));
        self.board.undo_turn(win.turn);
        Some(longest?.turns + 1)
    }

    /// A guess at how well a stone on `cell` defends, so that a failing attack fails early.
    fn worth(&self, cell: Cell) -> i32 {
        promise(self.board, cell, self.attacker) + promise(self.board, cell, self.attacker.opponent())
    }
}
