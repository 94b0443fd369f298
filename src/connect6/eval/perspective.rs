//! The network's forward pass, from the perspective of one side to move.

use super::accumulator::Accumulator;
use super::inputs::{PatternInputs, SLOTS};
use super::layer_bucket::LayerBucket;
use super::line_layer::LineLayer;
use super::units::NAT;
use super::weights::{CELL_ONE, CHANNELS, INPUT_ONE, LANES, POOL_DIVISOR, Pools, Weights, push_blocks, requantised};
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Cell;
use crate::simd::{BLOCK, Blocks, I16s, I32s, MAX_WIDTH, Simd, for_each_sum};

#[derive(Clone)]
pub struct Perspective<'a> {
    pub weights: &'a Weights,
    mover: Colour,
    pub inputs: PatternInputs,
    accumulators: Vec<Accumulator<'a>>,
    line_layer: LineLayer,
    bucket: LayerBucket,
    /// What the heads read.
    pub hidden: Blocks,
    /// Scratch space for each cell's logit.
    logits: Box<[i32; SLOTS]>,
}

impl<'a> Perspective<'a> {
    pub fn new(weights: &'a Weights, mover: Colour) -> Perspective<'a> {
        let accumulators = weights.embeddings.iter().map(Accumulator::new).collect();
        let (inputs, line_layer, bucket, hidden) = Default::default();
        Perspective { weights, mover, inputs, accumulators, line_layer, bucket, hidden, logits: Box::new([0; SLOTS]) }
    }

    /// Updates the accumulators for `board` and computes the hidden units.
    #[inline(always)]
    pub fn forward<S: Simd>(&mut self, simd: S, board: &Board, bucket: LayerBucket) {
        let (weights, mut pools, mut first) = (self.weights, Pools::new(), Blocks::new());
        self.inputs.update(simd, board, self.mover);
        self.bucket = bucket;
        for accumulator in &mut self.accumulators {
            accumulator.update(simd, &self.inputs);
            push_blocks(&mut pools, &requantised(&accumulator.pool, POOL_DIVISOR * CELL_ONE / INPUT_ONE, 0..=i16::MAX));
        }
        pools.truncate(weights.dimensions.channels() / BLOCK);
        if !weights.keys.is_empty() {
            self.inputs.strong_lines(board, self.mover, &mut self.line_layer.lines);
            self.line_layer.forward(simd, (weights, bucket), &self.accumulators, &mut pools);
        }
        weights.hidden[bucket.index()].apply(simd, &pools, 0..=i16::MAX, &mut first);
        first.truncate(weights.dimensions.hidden / BLOCK);
        weights.second[bucket.index()].apply(simd, &first, 0..=i16::MAX, &mut self.hidden);
        self.hidden.truncate(first.len());
        // The residual connection round the second hidden layer.
        for (hidden, first) in self.hidden.iter_mut().zip(&first) {
            S::I16x16::load(simd, &hidden.0).add(I16s::load(simd, &first.0)).store(&mut hidden.0);
        }
    }

    /// The policy head: writes the logit of each of `cells`, with [`NAT`] units to a nat.
    #[inline(always)]
    pub fn policy_logits<S: Simd>(&mut self, simd: S, cells: &[Cell], logits: &mut [i32]) {
        let (weights, dimensions, mut factors) = (self.weights, self.weights.dimensions, [0; MAX_WIDTH]);
        let (layer, groups) = (&weights.policy[self.bucket.index()], factors.as_chunks_mut::<LANES>().0);
        for (group, factors) in
            groups[..(dimensions.channels() + dimensions.line).div_ceil(LANES)].iter_mut().enumerate()
        {
            *factors = layer.group(simd, &self.hidden, group, i16::MIN..=i16::MAX).0;
        }
        let by_cell = &mut *self.logits;
        by_cell.fill(0);
        self.line_layer.add_logits(simd, weights, &factors[dimensions.channels()..], by_cell);
        for (accumulator, factors) in self.accumulators.iter().zip(factors.chunks(CHANNELS)) {
            let (low, high) = (I16s::load(simd, factors), I16s::load(simd, &factors[LANES..]));
            for_each_sum(
                cells,
                #[inline(always)]
                |&cell| {
                    let outputs = accumulator.output(simd, cell);
                    outputs[0].dot_pairs(low).add(outputs[1].dot_pairs(high))
                },
                #[inline(always)]
                |cell, sum| by_cell[cell.index() % SLOTS] = by_cell[cell.index() % SLOTS].wrapping_add(sum),
            );
        }
        for (logit, cell) in logits.iter_mut().zip(cells) {
            *logit = by_cell[cell.index() % SLOTS] >> (CELL_ONE * INPUT_ONE / NAT).ilog2();
        }
    }
}
