//! What a visit backs up: an estimate, or a proven result.

use std::sync::Arc;

use crate::connect6::cell::Pair;
use crate::connect6::threat_search::RelevanceZone;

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
}

impl Estimate {
    pub const DRAW: Estimate = Estimate { value: 0.0, win_pn: INFINITE_PN, loss_pn: INFINITE_PN, visits: u32::MAX };

    pub fn for_opponent(self) -> Estimate {
        Estimate { value: -self.value, win_pn: self.loss_pn, loss_pn: self.win_pn, visits: self.visits }
    }
}

/// A proven win for the side to move, which starts with `turn`.
pub struct ProvenWin {
    pub turn: Pair,
    /// The most turns that the winner needs, including `turn` and the six.
    pub turns: u8,
    pub zone: RelevanceZone,
}

/// A proven loss for the side to move.
pub struct ProvenLoss {
    /// The most turns that the opponent needs.
    pub turns: u8,
    pub zone: RelevanceZone,
    /// The defences that have a refutation of their own, slowest loss first. Those refutations cover every other turn.
    /// Empty if every turn loses at once.
    pub defences: Vec<Pair>,
    /// The defence to play: the one that took the most visits to refute, to within a factor of 4, and then the one that
    /// loses slowest.
    pub toughest: Option<Pair>,
}

/// The result of a visit, for the side to move. `Open` is an estimate; a draw, a win and a loss are proven.
#[derive(Clone)]
pub enum NodeResult {
    Open(Estimate),
    Drawn,
    Won(Arc<ProvenWin>),
    Lost(Arc<ProvenLoss>),
}
