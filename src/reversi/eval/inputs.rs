//! Feature extraction: from a position to the embedding rows that it selects. The trainer uses this code too.

use super::count_features::{CORNER_COUNTS, CountFeatures, SHARED_COUNTS, TOTALS, WIDE_COUNT_ROWS};
use super::edges::EdgeFeatures;
use super::layout::{self, CORNERS, HEADS, LANES, MOVE_MAPS, PATTERNS, PatternIndices, PatternLayout, STAGES, VIEWS};
use super::tempo::{self, TEMPO_COUNTS};
use crate::reversi::Position;
use crate::reversi::board::{Bits, Board, BoardJob, with_board};
use crate::simd::CpuPath;
use crate::simd::vectorised;

/// The features that are updated incrementally, move by move. For each pattern, `own` and `other` are the sums of the
/// base-3 place values of that side's discs, so the pattern's index is `own + 2 * other`.
#[derive(Clone)]
pub struct IncrementalFeatures<B: Board> {
    own: PatternIndices,
    other: PatternIndices,
    edges: B::IfWide<EdgeFeatures>,
}

impl<B: Board> IncrementalFeatures<B> {
    #[inline(always)]
    pub fn new(layout: &PatternLayout, own: B::Bits, other: B::Bits) -> Self {
        let mut edges = B::IfWide::<EdgeFeatures>::default();
        edges.as_mut().fill_with(|| EdgeFeatures::new(layout, own, other));
        IncrementalFeatures { own: sum_of(layout, own), other: sum_of(layout, other), edges }
    }

    #[inline(always)]
    pub fn after(&self, layout: &PatternLayout, cell: usize, flips: B::Bits) -> Self {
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
        IncrementalFeatures { own: self.other, other: self.own, edges }
    }
}

#[inline(always)]
fn sum_of<B: Bits>(layout: &PatternLayout, mut cells: B) -> PatternIndices {
    let mut sum = PatternIndices([0; LANES]);
    // A small board takes three cells at a time, padded with zeros, so that the loop's end is seldom mispredicted.
    let (group, padding) = (if cells.words().len() == 1 { 3 } else { 1 }, layout.place_values.len() - 1);
    while !cells.is_none() {
        for _ in 0..group {
            let values = &layout.place_values[cells.pop().unwrap_or(padding)];
            for lane in 0..LANES {
                sum.0[lane] += values.0[lane];
            }
        }
    }
    sum
}

/// The network's input for one position: the indices of the embedding rows that it selects, and which head (output
/// bucket) to use.
#[derive(Clone, Copy)]
pub struct Inputs {
    /// `PATTERNS` rows for each view.
    pub(super) patterns: [u32; LANES],
    /// `MOVE_MAPS` places for each view: its move maps, or on a wide board its one count feature.
    pub(super) maps: [u32; VIEWS * MOVE_MAPS],
    counts: [[u32; CORNER_COUNTS]; CORNERS],
    tempo: [[u32; TEMPO_COUNTS]; CORNERS],
    shared: [u32; SHARED_COUNTS],
    /// The count features' totals, then the tempo totals.
    totals: [[i16; TOTALS]; 2],
    /// A small board uses no `totals` or `tempo`, only the first of each corner's `counts`, and two of `shared`.
    is_wide: bool,
    has_move_maps: bool,
    pub head: usize,
    pub can_move: bool,
}

