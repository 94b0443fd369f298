//! From a position to the rows of the network that it selects. The trainer uses this code too.

use super::census::{ADDED_ROWS, Census, SHARED_COUNTS, TOTALS, VIEW_COUNTS};
use super::edges::Edges;
use super::layout::{self, Indices, LANES, Layout, MOVE_MAPS, PATTERNS, VIEWS};
use super::tempo;
use crate::reversi::Position;
use crate::reversi::board::{Bits, Board, Job, with_board};
use crate::simd::CpuPath;
use crate::simd::vectorised;

const STAGES: usize = 6;
/// Each size has a head for each stage of the game and each parity of the empty cells.
pub const HEADS: usize = 2 * STAGES;

/// The sum of the place values of each side's discs in every pattern, kept up to date move by move.
#[derive(Clone)]
pub struct Features<B: Board> {
    own: Indices,
    other: Indices,
    edges: B::IfWide<Edges>,
}

impl<B: Board> Features<B> {
    #[inline(always)]
    pub fn new(layout: &Layout, own: B::Bits, other: B::Bits) -> Self {
        let mut edges = B::IfWide::<Edges>::default();
        edges.as_mut().fill_with(|| Edges::new(layout, own, other));
        Features { own: sum_of(layout, own), other: sum_of(layout, other), edges }
    }

    #[inline(always)]
    pub fn after(&self, layout: &Layout, cell: usize, flips: B::Bits) -> Self {
        let (flipped, placed) = (sum_of(layout, flips), &layout.place_values[cell]);
        let mut next = self.swapped();
        for lane in 0..LANES {
            next.own.0[lane] -= flipped.0[lane];
            next.other.0[lane] += flipped.0[lane] + placed.0[lane];
        }
        if let [edges] = next.edges.as_mut() {
            edges.update(layout, cell, flips);
        }
        next
    }

    #[inline(always)]
    pub fn swapped(&self) -> Self {
        let mut edges = self.edges;
        if let [edges] = edges.as_mut() {
            *edges = edges.swapped();
        }
        Features { own: self.other, other: self.own, edges }
    }
}

#[inline(always)]
fn sum_of<B: Bits>(layout: &Layout, cells: B) -> Indices {
    let mut sum = Indices([0; LANES]);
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
    counts: [[u32; VIEW_COUNTS]; VIEWS],
    maps: [[u32; MOVE_MAPS]; VIEWS],
    shared: [u32; SHARED_COUNTS],
    totals: [i16; TOTALS],
    /// Only a wide board uses `totals`, and all of `counts` and `shared`.
    is_wide: bool,
    has_move_maps: bool,
    pub head: usize,
    pub can_move: bool,
}

impl Inputs {
    #[inline(always)]
    pub fn new<B: Board>(
        board: &B,
        layout: &Layout,
        features: &Features<B>,
        [own, other]: [B::Bits; 2],
        has_move_maps: bool,
    ) -> Inputs {
        let mut patterns = layout.first_rows;
        for (lane, row) in patterns.iter_mut().enumerate() {
            *row += u32::from(features.own.0[lane] + 2 * features.other.0[lane]);
        }
        let shape = board.shape();
        let (empty, mut maps) = (shape.empty(own, other), [[0; MOVE_MAPS]; VIEWS]);
        let [moves, replies] = if has_move_maps && let [choices] = board.choices([own, other]).as_ref() {
            maps = tempo::rows(shape, choices, layout.first_added_row + ADDED_ROWS as u32);
            [choices[0].all, choices[1].all]
        } else {
            [board.moves(own, other), board.moves(other, own)]
        };
        let empties = empty.count();
        let mut head = (empties * STAGES as u32 / (shape.area as u32 + 1) * 2 + empties % 2) as usize;
        let (mut counts, mut shared, mut totals) = ([[0; VIEW_COUNTS]; VIEWS], [0; SHARED_COUNTS], [0; TOTALS]);
        if let [edges] = features.edges.as_ref() {
            let census = Census::new(board, edges, [own, other], [moves, replies]);
            for (view, rows) in counts.iter_mut().enumerate() {
                *rows = census.view_rows(layout, view);
            }
            (shared, totals) = (census.shared_rows(layout, empties), census.totals(empties));
            head += (shape.size - 10) / 2 * HEADS;
        } else {
            for (view, rows) in counts.iter_mut().enumerate() {
                let within = |cells: B::Bits| (cells & shape.quadrants[view]).count();
                let corner = layout::can_play(&[moves, replies], shape.corner_cells[view]);
                rows[0] = layout::access_row([within(moves), within(replies)], corner, within(empty));
            }
            if has_move_maps {
                maps = layout.move_map_rows([moves.words()[0], replies.words()[0]]);
            }
            shared[0] = layout::MOBILITY_ROW as u32 + 32 * moves.count().min(31) + replies.count().min(31);
            shared[1] = layout::PHASE_ROW as u32 + empties;
        }
        Inputs {
            patterns,
            counts,
            maps,
            shared,
            totals,
            is_wide: B::IS_WIDE,
            has_move_maps,
            head,
            can_move: !moves.is_none(),
        }
    }

    /// The rows that one view selects, besides the shared ones: for patterns, counts and move maps.
    #[inline(always)]
    pub fn view(&self, view: usize) -> [&[u32]; 3] {
        let counts = &self.counts[view];
        let maps = if self.has_move_maps { &self.maps[view][..] } else { &[] };
        [&self.patterns[view * PATTERNS..][..PATTERNS], if self.is_wide { counts } else { &counts[..1] }, maps]
    }

    /// Where a view's row numbers lie, so that they can be fetched without being read.
    #[inline(always)]
    pub fn view_starts(&self, view: usize) -> [&u32; 3] {
        [&self.patterns[view * PATTERNS], &self.counts[view][0], &self.maps[view][0]]
    }

    #[inline(always)]
    pub fn totals(&self) -> Option<&[i16; TOTALS]> {
        self.is_wide.then_some(&self.totals)
    }

    /// The rows that every view adds.
    #[inline(always)]
    pub fn shared(&self) -> &[u32] {
        if self.is_wide { &self.shared } else { &self.shared[..2] }
    }
}

/// The inputs of each position of a game, where each follows from the one before it.
pub fn inputs_along(layout: &Layout, positions: &[Position], has_move_maps: bool) -> Vec<Inputs> {
    struct Trace<'a>(&'a Layout, &'a [Position], bool);
    impl Job for Trace<'_> {
        type Output = Vec<Inputs>;

        fn run<B: Board>(self, board: &B) -> Vec<Inputs> {
            let Trace(layout, positions, has_move_maps) = self;
            let (mut own, mut other) = positions[0].discs::<B::Bits>();
            let mut features = Features::<B>::new(layout, own, other);
            let mut trace = Vec::with_capacity(positions.len());
            vectorised!(board.simd(), || {
                for (ply, position) in positions.iter().enumerate() {
                    let (next_own, next_other) = position.discs::<B::Bits>();
                    match (next_other & !(own | other)).pop() {
                        Some(cell) => features = features.after(layout, cell, other & next_other),
                        None if ply > 0 => features = features.swapped(),
                        None => {}
                    }
                    (own, other) = (next_own, next_other);
                    trace.push(Inputs::new(board, layout, &features, [own, other], has_move_maps));
                }
            });
            trace
        }
    }
    positions.first().map_or_else(Vec::new, |first| {
        with_board(first.size(), CpuPath::detect(), Trace(layout, positions, has_move_maps))
    })
}
