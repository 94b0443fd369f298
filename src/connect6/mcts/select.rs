//! Which turn of a position to look into next, and which to play.

use super::edge::Edge;
use super::math::hundredths;
use super::node::GraphNode;
use crate::connect6::tuning::Tuning;

/// What the mover is after in one visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionMode {
    /// The best turn.
    Value,
    /// The win that is cheapest to prove.
    Attack,
    /// The turn that upsets such a proof.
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
    /// The place of an edge, or `None` for a new one.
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

    /// By the PUCT rule: a turn's value, plus its share of the chances over its share of the visits.
    fn select_by_puct(&self, exploration: i32, tuning: &Tuning) -> Option<usize> {
        let (value, untried) = (self.estimate.value, self.untried.as_ref().map(|next| next.prior));
        let priors = self.edges.iter().map(|edge| edge.prior).sum::<f32>()
            + untried.unwrap_or(0.0) * hundredths(tuning.untried_prior_scale);
        let visits = self.estimate.visits as f32 + 1.0;
        // Near either end of the scale, values differ by less.
        let damping = 1.0 - value * value * hundredths(tuning.decided_damping);
        let growth = 1.0 + hundredths(tuning.exploration_growth) * (self.estimate.visits | 1).ilog2() as f32;
        let losing_scale = 1.0 - value * hundredths(tuning.losing_exploration_scale);
        let factor = hundredths(exploration) * growth * damping * losing_scale * visits.sqrt() / priors;
        let score = |edge: &Edge| {
            // Each thread below counts as a visit that went badly, so that the others go elsewhere.
            let (virtual_loss, visits) = (f32::from(edge.virtual_loss), edge.estimate.visits as f32);
            edge.estimate.value + (factor * edge.prior - virtual_loss) / (1.0 + visits + virtual_loss)
        };
        self.argmax(untried.map(|prior| value - hundredths(tuning.fpu_reduction) * damping + factor * prior), score)
    }

    #[inline(always)]
    fn argmax(&self, untried: Option<f32>, score: impl Fn(&Edge) -> f32) -> Option<usize> {
        let (mut best, mut slot) = (untried.unwrap_or(f32::NEG_INFINITY), untried.is_none().then_some(0));
        for (index, edge) in self.edges.iter().enumerate() {
            let score = score(edge);
            if score > best {
                (best, slot) = (score, Some(index));
            }
        }
        slot.filter(|_| !self.edges.is_empty())
    }

    /// The turn to play: a value that rests on few visits counts for less.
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
