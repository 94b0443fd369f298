//! The constants of the midgame search. `flipsix train reversi tune` tunes them.

use crate::search::tuning::constants;

impl Tuning {
    pub fn for_size(size: usize) -> Tuning {
        Tuning::column(usize::from(size > 8))
    }
}

// Each has its value up to 8×8, and then on the wide boards. Margins are in 16ths of a sigma.
constants! {
    /// ProbCut's margin in the midgame.
    margin: 18, 18; in 4..=48, by 4;
    /// The margin at which the evaluation alone cuts a node of depth 1, of depth 2, and of more.
    static_margin_1: 18, 18; in 2..=64, by 4;
    static_margin_2: 18, 18; in 2..=64, by 4;
    static_margin_deep: 27, 27; in 4..=80, by 5;
    /// The deepest node that it cuts.
    static_depth: 4, 4; in 2..=16, by 2;
    /// ProbCut's search is tried once the evaluation is so many 16ths of the margin beyond the bound.
    probe_lead: 4, 4; in 0..=24, by 4;
    /// The depth of that search; in 32nds of the node's, before it takes on the node's parity.
    probe_depth: 13, 13; in 4..=20, by 3;
    /// A move's lateness is 16 × log₂ of its place × log₂ of the depth. From this on it is searched
    /// a ply less deeply, and another for each further step.
    reduction_start: 64, 50; in 16..=200, by 14;
    reduction_step: 300, 300; in 20..=400, by 50;
    /// What each reply counts against a move's rank; in 64ths of a disc.
    reply_cost: 16, 16; in 0..=96, by 12;
    /// Moves are ranked by searches from this depth on, and a ply deeper for each further 3.
    ranking_start: 10, 10; in 5..=20, by 2;
    /// Half of the first window round the last score; in 16ths of a disc on 8×8.
    aspiration: 24, 24; in 4..=96, by 8;
}
