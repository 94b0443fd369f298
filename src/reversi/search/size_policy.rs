//! Where the search of a wide board (10×10 and up) differs from that of a small one, apart from tuned constants.

use crate::reversi::board::Board;

pub struct SizePolicy {
    /// A side with at most this many discs is in danger of a wipe-out.
    pub wipe_out_discs: u32,
    /// Whether a move is searched without late move reductions when it leads to the danger of a wipe-out.
    pub skips_lmr_near_wipe_out: bool,
    /// Whether a leading side drops the root moves that come close to a wipe-out.
    pub avoids_wipe_out_risks: bool,
    /// Whether interior nodes use futility pruning. On 8×8 it loses more than it saves.
    pub has_futility_pruning: bool,
    /// Whether there is a correction history, for which `Board::IfWide` makes the room. On 8×8 it gains nothing.
    pub has_correction_history: bool,
    /// Whether midgame move ordering penalises a move for each reply that it allows.
    pub orders_by_mobility: bool,
    /// Whether horizon nodes poll the time manager too. With dozens of moves, interior nodes are far apart in time.
    pub polls_at_horizon: bool,
    /// The depth that midgame iterations reach, if the empty cells allow, before the searches to the end start. A wide
    /// board solves slowly and its last moves flip more, so it needs a better result to fall back on.
    pub fallback_depth: u32,
}

impl SizePolicy {
    #[inline(always)]
    pub const fn of<B: Board>() -> SizePolicy {
        let is_wide = B::IS_WIDE;
        SizePolicy {
            wipe_out_discs: if is_wide { 8 } else { 4 },
            skips_lmr_near_wipe_out: is_wide,
            avoids_wipe_out_risks: is_wide,
            has_futility_pruning: is_wide,
            has_correction_history: is_wide,
            orders_by_mobility: !is_wide,
            polls_at_horizon: is_wide,
            fallback_depth: if is_wide { 10 } else { 1 },
        }
    }
}
