//! From a position to the rows of the network that it selects. The trainer uses this code too.

use super::layout::{self, LANES, Lanes, Layout, PATTERNS, VIEWS};
use crate::reversi::Position;
use crate::reversi::board::{Bits, Board, Job, Kernel, with_board};
use crate::search::CpuPath;

/// The most rows that a view selects by counting.
const COUNTS: usize = 4;
const STAGES: usize = 6;
/// A head for each stage of the game and each parity of the empty cells.
pub const HEADS: usize = 2 * STAGES;

/// The sum of the place values of each side's discs in every pattern, kept up to date move by move.
#[derive(Clone)]
pub struct Features {
    own: Lanes,
    other: Lanes,
}

impl Features {
    #[inline(always)]
    pub fn new<B: Bits>(layout: &Layout, own: B, other: B) -> Features {
        Features { own: sum_of(layout, own), other: sum_of(layout, other) }
    }

    #[inline(always)]
    pub fn after<B: Bits>(&self, layout: &Layout, cell: usize, flips: B) -> Features {
        let (flipped, placed) = (sum_of(layout, flips), &layout.place_values[cell]);
        let mut next = self.swapped();
        for lane in 0..LANES {
            next.own.0[lane] -= flipped.0[lane];
            next.other.0[lane] += flipped.0[lane] + placed.0[lane];
        }
        next
    }

    #[inline(always)]
    pub fn swapped(&self) -> Features {
        Features { own: self.other, other: self.own }
    }
}

#[inline(always)]
fn sum_of<B: Bits>(layout: &Layout, cells: B) -> Lanes {
    let mut sum = Lanes([0; LANES]);
    for cell in cells.cells() {
        let values = &layout.place_values[cell];
        for lane in 0..LANES {
            sum.0[lane] += values.0[lane];
        }
    }
    sum
}

/// Row numbers, and the head that reads their sums.
#[derive(Clone, Copy)]
pub struct Inputs {
    patterns: [u32; LANES],
    counts: [[u32; COUNTS]; VIEWS],
    /// How many of each view's `counts` are in use.
    count_rows: usize,
    /// The rows that every view adds.
    pub shared: [u32; 2],
    pub head: usize,
}

impl Inputs {
    #[inline(always)]
    pub fn new<B: Board>(board: &B, layout: &Layout, features: &Features, [own, other, moves]: [B::Bits; 3]) -> Inputs {
        let mut patterns = layout.first_rows;
        for (lane, row) in patterns.iter_mut().enumerate() {
            *row += u32::from(features.own.0[lane] + 2 * features.other.0[lane]);
        }
        let shape = board.shape();
        let (empty, replies) = (shape.empty(own, other), board.moves(other, own));
        let frontier = if B::IS_WIDE { board.neighbours(empty) } else { B::Bits::NONE };
        let mut counts = [[0; COUNTS]; VIEWS];
        for (view, rows) in counts.iter_mut().enumerate() {
            let (quadrant, corner) = (shape.quadrants[view], shape.corner_cells[view]);
            let within = |cells: B::Bits| (cells & quadrant).count();
            let access = within(moves).min(15) << 7
                | within(replies).min(15) << 3
                | u32::from(moves.has(corner)) << 2
                | u32::from(replies.has(corner)) << 1
                | within(empty) & 1;
            rows[0] = layout::ACCESS_ROW as u32 + access;
            if B::IS_WIDE {
                let half = shape.size as i32 / 2;
                rows[1] = layout::OWN_FRONTIER_ROW as u32 + within(own & frontier).min(63);
                rows[2] = layout::OTHER_FRONTIER_ROW as u32 + within(other & frontier).min(63);
                // In 32nds of the quadrant, to mean the same on every size.
                let lead = (within(own) as i32 - within(other) as i32) * 32 / (half * half);
                rows[3] = (layout::LEAD_ROW as i32 + 32 + lead) as u32;
            }
        }
        let (empties, area) = (empty.count(), shape.area as u32);
        let (mobility, phase) = if B::IS_WIDE {
            let phase = ((shape.size as u32 - 10) / 2 * 16 + empties * 16 / (area + 1)) * 2 + empties % 2;
            (32 * coarse(moves.count()) + coarse(replies.count()), phase)
        } else {
            (32 * moves.count().min(31) + replies.count().min(31), empties)
        };
        Inputs {
            patterns,
            counts,
            count_rows: if B::IS_WIDE { COUNTS } else { 1 },
            shared: [layout::MOBILITY_ROW as u32 + mobility, layout::PHASE_ROW as u32 + phase],
            head: (empties * STAGES as u32 / (area + 1) * 2 + empties % 2) as usize,
        }
    }

    /// The rows that one view selects, besides the shared ones.
    #[inline(always)]
    pub fn view(&self, view: usize) -> [&[u32]; 2] {
        [&self.patterns[view * PATTERNS..][..PATTERNS], &self.counts[view][..self.count_rows]]
    }
}

/// A number of moves on a scale up to 31, which is finer where each move matters more.
#[inline(always)]
fn coarse(moves: u32) -> u32 {
    moves.min(4 + moves / 2).min(12 + moves / 4).min(31)
}

/// The inputs of each position of a game, where each follows from the one before it.
pub fn inputs_along(layout: &Layout, positions: &[Position]) -> Vec<Inputs> {
    struct Trace<'a>(&'a Layout, &'a [Position]);
    impl Job for Trace<'_> {
        type Output = Vec<Inputs>;

        fn run<B: Board>(self, board: &B) -> Vec<Inputs> {
            let Trace(layout, positions) = self;
            let (mut own, mut other) = positions[0].discs::<B::Bits>();
            let mut features = Features::new(layout, own, other);
            let mut trace = Vec::with_capacity(positions.len());
            board.kernel().run(
                #[inline(always)]
                || {
                    for (ply, position) in positions.iter().enumerate() {
                        let (next_own, next_other) = position.discs::<B::Bits>();
                        match (next_other & !(own | other)).pop() {
                            Some(cell) => features = features.after(layout, cell, other & next_other),
                            None if ply > 0 => features = features.swapped(),
                            None => {}
                        }
                        (own, other) = (next_own, next_other);
                        trace.push(Inputs::new(board, layout, &features, [own, other, board.moves(own, other)]));
                    }
                },
            );
            trace
        }
    }
    positions
        .first()
        .map_or_else(Vec::new, |first| with_board(first.size(), CpuPath::detect(), Trace(layout, positions)))
}
