//! Selection: PUCT with virtual loss and first-play urgency, or proof numbers. Also the final choice of a turn.

use super::edge::Edge;
use super::math::hundredths;
use super::node::GraphNode;
use crate::connect6::tuning::Tuning;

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
    /// The index of the edge to follow, or `None` to add the next untried turn.
    pub fn select(&self, mode: SelectionMode, tuning: &Tuning) -> Option<usize> {
        match mode {
            SelectionMode::Value => {
                let by_threats = [tuning.exploration, tuning.single_exploration, tuning.double_exploration];
                self.select_by_puct(by_threats[self.threats.min(2)], tuning)
            }
            SelectionMode::Defence => self.select_by_puct(tuning.defence_exploration, tuning),
            SelectionMode::Attack => {
                let score =
                    |edge: &Edge| -edge.estimate.win_pn * edge.pn_factor * f32::from(1 + u16::from(edge.virtual_loss));
                self.argmax(self.untried.as_ref().map(score), score)
            }
        }
    }

    /// PUCT: selects the edge with the highest score,
    ///
    /// ```text
    /// Q + (c * sqrt(N + 1) * P - L) / (1 + n + L)
    /// ```
    ///
    /// Q is the edge's value, n its visits, P its normalised prior, and L its virtual loss. N is the node's visits, and
    /// c is `exploration` (c_puct), scaled by N and by the node's value.
    fn select_by_puct(&self, exploration: i32, tuning: &Tuning) -> Option<usize> {
        let (value, untried) = (self.estimate.value, self.untried.as_ref().map(|edge| edge.prior));
        let priors = self.edges.iter().map(|edge| edge.prior).sum::<f32>()
            + untried.unwrap_or(0.0) * hundredths(tuning.untried_prior_scale);
        let visits = self.estimate.visits as f32 + 1.0;
        // Values differ less near -1 and 1, so exploration shrinks there.
        let damping = 1.0 - value * value * hundredths(tuning.decided_damping);
        let growth = 1.0 + hundredths(tuning.exploration_growth) * (self.estimate.visits | 1).ilog2() as f32;
        let losing_scale = 1.0 - value * hundredths(tuning.losing_exploration_scale);
        let factor = hundredths(exploration) * growth * damping * losing_scale * visits.sqrt() / priors;
        let score = |edge: &Edge| {
            // Virtual loss: each thread below the edge lowers its score, which sends other threads elsewhere.
            let (virtual_loss, visits) = (f32::from(edge.virtual_loss), edge.estimate.visits as f32);
            edge.estimate.value + (factor * edge.prior - virtual_loss) / (1.0 + visits + virtual_loss)
        };
        // First-play urgency (FPU): the untried turn's Q is the node's value, less a reduction.
        self.argmax(untried.map(|prior| value - hundredths(tuning.fpu_reduction) * damping + factor * prior), score)
    }

    /// The index of the highest-scoring edge. `None` if there is no edge, or none beats the score `untried`.
    #[inline(always)]
    fn argmax(&self, untried: Option<f32>, score: impl Fn(&Edge) -> f32) -> Option<usize> {
        let (mut best, mut best_index) = (untried.unwrap_or(f32::NEG_INFINITY), untried.is_none().then_some(0));
        for (index, edge) in self.edges.iter().enumerate() {
            let score = score(edge);
            if score > best {
                (best, best_index) = (score, Some(index));
            }
        }
        best_index.filter(|_| !self.edges.is_empty())
    }

    /// The edge to play: the one with the highest lower confidence bound (LCB) on its value.
    pub fn best_edge(&self, tuning: &Tuning) -> Option<&Edge> {
        let margin = |edge: &Edge| {
            if edge.is_drawn {
                0.0
            } else {
                hundredths(tuning.lcb_margin) / (edge.estimate.visits as f32 + 0.01).sqrt()
            }
        };
        self.edges
            .iter()
            .rev()
            .max_by(|one, other| (one.estimate.value - margin(one)).total_cmp(&(other.estimate.value - margin(other))))
    }
}
