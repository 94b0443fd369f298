//! The proofs that searches have reported, so that the engine keeps to them as the game goes on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::proof::{self, Branch, Proof};
use crate::system::threads::lock;

const MAX_REPLAYS: usize = 32;

/// The branches of the latest proofs, each list with the hash of the attacker's stones.
#[derive(Default)]
pub struct ProofReplays(Mutex<VecDeque<(u64, Box<[Branch]>)>>);

impl ProofReplays {
    /// Keeps the `branches` with which `attacker` answers each defence on `board`.
    pub fn keep(&self, board: &Board, attacker: Colour, branches: &[Branch]) {
        let mut all = lock(&self.0);
        all.truncate(MAX_REPLAYS - 1);
        all.push_front((board.own_key(attacker), branches.into()));
    }

    /// The shortest kept proof that holds for `attacker`, who is to move on `board`.
    pub fn find(&self, board: &Board, attacker: Colour) -> Option<Arc<Proof>> {
        let all = lock(&self.0);
        let kept = all.iter().filter(|(key, _)| *key == board.own_key(attacker));
        kept.filter_map(|(_, branches)| proof::answer(branches, board, attacker))
            .min_by_key(|proof| proof.turns)
            .cloned()
    }
}
