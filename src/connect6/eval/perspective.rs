//! The network's accumulators and forward pass, from the perspective of one side to move.

use super::inputs::{PatternChange, PatternInputs, StrongLines};
use super::layer_bucket::LayerBucket;
use super::units::NAT;
use super::weights::{CELL_MAX, CELL_ONE, CHANNELS, Channels, GATE_ONE, INPUT_ONE, LINE_MAX, LINE_POOL_DIVISOR};
use super::weights::{POOL_DIVISOR, Weights, requantised};
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::{CELLS, Cell};
use crate::simd::{BLOCK, Block, Blocks, I16s, I32s, I32x8, Simd, dot};

/// How many changes to a channel's output can be summed without overflowing an `i16`.
const CHANGES_PER_SUM: usize = (i16::MAX / CELL_MAX) as usize;

/// The NNUE accumulator for one group of `CHANNELS` channels, over all cells.
#[derive(Clone)]
struct Accumulator {
    /// For each cell, the sum of its patterns' embeddings, minus the thresholds.
    sums: Box<[Channels; CELLS]>,
    /// Sum pooling: the total of all cells' clipped outputs.
    pool: [i32; CHANNELS],
}

impl Accumulator {
    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, cell: Cell) -> S::I16x32 {
        clipped(simd, I16s::load(simd, &self.sums[cell.index()].0))
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, table: &[Channels], changes: &[PatternChange]) {
        let row = |row: u16| S::I16x32::load(simd, &table[usize::from(row)].0);
        for changes in changes.chunks(CHANGES_PER_SUM) {
            let mut gained = S::I16x32::splat(simd, 0);
            for change in changes {
                let sums = &mut self.sums[change.cell.index()].0;
                let old = S::I16x32::load(simd, sums);
                let new = old.add(row(change.after).sub(row(change.before)));
                gained = gained.add(clipped(simd, new).sub(clipped(simd, old)));
                new.store(sums);
            }
            let mut lanes = [0; CHANNELS];
            gained.store(&mut lanes);
            for (pool, lane) in self.pool.iter_mut().zip(&lanes) {
                *pool += i32::from(*lane);
            }
        }
    }
}

/// Clipped ReLU.
#[inline(always)]
fn clipped<V: I16s>(simd: V::Simd, sums: V) -> V {
    sums.max(V::splat(simd, 0)).min(V::splat(simd, CELL_MAX))
}

#[derive(Clone)]
pub struct Perspective<'a> {
    weights: &'a Weights,
    mover: Colour,
    pub inputs: PatternInputs,
    accumulators: Vec<Accumulator>,
    changes: Vec<PatternChange>,
    lines: StrongLines,
    /// The line layer's outputs for each of `lines`, concatenated.
    line_units: Vec<Block>,
    bucket: LayerBucket,
    /// The pooled cell and line outputs, which are the inputs of the first hidden layer.
    pools: Vec<Block>,
    hidden: Blocks,
    /// Scratch space for what the line layer adds to each cell's logit. All 0 outside `policy_logits`.
    line_logits: Box<[i32; CELLS]>,
}

