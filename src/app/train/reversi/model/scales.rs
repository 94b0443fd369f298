//! The scales of quantisation: which integer of the engine stands for the model's 1.0.

use crate::reversi::eval::count_features::TOTAL_ONE;
use crate::reversi::eval::file::HeadWeight;
use crate::reversi::eval::layout::SizeFamily;
use crate::reversi::eval::network::{HIDDEN_ONE, MAX_FACTOR, OUTPUT_ONE, PRODUCT_SHIFT, ROW_BIAS, ROW_ONE};

#[derive(Clone, Copy)]
pub struct Scales {
    /// The embedding rows' scale is `ROW_ONE` times this, so a larger gain stores small weights more precisely.
    pub gain: u8,
    /// The integer that stands for 1.0 in an embedding row.
    pub row: f32,
}

impl Scales {
    /// The network for 10×10 and larger gets a gain of 4: its rows' weights are so small that rounding would lose much
    /// of them.
    pub fn of(family: SizeFamily) -> Scales {
        Scales::with_gain(if family == SizeFamily::Wide { 4 } else { 1 })
    }

    pub fn with_gain(gain: u8) -> Scales {
        Scales { gain, row: (ROW_ONE * i32::from(gain)) as f32 }
    }

    /// The largest magnitude of an embedding weight that still fits in a byte when quantised.
    pub fn row_limit(self) -> f32 {
        f32::from(ROW_BIAS - 1) / self.row
    }

    /// With `Activation::Product`, the value at which each of the two sums is clipped before they are multiplied.
    #[inline(always)]
    pub fn max_factor(self) -> f32 {
        f32::from(MAX_FACTOR) / self.row
    }

    /// The multiplier that makes a product of two floats match the engine's shifted integer product.
    #[inline(always)]
    pub fn product(self) -> f32 {
        self.row / (1 << PRODUCT_SHIFT) as f32
    }

    /// The scale and the offset of one of a head's weights: it is stored as `round(value * scale) + offset`. A head's
    /// first `width` inputs are channels, and the rest are counts with the scale `TOTAL_ONE`.
    pub fn of_weight(self, weight: HeadWeight, width: usize) -> (f32, f32) {
        let (hidden, output) = (HIDDEN_ONE as f32, OUTPUT_ONE as f32 / f32::from(self.gain));
        let of_input = |input| if input < width { 1.0 } else { self.row / TOTAL_ONE as f32 };
        match weight {
            HeadWeight::Hidden { input, .. } => (hidden * of_input(input), 0.0),
            HeadWeight::Direct(input) => (output * of_input(input), 0.0),
            HeadWeight::FromHidden(_) => (output, 0.0),
            // The offset makes the engine's right shift round to the nearest integer.
            HeadWeight::HiddenBias(_) => (self.row * hidden, hidden / 2.0),
            HeadWeight::Bias => (self.row * output, 0.0),
        }
    }
}
