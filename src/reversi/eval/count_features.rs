//! Count features: numbers of discs and moves, by quadrant and on the whole board. They let the wide network (10×10 and
//! up) see the middle of the board, since its patterns cover only the corners and edges.
//!
//! Changing anything here changes the meaning of a weights file.

use super::edges::{EDGE_COUNTS, EDGE_ROWS, EdgeFeatures};
use super::layout::{self, CORNERS, PatternLayout, SizeFamily, can_play, quadrant_mobility_row};
use crate::reversi::board::{Bits, Board, BoardShape};

/// The number of embedding rows that the count features select at each corner. A mirror in the corner's diagonal
/// must leave them the same, since the corner's two views share them.
pub const CORNER_COUNTS: usize = 9 + EDGE_COUNTS;
/// The number of embedding rows that the whole board's count features select. They are added to every view's
/// accumulator.
pub const SHARED_COUNTS: usize = 3;
/// The number of totals: whole-board counts that the output layers take as numbers, not through embedding rows. On a
/// large board one more move is worth so little that the noise in a separate row for each count would drown it.
pub const TOTALS: usize = 16;
/// The fixed-point scale of a total: this value stands for 1.
pub const TOTAL_ONE: i32 = 256;

// The first embedding row of each feature, counted from the end of the patterns' rows. A feature that pairs the mover's
// count with the opponent's has 32 × 32 rows.
const OWN_ANCHORED_ROW: u32 = 0;
const OTHER_ANCHORED_ROW: u32 = OWN_ANCHORED_ROW + 32;
const EDGE_DISCS_ROW: u32 = OTHER_ANCHORED_ROW + 32;
const SECOND_RING_ROW: u32 = EDGE_DISCS_ROW + 1024;
const EDGE_MOVES_ROW: u32 = SECOND_RING_ROW + 1024;
const DISCS_ROW: u32 = EDGE_MOVES_ROW + 1024;
const CORNER_MOVES_ROW: u32 = DISCS_ROW + 1024;
const EDGE_ROW: u32 = CORNER_MOVES_ROW + 1024;
/// The number of rows that the wide network has for count features and edges, after its patterns' rows.
pub const WIDE_COUNT_ROWS: usize = EDGE_ROW as usize + EDGE_ROWS;

/// A factor on the learning rate for each of the wide network's `rows`. Features that change with almost every move
/// must learn slowly, or their noise outweighs the differences between moves.
pub fn row_learning_rates(rows: usize) -> Vec<f32> {
    let mut rates = vec![1.0; rows];
    let (first, base) = rates.split_at_mut(SizeFamily::Wide.rows_through_patterns());
    first[..layout::MOBILITY_ROW].fill(0.5);
    // The whole board's mobility rows do not learn, since `totals` expresses mobility better. They remain because
    // weights files of version 1 use them.
    first[layout::MOBILITY_ROW..layout::PHASE_ROW].fill(0.0);
    base[..DISCS_ROW as usize].fill(0.5);
    base[DISCS_ROW as usize..CORNER_MOVES_ROW as usize].fill(0.2);
    base[WIDE_COUNT_ROWS..].fill(0.5);
    rates
}

/// A count for the mover, and the same for the opponent.
pub type PerSide = [u32; 2];

/// A position's discs and moves, counted by quadrant. A frontier disc is one next to an empty cell.
pub struct CountFeatures<'a, B: Board> {
    board: &'a B,
    edges: &'a EdgeFeatures,
    disc_cells: [B::Bits; 2],
    move_cells: [B::Bits; 2],
    discs: [PerSide; CORNERS],
    frontier_discs: [PerSide; CORNERS],
    /// The frontier discs that lie one step in from the edge.
    second_ring_discs: [PerSide; CORNERS],
    edge_discs: [PerSide; CORNERS],
    anchored_discs: [PerSide; CORNERS],
    moves: [PerSide; CORNERS],
    edge_moves: [PerSide; CORNERS],
}

