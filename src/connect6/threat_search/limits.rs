//! How deep and wide a threat search goes.

/// The bounds on the attacks that a threat-space search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreatLimits {
    /// The depth limit: the most turns of the attacker that a win may take, including the six.
    pub turns: u8,
    /// The branching limit: the most candidate turns that the attacker tries in one position.
    pub width: u8,
    /// The most independent turns that the attacker may play in one variation; the first turn counts as one. A turn is
    /// independent unless it shares a live window of two or more stones with the attacker's previous turn.
    pub independent: u8,
}

impl ThreatLimits {
    pub const QUICK: ThreatLimits = ThreatLimits { turns: 6, width: 6, independent: 1 };
    pub const CAREFUL: ThreatLimits = ThreatLimits { turns: 12, width: 12, independent: 2 };
    pub const THOROUGH: ThreatLimits = ThreatLimits { turns: 20, width: 32, independent: 4 };
}
