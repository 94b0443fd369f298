//! Proves that one side can take all of the other's discs.
//!
//! Having few discs is mostly good, so the evaluation leads towards this danger, and pruning hides it.
//! This search tries only the attacks that leave the victim few discs, and every defence, so it can
//! miss a wipe-out and cannot invent one.

use crate::reversi::board::{Bits, Board};
use crate::search::TimeManager;
use crate::simd::vectorised;

/// The attacker's moves in the longest wipe-out that is looked for.
pub const MOST_ATTACKS: u32 = 6;
/// The positions that one root may spend on its defence; its attack gets a quarter. No node limit counts them.
pub const NODES: u32 = 3000;
/// A move is risky if so many positions show no escape after it. If all are, the next number applies.
pub const ESCAPE_NODES: [u32; 3] = [64, 256, 1024];
const NODES_PER_POLL: u32 = 64;
/// Of a time limit, it takes at most one part in so many.
const TIME_SHARE: u32 = 4;

pub struct Hunt<'a, B> {
    board: &'a B,
    time_manager: &'a TimeManager,
    /// It tries only the attacks that flip the most.
    is_narrow: bool,
    nodes_left: u32,
    ran_late: bool,
}

impl<'a, B: Board> Hunt<'a, B> {
    pub fn new(board: &'a B, time_manager: &'a TimeManager, nodes: u32) -> Self {
        Hunt { board, time_manager, is_narrow: false, nodes_left: nodes, ran_late: false }
    }

    /// Whether `victim` is seen to escape the greediest attacks of `attacker`, who is to move. With dozens
    /// of defences at each step, a proof that it cannot would often take too long. `None` once the time is up.
    pub fn finds_escape(mut self, attacker: B::Bits, victim: B::Bits) -> Option<bool> {
        self.is_narrow = true;
        let is_lost = self.attack(attacker, victim, MOST_ATTACKS);
        (!self.ran_late).then_some(!is_lost && self.nodes_left > 0)
    }

    fn is_late(&self) -> bool {
        self.time_manager.poll(0)
            || self
                .time_manager
                .limits()
                .time
                .is_some_and(|time| self.time_manager.elapsed() > time.target / TIME_SHARE)
    }

    /// The most discs that an attack may leave, when so many more attacks may follow.
    #[inline(always)]
    fn few(&self, attacks: u32) -> u32 {
        let size = self.board.shape().size as u32;
        match (attacks, self.is_narrow) {
            (0, _) => 0,
            (_, true) => size + 1,
            (_, false) => size / 2 + 1,
        }
    }

    /// Whether `attacker`, to move, wins so within that many of its moves.
    pub fn attack(&mut self, attacker: B::Bits, victim: B::Bits, attacks: u32) -> bool {
        vectorised!(self.board.simd(), move || {
            let (shape, few) = (self.board.shape(), self.few(attacks - 1));
            let is_out_of_reach = victim.count() > few + 2 * shape.size as u32 || !(victim & shape.corners).is_none();
            if is_out_of_reach || self.nodes_left == 0 {
                return false;
            }
            self.ran_late = self.nodes_left.is_multiple_of(NODES_PER_POLL) && self.is_late();
            self.nodes_left = if self.ran_late { 0 } else { self.nodes_left - 1 };
            let (moves, mut few) = (self.board.moves(attacker, victim), few);
            if self.is_narrow {
                for cell in moves.cells() {
                    few = few.min((victim ^ self.board.flips(attacker, victim, cell)).count());
                }
            }
            for cell in moves.cells() {
                let flips = self.board.flips(attacker, victim, cell);
                if (victim ^ flips).count() <= few
                    && self.defence_fails(victim ^ flips, attacker ^ flips ^ B::Bits::single(cell), attacks - 1)
                {
                    return true;
                }
            }
            false
        })
    }

    /// The same with `victim` to move.
    pub fn is_lost(&mut self, victim: B::Bits, attacker: B::Bits, attacks: u32) -> bool {
        vectorised!(self.board.simd(), move || self.defence_fails(victim, attacker, attacks))
    }

    #[inline(always)]
    fn defence_fails(&mut self, victim: B::Bits, attacker: B::Bits, attacks: u32) -> bool {
        if victim.is_none() {
            return true;
        } else if attacks == 0 || victim.count() > self.few(attacks) {
            return false;
        }
        let moves = self.board.moves(victim, attacker);
        if moves.is_none() {
            return self.attack(attacker, victim, attacks);
        }
        // The move that flips the most is the likeliest to escape.
        let mut first = (0, 0);
        for cell in moves.cells() {
            first = first.max((self.board.flips(victim, attacker, cell).count(), cell));
        }
        for cell in [first.1].into_iter().chain((moves ^ B::Bits::single(first.1)).cells()) {
            let flips = self.board.flips(victim, attacker, cell);
            if !self.attack(attacker ^ flips, victim ^ flips ^ B::Bits::single(cell), attacks) {
                return false;
            }
        }
        true
    }
}
