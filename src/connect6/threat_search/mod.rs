//! Threat-space search for VCDT, victory by continuous double threats.
//!
//! It is a depth-first AND/OR search with iterative deepening, a transposition table and killer moves, and does not use
//! the network. It tries only some attacks but answers every defence, so a win that it finds is proven. Wins that need
//! a single threat (VCST) or a quiet turn are left to the MCTS, which builds on this search's proofs.

mod attack;
mod defence;
mod limits;
mod movegen;
mod search;
mod tables;

pub use limits::ThreatLimits;
pub use search::ThreatSearch;
pub use tables::{MAX_TURNS, ThreatTables};
