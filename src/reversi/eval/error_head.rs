//! The error head: a second output of the network, which tells how far its score is likely to be from a search's.
//!
//! It is linear in the inputs of the score's head, as a hidden layer predicts no better. `flipsix train reversi
//! calibrate` fits it, and the search scales its sigmas by it.

use std::ops::RangeInclusive;

use super::dimensions::Dimensions;
use crate::simd::{BLOCK, Block, Simd, dot};

/// A position's expected error, as a multiple of the mean error of positions with as many empty cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelativeError(pub u8);

impl RelativeError {
    /// The multiple 1.
    pub const AVERAGE: RelativeError = RelativeError(32);
    /// From a half to just under four times the average. A value fits 7 bits.
    const RANGE: RangeInclusive<i32> = 16..=127;

    /// Scales `sigma` by `weight` 16ths of this error's distance from the average, but to no less than a quarter.
    #[inline(always)]
    pub fn scale(self, sigma: i32, weight: i32) -> i32 {
        let average = i32::from(RelativeError::AVERAGE.0);
        sigma * (average + (i32::from(self.0) - average) * weight / 16).max(average / 4) / average
    }
}

/// The fixed-point scale of the weights and the bias: this value stands for one step of a [`RelativeError`].
pub const ERROR_ONE: i32 = 4096;

/// Predicts the difference from [`RelativeError::AVERAGE`], so a head of zeros changes no margin.
#[derive(Clone)]
pub struct ErrorHead {
    pub weights: Vec<Block>,
    pub bias: i32,
}

impl ErrorHead {
    pub fn neutral(dimensions: Dimensions) -> ErrorHead {
        ErrorHead { weights: vec![Block::default(); dimensions.inputs() / BLOCK], bias: 0 }
    }

    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, inputs: &[Block]) -> RelativeError {
        let excess = self.bias.wrapping_add(dot(simd, inputs, &self.weights)) >> ERROR_ONE.ilog2();
        let error = i32::from(RelativeError::AVERAGE.0) + excess;
        RelativeError(error.max(*RelativeError::RANGE.start()).min(*RelativeError::RANGE.end()) as u8)
    }
}
