//! A threat search that proves wipe-outs: that one side, the attacker, can take all the discs of the other, the victim.
//! An attack is a move of the attacker.
//!
//! Such a line is long and narrow, and the main search would need a great depth to reach its end. The prover
//! tries only the attacks that leave the victim few discs, but every defence. So it can miss a wipe-out, but never
//! reports a false one.

use crate::reversi::board::{Bits, Board};
use crate::search::TimeManager;
use crate::simd::vectorised;

/// The number of attacker's moves in the longest wipe-out that the prover looks for.
pub const MAX_ATTACKS: u32 = 6;
/// The node budget for proving that root moves lose to a wipe-out. Proving that one wins gets a quarter as much.
/// Neither counts towards the search's node limit.
pub const NODE_BUDGET: u32 = 3000;
const NODES_PER_POLL: u32 = 64;
/// The prover stops once the search has used `1 / TIME_DIVISOR` of its target time.
const TIME_DIVISOR: u32 = 4;

pub struct WipeOutProver<'a, B> {
    board: &'a B,
    time_manager: &'a TimeManager,
    nodes_left: u32,
}

impl<'a, B: Board> WipeOutProver<'a, B> {
    pub fn new(board: &'a B, time_manager: &'a TimeManager, nodes: u32) -> Self {
        WipeOutProver { board, time_manager, nodes_left: nodes }
    }

    fn is_out_of_time(&self) -> bool {
        let manager = self.time_manager;
        manager.poll(0) || manager.limits().time.is_some_and(|time| manager.elapsed() > time.target / TIME_DIVISOR)
    }

    /// The prover tries a move of the attacker only if it leaves the victim at most this many discs. `attacks` is how
    /// many more moves the attacker may make after it.
    #[inline(always)]
    fn max_discs_left(&self, attacks: u32) -> u32 {
        if attacks == 0 { 0 } else { self.board.shape().size as u32 / 2 + 1 }
    }

    /// Whether `attacker`, to move, takes all of `victim`'s discs within `attacks` moves of its own.
    pub fn attack(&mut self, attacker: B::Bits, victim: B::Bits, attacks: u32) -> bool {
        vectorised!(self.board.simd(), move || {
            let (shape, max_discs_left) = (self.board.shape(), self.max_discs_left(attacks - 1));
            // Give up if the victim has a corner, which can never be flipped, or has too many discs: a move is assumed
            // to flip at most `2 * size`.
            let is_out_of_reach =
                victim.count() > max_discs_left + 2 * shape.size as u32 || !(victim & shape.corners).is_none();
            if is_out_of_reach || self.nodes_left == 0 {
                return false;
            }
            let timed_out = self.nodes_left.is_multiple_of(NODES_PER_POLL) && self.is_out_of_time();
            self.nodes_left = if timed_out { 0 } else { self.nodes_left - 1 };
            for cell in self.board.moves(attacker, victim).cells() {
                let flips = self.board.flips(attacker, victim, cell);
                if (victim ^ flips).count() <= max_discs_left
                    && self.defence_fails(victim ^ flips, attacker ^ flips ^ B::Bits::single(cell), attacks - 1)
                {
                    return true;
                }
            }
            false
        })
    }

    /// Whether `victim`, to move, loses all its discs within `attacks` moves of `attacker`.
    pub fn is_lost(&mut self, victim: B::Bits, attacker: B::Bits, attacks: u32) -> bool {
        vectorised!(self.board.simd(), move || self.defence_fails(victim, attacker, attacks))
    }

    #[inline(always)]
    fn defence_fails(&mut self, victim: B::Bits, attacker: B::Bits, attacks: u32) -> bool {
        if victim.is_none() {
            return true;
        } else if attacks == 0 || victim.count() > self.max_discs_left(attacks) {
            return false;
        }
        let moves = self.board.moves(victim, attacker);
        if moves.is_none() {
            return self.attack(attacker, victim, attacks);
        }
        // The move that flips the most is the likeliest to escape, so it is tried first.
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