impl<'a, B: Board> CountFeatures<'a, B> {
    #[inline(always)]
    pub fn new(board: &'a B, edges: &'a EdgeFeatures, discs: [B::Bits; 2], moves: [B::Bits; 2]) -> Self {
        let shape = board.shape();
        let frontier = board.neighbours(shape.empty(discs[0], discs[1]));
        let (own, other) = (anchored(shape, &discs[0]), anchored(shape, &discs[1]));
        let (mut edge_discs, mut anchored_discs) = ([[0; 2]; CORNERS], [[0; 2]; CORNERS]);
        for corner in 0..CORNERS {
            edge_discs[corner] = edges.discs_in_quadrant(corner, shape.size);
            anchored_discs[corner] = [own[corner], other[corner]];
        }
        CountFeatures {
            board,
            edges,
            disc_cells: discs,
            move_cells: moves,
            discs: by_quadrant(shape, discs, shape.cells),
            frontier_discs: by_quadrant(shape, discs, frontier),
            second_ring_discs: by_quadrant(shape, discs, frontier & shape.second_ring),
            edge_discs,
            anchored_discs,
            moves: by_quadrant(shape, moves, shape.cells),
            edge_moves: by_quadrant(shape, moves, shape.edge),
        }
    }

    #[inline(always)]
    pub fn corner_rows(&self, layout: &PatternLayout, corner: usize) -> [u32; CORNER_COUNTS] {
        let (shape, base, [own, other]) = (self.board.shape(), layout.patterns_end, self.discs[corner]);
        // The disc lead and the anchored discs are scaled by the quadrant's area, so that a row means the same on every
        // size. 76 is the count at which `bucket` reaches its top value.
        let cells = shape.area as u32 / 4;
        let lead = (own as i32 - other as i32) * 32 / cells as i32;
        let anchored = |side: usize| bucket((self.anchored_discs[corner][side] * 76).div_ceil(cells));
        let edge_row = |place: usize| base + EDGE_ROW + u32::from(self.edges.rows(corner)[place]);
        [
            quadrant_mobility_row(
                self.moves[corner],
                can_play(&self.move_cells, shape.corner_cells[corner]),
                cells - own - other,
            ),
            layout::OWN_FRONTIER_ROW as u32 + self.frontier_discs[corner][0].min(63),
            layout::OTHER_FRONTIER_ROW as u32 + self.frontier_discs[corner][1].min(63),
            (layout::LEAD_ROW as i32 + 32 + lead) as u32,
            base + OWN_ANCHORED_ROW + anchored(0),
            base + OTHER_ANCHORED_ROW + anchored(1),
            base + EDGE_DISCS_ROW + bucketed_pair_index(self.edge_discs[corner], 32),
            base + SECOND_RING_ROW + bucketed_pair_index(self.second_ring_discs[corner], 32),
            base + EDGE_MOVES_ROW + bucketed_pair_index(self.edge_moves[corner], 32),
            edge_row(0),
            edge_row(1),
            edge_row(2),
            edge_row(3),
        ]
    }

    /// For each of a corner's two views, the row for who can play next to the corner.
    #[inline(always)]
    pub fn view_rows(&self, layout: &PatternLayout, corner: usize) -> [u32; 2] {
        let bits = corner_moves(&self.move_cells, self.board.shape().corner_approaches[corner]);
        // A mirror swaps the two edges, which have four bits each.
        let mirrored = bits & !0xff | (bits & 0x0f) << 4 | (bits & 0xf0) >> 4;
        let first_row = layout.patterns_end + CORNER_MOVES_ROW;
        [first_row + bits, first_row + mirrored]
    }

    #[inline(always)]
    pub fn shared_rows(&self, layout: &PatternLayout, empties: u32) -> [u32; SHARED_COUNTS] {
        let shape = self.board.shape();
        let phase = ((shape.size as u32 - 10) / 2 * 16 + empties * 16 / (shape.area as u32 + 1)) * 2 + empties % 2;
        [
            layout::MOBILITY_ROW as u32 + bucketed_pair_index(total(self.moves), 32),
            layout::PHASE_ROW as u32 + phase,
            // Counts below 8 each have their own bucket, so the network can tell how near a side is to losing all its
            // discs.
            layout.patterns_end + DISCS_ROW + bucketed_pair_index(total(self.discs), 32),
        ]
    }

