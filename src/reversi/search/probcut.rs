//! How much a search may cut on the strength of a guess.

use super::{Node, Searcher, Window};
use crate::reversi::board::Board;
use crate::search::Certainty;

/// A higher one cuts less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(pub u8);

impl Selectivity {
    pub const MIDGAME: Selectivity = Selectivity(0);
    pub const EXACT: Selectivity = Selectivity(4);

    pub fn passes(_empties: u32, _is_for_proof: bool) -> &'static [Selectivity] {
        &[Selectivity::EXACT]
    }

    pub fn certainty(self) -> Certainty {
        Certainty::Exact
    }
}

impl<B: Board> Searcher<'_, B> {
    #[inline(always)]
    pub(super) fn probable_cut(&mut self, _: &Node<B>, _: B::Bits, _: Window, _: u32) -> Option<i32> {
        None
    }

    #[inline(always)]
    pub(super) fn static_cut(&mut self, _: &Node<B>, _: B::Bits, _: Window, _: u32) -> Option<i32> {
        None
    }
}