impl Inputs {
    #[inline(always)]
    pub fn new<B: Board>(
        board: &B,
        layout: &PatternLayout,
        features: &IncrementalFeatures<B>,
        [own, other]: [B::Bits; 2],
        has_move_maps: bool,
    ) -> Inputs {
        let mut patterns = layout.first_rows;
        for (lane, row) in patterns.iter_mut().enumerate() {
            *row += u32::from(features.own.0[lane] + 2 * features.other.0[lane]);
        }
        let shape = board.shape();
        let empty = shape.empty(own, other);
        let (mut maps, mut tempo) = ([0; VIEWS * MOVE_MAPS], [[0; TEMPO_COUNTS]; CORNERS]);
        let mut totals = [[0; TOTALS]; 2];
        let [moves, replies] = if has_move_maps && let [kinds] = board.moves_by_kind([own, other]).as_ref() {
            tempo = tempo::rows(shape, kinds, layout.patterns_end + WIDE_COUNT_ROWS as u32);
            totals[1] = tempo::totals(board, [own, other], kinds);
            [kinds[0].all, kinds[1].all]
        } else {
            [board.moves(own, other), board.moves(other, own)]
        };
        let empties = empty.count();
        let mut head = (empties * STAGES as u32 / (shape.area as u32 + 1) * 2 + empties % 2) as usize;
        let (mut counts, mut shared) = ([[0; CORNER_COUNTS]; CORNERS], [0; SHARED_COUNTS]);
        if let [edges] = features.edges.as_ref() {
            let count_features = CountFeatures::new(board, edges, [own, other], [moves, replies]);
            for (corner, rows) in counts.iter_mut().enumerate() {
                *rows = count_features.corner_rows(layout, corner);
                [maps[2 * corner * MOVE_MAPS], maps[(2 * corner + 1) * MOVE_MAPS]] =
                    count_features.view_rows(layout, corner);
            }
            (shared, totals[0]) = (count_features.shared_rows(layout, empties), count_features.totals(empties));
            head += (shape.size - 10) / 2 * HEADS;
        } else {
            for (corner, rows) in counts.iter_mut().enumerate() {
                let within = |cells: B::Bits| (cells & shape.quadrants[corner]).count();
                let takers = layout::can_play(&[moves, replies], shape.corner_cells[corner]);
                rows[0] = layout::quadrant_mobility_row([within(moves), within(replies)], takers, within(empty));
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
            tempo,
            shared,
            totals,
            is_wide: B::IS_WIDE,
            has_move_maps,
            head,
            can_move: !moves.is_none(),
        }
    }

    /// The embedding rows that one view alone selects. Those of its `corner` and of `shared` come on top of these.
    #[inline(always)]
    pub fn view(&self, view: usize) -> [&[u32]; 2] {
        [&self.patterns[view * PATTERNS..][..PATTERNS], &self.maps[view * MOVE_MAPS..][..self.map_count()]]
    }

    /// How many of each view's places in `maps` are in use.
    #[inline(always)]
    pub(super) fn map_count(&self) -> usize {
        if self.is_wide { 1 } else { MOVE_MAPS * usize::from(self.has_move_maps) }
    }

    /// The embedding rows that both views of a corner select, since a mirror does not change them.
    #[inline(always)]
    pub fn corner(&self, corner: usize) -> [&[u32]; 2] {
        let counts = if self.is_wide { CORNER_COUNTS } else { 1 };
        let tempo = TEMPO_COUNTS * usize::from(self.is_wide && self.has_move_maps);
        [&self.counts[corner][..counts], &self.tempo[corner][..tempo]]
    }

    /// The blocks of totals, of which a network may take only the first.
    #[inline(always)]
    pub fn totals(&self) -> &[[i16; TOTALS]] {
        if self.is_wide { &self.totals } else { &[] }
    }

    /// The embedding rows of the whole board's features, which are added to every view's accumulator.
    #[inline(always)]
    pub fn shared(&self) -> &[u32] {
        if self.is_wide { &self.shared } else { &self.shared[..2] }
    }
}

/// The inputs for each position of a game. Each position must follow from the one before it by a move or a pass.
pub fn inputs_for_game(layout: &PatternLayout, positions: &[Position], has_move_maps: bool) -> Vec<Inputs> {
    struct InputsJob<'a>(&'a PatternLayout, &'a [Position], bool);
    impl BoardJob for InputsJob<'_> {
        type Output = Vec<Inputs>;

        fn run<B: Board>(self, board: &B) -> Vec<Inputs> {
            let InputsJob(layout, positions, has_move_maps) = self;
            let (mut own, mut other) = positions[0].discs::<B::Bits>();
            let mut features = IncrementalFeatures::<B>::new(layout, own, other);
            let mut inputs = Vec::with_capacity(positions.len());
            vectorised!(board.simd(), || {
                for (ply, position) in positions.iter().enumerate() {
                    let (next_own, next_other) = position.discs::<B::Bits>();
                    match (next_other & !(own | other)).pop() {
                        Some(cell) => features = features.after(layout, cell, other & next_other),
                        None if ply > 0 => features = features.swapped(),
                        None => {}
                    }
                    (own, other) = (next_own, next_other);
                    inputs.push(Inputs::new(board, layout, &features, [own, other], has_move_maps));
                }
            });
            inputs
        }
    }
    positions.first().map_or_else(Vec::new, |first| {
        with_board(first.size(), CpuPath::detect(), InputsJob(layout, positions, has_move_maps))
    })
}
