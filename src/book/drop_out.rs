//! Walks down a book's lines, and rates each by how likely it is to be played. Growth by drop-out expansion (Lincke)
//! extends the likeliest lines, and pruning cuts those that give away too much.

use std::collections::BTreeMap;

use super::key::Canonical;
use super::moves::{BookMove, Step};
use super::table::{Book, KeyMap};
use crate::base::Colour;
use crate::game::Position;
use crate::system::memory::NoMemory;

/// A move that is this many discs worse than another is taken to be e times less likely: for the book's owner, who
/// knows the scores, and for the opponent.
const OWN_TEMPERATURE: f64 = 0.4;
const OPPONENT_TEMPERATURE: f64 = 1.0;
/// The cost of each turn besides its likelihood, so that a forced line does not run on for free.
const TURN_COST: f64 = 0.05;

/// Which lines of a book count. The default is all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// Only positions with at most this many discs or stones played.
    pub plies: Option<usize>,
    /// Only lines in which the two sides together give away at most this many discs. In Connect6, a disc stands for 40
    /// points.
    pub margin: Option<f64>,
}

impl Extent {
    pub(crate) fn has_plies_for(&self, position: &Position) -> bool {
        let at_start = if position.kind() == crate::base::GameKind::Reversi { 4 } else { 0 };
        self.plies.is_none_or(|plies| position.size().pow(2) - position.empties() <= plies.saturating_add(at_start))
    }
}

/// The best of the lines that reach a position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Route {
    /// The discs given away.
    loss: f64,
    /// The negative logarithm of the line's likelihood, for each colour that the book's owner may have.
    costs: [f64; 2],
}

impl Route {
    pub fn cost(&self, owner: Option<Colour>) -> f64 {
        owner.map_or(self.costs[0].min(self.costs[1]), |owner| self.costs[owner.index()])
    }

    fn joined(self, other: Route) -> Route {
        Route { loss: self.loss.min(other.loss), costs: [0, 1].map(|owner| self.costs[owner].min(other.costs[owner])) }
    }
}

impl Book {
    /// The moves of `position` that keep a line within `extent`, each with the route to the position after it.
    pub(crate) fn branches(&self, position: &Position, route: Route, extent: &Extent) -> Vec<(BookMove, Step, Route)> {
        let steps: Vec<_> = self.steps(position, self.scope.canonical(position)).collect();
        let best = steps.first().map_or(0, |(best, _)| best.value.score);
        let loss = |listed: &BookMove| f64::from(best - listed.value.score) / self.scope.disc();
        // The likelihoods are a softmax of the scores.
        let softmaxes = Colour::BOTH.map(|owner| {
            let temperature = if owner == position.side() { OWN_TEMPERATURE } else { OPPONENT_TEMPERATURE };
            (temperature, steps.iter().map(|(listed, _)| (-loss(listed) / temperature).exp()).sum::<f64>().ln())
        });
        let branch = |(listed, step): (BookMove, Step)| {
            let costs = [0, 1].map(|owner| {
                let (temperature, log_sum) = softmaxes[owner];
                route.costs[owner] + TURN_COST + loss(&listed) / temperature + log_sum
            });
            let route = Route { loss: route.loss + loss(&listed), costs };
            // The slack allows for the rounding of the sum.
            let is_within = extent.margin.is_none_or(|margin| route.loss <= margin + 1e-9);
            (is_within && step.after.outcome().is_none() && extent.has_plies_for(&step.after))
                .then_some((listed, step, route))
        };
        steps.into_iter().filter_map(branch).collect()
    }
}

/// A queue of positions, the emptiest first. Every route to a position is thus known before the position comes out.
#[derive(Default)]
pub struct Levels(BTreeMap<usize, KeyMap<(Position, Route)>>);

impl Levels {
    pub fn push(&mut self, canonical: &Canonical, position: &Position, route: Route) -> Result<(), NoMemory> {
        let level = self.0.entry(position.empties()).or_default();
        level.try_reserve(1).map_err(|_| NoMemory)?;
        level.entry(canonical.key).and_modify(|known| known.1 = known.1.joined(route)).or_insert((*position, route));
        Ok(())
    }

    pub fn pop(&mut self) -> Option<(Position, Route)> {
        loop {
            let mut level = self.0.last_entry()?;
            match level.get_mut().pop() {
                Some((_, found)) => return Some(found),
                None => drop(level.remove()),
            }
        }
    }
}
