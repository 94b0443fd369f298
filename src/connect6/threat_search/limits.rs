//! How deep and wide a threat search goes.

/// The bounds on the attacks that a threat-space search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreatLimits {
    /// The depth limit: the most turns of the attacker that a win may take, including the six.
    pub turns: u8,
    /// The most turns that the attacker tries in one position.
    pub width: u8,
    /// The most independent turns in one variation, counting its first. Any other turn must depend on the attacker's
    /// previous turn, by sharing with it a live window that holds two or more stones.
    pub independent: u8,
}

impl ThreatLimits {
    pub const QUICK: ThreatLimits = ThreatLimits { turns: 6, width: 6, independent: 1 };
    pub const CAREFUL: ThreatLimits = ThreatLimits { turns: 12, width: 12, independent: 2 };
    pub const THOROUGH: ThreatLimits = ThreatLimits { turns: 20, width: 32, independent: 4 };
}
