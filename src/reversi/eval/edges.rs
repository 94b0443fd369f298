//! The edges of a wide board, read as runs of discs and gaps.
//!
//! Who wins an edge depends on the order of its runs and on the gaps' parity, hardly on the runs'
//! lengths. So this view of it is short, reaches far, and means the same on every size.
//! Changing anything here changes the meaning of a weights file.

use super::layout::{Layout, VIEWS};
use crate::reversi::board::Bits;

/// The rows that each view selects: two for each of the edges that meet in its corner.
pub const EDGE_COUNTS: usize = 4;
/// After the run in the corner, so many are read.
const RUNS: usize = 4;
const CORNER_KINDS: usize = 8;
const RUN_KINDS: usize = 6;
const OUTLINE_ROW: usize = CORNER_KINDS * RUN_KINDS.pow(RUNS as u32);
pub const EDGE_ROWS: usize = OUTLINE_ROW + CORNER_KINDS * CORNER_KINDS * 16 * 6;

/// For each edge, a bit for each of its cells. Edge `i` runs clockwise from the corner of view `i`.
pub type EdgeCells = [u32; VIEWS];

/// Pairs are the mover's, then the opponent's.
#[derive(Clone, Copy, Default)]
pub struct Edges {
    discs: [EdgeCells; 2],
    rows: [[[u16; EDGE_COUNTS]; VIEWS]; 2],
}

impl Edges {
    pub fn new<B: Bits>(layout: &Layout, own: B, other: B) -> Edges {
        let mut edges = Edges { discs: [on_edges(layout, own), on_edges(layout, other)], ..Edges::default() };
        (0..VIEWS).for_each(|edge| edges.read(edge, layout.size));
        edges
    }

    #[inline(always)]
    pub fn swapped(&self) -> Edges {
        Edges { discs: [self.discs[1], self.discs[0]], rows: [self.rows[1], self.rows[0]] }
    }

    /// Adds a move of the side that has just moved. Only a move on an edge can change that edge.
    #[inline(always)]
    pub fn update<B: Bits>(&mut self, layout: &Layout, cell: usize, flips: B) {
        let placed = layout.edge_cells[cell];
        if placed == [0; VIEWS] {
            return;
        }
        let flipped = on_edges(layout, flips);
        for edge in 0..VIEWS {
            if placed[edge] != 0 {
                self.discs[0][edge] ^= flipped[edge];
                self.discs[1][edge] ^= flipped[edge] | placed[edge];
                self.read(edge, layout.size);
            }
        }
    }

    /// Counted from the first of [`EDGE_ROWS`].
    #[inline(always)]
    pub fn rows(&self, view: usize) -> [u16; EDGE_COUNTS] {
        self.rows[0][view]
    }

    #[inline(always)]
    pub fn discs_in_quadrant(&self, view: usize, size: usize) -> [u32; 2] {
        let (ahead, behind) = ((1 << (size / 2)) - 1, (1 << (size - 1)) - (1 << (size / 2)));
        let count = |discs: &EdgeCells| (discs[view] & ahead | discs[(view + 3) % VIEWS] & behind).count_ones();
        [count(&self.discs[0]), count(&self.discs[1])]
    }

    #[inline(never)]
    fn read(&mut self, edge: usize, size: usize) {
        let mut runs = [Run { owner: None, length: 0 }; 20];
        let count = split([self.discs[0][edge], self.discs[1][edge]], size, &mut runs);
        let runs = &mut runs[..count];
        for (view, place) in [(edge, 0), ((edge + 1) % VIEWS, 2)] {
            for (mover, rows) in self.rows.iter_mut().enumerate() {
                rows[view][place] = sequence(runs, mover) as u16;
                rows[view][place + 1] = (OUTLINE_ROW + outline(runs, mover, size)) as u16;
            }
            runs.reverse();
        }
    }
}

#[inline(always)]
fn on_edges<B: Bits>(layout: &Layout, cells: B) -> EdgeCells {
    let mut found = [0; VIEWS];
    for cell in cells.cells() {
        for (found, bit) in found.iter_mut().zip(layout.edge_cells[cell]) {
            *found |= bit;
        }
    }
    found
}

#[derive(Clone, Copy)]
struct Run {
    owner: Option<u8>,
    length: u8,
}

impl Run {
    /// 0 if the run is the mover's.
    fn side(self, mover: usize) -> Option<usize> {
        self.owner.map(|owner| usize::from(owner) ^ mover)
    }

    fn corner_kind(self, mover: usize) -> usize {
        self.side(mover).unwrap_or(1 + usize::from(self.length).min(6))
    }

    /// What `before` leaves open about this run. 0 is kept for the end of the edge.
    fn kind_after(self, before: Run, mover: usize) -> usize {
        let length = usize::from(self.length);
        match (self.side(mover), before.owner) {
            (Some(side), None) => 1 + side + 2 * usize::from(length == 1),
            (Some(_), Some(_)) => 1,
            (None, _) => 1 + length.min(4 - length % 2),
        }
    }
}

/// Returns the number of runs.
fn split([own, other]: [u32; 2], size: usize, runs: &mut [Run]) -> usize {
    let mut ends = ((own ^ own >> 1) | (other ^ other >> 1) | 1 << (size - 1)) as u64;
    let (mut start, mut count) = (0, 0);
    while let Some(end) = ends.pop() {
        let owner = ((own | other) >> end & 1 != 0).then_some((other >> end & 1) as u8);
        runs[count] = Run { owner, length: (end + 1 - start) as u8 };
        (start, count) = (end + 1, count + 1);
    }
    count
}

/// The first few runs.
fn sequence(runs: &[Run], mover: usize) -> usize {
    let kind = |place: usize| runs.get(place).map_or(0, |run| run.kind_after(runs[place - 1], mover));
    (1..=RUNS).fold(runs[0].corner_kind(mover), |number, place| number * RUN_KINDS + kind(place))
}

/// Both corners, the number of runs, and the second run, which is at stake with this corner.
fn outline(runs: &[Run], mover: usize, size: usize) -> usize {
    let corners = runs[0].corner_kind(mover) * CORNER_KINDS + runs[runs.len() - 1].corner_kind(mover);
    let stake = runs.get(1).and_then(|run| Some(8 * run.side(mover)? + usize::from(run.length) * 8 / size));
    (corners * 16 + stake.unwrap_or(0)) * 6 + runs.len().min(6) - 1
}
