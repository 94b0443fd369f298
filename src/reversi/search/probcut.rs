//! Multi-ProbCut (Buro): a node is cut when a shallow search puts it so far outside the window that
//! a deep one would very likely agree.

use super::{Node, Searcher, Tuning, Window, score_step};
use crate::reversi::board::{Bits, Board};
use crate::reversi::eval::sigma::Comparison;
use crate::search::Certainty;

/// For each selectivity: the margin in 16ths of a standard deviation, and the share of a normal
/// distribution that lies within it, in percent.
const MARGINS: [(i32, u8); 4] = [(18, 74), (24, 87), (32, 95), (42, 99)];

/// A higher one cuts less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selectivity(pub u8);

impl Selectivity {
    pub const MIDGAME: Selectivity = Selectivity(0);
    pub const EXACT: Selectivity = Selectivity(MARGINS.len() as u8);

    /// The searches to the end that lead up to the exact one, and that one.
    pub fn passes(empties: u32, is_for_proof: bool) -> impl Iterator<Item = Selectivity> {
        let least_empties = if is_for_proof { [18, 16, 19, 22, 0] } else { [17, 19, 21, 24, 0] };
        (0..).zip(least_empties).filter(move |&(_, least)| empties >= least).map(|(level, _)| Selectivity(level))
    }

    pub fn certainty(self) -> Certainty {
        MARGINS.get(usize::from(self.0)).map_or(Certainty::Exact, |&(_, percent)| Certainty::Selective(percent))
    }
}

/// Whether a few moves might take all of a side's discs, which no evaluation foresees.
#[inline(always)]
pub fn risks_wipe_out<B: Board>(node: &Node<B>) -> bool {
    node.own.count().min(node.other.count()) <= if B::IS_WIDE { 8 } else { 4 }
}

impl<B: Board> Searcher<'_, B> {
    #[inline(always)]
    fn shallow_depth(&self, depth: u32, empties: u32) -> u32 {
        if depth == empties {
            let Tuning { endgame_probe_start, endgame_probe_growth, .. } = self.tuning;
            (empties.saturating_sub(endgame_probe_start as u32) * endgame_probe_growth as u32 / 12).min(empties / 2 + 2)
        } else {
            (depth * self.tuning.probe_depth as u32 / 64 * 2 + depth % 2).min(depth - 2)
        }
    }

    /// So many 16ths of the sigma between a score of depth `shallow` and one of depth `deep`.
    #[inline(always)]
    pub(super) fn margin(&self, node: &Node<B>, shallow: u32, deep: u32, sixteenths: i32) -> i32 {
        let comparison = Comparison { area: self.board.shape().area, empties: node.empties, shallow, deep };
        self.evaluator.sigma.deviation(comparison) * sixteenths / 16
    }

    /// The bound that a null-window search would probably return.
    #[inline(always)]
    pub(super) fn probable_cut(&mut self, node: &Node<B>, window: Window, depth: u32) -> Option<i32> {
        let is_null = window.beta - window.alpha == score_step(depth, node.empties);
        if !is_null || risks_wipe_out(node) || self.selectivity == Selectivity::EXACT {
            return None;
        }
        let middle = window.alpha + (window.beta - window.alpha) / 2;
        let (shallow, is_midgame) = (self.shallow_depth(depth, node.empties), depth < node.empties);
        // The evaluation tells which of the two cuts is worth a search, if either is.
        let (lead, tuning) = (self.evaluate(node) - middle, &self.tuning);
        let (bound, midgame_margin, static_margin) = match lead > 0 {
            true => (window.beta, tuning.margin_high, tuning.static_high),
            false => (window.alpha, tuning.margin_low, tuning.static_low),
        };
        if is_midgame
            && lead.abs() > self.margin(node, 0, depth, static_margin + tuning.static_growth * (depth as i32 - 2))
        {
            return Some(bound);
        }
        let sixteenths =
            if is_midgame { midgame_margin } else { MARGINS[usize::from(self.selectivity.0) % MARGINS.len()].0 };
        let margin = self.margin(node, shallow, depth, sixteenths);
        let least_lead = margin * if is_midgame { tuning.probe_lead } else { tuning.endgame_probe_lead } / 16;
        let (target, limit) = (middle + margin * lead.signum(), self.most() - 1);
        if lead.abs() <= least_lead || target.abs() >= limit || (is_midgame && shallow == 0) {
            return None;
        }
        ((self.scout(node, Window::above(target, 1), shallow) > target) == (lead > 0)).then_some(bound)
    }

    /// The same at depth 1, where the evaluation stands in for the shallow search.
    #[inline(always)]
    pub(super) fn static_cut(&self, node: &Node<B>, score: i32, window: Window) -> Option<i32> {
        if window.beta - window.alpha > 1 || risks_wipe_out(node) {
            return None;
        }
        let sixteenths = if score > window.alpha { self.tuning.frontier_high } else { self.tuning.frontier_low };
        let is_far = (score - window.alpha).abs() > self.margin(node, 0, 1, sixteenths);
        let bound = if score > window.alpha { window.beta } else { window.alpha };
        is_far.then_some(bound + (score - bound) * self.tuning.frontier_softness / 16)
    }
}
