//! The edges of the search graph. An edge is one turn, with its prior, its statistics and a pointer to its child.
//!
//! Threads read and update edges without a lock. A race can blur the statistics, but no proof rests on them.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::graph::ChildPointer;
use super::math::{exp, hundredths};
use super::result::{AtomicEstimate, AtomicF32, Estimate};
use crate::connect6::cell::Pair;
use crate::connect6::eval::NAT;
use crate::connect6::tuning::Tuning;

// The flags above the turn in `Edge::state`.
const IN_USE: u32 = 1 << Pair::BITS;
const DRAWN: u32 = 2 << Pair::BITS;

/// The slot of a refuted turn is used again for another. Only the holder of the node's lock changes which turn it is.
#[derive(Default)]
pub struct Edge {
    state: AtomicU32,
    /// The policy prior, after the temperature and not normalised.
    pub prior: AtomicF32,
    /// The factor by which this turn's `win_pn` is multiplied. It is larger for a turn that the policy finds unlikely.
    pub pn_factor: AtomicF32,
    /// The turn's value and proof numbers, for the side that plays it. Its `visits` counts only those made through this
    /// edge, not those that reached the child by a transposition.
    pub estimate: AtomicEstimate,
    /// Virtual loss: the number of threads now searching below this edge.
    pub virtual_loss: AtomicU32,
    pub child: ChildPointer,
}

impl Edge {
    /// Makes this the unvisited edge of `turn`.
    pub fn set(&self, turn: Pair, cost: i16, estimate: Estimate, tuning: &Tuning) {
        let nats = f32::from(cost) / NAT as f32;
        self.prior.set(exp(-nats / hundredths(tuning.policy_temperature)));
        self.pn_factor.set(exp(nats * hundredths(tuning.pn_cost_exponent)));
        self.estimate.set(Estimate { visits: 0, ..estimate });
        self.child.clear();
        self.state.store(turn.to_bits() as u32 | IN_USE, Release);
    }

    pub fn remove(&self) {
        self.state.store(0, Relaxed);
    }

    /// `None` if the slot is vacant.
    #[inline(always)]
    pub fn turn(&self) -> Option<Pair> {
        let state = self.state.load(Acquire);
        (state != 0).then(|| Pair::from_bits(state.into()))
    }

    /// Whether `turn` is still this edge's, and is proven to draw.
    pub fn draws_with(&self, turn: Pair) -> bool {
        self.state.load(Relaxed) == turn.to_bits() as u32 | IN_USE | DRAWN
    }

    pub fn is_drawn(&self) -> bool {
        self.state.load(Relaxed) & DRAWN != 0
    }

    pub fn set_drawn(&self) {
        self.update(Estimate::DRAW, 1);
        self.state.fetch_or(DRAWN, Relaxed);
    }

    /// The turn's proof number, as selection and backup weigh it.
    #[inline(always)]
    pub fn weighted_pn(&self) -> f32 {
        self.estimate.win_pn.get() * self.pn_factor.get()
    }

    /// Backup: adds `visits` visits and copies the `child` node's estimate. A child with fewer visits than the edge was
    /// evicted and rebuilt, so its value is only blended in, with weight `1 / (1 + missing visits)`.
    pub fn update(&self, child: Estimate, visits: u32) {
        let (visits, before) = (self.estimate.visits().saturating_add(visits), self.estimate.value.get());
        let share = 1.0 / (1 + visits.saturating_sub(child.visits)) as f32;
        self.estimate.set(Estimate { value: before + (child.value - before) * share, visits, ..child });
    }
}

/// A node's edges, as a linked list of small arrays, which can grow while other threads read it.
#[derive(Default)]
pub struct Edges {
    slots: [Edge; 4],
    next: OnceLock<Box<Edges>>,
}

impl Edges {
    #[inline(always)]
    fn chunks(&self) -> impl Iterator<Item = &Edges> + Clone {
        std::iter::successors(Some(self), |chunk| chunk.next.get().map(Box::as_ref))
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &Edge> + Clone {
        self.chunks().flat_map(|chunk| &chunk.slots).filter(|edge| edge.turn().is_some())
    }

    /// As `iter().for_each(..)`, but as plain loops, which are quicker in selection and backup.
    #[inline(always)]
    pub fn for_each<'a>(&'a self, mut visit: impl FnMut(&'a Edge)) {
        for chunk in self.chunks() {
            for edge in &chunk.slots {
                if edge.turn().is_some() {
                    visit(edge);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn find(&self, turn: Pair) -> Option<&Edge> {
        self.iter().find(|edge| edge.turn() == Some(turn))
    }

    /// A vacant slot. The caller must hold the node's lock until it has set the edge.
    pub fn vacancy(&self) -> &Edge {
        let mut chunk = self;
        loop {
            match chunk.slots.iter().find(|edge| edge.turn().is_none()) {
                Some(edge) => return edge,
                None => chunk = chunk.next.get_or_init(Box::default),
            }
        }
    }

    /// The bytes beyond the first array.
    pub fn heap_bytes(&self) -> usize {
        192 * (self.chunks().count() - 1)
    }
}
