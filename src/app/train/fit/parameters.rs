//! A model's weights, and the slopes of its loss. Both have a dense part and a table of rows, of
//! which a sample selects a few.

use super::floats::each_block;
use crate::simd::Aligned;

/// The rows in one part of a step. The dense weights come in parts of at most as many.
pub const PART: usize = 4096;

#[derive(Clone)]
pub struct Parameters {
    pub row_width: usize,
    /// What 1 is in a rounded row.
    pub row_unit: f32,
    pub rows: Aligned<f32>,
    /// The rows as the engine will have them. A model reads these, so it learns to live with the
    /// rounding, and a quarter as much memory has to reach the cache.
    pub rounded: Aligned<i8>,
    pub dense: Aligned<f32>,
}

impl Parameters {
    pub fn zeroed(rows: usize, row_width: usize, row_unit: f32, dense: usize) -> Parameters {
        let (rows, rounded) = (Aligned::zeroed(rows * row_width), Aligned::zeroed(rows * row_width));
        Parameters { row_width, row_unit, rows, rounded, dense: Aligned::zeroed(dense) }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[i8] {
        &self.rounded[row * self.row_width..][..self.row_width]
    }

    pub fn row_count(&self) -> usize {
        self.rows.len() / self.row_width
    }

    pub fn round_rows(&mut self) {
        round_row(&self.rows, self.row_unit, &mut self.rounded);
    }
}

#[inline(always)]
pub fn round_row(weights: &[f32], unit: f32, rounded: &mut [i8]) {
    // Adding this leaves the nearest whole number in the lowest bits, more cheaply than a cast.
    const SHIFTER: f32 = (3 << 22) as f32;
    each_block(rounded, weights, |_, weight| {
        (super::floats::clamp(weight * unit, -128.0, 127.0) + SHIFTER).to_bits() as i8
    });
}

/// The slopes of the loss over some samples.
pub struct Gradient {
    pub dense: Aligned<f32>,
    /// A row's width each, end to end. Only the upper half of each float is kept.
    pub(super) slopes: Vec<u16>,
    /// By part: a row's place in it, and where in `slopes` one of its slopes starts.
    pub(super) selections: Vec<Vec<(u32, u32)>>,
}

#[inline(always)]
pub fn widened(slope: u16) -> f32 {
    f32::from_bits(u32::from(slope) << 16)
}

impl Gradient {
    pub fn new(parameters: &Parameters) -> Gradient {
        let selections = vec![Vec::new(); parameters.row_count().div_ceil(PART)];
        Gradient { dense: Aligned::zeroed(parameters.dense.len()), slopes: Vec::new(), selections }
    }

    pub fn clear(&mut self) {
        self.dense.fill(0.0);
        self.slopes.clear();
        self.selections.iter_mut().for_each(Vec::clear);
    }

    /// Adds `slopes` to each of these rows.
    #[inline(always)]
    pub fn add_to_rows(&mut self, rows: &[&[u32]], slopes: &[f32]) {
        let start = self.slopes.len();
        self.slopes.extend(slopes.iter().map(|slope| (slope.to_bits().wrapping_add(1 << 15) >> 16) as u16));
        for rows in rows {
            for &row in *rows {
                self.selections[row as usize / PART].push((row % PART as u32, start as u32));
            }
        }
    }
}
