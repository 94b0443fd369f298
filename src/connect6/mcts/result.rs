//! What a visit backs up: an estimate, or a proven result.

use std::sync::Arc;

use crate::connect6::cell::Pair;
use crate::connect6::threat_search::RelevanceZone;

/// The proof number of what cannot be proved.
pub const INFINITE_PN: f32 = 1e20;

/// The prospects of one side.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The expected result, from -1 to 1.
    pub value: f32,
    /// Proof numbers: about how much work it would take to prove that it wins, and that it loses.
    pub win_pn: f32,
    pub loss_pn: f32,
    pub visits: u32,
}

impl Estimate {
    pub const DRAW: Estimate = Estimate { value: 0.0, win_pn: INFINITE_PN, loss_pn: INFINITE_PN, visits: u32::MAX };

    pub fn for_opponent(self) -> Estimate {
        Estimate { value: -self.value, win_pn: self.loss_pn, loss_pn: self.win_pn, visits: self.visits }
    }
}

pub struct ProvenWin {
    pub turn: Pair,
    /// The most turns that it takes, this one included.
    pub turns: u8,
    pub zone: RelevanceZone,
}

pub struct ProvenLoss {
    /// The most turns that the opponent needs.
    pub turns: u8,
    pub zone: RelevanceZone,
    /// Those whose proofs beat all others, the longest first. Without any, every turn loses at once.
    pub defences: Vec<Pair>,
    /// The one that was hardest to beat.
    pub toughest: Option<Pair>,
}

/// What a visit to a position finds, for its mover. All but the first are proved.
#[derive(Clone)]
pub enum NodeResult {
    Open(Estimate),
    Drawn,
    Won(Arc<ProvenWin>),
    Lost(Arc<ProvenLoss>),
}
