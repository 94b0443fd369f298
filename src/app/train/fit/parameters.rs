//! A model's weights and their gradient. Both have a dense part and an embedding table, of whose rows a sample selects
//! only a few.

use super::floats::each_block;
use crate::simd::Aligned;

/// The most embedding rows, or dense weights, that one job of an optimiser step updates.
pub const PARTITION_SIZE: usize = 4096;

#[derive(Clone)]
pub struct Parameters {
    pub row_width: usize,
    /// The quantisation scale: the integer that stands for 1.0 in a quantised row.
    pub row_scale: f32,
    pub rows: Aligned<f32>,
    /// `rows` rounded to bytes, as the engine will have them. The forward pass reads these (quantisation-aware
    /// training), which also cuts its memory traffic to a quarter.
    pub quantised: Aligned<i8>,
    pub dense: Aligned<f32>,
}

impl Parameters {
    pub fn zeroed(rows: usize, row_width: usize, row_scale: f32, dense: usize) -> Parameters {
        let (rows, quantised) = (Aligned::zeroed(rows * row_width), Aligned::zeroed(rows * row_width));
        Parameters { row_width, row_scale, rows, quantised, dense: Aligned::zeroed(dense) }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[i8] {
        &self.quantised[row * self.row_width..][..self.row_width]
    }

    pub fn row_count(&self) -> usize {
        self.rows.len() / self.row_width
    }

    pub fn quantise_rows(&mut self) {
        quantise_row(&self.rows, self.row_scale, &mut self.quantised);
    }
}

#[inline(always)]
pub fn quantise_row(weights: &[f32], scale: f32, quantised: &mut [i8]) {
    // Adding 1.5 * 2^23 leaves the nearest integer in the float's lowest bits, more cheaply than a cast.
    const ROUNDING_BIAS: f32 = (3 << 22) as f32;
    each_block(quantised, weights, |_, weight| {
        (super::floats::clamp(weight * scale, -128.0, 127.0) + ROUNDING_BIAS).to_bits() as i8
    });
}

/// The gradient of the loss over some samples. Its embedding part is sparse.
pub struct Gradient {
    pub dense: Aligned<f32>,
    /// Row gradients of `row_width` numbers each, end to end, as bfloat16: the upper 16 bits of an `f32`.
    pub(super) grads: Vec<u16>,
    /// For each block of `PARTITION_SIZE` embedding rows, one pair for each use of a row: the row's index within the
    /// block, and the offset of its gradient in `grads`.
    pub(super) selections: Vec<Vec<(u32, u32)>>,
}

#[inline(always)]
pub fn from_bfloat16(grad: u16) -> f32 {
    f32::from_bits(u32::from(grad) << 16)
}

impl Gradient {
    pub fn new(parameters: &Parameters) -> Gradient {
        let selections = vec![Vec::new(); parameters.row_count().div_ceil(PARTITION_SIZE)];
        Gradient { dense: Aligned::zeroed(parameters.dense.len()), grads: Vec::new(), selections }
    }

    pub fn clear(&mut self) {
        self.dense.fill(0.0);
        self.grads.clear();
        self.selections.iter_mut().for_each(Vec::clear);
    }

    /// Records `grads` as a gradient of every row in `rows`, storing it only once.
    #[inline(always)]
    pub fn add_to_rows(&mut self, rows: &[&[u32]], grads: &[f32]) {
        let start = self.grads.len();
        self.grads.extend(grads.iter().map(|grad| (grad.to_bits().wrapping_add(1 << 15) >> 16) as u16));
        for rows in rows {
            for &row in *rows {
                self.selections[row as usize / PARTITION_SIZE].push((row % PARTITION_SIZE as u32, start as u32));
            }
        }
    }
}
