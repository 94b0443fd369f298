//! An edge of the search graph: one turn, with its prior and its statistics.

use super::math::{exp, hundredths};
use super::result::Estimate;
use crate::connect6::cell::Pair;
use crate::connect6::eval::NAT;
use crate::connect6::tuning::Tuning;

#[derive(Clone, Copy)]
pub struct Edge {
    pub turn: Pair,
    /// The policy prior, after the temperature and not normalised.
    pub prior: f32,
    /// The factor by which this turn's `win_pn` is multiplied. It is larger for a turn that the policy finds unlikely.
    pub pn_factor: f32,
    /// The turn's value and proof numbers, for the side that plays it. Its `visits` counts only those made through this
    /// edge, not those that reached the child by a transposition.
    pub estimate: Estimate,
    pub is_drawn: bool,
    /// Virtual loss: the number of threads now searching below this edge.
    pub virtual_loss: u8,
}

impl Edge {
    pub fn new(turn: Pair, cost: i16, estimate: Estimate, tuning: &Tuning) -> Edge {
        let nats = f32::from(cost) / NAT as f32;
        let (prior, pn_factor) =
            (exp(-nats / hundredths(tuning.policy_temperature)), exp(nats * hundredths(tuning.pn_cost_exponent)));
        Edge { turn, prior, pn_factor, estimate: Estimate { visits: 0, ..estimate }, is_drawn: false, virtual_loss: 0 }
    }

    /// Backup: adds `visits` visits and copies the `child` node's estimate. A child with fewer visits than the edge was
    /// evicted and rebuilt, so its value is only blended in, with weight `1 / (1 + missing visits)`.
    pub fn update(&mut self, child: Estimate, visits: u32) {
        let visits = self.estimate.visits.saturating_add(visits);
        let share = 1.0 / (1 + visits.saturating_sub(child.visits)) as f32;
        let value = self.estimate.value + (child.value - self.estimate.value) * share;
        self.estimate = Estimate { value, visits, ..child };
    }
}
