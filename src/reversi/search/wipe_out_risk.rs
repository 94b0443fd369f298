//! Prices the risk of a wipe-out into a wide board's static evaluation.
//!
//! The network learns from self-play, where the side with fewer discs is usually ahead and is seldom hunted down. So it
//! rates three discs against 260 as a large lead, and a search that trusts it gives up every disc that it can. The risk
//! also turns on how many discs one move flips, which none of the network's inputs tells.

use super::node::Node;
use super::searcher::Searcher;
use super::size_policy::SizePolicy;
use crate::reversi::board::{Bits, Board};
use crate::simd::vectorised;

/// Reserves are in 16ths of a disc.
const RESERVE_ONE: i32 = 16;
/// Shares and chances are in 1024ths.
const WHOLE: i32 = 1024;

/// The discs that a side needs to be safe from an attacker who has `attacker_discs`: 5/16 as many, or if less, 2.5 times
/// their square root, which is about the length of the lines that a move flips.
#[inline(always)]
fn reserve(attacker_discs: i32) -> i32 {
    (attacker_discs * RESERVE_ONE * 5 / 16).min(((attacker_discs as f32).sqrt() * 2.5 * RESERVE_ONE as f32) as i32)
}

impl<B: Board> Searcher<'_, B> {
    /// The network's `score` for `node`, moved towards a wipe-out's score by the chance that one happens.
    #[inline(always)]
    pub(super) fn with_wipe_out_risk(&self, node: &Node<B>, score: i32) -> i32 {
        if !SizePolicy::of::<B>().prices_wipe_out_risk {
            return score;
        }
        let (own, other) = (node.own.count() as i32, node.other.count() as i32);
        let (few, many, is_attacking) = (own.min(other), own.max(other), own > other);
        let (victim, wipe_out) =
            if is_attacking { (node.other, self.max_score()) } else { (node.own, -self.max_score()) };
        // A side is safe with twice its reserve, or with a corner, which can never be flipped.
        if !(victim & self.board.shape().corners).is_none() || few * RESERVE_ONE >= 2 * reserve(many) {
            return score;
        }
        // As in a quiescence search, discs that the next move takes do not count.
        let kept = if is_attacking { few - self.most_flips(node) as i32 } else { few };
        let missing = (WHOLE - WHOLE * kept * RESERVE_ONE / reserve(many)).clamp(0, WHOLE - 1);
        // The cube leaves sound play alone, which often dips a little into the reserve.
        let chance = missing.pow(3) / WHOLE.pow(2);
        score + (wipe_out - score) * chance / WHOLE
    }

    /// The most discs that one move of the node's mover flips.
    fn most_flips(&self, node: &Node<B>) -> u32 {
        vectorised!(self.board.simd(), move || {
            let mut most = 0;
            for cell in self.board.moves(node.own, node.other).cells() {
                most = most.max(self.board.flips(node.own, node.other, cell).count());
            }
            most
        })
    }
}
