//! The Reversi search: iterative deepening (`root`) over principal variation search (`pvs`) with Multi-ProbCut. It
//! covers the midgame and the endgame down to the last few empty cells, where `reversi::endgame` takes over.
//!
//! Scores are in 64ths of a disc, for the side to move. A pass costs no depth, so `depth == empties` holds throughout a
//! search to the end of the game, and is how the code recognises one.

mod abdada;
mod correction_history;
mod eval_blend;
mod eval_cache;
mod gain_history;
mod horizon;
mod move_sort;
mod node;
mod ordering;
mod probcut;
mod proof_size;
mod pvs;
mod reductions;
mod root;
mod searcher;
mod selectivity;
mod size_policy;
mod static_eval;
mod transposition;
mod tuning;
mod window;
mod wipe_out;
mod wipe_out_risk;

pub use root::{LabelJob, SearchPlan, label_table_bytes, search};
pub use tuning::Tuning;
