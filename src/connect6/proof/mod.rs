//! The threat search, which looks for wins by double threats, depth first. It tries only some
//! attacks but answers every defence, so a win that it finds is proved.

mod attack;
mod defence;
mod forcing;
mod memory;
mod zone;

pub use memory::{Killers, MAX_TURNS, Memory, Win};
pub use zone::Zone;

use super::board::Board;
use super::cell::Pair;
use super::meter::Meter;
use crate::base::Colour;
use crate::simd::CpuPath;

/// Which attacks are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// The most turns that a win may take.
    pub turns: u8,
    /// How many turns are tried in each position.
    pub width: u8,
    /// How many turns of a line may start something new, rather than build on the turn before.
    pub jumps: u8,
}

impl Effort {
    pub const QUICK: Effort = Effort { turns: 6, width: 6, jumps: 1 };
    pub const CAREFUL: Effort = Effort { turns: 12, width: 12, jumps: 2 };
    pub const THOROUGH: Effort = Effort { turns: 20, width: 32, jumps: 4 };
}

/// How far an attack has come.
#[derive(Clone, Copy)]
struct Attack {
    /// What is left to spend.
    effort: Effort,
    last: Option<Pair>,
    /// The stones with which the defender has just blocked.
    block: Option<Pair>,
}

pub struct Prover<'a, 'w> {
    board: &'a mut Board,
    memory: Memory<'a>,
    meter: &'a mut Meter<'w>,
    attacker: Colour,
    cpu: CpuPath,
    last_node: u64,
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
        cpu: CpuPath,
    ) -> Self {
        let last_node = meter.nodes().saturating_add(nodes);
        Prover { board, memory, meter, attacker, cpu, last_node, cut_short: false }
    }

    #[inline(always)]
    fn is_spent(&self) -> bool {
        self.meter.is_stopped() || self.meter.nodes() >= self.last_node
    }

    /// A win for the attacker, who has so many stones to place, and whose last threats met `block`.
    pub fn prove(&mut self, stones: usize, effort: Effort, block: Option<Pair>) -> Option<Win> {
        self.six(stones).or_else(|| self.deepen(stones, Attack { effort, last: None, block }))
    }

    #[inline(always)]
    fn six(&self, stones: usize) -> Option<Win> {
        self.board.winning_turn(self.attacker, stones).map(|turn| Win { turn, turns: 1, defence: None })
    }

    /// The zone of a win. It is gathered by walking the proof once more, which spares the far more
    /// common failures that cost.
    pub fn zone(&mut self, win: Win) -> Zone {
        let mut zone = Zone::default();
        self.walk(win, None, &mut zone).map_or(Zone::EVERYWHERE, |()| zone)
    }

    fn walk(&mut self, win: Win, block: Option<Pair>, zone: &mut Zone) -> Option<()> {
        zone.add_cells(win.turn);
        if win.turns == 1 {
            return Some(());
        }
        let defender = self.attacker.opponent();
        self.board.place_turn(win.turn, self.attacker);
        match block {
            // Only the windows of the new stones can have grown.
            Some(block) => block.cells().for_each(|cell| zone.add_counter_threats_round(self.board, cell, defender)),
            None => zone.add_counter_threats(self.board, defender),
        }
        zone.add_threats(self.board, self.attacker);
        let walked = self.board.blocks(self.attacker).unwrap_or_default().pairs.into_iter().try_for_each(|block| {
            self.board.place_turn(block, defender);
            let effort = Effort { turns: win.turns - 1, ..Effort::THOROUGH };
            let next =
                self.attack(self.board.turn_length(), Attack { effort, last: Some(win.turn), block: Some(block) });
            let walked = next.and_then(|next| self.walk(next, Some(block), zone));
            self.board.undo_turn(block);
            walked
        });
        self.board.undo_turn(win.turn);
        walked
    }
}
