//! The quantised network and its forward pass.
//!
//! Each view (the board under one symmetry) sums the embedding rows that it selects in an NNUE-style accumulator, and
//! the activation turns the sums into values called channels. The eight views' channels are added and halved. A head
//! (output bucket) turns them into a score, through one hidden layer and a skip connection.
//!
//! Unlike NNUE's, the accumulators are summed afresh for each position. Only the row indices are incremental.

use super::dimensions::{Activation, Dimensions, PLANE_BYTES};
use super::error_head::ErrorHead;
use super::inputs::Inputs;
use super::layout::{CORNERS, MOVE_MAPS, PATTERNS};
use super::sigma::Sigma;
use crate::simd::{Aligned, BLOCK, Block, Blocks, Dense, I16s, I32s, I32x16, SelectedRows, Simd, dot};

/// The fixed-point scale of the embedding rows' weights and of the channels: this value stands for 1.
pub const ROW_ONE: i32 = 64;
/// The fixed-point scale of the hidden layer's weights.
pub const HIDDEN_ONE: i32 = 512;
/// The fixed-point scale of the output's weights.
pub const OUTPUT_ONE: i32 = 1024;
/// Added to each weight of a row when it is stored, so that the bytes are unsigned.
pub const ROW_BIAS: u8 = 128;
/// `Activation::Product` clips each factor to this value.
pub const MAX_FACTOR: i16 = 255;
/// `Activation::Product` shifts each product right by this many bits.
pub const PRODUCT_SHIFT: u32 = 5;
/// The sum of the views' channels is shifted right by this many bits, so that a corner's two views count as one.
pub const POOL_SHIFT: u32 = 1;

/// The biases and output weights of `BLOCK` hidden units.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct HiddenBlock {
    pub biases: [i32; BLOCK],
    /// The units' weights in the output. Each fits 16 bits.
    pub outputs: [i32; BLOCK],
}

/// The output layers for one board size, game stage and parity.
#[derive(Clone)]
pub struct Head {
    pub hidden: Dense,
    pub units: Vec<HiddenBlock>,
    /// The skip connection: each input's own weight in the output.
    pub skip_weights: Vec<Block>,
    pub bias: i32,
}

impl Head {
    pub fn blank(dimensions: Dimensions) -> Head {
        Head {
            hidden: Dense::zeroed(dimensions.inputs(), dimensions.hidden),
            units: vec![HiddenBlock::default(); dimensions.hidden / BLOCK],
            skip_weights: vec![Block::default(); dimensions.inputs() / BLOCK],
            bias: 0,
        }
    }

    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, inputs: &[Block]) -> i32 {
        let [zero, most] = [I32x16::<S>::splat(simd, 0), I32x16::<S>::splat(simd, i16::MAX.into())];
        let mut sums = zero;
        for (block, units) in self.units.iter().enumerate() {
            let [hidden] = self.hidden.apply(simd, inputs, block, std::array::from_ref(&units.biases));
            let hidden = hidden.shift_right(HIDDEN_ONE.ilog2());
            sums = sums.add(hidden.max(zero).min(most).mul(I32x16::<S>::load(simd, &units.outputs)));
        }
        self.bias.wrapping_add(dot(simd, inputs, &self.skip_weights)).wrapping_add(sums.reduce_add())
    }
}

/// A vertical slice of the embedding table: `row_bytes` of every row.
#[derive(Clone)]
pub struct Plane {
    pub row_bytes: usize,
    pub bytes: Aligned<u8>,
}

#[derive(Clone)]
pub struct Network {
    pub dimensions: Dimensions,
    /// The rows and hidden units are stored multiplied by this factor, and the output's weights divided by it, so that
    /// the rows are quantised more finely. Only the trainer needs it.
    pub gain: u8,
    pub planes: Vec<Plane>,
    pub heads: Vec<Head>,
    /// One for each of `heads`.
    pub error_heads: Vec<ErrorHead>,
    /// ProbCut's error model for each size of the family.
    pub sigmas: Vec<Sigma>,
}

impl Network {
    /// A network that scores every position as even.
    pub fn blank(dimensions: Dimensions) -> Network {
        let plane = |row_bytes| Plane { row_bytes, bytes: Aligned::new(&[], ROW_BIAS, dimensions.rows() * row_bytes) };
        Network {
            dimensions,
            gain: 1,
            planes: dimensions.planes().map(plane).collect(),
            heads: vec![Head::blank(dimensions); dimensions.family.heads()],
            error_heads: vec![ErrorHead::neutral(dimensions); dimensions.family.heads()],
            sigmas: dimensions.family.sizes().map(Sigma::uncalibrated).collect(),
        }
    }

