//! What a visit backs up: an estimate, or a proven result.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::connect6::cell::Pair;
use crate::connect6::proof::{Branch, Proof};

/// The proof number of a result that is impossible.
pub const INFINITE_PN: f32 = 1e20;

/// The unproven statistics of a node or an edge, from one side's point of view.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The expected result, from -1 to 1.
    pub value: f32,
    /// The proof number of a win: an estimate of the work needed to prove it.
    pub win_pn: f32,
    /// The proof number of a loss.
    pub loss_pn: f32,
    pub visits: u32,
    /// What each visit counts for. The mean over the leaves of a weight that falls with their expected error.
    pub certainty: f32,
}

impl Estimate {
    pub const DRAW: Estimate =
        Estimate { value: 0.0, win_pn: INFINITE_PN, loss_pn: INFINITE_PN, visits: u32::MAX, certainty: 1.0 };

    pub fn for_opponent(self) -> Estimate {
        Estimate { value: -self.value, win_pn: self.loss_pn, loss_pn: self.win_pn, ..self }
    }
}

#[derive(Default)]
pub struct AtomicF32(AtomicU32);

impl AtomicF32 {
    #[inline(always)]
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

/// An [`Estimate`] that threads share. A reader may see fields of two different updates.
#[derive(Default)]
pub struct AtomicEstimate {
    pub value: AtomicF32,
    pub win_pn: AtomicF32,
    loss_pn: AtomicF32,
    visits: AtomicU32,
    certainty: AtomicF32,
}

impl AtomicEstimate {
    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// The visits, weighted by their certainty.
    #[inline(always)]
    pub fn weight(&self) -> f32 {
        self.visits() as f32 * self.certainty.get()
    }

    #[inline(always)]
    pub fn get(&self) -> Estimate {
        Estimate {
            value: self.value.get(),
            win_pn: self.win_pn.get(),
            loss_pn: self.loss_pn.get(),
            visits: self.visits(),
            certainty: self.certainty.get(),
        }
    }

    #[inline(always)]
    pub fn set(&self, estimate: Estimate) {
        self.value.set(estimate.value);
        self.win_pn.set(estimate.win_pn);
        self.loss_pn.set(estimate.loss_pn);
        self.visits.store(estimate.visits, Relaxed);
        self.certainty.set(estimate.certainty);
    }
}

/// A proven loss for the side to move. Its default is that of a side whose every turn loses at once.
#[derive(Default)]
pub struct ProvenLoss {
    /// The opponent's answers to every defence.
    pub branches: Box<[Branch]>,
    /// The defences that were searched, each with the visits that its refutation took.
    pub defences: Box<[(Pair, u32)]>,
    /// The defence whose proof is longest.
    pub slowest: Option<Pair>,
    /// The defence to play: the one that took the most visits to refute, to within a factor of 4, and then the one that
    /// loses slowest.
    pub toughest: Option<Pair>,
}

/// The result of a visit, for the side to move. `Open` is an estimate; a draw, a win and a loss are proven.
#[derive(Clone)]
pub enum NodeResult {
    Open(Estimate),
    Drawn,
    Won(Arc<Proof>),
    Lost(Arc<ProvenLoss>),
}
