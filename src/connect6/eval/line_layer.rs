//! The line layer: units for each line on which a side has a two or better.
//!
//! Lines have few cells, and their number varies. So each pass is one loop over the cells of all lines, which keeps
//! its branches predictable.

use super::accumulator::{Accumulator, halves, joined};
use super::inputs::{LineCell, SLOTS, StrongLines};
use super::layer_bucket::LayerBucket;
use super::weights::{Channels, GATE_ONE, LANES, LINE_MAX, LINE_POOL_DIVISOR, Units, Weights};
use super::weights::{Pools, push_blocks, requantised};
use crate::simd::{BLOCK, Blocks, I16s, Simd, for_each_sum};

#[derive(Clone, Default)]
pub struct LineLayer {
    pub lines: StrongLines,
    /// For each accumulator and line, the wrapping sum of the gated channels of all earlier lines' cells.
    totals: Vec<Channels>,
    /// For each group of units, those of each line.
    units: Vec<Units>,
}

impl LineLayer {
    /// Computes the units of `lines`. Appends to `pools` their sums for the mover and for the opponent, and then their
    /// maxima.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &mut self,
        simd: S,
        (weights, bucket): (&Weights, LayerBucket),
        accumulators: &[Accumulator<'_>],
        pools: &mut Pools,
    ) {
        self.sum_channels(simd, accumulators);
        let (count, mut inputs) = (self.lines.strengths.len(), Blocks::new());
        self.units.resize(self.units.len().max(weights.keys.len() * count), Units::default());
        for (line, &strength) in self.lines.strengths.iter().enumerate() {
            inputs.clear();
            for group in 0..accumulators.len() {
                let totals = &self.totals[group * (count + 1) + line..][..2];
                let (start, end) = (halves(simd, &totals[0]), halves(simd, &totals[1]));
                push_blocks(&mut inputs, &joined([end[0].sub(start[0]), end[1].sub(start[1])]).0);
            }
            let layer = &weights.lines[usize::from(line >= self.lines.own)][bucket.for_line(strength)];
            let inputs = &inputs[..weights.dimensions.channels() / BLOCK];
            for group in 0..weights.keys.len() {
                self.units[group * count + line] = layer.group(simd, inputs, group, 0..=LINE_MAX);
            }
        }
        let (mut maxima, blocks) = (Blocks::new(), weights.dimensions.line / BLOCK);
        for side in [0..self.lines.own, self.lines.own..count] {
            let lengths = (pools.len() + blocks, maxima.len() + blocks);
            for group in 0..weights.keys.len() {
                let (mut sums, mut greatest) = ([0; LANES], Units::default());
                for units in &self.units[group * count..][side.clone()] {
                    for (sum, unit) in sums.iter_mut().zip(&units.0) {
                        *sum += i32::from(*unit);
                    }
                    S::I16x32::load(simd, &greatest.0).max(I16s::load(simd, &units.0)).store(&mut greatest.0);
                }
                push_blocks(pools, &requantised(&sums, LINE_POOL_DIVISOR, 0..=i16::MAX));
                push_blocks(&mut maxima, &greatest.0);
            }
            pools.truncate(lengths.0);
            maxima.truncate(lengths.1);
        }
        for &block in &maxima {
            pools.push(block);
        }
    }

    #[inline(always)]
    fn sum_channels<S: Simd>(&mut self, simd: S, accumulators: &[Accumulator<'_>]) {
        let stride = self.lines.strengths.len() + 1;
        self.totals.resize(self.totals.len().max(accumulators.len() * stride), Channels::default());
        for (accumulator, totals) in accumulators.iter().zip(self.totals.chunks_mut(stride)) {
            let (mut total, gates) = (halves(simd, &totals[0]), &accumulator.embedding.gates[..]);
            for member in &self.lines.members {
                let outputs = accumulator.output(simd, member.cell);
                let gates = halves(simd, &gates[usize::from(member.family)]);
                for half in 0..2 {
                    total[half] = total[half].add(outputs[half].mul(gates[half]).shift_right(GATE_ONE.ilog2()));
                }
                totals[usize::from(member.line) + 1] = joined(total);
            }
        }
    }

    /// Adds the lines' share of the policy to `logits`. `factors` are the policy layer's outputs for the units.
    #[inline(always)]
    pub fn add_logits<S: Simd>(&self, simd: S, weights: &Weights, factors: &[i16], logits: &mut [i32; SLOTS]) {
        for (group, keys) in weights.keys.iter().enumerate() {
            let (units, keys) = (&self.units[group * self.lines.strengths.len()..], &keys[..]);
            let factors = S::I16x32::load(simd, &factors[group * LANES..]);
            for_each_sum(
                &self.lines.members,
                #[inline(always)]
                |member: &LineCell| {
                    let units = S::I16x32::load(simd, &units[usize::from(member.line)].0);
                    let keyed = units.mul(I16s::load(simd, &keys[usize::from(member.family)].0));
                    keyed.shift_right(GATE_ONE.ilog2()).dot_pairs(factors)
                },
                #[inline(always)]
                |member, sum| {
                    let logit = &mut logits[member.cell.index() % SLOTS];
                    *logit = logit.wrapping_add(sum);
                },
            );
        }
    }
}
