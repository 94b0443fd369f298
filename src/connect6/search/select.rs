//! Which turn of a position to look into next, and which to play.

use super::node::{Edge, Node};
use super::odds::real;
use crate::connect6::Tuning;

/// What the mover is after in one visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The best turn.
    Value,
    /// The win that is cheapest to prove.
    Attack,
    /// The turn that upsets such a proof.
    Defence,
}

impl Aim {
    pub fn opposed(self) -> Aim {
        match self {
            Aim::Value => Aim::Value,
            Aim::Attack => Aim::Defence,
            Aim::Defence => Aim::Attack,
        }
    }
}

impl Node {
    /// The place of an edge, or `None` for a new one.
    pub fn select(&self, aim: Aim, tuning: &Tuning) -> Option<usize> {
        match aim {
            Aim::Value => {
                let by_threats = [tuning.exploration, tuning.single_exploration, tuning.double_exploration];
                self.most_promising(by_threats[self.threats.min(2)], tuning)
            }
            Aim::Defence => self.most_promising(tuning.defence_exploration, tuning),
            Aim::Attack => {
                let urge =
                    |edge: &Edge| -edge.estimate.to_win * edge.handicap * f32::from(1 + u16::from(edge.visitors));
                self.greatest(self.next.as_ref().map(urge), urge)
            }
        }
    }

    /// By the PUCT rule: a turn's value, plus its share of the chances over its share of the visits.
    fn most_promising(&self, exploration: i32, tuning: &Tuning) -> Option<usize> {
        let (value, untried) = (self.estimate.value, self.next.as_ref().map(|next| next.prior));
        let priors = self.edges.iter().map(|edge| edge.prior).sum::<f32>() + untried.unwrap_or(0.0) * real(tuning.tail);
        let visits = self.estimate.visits as f32 + 1.0;
        // Near either end of the scale, values differ by less.
        let spread = 1.0 - value * value * real(tuning.saturation);
        let growth = 1.0 + real(tuning.exploration_growth) * (self.estimate.visits | 1).ilog2() as f32;
        let need = 1.0 - value * real(tuning.desperation);
        let factor = real(exploration) * growth * spread * need * visits.sqrt() / priors;
        let urge = |edge: &Edge| {
            // Each thread below counts as a visit that went badly, so that the others go elsewhere.
            let (visitors, visits) = (f32::from(edge.visitors), edge.estimate.visits as f32);
            edge.estimate.value + (factor * edge.prior - visitors) / (1.0 + visits + visitors)
        };
        self.greatest(untried.map(|prior| value - real(tuning.untried_discount) * spread + factor * prior), urge)
    }

    #[inline(always)]
    fn greatest(&self, untried: Option<f32>, urge: impl Fn(&Edge) -> f32) -> Option<usize> {
        let (mut best, mut place) = (untried.unwrap_or(f32::NEG_INFINITY), untried.is_none().then_some(0));
        for (index, edge) in self.edges.iter().enumerate() {
            let urge = urge(edge);
            if urge > best {
                (best, place) = (urge, Some(index));
            }
        }
        place.filter(|_| !self.edges.is_empty())
    }

    /// The turn to play: a value that rests on few visits counts for less.
    pub fn favourite(&self, tuning: &Tuning) -> Option<&Edge> {
        let doubt = |edge: &Edge| {
            if edge.is_drawn { 0.0 } else { real(tuning.doubt) / (edge.estimate.visits as f32 + 0.01).sqrt() }
        };
        self.edges
            .iter()
            .rev()
            .max_by(|one, other| (one.estimate.value - doubt(one)).total_cmp(&(other.estimate.value - doubt(other))))
    }
}