    /// The output, scaled by `ROW_ONE * OUTPUT_ONE`. Sums wrap, so that no weights file can cause a panic.
    #[cfg(test)]
    pub fn forward<S: Simd>(&self, simd: S, inputs: &Inputs) -> i32 {
        let mut channels = Blocks::new();
        self.head_inputs(simd, inputs, &mut channels);
        self.heads[inputs.head].output(simd, &channels)
    }

    /// Fills the empty `channels` with the inputs of the heads: the channels, then a wide board's totals.
    #[inline(always)]
    pub fn head_inputs<S: Simd>(&self, simd: S, inputs: &Inputs, channels: &mut Blocks) {
        for Plane { row_bytes, bytes } in &self.planes {
            if *row_bytes == PLANE_BYTES {
                self.accumulate_plane::<S::I16x32, PLANE_BYTES>(simd, bytes.as_chunks().0, inputs, channels);
            } else {
                self.accumulate_plane::<S::I16x16, { PLANE_BYTES / 2 }>(simd, bytes.as_chunks().0, inputs, channels);
            }
        }
        channels.truncate(self.dimensions.width / BLOCK);
        for &totals in inputs.totals().iter().take(self.dimensions.total_blocks()) {
            channels.push(Block(totals));
        }
    }

    /// For the slice of the embedding table in `rows`: sums and activates each view's accumulator, pools the views,
    /// and appends the result to `channels`.
    #[inline(always)]
    fn accumulate_plane<V: I16s, const N: usize>(
        &self,
        simd: V::Simd,
        rows: &[[u8; N]],
        inputs: &Inputs,
        channels: &mut Blocks,
    ) {
        let zero = V::splat(simd, 0);
        let is_product = self.dimensions.activation == Activation::Product;
        let (patterns, maps) = (SelectedRows::new(rows, &inputs.patterns), SelectedRows::new(rows, &inputs.maps));
        patterns.prefetch();
        let row = |&row: &u32| &rows[row as usize];
        let shared = add_rows(simd, [zero; 2], inputs.shared().iter().map(row));
        let mut pooled = [zero; 2];
        for corner in 0..CORNERS {
            let [counts, tempo] = inputs.corner(corner);
            let of_corner = add_rows(simd, add_rows(simd, shared, counts.iter().map(row)), tempo.iter().map(row));
            for view in 2 * corner..2 * corner + 2 {
                let mut sums = add_rows(simd, of_corner, patterns.get(view * PATTERNS..(view + 1) * PATTERNS));
                if inputs.map_count() > 0 {
                    sums = add_rows(simd, sums, maps.get(view * MOVE_MAPS..view * MOVE_MAPS + inputs.map_count()));
                }
                let [words, high] = sums;
                let added = inputs.shared().len() + counts.len() + tempo.len() + PATTERNS + inputs.map_count();
                // Every row added `ROW_BIAS` to each sum. Subtracting that with unsigned saturation also applies the
                // ReLU.
                let bias = V::splat(simd, i16::from(ROW_BIAS) * added as i16);
                let (even, odd) = (words.sub(high.shift_left(8)).saturating_sub(bias), high.saturating_sub(bias));
                if is_product {
                    let most = V::splat(simd, MAX_FACTOR);
                    pooled[0] = pooled[0].add(even.min(most).mul(odd.min(most)).shift_right(PRODUCT_SHIFT));
                } else {
                    pooled = [pooled[0].add(even), pooled[1].add(odd)];
                }
            }
        }
        append(pooled[0].shift_right(POOL_SHIFT), channels);
        if !is_product {
            append(pooled[1].shift_right(POOL_SHIFT), channels);
        }
    }
}

/// Adds `rows` of bytes to `sums`, reading each row as 16-bit words. `sums[0]` adds up the whole words and
/// `sums[1]` their high bytes. The low bytes' sums are then `sums[0] - (sums[1] << 8)`, which is cheaper than widening
/// every byte.
#[inline(always)]
fn add_rows<'a, V: I16s, const N: usize>(
    simd: V::Simd,
    sums: [V; 2],
    rows: impl Iterator<Item = &'a [u8; N]>,
) -> [V; 2] {
    let [mut words, mut high] = sums;
    for row in rows {
        let row = V::load_bytes(simd, row);
        (words, high) = (words.add(row), high.add(row.shift_right(8)));
    }
    [words, high]
}

#[inline(always)]
fn append<V: I16s>(vector: V, blocks: &mut Blocks) {
    let mut lanes = [0; 2 * BLOCK];
    vector.store(&mut lanes);
    for &block in lanes[..V::LANES].as_chunks().0 {
        blocks.push(Block(block));
    }
}
