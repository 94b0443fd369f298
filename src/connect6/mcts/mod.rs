//! A best-first search over pairs of stones, in a graph that all threads share.
//!
//! The network gives each new position a value and proof numbers, and each turn a chance. Visits go
//! by the values to find the best turn, and by the proof numbers to prove a win. Either way a
//! position counts as lost only when every turn is beaten, most of them by relevance zones.

mod edge;
mod graph;
mod math;
mod node;
mod picker;
mod proof_tree;
mod ranking;
mod refutations;
mod replay;
mod report;
mod result;
mod root;
mod searcher;
mod select;
mod task;
mod visit;

pub use graph::Graph;
pub use proof_tree::{NoProof, ProofStone, proof_tree};
pub use ranking::{Ranked, ranking};
pub use replay::ProofReplays;
pub use root::{estimated_line, run};
pub use task::{Purpose, SearchTask};