    /// The whole-board counts that the output layers take as numbers. Most are the mover's count minus the opponent's,
    /// scaled so that a large lead is about [`TOTAL_ONE`].
    #[inline(always)]
    pub fn totals(&self, empties: u32) -> [i16; TOTALS] {
        let (board, shape, moves) = (self.board, self.board.shape(), self.move_cells);
        let [own, other] = self.disc_cells;
        let empty = shape.empty(own, other);
        // Potential mobility: the empty cells next to the other side's discs.
        let potential_moves = [board.neighbours(other) & empty, board.neighbours(own) & empty];
        // A cell is sheltered if each of its empty neighbours already touches a disc. A move there opens little new
        // ground.
        let sheltered = !board.neighbours(empty ^ (potential_moves[0] | potential_moves[1]));
        let lead = |[own, other]: PerSide| own as i32 - other as i32;
        let mobility = total(self.moves);
        let all_moves = (mobility[0] + mobility[1]) as i32;
        let totals = [
            16 * lead(mobility),
            lead([4096 / (mobility[1] + 4), 4096 / (mobility[0] + 4)]),
            512 * lead(mobility) / (all_moves + 2),
            8 * (all_moves - 3 * shape.size as i32),
            16 * (moves[0] & moves[1]).count() as i32,
            20 * lead(within(moves, !(shape.second_ring | shape.near_corners))),
            24 * lead(within(moves, sheltered)),
            32 * lead(total(self.edge_moves)),
            12 * lead(within(potential_moves, shape.cells)),
            24 * lead(within(potential_moves, sheltered)),
            3 * lead(total(self.discs)),
            8 * lead(total(self.frontier_discs)),
            16 * lead(total(self.second_ring_discs)),
            12 * lead(total(self.edge_discs)),
            512 * lead(total(self.anchored_discs)) / shape.area,
            512 * empties as i32 / shape.area - 256,
        ];
        let mut narrowed = [0; TOTALS];
        for (narrowed, total) in narrowed.iter_mut().zip(totals) {
            *narrowed = total as i16;
        }
        narrowed
    }
}

/// Two bits for each of the five cells of `approaches`, next to a corner: whether each side can play there.
#[inline(always)]
fn corner_moves<B: Bits>(moves: &[B; 2], approaches: [usize; 5]) -> u32 {
    let mut bits = 0;
    for cell in approaches {
        bits = bits << 2 | can_play(moves, cell);
    }
    bits
}

#[inline(always)]
fn within<B: Bits>([own, other]: [B; 2], cells: B) -> PerSide {
    [(own & cells).count(), (other & cells).count()]
}

#[inline(always)]
pub fn by_quadrant<B: Bits>(shape: &BoardShape<B>, [own, other]: [B; 2], cells: B) -> [PerSide; CORNERS] {
    let (own, other, length) = (own & cells, other & cells, cells.words().len());
    // The ranges of bitboard words that can hold the board's upper and lower half, on any size with `length` words.
    let (upper, lower) = (0..length.div_ceil(2), length / 3..length);
    let mut counts = [[0; 2]; CORNERS];
    for (corner, words) in [upper.clone(), upper, lower.clone(), lower].into_iter().enumerate() {
        for word in words {
            let quadrant = shape.quadrants[corner].words()[word];
            counts[corner][0] += (own.words()[word] & quadrant).count_ones();
            counts[corner][1] += (other.words()[word] & quadrant).count_ones();
        }
    }
    counts
}

#[inline(always)]
pub fn total([a, b, c, d]: [PerSide; CORNERS]) -> PerSide {
    [a[0] + b[0] + c[0] + d[0], a[1] + b[1] + c[1] + d[1]]
}

/// The index of a pair of counts in a table of `side × side`. Counts that are too large are capped.
#[inline(always)]
pub fn pair_index([own, other]: PerSide, side: u32) -> u32 {
    side * own.min(side - 1) + other.min(side - 1)
}

#[inline(always)]
pub fn bucketed_pair_index([own, other]: PerSide, side: u32) -> u32 {
    pair_index([bucket(own), bucket(other)], side)
}

