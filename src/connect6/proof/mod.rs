//! Proves wins by continuous double threats, against every defence.

mod forcing;

use super::board::Board;
use super::cell::Pair;
use super::meter::Meter;
use crate::base::Colour;
use crate::search::{Entry, Key, Table};
use forcing::{Forcing, promise};

const WIDTH: usize = 24;
const MAX_TURNS: u8 = 24;
const SALT: u64 = 0x5851_f42d_4c95_7f2d;

/// A proved win: its first turn, and the most turns that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub turn: Pair,
    pub turns: u8,
}

pub struct Prover<'a, 'w> {
    board: &'a mut Board,
    table: &'a Table,
    meter: &'a mut Meter<'w>,
    attacker: Colour,
    last_node: u64,
    /// Whether the limit on turns has cut a line short.
    cut_short: bool,
}

impl<'a, 'w> Prover<'a, 'w> {
    pub fn new(board: &'a mut Board, table: &'a Table, meter: &'a mut Meter<'w>, attacker: Colour, nodes: u64) -> Self {
        let last_node = meter.nodes().saturating_add(nodes);
        Prover { board, table, meter, attacker, last_node, cut_short: false }
    }

    /// The shortest win that the budget finds.
    pub fn prove(&mut self, stones: usize) -> Option<Win> {
        for turns in 2..=MAX_TURNS {
            self.cut_short = false;
            let win = self.attack(stones, turns);
            if win.is_some() || !self.cut_short || self.is_spent() {
                return win;
            }
        }
        None
    }

    /// The turns of a proved win against its longest defence.
    pub fn line(&mut self, win: Win) -> Vec<Pair> {
        let mut line = vec![win.turn];
        if win.turns > 1 {
            self.board.place_turn(win.turn, self.attacker);
            let mut defences = self.board.blocks(self.attacker).unwrap_or_default().pairs.to_vec();
            if defences.is_empty() {
                let gaps: Vec<_> = self.board.threats(self.attacker).flat_map(Pair::cells).collect();
                defences.extend(gaps.iter().find(|&&gap| gap != gaps[0]).map(|&gap| Pair::new(gaps[0], gap)));
            }
            let mut longest = Vec::new();
            let mut most = 0;
            for defence in defences {
                self.board.place_turn(defence, self.attacker.opponent());
                if let Some(next) = self.attack(2, win.turns - 1).filter(|next| next.turns > most) {
                    most = next.turns;
                    longest = [vec![defence], self.line(next)].concat();
                }
                self.board.undo_turn(defence);
            }
            line.extend(longest);
            self.board.undo_turn(win.turn);
        }
        line
    }

    fn is_spent(&self) -> bool {
        self.meter.is_stopped() || self.meter.nodes() >= self.last_node
    }

    fn attack(&mut self, stones: usize, turns: u8) -> Option<Win> {
        if let Some(turn) = self.board.winning_turn(self.attacker, stones) {
            return Some(Win { turn, turns: 1 });
        }
        let key = self.board.key(self.attacker, stones);
        let key = Key(key.0 ^ SALT, key.1 ^ SALT);
        if let Some(entry) = self.table.probe(key) {
            let win = Win { turn: Pair::from_bits(entry.payload), turns: (entry.payload >> Pair::BITS) as u8 };
            if win.turns != 0 && win.turns <= turns {
                return Some(win);
            } else if win.turns == 0 && entry.depth >= turns {
                self.cut_short |= entry.depth < MAX_TURNS;
                return None;
            }
        }
        if self.is_spent() {
            return None;
        }
        self.meter.tick();
        let cut_before = std::mem::take(&mut self.cut_short);
        let mut forcing = Forcing::new(self.attacker, 2, WIDTH);
        forcing.generate(self.board, stones);
        for &(score, turn) in &forcing.turns.items {
            if turns <= 2 && score < forcing::DECISIVE {
                self.cut_short = true;
                break;
            }
            self.board.place_turn(turn, self.attacker);
            let rest = self.defend(turns - 1);
            self.board.undo_turn(turn);
            if let Some(rest) = rest {
                let payload = turn.to_bits() | u64::from(rest + 1) << Pair::BITS;
                self.table.store(key, Entry { payload, depth: MAX_TURNS });
                return Some(Win { turn, turns: rest + 1 });
            }
        }
        if !self.is_spent() {
            self.table.store(key, Entry { payload: 0, depth: if self.cut_short { turns } else { MAX_TURNS } });
        }
        self.cut_short |= cut_before;
        None
    }

    /// The most turns that the attacker needs after any defence.
    fn defend(&mut self, turns: u8) -> Option<u8> {
        let defender = self.attacker.opponent();
        let mut blocks = self.board.blocks(self.attacker).filter(|_| !self.board.has_threat(defender))?;
        match blocks.stones_needed() {
            1 => return None,
            3 => return Some(1),
            _ if turns <= 1 => {
                self.cut_short = true;
                return None;
            }
            _ => {}
        }
        let worth = |cell| promise(self.board, cell, defender) + promise(self.board, cell, self.attacker);
        blocks.pairs.sort_by_key(|pair| -pair.cells().map(worth).sum::<i32>());
        blocks.pairs.into_iter().try_fold(0, |most, defence| {
            self.board.place_turn(defence, defender);
            let win = self.attack(2, turns);
            self.board.undo_turn(defence);
            Some(win?.turns.max(most))
        })
    }
}
