//! How deep and wide a threat search goes.

/// Which attacks are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThreatLimits {
    /// The most turns that a win may take.
    pub turns: u8,
    /// How many turns are tried in each position.
    pub width: u8,
    /// How many turns of a line may start something new, rather than build on the turn before.
    pub independent: u8,
}

impl ThreatLimits {
    pub const QUICK: ThreatLimits = ThreatLimits { turns: 6, width: 6, independent: 1 };
    pub const CAREFUL: ThreatLimits = ThreatLimits { turns: 12, width: 12, independent: 2 };
    pub const THOROUGH: ThreatLimits = ThreatLimits { turns: 20, width: 32, independent: 4 };
}
