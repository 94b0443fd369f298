//! The network's first layer, kept up to date stone by stone.

use super::pattern::Pattern;
use super::weights::{CELL_MAX, Channels, Embedding, Weights};
use crate::base::{Colour, Point};
use crate::connect6::cell::{CELLS, Cell, CellSet, STEPS, bits};
use crate::simd::{BLOCK, I16s, Simd};

/// The most cells that share a window with a stone.
const REACH: usize = 40;

/// How a stone changed one line through a cell. Pairs are by side.
#[derive(Clone, Copy, Default)]
struct Change {
    before: [Pattern; 2],
    after: [Pattern; 2],
    cell: Cell,
    direction: u16,
}

#[derive(Clone)]
struct Undo {
    near: CellSet,
    changes: [Change; REACH],
    count: usize,
}

/// The outputs of all empty cells, summed, in each side's view.
pub type Pool = [[i32; BLOCK]; 2];

/// One block of the channels of all cells.
#[derive(Clone)]
pub struct Accumulator<'a> {
    embedding: &'a Embedding,
    /// For each empty cell, the sum of its patterns' weights less the thresholds.
    sums: Vec<Channels>,
    pub pool: Pool,
    /// What each stone overwrote.
    saved: Vec<(Pool, [Channels; REACH])>,
}

impl Accumulator<'_> {
    #[inline(always)]
    pub fn output<S: Simd>(&self, simd: S, cell: Cell) -> [S::I16x16; 2] {
        let [black, white] = &self.sums[cell.index()].0;
        [clipped(simd, I16s::load(simd, black)), clipped(simd, I16s::load(simd, white))]
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, stone: Cell, changes: &[Change], depth: usize) {
        if self.saved.len() == depth {
            self.saved.push((self.pool, [Channels::default(); REACH]));
        }
        let mut lost = self.output(simd, stone);
        let ((pool, saved), table) = (&mut self.saved[depth], &self.embedding.patterns);
        *pool = self.pool;
        for (Change { before, after, cell, .. }, saved) in changes.iter().zip(saved) {
            let sums = &mut self.sums[cell.index()];
            *saved = *sums;
            for (view, lost) in lost.iter_mut().enumerate() {
                let old = S::I16x16::load(simd, &sums.0[view]);
                let mut new = old;
                for side in 0..2 {
                    new = new.add(I16s::load(simd, &table[after[side].index()].0[view ^ side]));
                    new = new.sub(I16s::load(simd, &table[before[side].index()].0[view ^ side]));
                }
                *lost = lost.add(clipped(simd, old).sub(clipped(simd, new)));
                new.store(&mut sums.0[view]);
            }
        }
        for (pool, lost) in self.pool.iter_mut().zip(lost) {
            let mut lanes = [0; BLOCK];
            lost.store(&mut lanes);
            for lane in 0..BLOCK {
                pool[lane] -= i32::from(lanes[lane]);
            }
        }
    }
}

#[inline(always)]
fn clipped<V: I16s>(simd: V::Simd, sums: V) -> V {
    sums.max(V::splat(simd, 0)).min(V::splat(simd, CELL_MAX))
}

#[derive(Clone)]
pub struct Cells<'a> {
    /// For each empty cell, by direction and side.
    patterns: Vec<[[Pattern; 2]; 4]>,
    pub accumulators: Vec<Accumulator<'a>>,
    /// The empty cells that share a window with some stone, and a few more.
    pub near: CellSet,
    undos: Vec<Undo>,
    /// How many of `undos` are in use.
    depth: usize,
}

impl<'a> Cells<'a> {
    pub fn new(weights: &'a Weights, size: usize) -> Cells<'a> {
        let mut patterns = vec![Default::default(); CELLS];
        for cell in Point::all(size).map(Cell::from) {
            patterns[cell.index()] = Pattern::at_start(cell, size).map(|pattern| [pattern; 2]);
        }
        let accumulator = |embedding: &'a Embedding| {
            let sums = vec![Channels([embedding.thresholds.map(|threshold| -threshold); 2]); CELLS];
            Accumulator { embedding, sums, pool: Pool::default(), saved: Vec::new() }
        };
        let accumulators = weights.embeddings.iter().map(accumulator).collect();
        Cells { patterns, accumulators, near: CellSet::default(), undos: Vec::new(), depth: 0 }
    }

    pub fn patterns(&self, cell: Cell) -> &[[Pattern; 2]; 4] {
        &self.patterns[cell.index()]
    }

    /// Makes the stones placed so far permanent.
    pub fn commit(&mut self) {
        self.depth = 0;
    }

    #[inline(always)]
    pub fn place(&mut self, simd: impl Simd, stone: Cell, side: Colour) {
        if self.undos.len() == self.depth {
            self.undos.push(Undo { near: self.near, changes: [Change::default(); REACH], count: 0 });
        }
        let (undo, mut count) = (&mut self.undos[self.depth], 0);
        undo.near = self.near;
        for (direction, forward) in STEPS.into_iter().enumerate() {
            let seen = self.patterns[stone.index()][direction];
            for way in 0..2 {
                let step = if way == 0 { forward.wrapping_neg() } else { forward };
                for distance in bits(seen[0].ray(way).gaps() | seen[1].ray(way).gaps()) {
                    let cell = Cell(stone.index().wrapping_add(step.wrapping_mul(distance + 1)) as u16);
                    let patterns = &mut self.patterns[cell.index()][direction];
                    let before = *patterns;
                    let own = before[side.index()].with_stone(1 - way, distance);
                    let other = before[side.opponent().index()].with_block(1 - way, distance);
                    *patterns = if side == Colour::Black { [own, other] } else { [other, own] };
                    undo.changes[count] = Change { before, after: *patterns, cell, direction: direction as u16 };
                    count += 1;
                    self.near.insert(cell);
                }
            }
        }
        undo.count = count;
        self.near.remove(stone);
        for accumulator in &mut self.accumulators {
            accumulator.place(simd, stone, &undo.changes[..count], self.depth);
        }
        self.depth += 1;
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.depth -= 1;
        let undo = &self.undos[self.depth];
        self.near = undo.near;
        for Accumulator { sums, pool, saved, .. } in &mut self.accumulators {
            let (old_pool, old_sums) = &saved[self.depth];
            *pool = *old_pool;
            // Restoring the patterns again for each block costs less than a loop of their own.
            for (change, old) in undo.changes[..undo.count].iter().zip(old_sums) {
                sums[change.cell.index()] = *old;
                self.patterns[change.cell.index()][usize::from(change.direction % 4)] = change.before;
            }
        }
    }
}
