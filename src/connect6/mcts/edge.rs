//! An edge of the search graph: one turn, with its prior and its statistics.

use super::math::{exp, hundredths};
use super::result::Estimate;
use crate::connect6::cell::Pair;
use crate::connect6::eval::NAT;
use crate::connect6::tuning::Tuning;

#[derive(Clone, Copy)]
pub struct Edge {
    pub turn: Pair,
    /// The network's chance for it, flattened.
    pub prior: f32,
    /// What its proof number is multiplied by, for being unlikely.
    pub pn_factor: f32,
    /// For the side that plays it. The visits are those along this edge.
    pub estimate: Estimate,
    pub is_drawn: bool,
    /// The threads that are below it now.
    pub virtual_loss: u8,
}

impl Edge {
    pub fn new(turn: Pair, cost: i16, estimate: Estimate, tuning: &Tuning) -> Edge {
        let nats = f32::from(cost) / NAT as f32;
        let (prior, pn_factor) =
            (exp(-nats / hundredths(tuning.policy_temperature)), exp(nats * hundredths(tuning.pn_cost_exponent)));
        Edge { turn, prior, pn_factor, estimate: Estimate { visits: 0, ..estimate }, is_drawn: false, virtual_loss: 0 }
    }

    /// Takes in what the position after it has come to. If that was forgotten meanwhile, it counts for less.
    pub fn update(&mut self, found: Estimate, visits: u32) {
        let visits = self.estimate.visits.saturating_add(visits);
        let share = 1.0 / (1 + visits.saturating_sub(found.visits)) as f32;
        let value = self.estimate.value + (found.value - self.estimate.value) * share;
        self.estimate = Estimate { value, visits, ..found };
    }
}
