//! Where the search of a wide board (10×10 and up) differs from that of a small one, apart from tuned constants.

use crate::reversi::board::Board;

pub struct SizePolicy {
    /// Whether the evaluation includes the risk of a wipe-out (the loss of all discs). If not, the search must see a
    /// wipe-out for itself, so it prunes nothing near one.
    pub prices_wipe_out_risk: bool,
    /// Whether interior nodes use futility pruning. On 8×8 it loses more than it saves.
    pub has_futility_pruning: bool,
    /// Whether the search keeps a correction history. This must match `Board::IfWide`, which holds its table. On 8×8 it
    /// gains nothing.
    pub has_correction_history: bool,
    /// Whether midgame move ordering penalises a move for each reply that it allows.
    pub orders_by_mobility: bool,
    /// Whether a midgame node tries the hash move before it generates the others, and prefetches a child only just
    /// before it is searched. A wide board has dearer flips and keys, and prunes most moves unseen.
    pub has_staged_moves: bool,
    /// Whether nodes of depth 0 and 1 poll the time manager too. With dozens of moves at each node, polling only at
    /// deeper nodes would be too rare.
    pub polls_at_horizon: bool,
    /// The least depth of the last midgame iteration, if enough cells are empty. Its move is played if no search to the
    /// end finishes. A wide board needs more depth, since it solves slowly and its last moves flip more discs.
    pub fallback_depth: u32,
}

impl SizePolicy {
    #[inline(always)]
    pub const fn of<B: Board>() -> SizePolicy {
        let is_wide = B::IS_WIDE;
        SizePolicy {
            prices_wipe_out_risk: is_wide,
            has_futility_pruning: is_wide,
            has_correction_history: is_wide,
            orders_by_mobility: !is_wide,
            has_staged_moves: is_wide,
            polls_at_horizon: is_wide,
            fallback_depth: if is_wide { 10 } else { 1 },
        }
    }
}
