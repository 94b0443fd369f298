//! The search's tunable parameters. `flipsix train reversi tune` tunes them by SPSA.

use crate::search::tuning::constants;

impl Tuning {
    pub fn for_size(size: usize) -> Tuning {
        Tuning::column(usize::from(size > 8))
    }
}

// Each line is `name: SMALL, WIDE; in RANGE, by STEP`: the value up to 8×8, the value from 10×10 up, and SPSA's range
// and step. A sigma is the standard deviation of the difference between a shallow and a deep score (see `eval::sigma`).
constants! {
    /// The midgame ProbCut margin for a fail high, in 16ths of a sigma.
    probcut_margin_high: 15, 13; in 4..=48, by 3;
    /// The midgame ProbCut margin for a fail low, in 16ths of a sigma.
    probcut_margin_low: 19, 13; in 4..=48, by 3;
    /// A midgame ProbCut cut-off returns the window's bound, moved outwards by this many 16ths of what the shallow
    /// search had to spare.
    probcut_softness: 12, 0; in 0..=16, by 5;
    /// How strongly the network's error head scales sigma, in 16ths of what it predicts.
    error_weight: 19, 13; in 0..=40, by 8;
    /// The reverse futility margin at depth 1, in 16ths of a sigma.
    depth_1_reverse_futility_margin: 12, 12; in 2..=64, by 5;
    /// The razoring margin at depth 1, in 16ths of a sigma.
    depth_1_razoring_margin: 29, 17; in 2..=64, by 5;
    /// Reverse futility pruning or razoring at depth 1 returns a score this many 16ths of the way from the window's
    /// bound to the evaluation.
    horizon_cut_softness: 5, 12; in 0..=16, by 4;
    /// The reverse futility margin at depth 2, in 16ths of a sigma.
    reverse_futility_margin: 28, 14; in 2..=64, by 4;
    /// The razoring margin at depth 2, in 16ths of a sigma.
    razoring_margin: 36, 21; in 2..=64, by 4;
    /// What each ply beyond depth 2 adds to the reverse futility and razoring margins, in 16ths of a sigma.
    static_margin_growth: 4, 4; in 0..=16, by 2;
    /// The weight of the static evaluation in the score of a depth-1 node, in 64ths.
    blend_depth_1: 22, 20; in 0..=40, by 5;
    /// The weight of the static evaluation in the score of a depth-2 node, in 64ths.
    blend_depth_2: 8, 1; in 0..=32, by 4;
    /// What every four plies beyond depth 2 take off `blend_depth_2`, in 64ths.
    blend_decay: 17, 12; in 2..=64, by 5;
    /// Midgame ProbCut runs only if the static evaluation is this far past the bound, in 16ths of the margin.
    probcut_min_lead: 16, 17; in 0..=24, by 4;
    /// The depth of midgame ProbCut's shallow search, in 32nds of the node's depth, before it is given the same parity.
    probcut_depth: 17, 14; in 4..=26, by 3;
    /// Endgame ProbCut runs only if the static evaluation is this far past the bound, in 16ths of the margin.
    endgame_probcut_min_lead: 3, 4; in 0..=24, by 4;
    /// Endgame ProbCut's shallow search has depth 0 up to this number of empty cells.
    endgame_probcut_start: 10, 11; in 6..=14, by 2;
    /// What each empty cell beyond `endgame_probcut_start` adds to endgame ProbCut's shallow depth, in 12ths of a ply.
    endgame_probcut_growth: 12, 11; in 4..=20, by 3;
    /// The lateness from which LMR reduces a move by one ply. Lateness is `16 * log₂(move number) * log₂(depth)`, plus
    /// more for a move whose ordering score is below alpha (see `lmr_deficit_weight`).
    lmr_start: 55, 59; in 0..=200, by 16;
    /// LMR reduces a move by one more ply for each `lmr_step` of lateness beyond `lmr_start`.
    lmr_step: 47, 47; in 16..=200, by 14;
    /// The lateness that LMR adds for each quarter of a sigma that a move's ordering score is below alpha.
    lmr_deficit_weight: 15, 16; in 0..=64, by 6;
    /// Wide boards skip a move at depth 2 whose ordering score is this far below alpha, in 16ths of a sigma.
    futility_margin: 0, 29; in 0..=96, by 7;
    /// What each ply beyond depth 2 adds to `futility_margin`, in 16ths of a sigma.
    futility_growth: 0, 8; in 0..=32, by 3;
    /// A correction history update adds `(depth + 1) * correction_rate / 1024` of the evaluation's error.
    correction_rate: 0, 41; in 0..=96, by 8;
    /// The largest error that a correction history update uses, in quarters of `disc_scale`.
    correction_limit: 0, 22; in 0..=64, by 4;
    /// A node with at most `endgame::MAX_EMPTIES` empty cells is searched to the end of the game if its depth falls at
    /// most this many plies short of it.
    solver_gap: 8, 4; in 0..=10, by 2;
    /// A move at depth 1 is not evaluated if gain history puts it this far below alpha, in 16ths of a sigma.
    horizon_futility_margin: 37, 26; in 0..=96, by 8;
    /// A move pruned at depth 1 gets the score that gain history predicts, plus this many 16ths of
    /// `horizon_futility_margin`.
    horizon_futility_softness: 5, 3; in 0..=16, by 5;
    /// Added at depth 1 to a move's predicted score if gain history has only its cell's average, in 16ths of a sigma.
    unknown_gain_bonus: 33, 27; in 0..=96, by 10;
    /// The weight of the old value in the moving average of a move's gain, in 16ths.
    gain_retention: 15, 14; in 0..=15, by 2;
    /// Move ordering at depth 3 does not evaluate a move that gain history puts this far below alpha, in 16ths of a
    /// sigma.
    ordering_margin: 14, -12; in -32..=96, by 8;
    /// What each ply of depth adds to `ordering_margin`, in 16ths of a sigma.
    ordering_growth: 22, 23; in 0..=32, by 4;
    /// Before `ordering_margin` is applied, alpha is raised to at most this far below the node's static evaluation, in
    /// 16ths of a sigma.
    ordering_max_lead: 10, 0; in 0..=64, by 8;
    /// From this depth on, moves are ordered by shallow searches. Those are one ply deep, plus one for every three
    /// plies beyond this depth.
    ordering_search_start: 18, 13; in 5..=30, by 3;
    /// Move ordering's penalty on a small board for each reply that a move allows, in 64ths of a disc.
    mobility_weight: 41, 0; in 0..=96, by 16;
    /// The last midgame iteration stops this many plies short of the end of the game.
    endgame_gap: 3, 6; in 1..=18, by 2;
    /// Half the width of the first aspiration window, in 16ths of `disc_scale`.
    aspiration_width: 30, 11; in 4..=128, by 14;
}
