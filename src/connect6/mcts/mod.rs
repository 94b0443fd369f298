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
mod expand;
mod graph;
#[cfg(feature = "cli")]
mod harvest;
mod math;
mod node;
mod picker;
mod ranking;
mod refutations;
mod replay;
mod report;
mod result;
mod root;
mod searcher;
mod select;
#[cfg(feature = "cli")]
mod snapshot;
#[cfg(feature = "cli")]
mod snapshot_file;
mod task;
mod visit;
#[cfg(feature = "cli")]
mod walk;

pub use graph::Graph;
#[cfg(feature = "cli")]
pub use harvest::{ProofSample, harvest};
pub use ranking::{TurnStats, ranking};
pub use replay::ProofReplays;
pub use result::NodeResult;
pub use root::{estimated_line, run};
pub use task::{Purpose, SearchTask};
#[cfg(feature = "cli")]
pub use {snapshot::Snapshot, snapshot_file::SNAPSHOT};
