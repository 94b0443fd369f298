//! The threat search. It tries only some attacks but answers every defence, so a win that it
//! finds is proved.

mod attack;
mod defence;
mod forcing;
mod memory;
mod zone;

pub use memory::{MAX_TURNS, Memory, Win};
pub use zone::Zone;

use super::board::Board;
use super::cell::Pair;
use super::greedy;
use super::meter::Meter;
use crate::base::Colour;
use memory::Known;

/// Which attacks are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// The most turns that a win may take.
    pub turns: u8,
    /// How many turns are tried in each position.
    pub width: u8,
    /// How many turns of a line may start something new, rather than build on the turn before.
    pub jumps: u8,
    /// How many turns of a line may make only one threat.
    pub singles: u8,
    /// Whether to try the main search's hints, and nothing else, besides double threats.
    pub follows_hints: bool,
}

impl Effort {
    pub const QUICK: Effort = Effort { turns: 6, width: 6, jumps: 1, singles: 0, follows_hints: false };
    pub const CAREFUL: Effort = Effort { turns: 12, width: 12, jumps: 2, ..Effort::QUICK };
    pub const THOROUGH: Effort = Effort { turns: 20, width: 32, jumps: 4, ..Effort::QUICK };
    /// For checking what the main search believes.
    pub const GUIDED: Effort = Effort { turns: MAX_TURNS, follows_hints: true, ..Effort::CAREFUL };
}

/// How far an attack has come.
#[derive(Clone, Copy)]
struct Attack {
    /// What is left to spend.
    effort: Effort,
    last: Option<Pair>,
}

pub struct Prover<'a, 'w> {
    board: &'a mut Board,
    memory: Memory<'a>,
    meter: &'a mut Meter<'w>,
    attacker: Colour,
    last_node: u64,
    /// The jumps that an attack gets anew when the defender has had a free stone.
    jumps: u8,
    /// Whether the limit on turns has cut a line short.
    cut_short: bool,
}

impl<'a, 'w> Prover<'a, 'w> {
    /// A prover that gives up after so many `nodes`.
    pub fn new(
        board: &'a mut Board,
        memory: Memory<'a>,
        meter: &'a mut Meter<'w>,
        attacker: Colour,
        nodes: u64,
    ) -> Self {
        let last_node = meter.nodes().saturating_add(nodes);
        Prover { board, memory, meter, attacker, last_node, jumps: 0, cut_short: false }
    }

    pub fn is_spent(&self) -> bool {
        self.meter.is_stopped() || self.meter.nodes() >= self.last_node
    }

    fn start(&mut self, effort: Effort) -> Attack {
        self.jumps = effort.jumps;
        Attack { effort, last: None }
    }

    /// A win for the attacker, who has so many stones to place.
    pub fn prove(&mut self, stones: usize, effort: Effort) -> Option<Win> {
        let attack = self.start(effort);
        self.attack(stones, attack)
    }

    /// The most turns that the attacker needs when the defender has so many stones to place.
    pub fn refute(&mut self, stones: usize, effort: Effort) -> Option<u8> {
        let attack = self.start(effort);
        Some(self.defend(stones, attack, None)?.turns)
    }

    /// The win that starts with `turn`, which is on the board already.
    pub fn win_after(&mut self, turn: Pair, effort: Effort) -> Option<Win> {
        let attack = self.start(Effort { turns: effort.turns - 1, ..effort });
        let longest = self.defend(self.board.turn_length(), attack, None)?;
        Some(Win { turn, turns: longest.turns + 1, defence: longest.stones })
    }

    /// A win that needs no more search.
    pub fn known_win(&self, stones: usize) -> Option<Win> {
        if let Some(turn) = self.board.winning_turn(self.attacker, stones) {
            return Some(Win { turn, turns: 1, defence: None });
        }
        match self.memory.recall(self.board.key(self.attacker, stones), Effort::QUICK) {
            Known::Win(win) => Some(win),
            Known::Failure(_) | Known::Nothing => None,
        }
    }

    /// The zone of the attacker's known win.
    pub fn zone(&mut self) -> Option<Zone> {
        let turns = self.known_win(self.board.turn_length())?.turns;
        let (attack, mut zone) = (self.start(Effort { turns, ..Effort::CAREFUL }), Zone::default());
        self.reply(attack, Some(&mut zone)).map(|_| zone)
    }

    /// The turns of both sides up to the six, against the longest defence. Only a proof that has
    /// partly left the table costs any nodes.
    pub fn line(&mut self, win: Win) -> Vec<Pair> {
        let mut line = vec![win.turn];
        if win.turns > 1 {
            let defender = self.attacker.opponent();
            self.board.place_turn(win.turn, self.attacker);
            let stones = self.board.turn_length();
            let any_block = |board| greedy::turn(board, defender, stones, &mut fastrand::Rng::with_seed(0));
            let defence = win.defence.unwrap_or_else(|| any_block(self.board));
            self.board.place_turn(defence, defender);
            let stones = self.board.turn_length();
            let effort = Effort { turns: win.turns - 1, ..Effort::GUIDED };
            if let Some(next) = self.known_win(stones).or_else(|| self.prove(stones, effort)) {
                line.push(defence);
                line.extend(self.line(next));
            }
            self.board.undo_turn(defence);
            self.board.undo_turn(win.turn);
        }
        line
    }
}