/// Buckets a count into 0 to 31: exactly below 8, in twos below 32, and in fours from there.
#[inline(always)]
fn bucket(count: u32) -> u32 {
    const SCALE: [u8; 77] = {
        let (mut scale, mut count) = ([0; 77], 0);
        while count < 77 {
            scale[count] = match count {
                ..8 => count,
                8..32 => 4 + count / 2,
                _ => 12 + count / 4,
            } as u8;
            count += 1;
        }
        scale
    };
    SCALE[count.min(76) as usize].into()
}

/// For each quadrant, the number of anchored discs: those in a rectangle full of `discs` that includes a corner. Nearly
/// all of them are stable, and they are far cheaper to find than the stable discs.
#[inline(always)]
fn anchored<B: Bits>(shape: &BoardShape<B>, discs: &B) -> [u32; CORNERS] {
    if (*discs & shape.corners).is_none() {
        return [0; CORNERS];
    }
    let (size, whole) = (shape.size, (1_u32 << shape.size) - 1);
    let mut held = [0; 32];
    for is_from_top in [true, false] {
        let (mut left, mut right) = (whole, whole);
        for step in 0..size {
            let row = if is_from_top { step } else { size - 1 - step };
            let gaps = !bits_from(discs.words(), row * shape.stride) & whole;
            left &= gaps.wrapping_sub(1) & !gaps;
            right &= !(u32::MAX.checked_shr(gaps.leading_zeros()).unwrap_or(0));
            if left | right == 0 {
                break;
            }
            held[row % 32] |= left | right;
        }
    }
    let (mut counts, left) = ([0; CORNERS], whole >> (size / 2));
    for row in 0..size / 2 {
        let (upper, lower) = (held[row % 32], held[(size - 1 - row) % 32]);
        for (count, cells) in counts.iter_mut().zip([upper & left, upper & !left, lower & !left, lower & left]) {
            *count += cells.count_ones();
        }
    }
    counts
}

/// The 32 bits that start at bit `start`.
#[inline(always)]
fn bits_from(words: &[u64], start: usize) -> u32 {
    let word = |index: usize| u128::from(words.get(index).copied().unwrap_or(0));
    ((word(start / 64 + 1) << 64 | word(start / 64)) >> (start % 64)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reversi::board::WideBits;

    #[test]
    fn no_cell_of_a_quadrant_is_left_out() {
        fn check<const N: usize>(size: usize) {
            let shape = BoardShape::<WideBits<N>>::new(size);
            assert_eq!(by_quadrant(&shape, [shape.cells; 2], shape.cells), [[shape.area as u32 / 4; 2]; CORNERS]);
        }
        check::<2>(10);
        [12, 14].into_iter().for_each(check::<4>);
        [16, 18, 20].into_iter().for_each(check::<7>);
    }

    #[test]
    fn anchored_discs_are_those_of_solid_blocks_in_the_corners() {
        let mut random = fastrand::Rng::with_seed(1);
        for (size, gap_odds) in (10..=20).step_by(2).flat_map(|size| [2, 8, 40, 400].map(|odds| (size, odds))) {
            let shape = BoardShape::<WideBits<7>>::new(size);
            let kept = shape.cells.cells().filter(|_| random.u32(..gap_odds) > 0);
            let discs = kept.fold(WideBits::NONE, |discs, cell| discs | WideBits::single(cell));
            let is_solid = |cell: usize, corner: usize| {
                let span = |a: usize, b: usize| a.min(b)..=a.max(b);
                span(cell / shape.stride, corner / shape.stride).all(|row| {
                    span(cell % shape.stride, corner % shape.stride)
                        .all(|column| discs.has(row * shape.stride + column))
                })
            };
            let is_anchored = |&cell: &usize| shape.corner_cells.iter().any(|&corner| is_solid(cell, corner));
            let expected = shape.quadrants.map(|quadrant| quadrant.cells().filter(is_anchored).count() as u32);
            assert_eq!(anchored(&shape, &discs), expected, "size {size}");
        }
    }
}
