//! Proofs of forced wins.
//!
//! A proof is a strategy for the attacker: one turn, and branches that answer every defence with another proof. It
//! belongs to one set of attacking stones, but holds against any defending stones that its relevance zone admits. So
//! most defences need no search, and a whole proof is a graph in which many branches share a smaller proof.
//!
//! `table` finds earlier proofs for the searches. `play` follows a proof in a game, and `tree` spells it out for
//! people. `file` is the stored form, which `verify` checks with no code of the prover.

pub mod file;
mod forced_win;
mod node;
mod play;
#[cfg(feature = "cli")]
mod prune;
mod relevance_zone;
mod saved;
mod table;
mod tree;
pub mod verify;
mod writer;

pub use forced_win::ForcedWin;
pub use node::{Branch, Proof, turns_against};
pub use play::{answer, longest_line};
#[cfg(feature = "cli")]
pub use prune::prune;
pub use saved::SavedProof;
pub use table::{ProofTable, Recalled};
pub use writer::{ProofError, ProofWriter};