impl<'a> Perspective<'a> {
    pub fn new(weights: &'a Weights, mover: Colour) -> Perspective<'a> {
        let accumulators = weights.embeddings.iter().map(|embedding| {
            let sums = vec![Channels(embedding.thresholds.0.map(|threshold| -threshold)); CELLS];
            Accumulator { sums: sums.try_into().expect("the length is right"), pool: [0; CHANNELS] }
        });
        let (inputs, changes, lines, line_units, bucket, pools, hidden) = Default::default();
        let line_logits = Box::new([0; CELLS]);
        Perspective {
            weights,
            mover,
            inputs,
            accumulators: accumulators.collect(),
            changes,
            lines,
            line_units,
            bucket,
            pools,
            hidden,
            line_logits,
        }
    }

    /// Updates the accumulators for `board` and computes the hidden units, which both heads read.
    #[inline(always)]
    pub fn forward<S: Simd>(&mut self, simd: S, board: &Board, bucket: LayerBucket) {
        let count = self.inputs.update(board, self.mover, &mut self.changes);
        self.bucket = bucket;
        self.pools.clear();
        for (accumulator, embedding) in self.accumulators.iter_mut().zip(&self.weights.embeddings) {
            accumulator.update(simd, &embedding.patterns, &self.changes[..count]);
            for pool in accumulator.pool.as_chunks().0 {
                self.pools.push(requantised(pool, POOL_DIVISOR * CELL_ONE / INPUT_ONE, 0..=i16::MAX));
            }
        }
        if !self.weights.keys.is_empty() {
            self.inputs.strong_lines(board, self.mover, &mut self.lines);
            self.pool_lines(simd);
        }
        let mut first = Blocks::new();
        self.weights.hidden[bucket.index()].apply(simd, &self.pools, 0..=i16::MAX, |block| first.push(block));
        self.hidden.clear();
        self.weights.second[bucket.index()].apply(simd, &first, 0..=i16::MAX, |block| self.hidden.push(block));
        // The residual connection round the second hidden layer.
        for (hidden, first) in self.hidden.iter_mut().zip(&first) {
            S::I16x16::load(simd, &hidden.0).add(I16s::load(simd, &first.0)).store(&mut hidden.0);
        }
    }

    /// Runs the line layer, and appends the sum and the maximum of its units to `pools`, for the mover's lines and for
    /// the opponent's.
    #[inline(always)]
    fn pool_lines<S: Simd>(&mut self, simd: S) {
        let (weights, blocks) = (self.weights, self.weights.keys.len());
        let (mut inputs, mut mine) = (Blocks::new(), 0);
        self.line_units.clear();
        for (members, strength) in self.lines.iter() {
            inputs.clear();
            for (accumulator, embedding) in self.accumulators.iter().zip(&weights.embeddings) {
                let mut sums = S::I16x32::splat(simd, 0);
                for member in members {
                    let gates = I16s::load(simd, &embedding.gates[usize::from(member.family)].0);
                    sums = sums.add(accumulator.output(simd, member.cell).mul(gates).shift_right(GATE_ONE.ilog2()));
                }
                let mut halves = [[0; BLOCK]; 2];
                sums.store(halves.as_flattened_mut());
                inputs.extend(halves.map(Block));
            }
            let owner = usize::from(members[0].family % 2);
            let layer = &weights.lines[owner][self.bucket.for_line(strength)];
            layer.apply(simd, &inputs, 0..=LINE_MAX, |block| self.line_units.push(block));
            mine += blocks * (1 - owner);
        }
        let (own, other) = self.line_units.split_at(mine);
        let first = self.pools.len();
        self.pools.resize(first + 4 * blocks, Block::default());
        for (owner, units) in [own, other].into_iter().enumerate() {
            for block in 0..blocks {
                let (mut pool, mut max_pool) = ([0; BLOCK], S::I16x16::splat(simd, 0));
                for line in units.chunks_exact(blocks) {
                    for (pool, unit) in pool.iter_mut().zip(&line[block].0) {
                        *pool += i32::from(*unit);
                    }
                    max_pool = max_pool.max(I16s::load(simd, &line[block].0));
                }
                let slot = first + owner * blocks + block;
                self.pools[slot] = requantised(&pool, LINE_POOL_DIVISOR, 0..=i16::MAX);
                max_pool.store(&mut self.pools[slot + 2 * blocks].0);
            }
        }
    }

    /// The value head: the log-odds of winning, times `WEIGHT_ONE * INPUT_ONE`.
    #[inline(always)]
    pub fn value(&self, simd: impl Simd) -> i32 {
        dot(simd, &self.hidden, &self.weights.value).wrapping_add(self.weights.value_bias)
    }

    /// The policy head: writes the logit of each of `cells`, with [`NAT`] units to a nat. `cells` must include every
    /// cell that has a pattern, since only their entries of `line_logits` are reset to 0.
    #[inline(always)]
    pub fn policy_logits<S: Simd>(&mut self, simd: S, cells: &[Cell], logits: &mut [i32]) {
        let mut vector = Blocks::new();
        let layer = &self.weights.policy[self.bucket.index()];
        layer.apply(simd, &self.hidden, i16::MIN..=i16::MAX, |block| vector.push(block));
        let (for_cells, for_lines) = vector.split_at(2 * self.accumulators.len());
        for ((members, _), units) in self.lines.iter().zip(self.line_units.chunks_exact(for_lines.len().max(1))) {
            for member in members {
                let mut sums = I32x8::<S>::splat(simd, 0);
                for ((units, keys), factors) in units.iter().zip(&self.weights.keys).zip(for_lines) {
                    let keyed =
                        S::I16x16::load(simd, &units.0).mul(I16s::load(simd, &keys[usize::from(member.family)].0));
                    sums = sums.add(keyed.shift_right(GATE_ONE.ilog2()).dot_pairs(I16s::load(simd, &factors.0)));
                }
                let line_logit = &mut self.line_logits[member.cell.index()];
                *line_logit = line_logit.wrapping_add(sums.reduce_add());
            }
        }
        for (logit, cell) in logits.iter_mut().zip(cells) {
            *logit = std::mem::take(&mut self.line_logits[cell.index()]);
        }
        let factors = |pair: &[Block]| S::I16x32::load(simd, [pair[0].0, pair[1].0].as_flattened());
        // Take the accumulators two at a time, so that one horizontal sum, which is the costly step, serves both.
        for (accumulators, blocks) in self.accumulators.chunks(2).zip(for_cells.chunks(4)) {
            let (first, second) = (&accumulators[0], &accumulators[accumulators.len() - 1]);
            let factors =
                [factors(blocks), if blocks.len() == 4 { factors(&blocks[2..]) } else { I16s::splat(simd, 0) }];
            for (logit, &cell) in logits.iter_mut().zip(cells) {
                let sums =
                    first.output(simd, cell).dot_pairs(factors[0]).add(second.output(simd, cell).dot_pairs(factors[1]));
                *logit = logit.wrapping_add(sums.reduce_add());
            }
        }
        for logit in logits {
            *logit >>= (CELL_ONE * INPUT_ONE / NAT).ilog2();
        }
    }
}
