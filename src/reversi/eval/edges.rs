//! The edges of a wide board, read as runs of discs and gaps.
//!
//! Who wins an edge depends on the order of its runs and on the parity of its gaps, and hardly on the runs' lengths. So
//! this encoding is compact, reaches far along the edge, and means the same on every size.
//!
//! Changing anything here changes the meaning of a weights file.

use super::layout::{CORNERS, EdgeCells, PatternLayout};
use crate::reversi::board::Bits;

/// The number of embedding rows that the edges select at each corner: for each of its two edges, one
/// by `sequence_index` and one by `outline_index`.
pub const EDGE_COUNTS: usize = 4;
/// The number of runs that `sequence_index` encodes after the run that starts in the corner.
const RUNS: usize = 4;
const CORNER_KINDS: usize = 8;
const RUN_KINDS: usize = 6;
const OUTLINE_ROW: usize = CORNER_KINDS * RUN_KINDS.pow(RUNS as u32);
pub const EDGE_ROWS: usize = OUTLINE_ROW + CORNER_KINDS * CORNER_KINDS * 16 * 6;

/// The edges' discs and the rows that they select, updated incrementally. Both arrays have the mover's entry first.
#[derive(Clone, Copy, Default)]
pub struct EdgeFeatures {
    discs: [EdgeCells; 2],
    rows: [[[u16; EDGE_COUNTS]; CORNERS]; 2],
}

impl EdgeFeatures {
    pub fn new<B: Bits>(layout: &PatternLayout, own: B, other: B) -> EdgeFeatures {
        let mut edges =
            EdgeFeatures { discs: [on_edges(layout, own), on_edges(layout, other)], ..EdgeFeatures::default() };
        (0..CORNERS).for_each(|edge| edges.update_rows(edge, layout.size));
        edges
    }

    #[inline(always)]
    pub fn swapped(&self) -> EdgeFeatures {
        EdgeFeatures { discs: [self.discs[1], self.discs[0]], rows: [self.rows[1], self.rows[0]] }
    }

    /// Applies a move, once [`Self::swapped`] has put the side that made it second. Only a move on an edge can change
    /// that edge.
    #[inline(always)]
    pub fn update<B: Bits>(&mut self, layout: &PatternLayout, cell: usize, flips: B) {
        let placed = layout.edge_cells[cell];
        if placed == [0; CORNERS] {
            return;
        }
        let flipped = on_edges(layout, flips);
        for edge in 0..CORNERS {
            if placed[edge] != 0 {
                self.discs[0][edge] ^= flipped[edge];
                self.discs[1][edge] ^= flipped[edge] | placed[edge];
                self.update_rows(edge, layout.size);
            }
        }
    }

    /// The embedding rows that the two edges at the corner select, as offsets into the edges' [`EDGE_ROWS`]
    /// rows.
    #[inline(always)]
    pub fn rows(&self, corner: usize) -> [u16; EDGE_COUNTS] {
        self.rows[0][corner]
    }

    #[inline(always)]
    pub fn discs_in_quadrant(&self, corner: usize, size: usize) -> [u32; 2] {
        let (ahead, behind) = ((1 << (size / 2)) - 1, (1 << (size - 1)) - (1 << (size / 2)));
        let count = |discs: &EdgeCells| (discs[corner] & ahead | discs[(corner + 3) % CORNERS] & behind).count_ones();
        [count(&self.discs[0]), count(&self.discs[1])]
    }

    /// Recomputes the rows of one edge, from both of its ends and for both sides.
    #[inline(never)]
    fn update_rows(&mut self, edge: usize, size: usize) {
        let mut runs = [EdgeRun { owner: None, length: 0 }; 20];
        let count = split_into_runs([self.discs[0][edge], self.discs[1][edge]], size, &mut runs);
        let runs = &mut runs[..count];
        for (corner, index) in [(edge, 0), ((edge + 1) % CORNERS, 2)] {
            for (mover, rows) in self.rows.iter_mut().enumerate() {
                rows[corner][index] = sequence_index(runs, mover) as u16;
                rows[corner][index + 1] = (OUTLINE_ROW + outline_index(runs, mover, size)) as u16;
            }
            runs.reverse();
        }
    }
}

#[inline(always)]
fn on_edges<B: Bits>(layout: &PatternLayout, cells: B) -> EdgeCells {
    let mut found = [0; CORNERS];
    for cell in cells.cells() {
        for (found, bit) in found.iter_mut().zip(layout.edge_cells[cell]) {
            *found |= bit;
        }
    }
    found
}

/// Consecutive cells of an edge with the same owner, or a gap of empty cells.
#[derive(Clone, Copy)]
struct EdgeRun {
    owner: Option<u8>,
    length: u8,
}

impl EdgeRun {
    /// 0 if the run is `mover`'s, 1 if it is the other side's, and `None` if it is a gap.
    fn side(self, mover: usize) -> Option<usize> {
        self.owner.map(|owner| usize::from(owner) ^ mover)
    }

    /// The code of a run that starts in a corner: 0 for `mover`'s discs, 1 for the other side's, and 2 to 7 for a gap
    /// of 1 to 6 or more cells.
    fn corner_kind(self, mover: usize) -> usize {
        self.side(mover).unwrap_or(1 + usize::from(self.length).min(6))
    }

    /// The code of a run that follows `before`, from 1 to 5 (0 is for no run). Discs after discs are 1, since they must
    /// be the other side's. Discs after a gap are 1 if `mover`'s and 2 if not, plus 2 for a single disc. A gap is 2 or
    /// 3 for a length of 1 or 2, and if longer, 4 for an odd length and 5 for an even one.
    fn kind_after(self, before: EdgeRun, mover: usize) -> usize {
        let length = usize::from(self.length);
        match (self.side(mover), before.owner) {
            (Some(side), None) => 1 + side + 2 * usize::from(length == 1),
            (Some(_), Some(_)) => 1,
            (None, _) => 1 + length.min(4 - length % 2),
        }
    }
}

/// Splits an edge into `runs`, and returns their number.
fn split_into_runs([own, other]: [u32; 2], size: usize, runs: &mut [EdgeRun]) -> usize {
    let mut ends = ((own ^ own >> 1) | (other ^ other >> 1) | 1 << (size - 1)) as u64;
    let (mut start, mut count) = (0, 0);
    while let Some(end) = ends.pop() {
        let owner = ((own | other) >> end & 1 != 0).then_some((other >> end & 1) as u8);
        runs[count] = EdgeRun { owner, length: (end + 1 - start) as u8 };
        (start, count) = (end + 1, count + 1);
    }
    count
}

/// A feature index for the near end of an edge: the codes of its first `1 + RUNS` runs, as the digits of one number.
fn sequence_index(runs: &[EdgeRun], mover: usize) -> usize {
    let kind = |index: usize| runs.get(index).map_or(0, |run| run.kind_after(runs[index - 1], mover));
    (1..=RUNS).fold(runs[0].corner_kind(mover), |number, index| number * RUN_KINDS + kind(index))
}

/// A feature index for a whole edge: the codes of its first and last run, the number of runs (up to 6), and the side
/// and rough length of the second run, whose discs may fall to whoever takes the near corner.
fn outline_index(runs: &[EdgeRun], mover: usize, size: usize) -> usize {
    let corners = runs[0].corner_kind(mover) * CORNER_KINDS + runs[runs.len() - 1].corner_kind(mover);
    let second_run = runs.get(1).and_then(|run| Some(8 * run.side(mover)? + usize::from(run.length) * 8 / size));
    (corners * 16 + second_run.unwrap_or(0)) * 6 + runs.len().min(6) - 1
}
