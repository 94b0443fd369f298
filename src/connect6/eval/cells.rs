//! The network's first layer, kept up to date stone by stone.

use super::lanes::{Lanes, Words};
use super::pattern::Pattern;
use super::weights::{Channels, HALF, Weights};
use crate::base::{Colour, Point};
use crate::connect6::cell::{CELLS, Cell, CellSet, STEPS, bits};

/// What holds for the board as a whole.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// The outputs of all empty cells, summed.
    pub pool: [[i32; HALF]; 2],
    /// The empty cells that share a window with some stone, and a few more.
    pub near: CellSet,
}

/// A cell as it was before a stone changed one of its lines.
#[derive(Clone, Copy, Default)]
struct Change {
    sums: [Words; 2],
    patterns: [Pattern; 2],
    cell: Cell,
    direction: u8,
}

#[derive(Clone)]
struct Undo {
    summary: Summary,
    changes: [Change; 40],
    count: usize,
}

#[derive(Clone)]
pub struct Cells<'a> {
    weights: &'a Weights,
    /// For each empty cell, by direction and side.
    patterns: Vec<[[Pattern; 2]; 4]>,
    /// For each empty cell, the sum of its patterns' weights less the thresholds.
    sums: Vec<Channels>,
    pub summary: Summary,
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
        let sums = vec![Channels([weights.thresholds.map(|threshold| -threshold); 2]); CELLS];
        Cells { weights, patterns, sums, summary: Summary::default(), undos: Vec::new(), depth: 0 }
    }

    pub fn patterns(&self, cell: Cell) -> &[[Pattern; 2]; 4] {
        &self.patterns[cell.index()]
    }

    #[inline(always)]
    pub fn output(&self, lanes: impl Lanes, cell: Cell) -> [Words; 2] {
        let [black, white] = self.sums[cell.index()].0;
        [lanes.clip(black), lanes.clip(white)]
    }

    /// Makes the stones placed so far permanent.
    pub fn commit(&mut self) {
        self.depth = 0;
    }

    #[inline(always)]
    pub fn place(&mut self, lanes: impl Lanes, stone: Cell, side: Colour) {
        if self.undos.len() == self.depth {
            self.undos.push(Undo { summary: self.summary, changes: [Change::default(); 40], count: 0 });
        }
        self.undos[self.depth].summary = self.summary;
        let (mut lost, mut count) = (self.output(lanes, stone), 0);
        for (direction, forward) in STEPS.into_iter().enumerate() {
            let seen = self.patterns[stone.index()][direction];
            for way in 0..2 {
                let step = if way == 0 { forward.wrapping_neg() } else { forward };
                for distance in bits(seen[0].ray(way).gaps() | seen[1].ray(way).gaps()) {
                    let cell = Cell(stone.index().wrapping_add(step.wrapping_mul(distance + 1)) as u16);
                    let (sums, patterns) =
                        (&mut self.sums[cell.index()].0, &mut self.patterns[cell.index()][direction]);
                    self.undos[self.depth].changes[count] =
                        Change { sums: *sums, patterns: *patterns, cell, direction: direction as u8 };
                    count += 1;
                    let before = [patterns[side.index()], patterns[side.opponent().index()]];
                    let after = [before[0].with_stone(1 - way, distance), before[1].with_block(1 - way, distance)];
                    (patterns[side.index()], patterns[side.opponent().index()]) = (after[0], after[1]);
                    for view in 0..2 {
                        let change = self.weights.change(lanes, before, after, view ^ side.index());
                        let changed = lanes.add(sums[view], change);
                        lost[view] = lanes.add(lost[view], lanes.subtract(lanes.clip(sums[view]), lanes.clip(changed)));
                        sums[view] = changed;
                    }
                    self.summary.near.insert(cell);
                }
            }
        }
        self.undos[self.depth].count = count;
        self.depth += 1;
        self.summary.near.remove(stone);
        for (pool, lost) in self.summary.pool.as_flattened_mut().iter_mut().zip(lost.as_flattened()) {
            *pool -= i32::from(*lost);
        }
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.depth -= 1;
        let undo = &self.undos[self.depth];
        self.summary = undo.summary;
        for change in &undo.changes[..undo.count] {
            self.sums[change.cell.index()].0 = change.sums;
            self.patterns[change.cell.index()][usize::from(change.direction % 4)] = change.patterns;
        }
    }
}
