//! Monte Carlo tree search (MCTS) with a solver, on a graph of positions that all threads share. An edge is a whole
//! turn.
//!
//! The network gives each new position a value, which also sets its initial proof numbers, and each turn a policy
//! prior. There are no rollouts. A visit selects by PUCT to find the best turn, or by proof numbers to prove a win. A
//! position counts as lost only when every turn is refuted; most turns are refuted without a search, because they lie
//! outside the relevance zone of another turn's refutation. So the solver proves wins that need single threats (VCST)
//! or quiet turns, on top of the wins by continuous double threats (VCDT) that `threat_search` finds.
//!
//! `root` runs the iterations and MultiPV. `visit` is one pass of selection, expansion, evaluation and backup, and
//! `select` holds the PUCT formula.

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
pub use proof_tree::{ProofError, ProofStone, proof_tree};
pub use ranking::{TurnStats, ranking};
pub use replay::ProofReplays;
pub use root::{estimated_line, run};
pub use task::{Purpose, SearchTask};
