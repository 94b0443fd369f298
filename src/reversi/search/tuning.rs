//! The constants of the selective search. `flipsix train reversi tune` tunes them.

use crate::search::tuning::constants;

impl Tuning {
    pub fn for_size(size: usize) -> Tuning {
        Tuning::column(usize::from(size > 8))
    }
}

// Each has its value up to 8×8, and then on the wide boards. Margins are in 16ths of a sigma.
constants! {
    /// ProbCut's margins in the midgame, above the window and below it.
    margin_high: 16, 19; in 4..=48, by 3;
    margin_low: 19, 20; in 4..=48, by 3;
    /// The margins at which the evaluation alone cuts a node of depth 1.
    frontier_high: 12, 13; in 2..=64, by 5;
    frontier_low: 29, 17; in 2..=64, by 5;
    /// How far such a cut's score goes from the window towards the evaluation; in 16ths.
    frontier_softness: 0, 12; in 0..=16, by 4;
    /// Those margins at depth 2, and what each further ply adds.
    static_high: 25, 16; in 2..=64, by 4;
    static_low: 37, 21; in 2..=64, by 4;
    static_growth: 4, 4; in 0..=16, by 2;
    /// The evaluation's share in a node's score, in 64ths: at depth 1, at depth 2, and what four further plies take off.
    frontier_share: 19, 13; in 0..=40, by 5;
    static_share: 10, 4; in 0..=32, by 4;
    share_fall: 19, 12; in 2..=64, by 5;
    /// ProbCut's search is tried once the evaluation is so many 16ths of the margin beyond the bound.
    probe_lead: 14, 14; in 0..=24, by 4;
    /// The depth of that search; in 32nds of the node's, before it takes on the node's parity.
    probe_depth: 17, 14; in 4..=26, by 3;
    /// That lead in a search to the end.
    endgame_probe_lead: 3, 4; in 0..=24, by 4;
    /// Its probes have a depth from so many empty cells on, which grows by so many 12ths of a ply for each.
    endgame_probe_start: 10, 11; in 6..=14, by 2;
    endgame_probe_growth: 12, 11; in 4..=20, by 3;
    /// A move's lateness is 16 × log₂ of its place × log₂ of the depth. From this on it is searched
    /// a ply less deeply, and another for each further step.
    reduction_start: 50, 80; in 0..=200, by 16;
    reduction_step: 47, 40; in 16..=200, by 14;
    /// What a move's lateness grows by for each quarter of a sigma that its rank is below the window.
    deficit_lateness: 15, 9; in 0..=64, by 6;
    /// On a wide board a move goes unsearched if its rank is so far below the window: at depth 2, and more for each ply beyond.
    hopeless_margin: 0, 29; in 0..=96, by 7;
    hopeless_growth: 0, 11; in 0..=32, by 3;
    /// There a move's correction takes on so many 1024ths of an error for each ply, up to so many quarters of a disc on 8×8.
    correction_rate: 0, 31; in 0..=96, by 8;
    correction_limit: 0, 20; in 0..=64, by 4;
    /// A search that would stop at most so many plies before the end goes to the solver, once that takes it.
    solving_gap: 5, 4; in 0..=10, by 2;
    /// The margin below the window at which a move at depth 1 goes unevaluated.
    futility: 33, 17; in 0..=96, by 8;
    /// How much of that margin the node's bound keeps; in 16ths.
    softness: 5, 3; in 0..=16, by 5;
    /// The benefit of the doubt, for a move whose gain is only guessed from its cell.
    doubt: 33, 34; in 0..=96, by 10;
    /// How much of a move's gain stays when it is seen again; in 16ths.
    memory: 15, 15; in 0..=15, by 2;
    /// A move is ranked by its gain alone if that leaves it so far below the window: at depth 3, and
    /// more for each ply beyond.
    ranking_margin: 22, -13; in -32..=96, by 8;
    ranking_growth: 22, 26; in 0..=32, by 4;
    /// For that, the window counts as no further below the evaluation than this.
    ranking_lead: 10, 0; in 0..=64, by 8;
    /// Moves are ranked by searches from this depth on, and a ply deeper for each further 3.
    ranking_start: 18, 13; in 5..=30, by 3;
    /// What each reply counts against a move's rank on a small board; in 64ths of a disc.
    reply_cost: 41, 0; in 0..=96, by 16;
    /// The last midgame search stops so many plies before the end.
    endgame_gap: 4, 6; in 1..=18, by 2;
    /// Half of the first window round the last score; in 16ths of a disc on 8×8.
    aspiration: 30, 11; in 4..=128, by 14;
}
