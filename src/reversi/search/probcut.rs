//! Multi-ProbCut (Buro's MPC): a node is cut off when a shallow search puts it so far outside the window that the deep
//! search would very likely agree.
//!
//! Every margin is a multiple of sigma, the standard deviation of the difference between the two searches.

use super::node::Node;
use super::searcher::Searcher;
use super::selectivity::Selectivity;
use super::tuning::Tuning;
use super::window::{Window, score_step};
use crate::reversi::board::Board;
use crate::reversi::eval::sigma::DepthPair;

impl<B: Board> Searcher<'_, B> {
    /// The depth of ProbCut's shallow search. In the midgame it has the same parity as `depth`.
    #[inline(always)]
    fn probcut_depth(&self, depth: u32, empties: u32) -> u32 {
        if depth == empties {
            let Tuning { endgame_probcut_start, endgame_probcut_growth, solver_gap, .. } = self.tuning;
            // Within `solver_gap` of the end, the shallow search would be this same search again.
            (empties.saturating_sub(endgame_probcut_start as u32) * endgame_probcut_growth as u32 / 12)
                .min(empties / 2 + 2)
                .min(empties.saturating_sub(solver_gap as u32 + 1))
        } else {
            (depth * self.tuning.probcut_depth as u32 / 64 * 2 + depth % 2).min(depth - 2)
        }
    }

    /// A pruning margin: `sixteenths / 16` of the sigma between searches of `node` to depths `shallow` and `deep`,
    /// scaled by the error that the network expects there.
    #[inline(always)]
    pub(super) fn sigma_margin(&self, node: &Node<B>, shallow: u32, deep: u32, sixteenths: i32) -> i32 {
        let comparison = DepthPair { area: self.board.shape().area, empties: node.empties, shallow, deep };
        let sigma = self.evaluator.sigma.deviation(comparison);
        node.error.get().scale(sigma, self.tuning.error_weight) * sixteenths / 16
    }

    /// Multi-ProbCut at a null-window node. Returns a score outside the window if the full search would very likely
    /// fail on that side, and otherwise `None`. In the midgame it first tries reverse futility pruning and razoring,
    /// which need no search.
    #[inline(always)]
    pub(super) fn probcut(&mut self, node: &Node<B>, window: Window, depth: u32) -> Option<i32> {
        let is_null = window.beta - window.alpha == score_step(depth, node.empties);
        if !is_null || node.risks_wipe_out() || self.selectivity == Selectivity::EXACT {
            return None;
        }
        let middle = window.alpha + (window.beta - window.alpha) / 2;
        let (shallow, is_midgame) = (self.probcut_depth(depth, node.empties), depth < node.empties);
        // The static evaluation picks the side to try: a fail high or a fail low.
        let (lead, tuning) = (self.evaluate(node) - middle, &self.tuning);
        let (bound, midgame_margin, static_margin) = match lead > 0 {
            true => (window.beta, tuning.probcut_margin_high, tuning.reverse_futility_margin),
            false => (window.alpha, tuning.probcut_margin_low, tuning.razoring_margin),
        };
        // Reverse futility pruning (above beta) and razoring (below alpha): the evaluation alone is far enough out.
        if is_midgame
            && lead.abs()
                > self.sigma_margin(node, 0, depth, static_margin + tuning.static_margin_growth * (depth as i32 - 2))
        {
            return Some(bound);
        }
        // ProbCut: test the bound, moved outwards by the margin, with a shallow null-window search.
        let sixteenths = if is_midgame { midgame_margin } else { self.selectivity.margin() };
        let margin = self.sigma_margin(node, shallow, depth, sixteenths);
        let min_lead = margin * if is_midgame { tuning.probcut_min_lead } else { tuning.endgame_probcut_min_lead } / 16;
        let (target, limit) = (middle + margin * lead.signum(), self.max_score() - 1);
        if lead.abs() <= min_lead || target.abs() >= limit || (is_midgame && shallow == 0) {
            return None;
        }
        let softness = if is_midgame { tuning.probcut_softness } else { 0 };
        let surplus = self.shallow_search(node, Window::null(target, 1), shallow) - target;
        ((surplus > 0) == (lead > 0)).then_some(bound + surplus * softness / 16)
    }

    /// Reverse futility pruning and razoring at depth 1: a bound, if the evaluation `score` is far outside the null
    /// window.
    #[inline(always)]
    pub(super) fn horizon_static_cutoff(&self, node: &Node<B>, score: i32, window: Window) -> Option<i32> {
        if window.beta - window.alpha > 1 || node.risks_wipe_out() {
            return None;
        }
        let sixteenths = if score > window.alpha {
            self.tuning.depth_1_reverse_futility_margin
        } else {
            self.tuning.depth_1_razoring_margin
        };
        let is_far = (score - window.alpha).abs() > self.sigma_margin(node, 0, 1, sixteenths);
        let bound = if score > window.alpha { window.beta } else { window.alpha };
        is_far.then_some(bound + (score - bound) * self.tuning.horizon_cut_softness / 16)
    }
}
