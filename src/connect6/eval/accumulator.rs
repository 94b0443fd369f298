//! The cell layer: the NNUE accumulators, which follow the changes of the patterns.

use super::inputs::{PatternInputs, SLOTS};
use super::weights::{CELL_MAX, CHANNELS, Channels, Embedding, LANES, Lanes};
use crate::connect6::cell::Cell;
use crate::simd::{I16s, Simd};

/// How many changes to a channel's output can be summed without overflowing an `i16`.
const CHANGES_PER_SUM: usize = (i16::MAX / CELL_MAX) as usize;

/// One group of [`CHANNELS`] channels, over all cells.
#[derive(Clone)]
pub struct Accumulator<'a> {
    pub embedding: &'a Embedding,
    /// For each cell, the sum of its patterns' embeddings, minus the thresholds.
    sums: Box<[Channels; SLOTS]>,
    /// Sum pooling: the total of all cells' clipped outputs.
    pub pool: [i32; CHANNELS],
}

impl<'a> Accumulator<'a> {
    pub fn new(embedding: &'a Embedding) -> Accumulator<'a> {
        let sums = vec![Lanes(embedding.thresholds.0.map(|threshold| -threshold)); SLOTS];
        Accumulator { embedding, sums: sums.try_into().ok().expect("the length is right"), pool: [0; CHANNELS] }
    }

    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, cell: Cell) -> [S::I16x32; 2] {
        let [low, high] = halves(simd, &self.sums[slot(cell)]);
        [clipped(simd, low), clipped(simd, high)]
    }

    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, inputs: &PatternInputs) {
        let (rows, all_sums) = (&self.embedding.patterns[..], &mut *self.sums);
        for changes in inputs.changes(CHANGES_PER_SUM) {
            let mut gained = [S::I16x32::splat(simd, 0); 2];
            for change in changes {
                let sums = &mut all_sums[slot(change.cell)];
                let (before, after) = (&rows[usize::from(change.before)], &rows[usize::from(change.after)]);
                let (old, before, after) = (halves(simd, sums), halves(simd, before), halves(simd, after));
                for half in 0..2 {
                    let new = old[half].add(after[half].sub(before[half]));
                    gained[half] = gained[half].add(clipped(simd, new).sub(clipped(simd, old[half])));
                    new.store(&mut sums.0[half * LANES..]);
                }
            }
            for (pool, gain) in self.pool.iter_mut().zip(&joined(gained).0) {
                *pool += i32::from(*gain);
            }
        }
    }
}

/// Where a cell's sums are. Without the skew, a column's cells would be 4096 bytes apart, and so share a cache set.
#[inline(always)]
fn slot(cell: Cell) -> usize {
    (cell.index() + 3 * cell.row()) % SLOTS
}

#[inline(always)]
pub fn halves<S: Simd>(simd: S, channels: &Channels) -> [S::I16x32; 2] {
    [I16s::load(simd, &channels.0), I16s::load(simd, &channels.0[LANES..])]
}

#[inline(always)]
pub fn joined<V: I16s>([low, high]: [V; 2]) -> Channels {
    let mut channels = Channels::default();
    low.store(&mut channels.0);
    high.store(&mut channels.0[LANES..]);
    channels
}

/// Clipped ReLU.
#[inline(always)]
fn clipped<V: I16s>(simd: V::Simd, sums: V) -> V {
    sums.max(V::splat(simd, 0)).min(V::splat(simd, CELL_MAX))
}
