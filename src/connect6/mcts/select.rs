//! Selection: PUCT with virtual loss and first-play urgency, or proof numbers. Also the final choice of a turn.

use std::f32::consts::LN_2;
use std::sync::atomic::Ordering::Relaxed;

use super::edge::Edge;
use super::math::{exp, hundredths};
use super::node::GraphNode;
use crate::connect6::cell::Pair;
use crate::connect6::tuning::Tuning;

/// How the side to move selects an edge during one visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionMode {
    /// By PUCT, to find the best turn.
    Value,
    /// By the least proof number, to prove a win.
    Attack(ProofNumbers),
    /// By PUCT with little exploration, to find a defence while the opponent selects by `Attack`.
    Defence(ProofNumbers),
}

/// How the attacker reads proof numbers. Each way is very slow on a few positions, so a search alternates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofNumbers {
    /// As they are. This keeps to an attack that is nearly proven, even down an endless chain of threats.
    Plain,
    /// Larger for a turn with a low value or many visits. This gives up an attack whose win the network does not see.
    Weighted,
}

impl SelectionMode {
    pub fn for_opponent(self) -> SelectionMode {
        match self {
            SelectionMode::Value => SelectionMode::Value,
            SelectionMode::Attack(numbers) => SelectionMode::Defence(numbers),
            SelectionMode::Defence(numbers) => SelectionMode::Attack(numbers),
        }
    }
}

impl GraphNode {
    /// The edge to follow. It may be `untried`, the stand-in for the picker's next turn, if `may_widen`.
    pub fn select(&self, mode: SelectionMode, may_widen: bool, tuning: &Tuning) -> Option<&Edge> {
        let untried = Some(&self.untried).filter(|edge| may_widen && edge.turn().is_some());
        match mode {
            SelectionMode::Value => {
                let by_threats = [tuning.exploration, tuning.single_exploration, tuning.double_exploration];
                self.select_by_puct(by_threats[self.threats.min(2)], untried, tuning)
            }
            SelectionMode::Defence(_) => self.select_by_puct(tuning.defence_exploration, untried, tuning),
            SelectionMode::Attack(numbers) => self.select_by_proof_number(numbers, untried, tuning),
        }
    }

    fn select_by_proof_number<'a>(
        &'a self,
        numbers: ProofNumbers,
        untried: Option<&'a Edge>,
        tuning: &Tuning,
    ) -> Option<&'a Edge> {
        let own_value = self.estimate.value.get();
        let weight = |edge: &Edge| {
            let visits = edge.estimate.visits();
            let (value, log_visits) =
                (if visits == 0 { own_value } else { edge.estimate.value.get() }, (visits | 1).ilog2() as f32 * LN_2);
            exp(hundredths(tuning.pn_visit_exponent) * log_visits - hundredths(tuning.pn_value_weight) * value)
        };
        let score = |edge: &Edge| {
            let crowding = 1.0 + hundredths(tuning.pn_virtual_loss) * edge.virtual_loss.load(Relaxed) as f32;
            -edge.weighted_pn() * crowding * if numbers == ProofNumbers::Weighted { weight(edge) } else { 1.0 }
        };
        self.argmax(untried.map(|edge| (score(edge), edge)), score)
    }

    /// PUCT: selects the edge with the highest score,
    ///
    /// ```text
    /// Q + (c * sqrt(N + 1) * P - L) / (1 + n + L)
    /// ```
    ///
    /// Q is the edge's value, n its visits, P its normalised prior, and L its virtual loss. N is the node's visits, and
    /// c is `exploration` (c_puct), scaled by N and by the node's value.
    fn select_by_puct<'a>(&'a self, exploration: i32, untried: Option<&'a Edge>, tuning: &Tuning) -> Option<&'a Edge> {
        let (value, visits) = (self.estimate.value.get(), self.estimate.visits());
        let priors = self.edges.iter().map(|edge| edge.prior.get()).sum::<f32>()
            + untried.map_or(0.0, |edge| edge.prior.get()) * hundredths(tuning.untried_prior_scale);
        // Values differ less near -1 and 1, so exploration shrinks there.
        let damping = 1.0 - value * value * hundredths(tuning.decided_damping);
        let growth = 1.0 + hundredths(tuning.exploration_growth) * (visits | 1).ilog2() as f32;
        let losing_scale = 1.0 - value * hundredths(tuning.losing_exploration_scale);
        let factor = hundredths(exploration) * growth * damping * losing_scale * (visits as f32 + 1.0).sqrt() / priors;
        let score = |edge: &Edge| {
            // Virtual loss: each thread below the edge lowers its score, which sends other threads elsewhere.
            let (virtual_loss, visits) = (edge.virtual_loss.load(Relaxed) as f32, edge.estimate.visits() as f32);
            edge.estimate.value.get() + (factor * edge.prior.get() - virtual_loss) / (1.0 + visits + virtual_loss)
        };
        // First-play urgency (FPU): the untried turn's Q is the node's value, less a reduction.
        let first_play = value - hundredths(tuning.fpu_reduction) * damping;
        self.argmax(untried.map(|edge| (first_play + factor * edge.prior.get(), edge)), score)
    }

    /// The highest-scoring edge, or `untried` unless one beats its score.
    #[inline(always)]
    fn argmax<'a>(&'a self, untried: Option<(f32, &'a Edge)>, score: impl Fn(&Edge) -> f32) -> Option<&'a Edge> {
        let best = self.edges.iter().fold(untried, |best, edge| {
            let score = score(edge);
            if best.is_none_or(|best| score > best.0) { Some((score, edge)) } else { best }
        });
        best.map(|best| best.1)
    }

    /// The turn to play: the one with the highest lower confidence bound (LCB) on its value.
    pub fn best_turn(&self, tuning: &Tuning) -> Option<Pair> {
        let lower_bound = |edge: &Edge| {
            let margin = if edge.is_drawn() { 0.0 } else { hundredths(tuning.lcb_margin) };
            edge.estimate.value.get() - margin / (edge.estimate.visits() as f32 + 0.01).sqrt()
        };
        self.argmax(None, lower_bound).filter(|_| !self.is_decided())?.turn()
    }
}
