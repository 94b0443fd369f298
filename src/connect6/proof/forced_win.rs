//! A proven result with its whole proof.

use std::io::Write;
use std::sync::Arc;

use super::node::{Branch, Proof, turns_against};
use super::tree::{ProofStone, proof_tree};
use super::writer::{ProofError, ProofWriter};
use crate::base::Colour;
use crate::connect6::position::Position;

/// A forced win in Connect6, with its proof.
#[derive(Clone)]
pub struct ForcedWin {
    position: Position,
    winner: Colour,
    /// The answers to every defence; or if the winner is to move, one branch with its proof. There is none if the
    /// winner makes six in its next turn.
    pub(in crate::connect6) branches: Box<[Branch]>,
}

impl ForcedWin {
    /// The win of the side to move, by `proof` or else by a six.
    pub(in crate::connect6) fn of_mover(position: &Position, proof: Option<Arc<Proof>>) -> ForcedWin {
        let branch = proof.map(|proof| Branch { example: proof.turn.ends(), fixed: 0, proof });
        ForcedWin { position: *position, winner: position.side(), branches: branch.into_iter().collect() }
    }

    pub(in crate::connect6) fn of_opponent(position: &Position, branches: &[Branch]) -> ForcedWin {
        ForcedWin { position: *position, winner: position.side().opponent(), branches: branches.into() }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The side that wins, which need not be the side to move.
    pub fn winner(&self) -> Colour {
        self.winner
    }

    /// The most turns that the winner needs, including the six.
    pub fn turns(&self) -> u32 {
        turns_against(&self.branches).into()
    }

    /// Writes the proof file, which [`verify_proof`](crate::verify_proof) checks.
    ///
    /// # Errors
    /// When the search had too little memory to keep the whole proof, or `file` fails.
    pub fn write(&self, mut file: impl Write) -> Result<(), ProofError> {
        ProofWriter::new(&mut file, self.position.size()).finish(&self.position, self.winner, &self.branches)
    }

    pub(crate) fn tree(&self, max_turns: u32) -> Vec<ProofStone> {
        proof_tree(&self.position, self.winner, &self.branches, max_turns)
    }
}
