//! The units of the network's outputs.

/// The largest magnitude of an evaluation, in points: hundredths of the log-odds of winning.
pub const MAX_VALUE: i32 = 2000;
/// The units of cost in one nat. A stone's cost is minus the natural logarithm of its policy probability.
pub const NAT: i32 = 32;

/// The probability that each cost stands for, times 65536.
pub const PROBABILITIES: [u32; 256] = {
    let (mut chances, mut cost) = ([1 << 16; 256], 1);
    while cost < 256 {
        // 63,520 is `65536 * exp(-1 / NAT)`, and adding `1 << 15` rounds to nearest.
        chances[cost] = (chances[cost - 1] * 63_520 + (1 << 15)) >> 16;
        cost += 1;
    }
    chances[255] = 0;
    chances
};

/// `65536 * exp(-cost / NAT)`, with negative costs taken as 0.
#[inline(always)]
pub fn probability(cost: i32) -> u32 {
    PROBABILITIES[cost.clamp(0, 255) as usize]
}
