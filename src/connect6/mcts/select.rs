//! Selection: PUCT with virtual loss and first-play urgency, or proof numbers. Also the final choice of a turn.

use std::f32::consts::LN_2;
use std::sync::atomic::Ordering::Relaxed;

use super::edge::Edge;
use super::math::{exp, hundredths};
use super::node::GraphNode;
use crate::connect6::cell::Pair;
use crate::connect6::tuning::Tuning;

/// The open turns that a node may have however few its visits.
const MIN_WIDTH: f32 = 8.0;

/// How the side to move selects an edge during one visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionMode {
    /// By PUCT, to find the best turn.
    Value,
    /// By the least proof number, to prove a win.
    Attack,
    /// By PUCT with little exploration, to find a defence while the opponent selects by `Attack`.
    Defence,
}

impl SelectionMode {
    pub fn for_opponent(self) -> SelectionMode {
        match self {
            SelectionMode::Value => SelectionMode::Value,
            SelectionMode::Attack => SelectionMode::Defence,
            SelectionMode::Defence => SelectionMode::Attack,
        }
    }
}

impl GraphNode {
    /// The edge to follow. It may be `untried`, the stand-in for the picker's next turn, if `may_widen`.
    pub fn select(&self, mode: SelectionMode, may_widen: bool, tuning: &Tuning) -> Option<&Edge> {
        let (mut open, mut priors) = (0, 0.0);
        self.edges.for_each(|edge| (open, priors) = (open + u32::from(!edge.is_drawn()), priors + edge.prior.get()));
        // Each visit reads every edge, so without this bound a long search would slow down.
        let has_room = open as f32 <= MIN_WIDTH + hundredths(tuning.width_growth) * (self.visits() as f32).sqrt();
        let untried = Some(&self.untried).filter(|edge| may_widen && has_room && edge.turn().is_some());
        match mode {
            SelectionMode::Value => {
                let by_threats = [tuning.exploration, tuning.single_exploration, tuning.double_exploration];
                self.select_by_puct(by_threats[self.threats.min(2)], priors, untried, tuning)
            }
            SelectionMode::Defence => self.select_by_puct(tuning.defence_exploration, priors, untried, tuning),
            SelectionMode::Attack => self.select_by_proof_number(untried, tuning),
        }
    }

    /// Selects the least proof number, taken to be larger for a turn with a low value or many visits. That gives up an
    /// attack whose win the network does not see, such as an endless chain of threats.
    fn select_by_proof_number<'a>(&'a self, untried: Option<&'a Edge>, tuning: &Tuning) -> Option<&'a Edge> {
        let own_value = self.estimate.value.get();
        let weight = |edge: &Edge| {
            let visits = edge.estimate.visits();
            let (value, log_visits) =
                (if visits == 0 { own_value } else { edge.estimate.value.get() }, (visits | 1).ilog2() as f32 * LN_2);
            exp(hundredths(tuning.pn_visit_exponent) * log_visits - hundredths(tuning.pn_value_weight) * value)
        };
        let score = |edge: &Edge| {
            let crowding = 1.0 + hundredths(tuning.pn_virtual_loss) * edge.virtual_loss.load(Relaxed) as f32;
            -edge.weighted_pn() * crowding * weight(edge)
        };
        self.argmax(untried.map(|edge| (score(edge), edge)), score)
    }

    /// PUCT: selects the edge with the highest score,
    ///
    /// ```text
    /// Q + (c * sqrt(N + 1) * P - L) / (1 + n + L)
    /// ```
    ///
    /// Q is the edge's value, n its visits weighted by their certainty, P its normalised prior, and L its virtual loss.
    /// N is the node's visits, and c is `exploration` (c_puct), scaled by N and by the node's value. `priors` is the
    /// sum over the edges.
    fn select_by_puct<'a>(
        &'a self,
        exploration: i32,
        priors: f32,
        untried: Option<&'a Edge>,
        tuning: &Tuning,
    ) -> Option<&'a Edge> {
        let (value, visits) = (self.estimate.value.get(), self.estimate.visits());
        let priors = priors + untried.map_or(0.0, |edge| edge.prior.get()) * hundredths(tuning.untried_prior_scale);
        // Values differ less near -1 and 1, so exploration shrinks there.
        let damping = 1.0 - value * value * hundredths(tuning.decided_damping);
        let growth = 1.0 + hundredths(tuning.exploration_growth) * (visits | 1).ilog2() as f32;
        let losing_scale = 1.0 - value * hundredths(tuning.losing_exploration_scale);
        let factor = hundredths(exploration) * growth * damping * losing_scale * (visits as f32 + 1.0).sqrt() / priors;
        let score = |edge: &Edge| {
            // Virtual loss: each thread below the edge lowers its score, which sends other threads elsewhere.
            let (virtual_loss, weight) = (edge.virtual_loss.load(Relaxed) as f32, edge.estimate.weight());
            edge.estimate.value.get() + (factor * edge.prior.get() - virtual_loss) / (1.0 + weight + virtual_loss)
        };
        // First-play urgency (FPU): the untried turn's Q is the node's value, less a reduction.
        let first_play = value - hundredths(tuning.fpu_reduction) * damping;
        self.argmax(untried.map(|edge| (first_play + factor * edge.prior.get(), edge)), score)
    }

    /// The highest-scoring edge, or `untried` unless one beats its score.
    #[inline(always)]
    fn argmax<'a>(&'a self, untried: Option<(f32, &'a Edge)>, score: impl Fn(&Edge) -> f32) -> Option<&'a Edge> {
        let mut best = untried;
        self.edges.for_each(|edge| {
            let score = score(edge);
            if best.is_none_or(|best| score > best.0) {
                best = Some((score, edge));
            }
        });
        best.map(|best| best.1)
    }

    /// The turn to play: the one with the highest lower confidence bound (LCB) on its value.
    pub fn best_turn(&self, tuning: &Tuning) -> Option<Pair> {
        let lower_bound = |edge: &Edge| {
            let margin = if edge.is_drawn() { 0.0 } else { hundredths(tuning.lcb_margin) };
            edge.estimate.value.get() - margin / (edge.estimate.weight() + 0.01).sqrt()
        };
        self.argmax(None, lower_bound).filter(|_| !self.is_decided())?.turn()
    }
}
