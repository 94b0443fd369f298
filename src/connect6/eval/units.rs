//! The units of the network's outputs.

/// Values lie within this, in hundredths of the log-odds of winning.
pub const MAX_VALUE: i32 = 2000;
/// The cost of a stone is minus the logarithm of the chance that it is best, in these units.
pub const NAT: i32 = 32;

/// 65536 times the chance that each cost stands for.
pub const PROBABILITIES: [u32; 256] = {
    let (mut chances, mut cost) = ([1 << 16; 256], 1);
    while cost < 256 {
        // The factor is e^(-1/NAT).
        chances[cost] = (chances[cost - 1] * 63_520 + (1 << 15)) >> 16;
        cost += 1;
    }
    chances[255] = 0;
    chances
};

#[inline(always)]
pub fn probability(cost: i32) -> u32 {
    PROBABILITIES[cost.clamp(0, 255) as usize]
}
