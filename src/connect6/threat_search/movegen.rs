//! Move generation and move ordering for the threat-space search.

use arrayvec::ArrayVec;

use crate::base::{Colour, bits};
use crate::connect6::board::{Board, LineId, LineState, covering};
use crate::connect6::cell::{Cell, CellSet, Pair};
use crate::connect6::threats::{BlockingMoves, line_threat_count};
use crate::connect6::top_k::{MAX_WIDTH, TopK};

/// The ordering bonus for a turn that seems to make three or more threats, which cannot be blocked.
const TRIPLE_THREAT_BONUS: i32 = 1000;

/// A cell on which one stone makes a new four. `threats` is how many more stones the defender then needs to block.
#[derive(Clone, Copy)]
struct ThreatCell {
    cell: Cell,
    threats: u8,
    score: i32,
}

/// Generates the best turns of `side` that make at least `min_threats` threats. Threats are summed over lines, which
/// overcounts where one stone blocks two lines; the search checks the true count.
pub struct ThreatGenerator {
    side: Colour,
    min_threats: u8,
    /// The empty cells that share a live window of two or more stones with the attacker's previous turn, or all cells
    /// if the attacker must block. A turn that uses none of them is called independent.
    dependent_cells: CellSet,
    allows_independent: bool,
    pub turns: TopK<Pair>,
}

impl ThreatGenerator {
    /// A generator that keeps the `width` best turns. If `allows_independent` is false, it drops independent turns (see
    /// `dependent_cells`) unless they make three threats.
    #[inline(always)]
    pub fn new(side: Colour, min_threats: u8, width: usize, allows_independent: bool) -> ThreatGenerator {
        ThreatGenerator {
            side,
            min_threats,
            dependent_cells: CellSet::default(),
            allows_independent,
            turns: TopK::new(width),
        }
    }

    /// Whether `turn` makes no use of the attacker's previous turn.
    #[inline(always)]
    pub fn is_independent(&self, turn: Pair) -> bool {
        !turn.ends().iter().any(|&cell| self.dependent_cells.contains(cell))
    }

    /// Fills `turns` with threatening turns of `stones` stones that also block the opponent's threats. `last` is the
    /// attacker's previous turn. `side` must not be able to make six at once.
    #[inline(always)]
    pub fn generate(&mut self, board: &mut Board, stones: usize, last: Option<Pair>) {
        if board.has_threat(self.side.opponent()) {
            self.dependent_cells = CellSet::ALL;
        } else if let Some(last) = last {
            for cell in last.ends() {
                board.add_gaps_around(cell, self.side, 2, &mut self.dependent_cells);
            }
        }
        match (board.blocks(self.side.opponent()), stones) {
            _ if !self.allows_independent && self.dependent_cells.is_empty() => {}
            (None, 1) => self.last_stones(board, None),
            (None, _) => self.free_pairs(board),
            (Some(blocks), _) => self.blocking_turns(board, &blocks, stones),
        }
    }

    #[inline(always)]
    fn offer(&mut self, turn: Pair, threats: u8, score: i32) {
        const DEPENDENCY_BONUS: i32 = 8;
        let is_independent = self.is_independent(turn);
        if threats >= 3 {
            self.turns.offer(score + TRIPLE_THREAT_BONUS, turn);
        } else if threats >= self.min_threats && (self.allows_independent || !is_independent) {
            self.turns.offer(score + if is_independent { 0 } else { DEPENDENCY_BONUS }, turn);
        }
    }

    #[inline(always)]
    fn blocking_turns(&mut self, board: &mut Board, blocks: &BlockingMoves, stones: usize) {
        for &block in &blocks.singles {
            board.place(block, self.side);
            if stones == 1 {
                self.offer(Pair::single(block), board.threat_count(self.side) as u8, 0);
            } else {
                self.last_stones(board, Some(block));
            }
            board.undo();
        }
        for &pair in blocks.pairs.iter().filter(|_| stones == 2) {
            board.place_turn(pair, self.side);
            self.offer(pair, board.threat_count(self.side) as u8, 0);
            board.undo_turn(pair);
        }
    }

    /// Generates the last stone of a turn. The `first` stone, if the turn has two, is already on the board.
    #[inline(always)]
    fn last_stones(&mut self, board: &Board, first: Option<Cell>) {
        let turn = |cell| Pair::new(first.unwrap_or(cell), cell);
        let made = board.threat_count(self.side) as u8;
        let (threat_cells, cells) = self.threat_cells(board);
        for candidate in &threat_cells {
            self.offer(turn(candidate.cell), made + candidate.threats, candidate.score);
        }
        if made >= self.min_threats {
            for &(score, cell) in &self.quiet_cells(board, &cells).items {
                self.offer(turn(cell), made, score);
            }
        }
    }

    /// Generates two-stone turns when there is nothing to block: two stones in one window, two separate threats, or a
    /// double threat by one stone with a quiet second stone.
    #[inline(always)]
    fn free_pairs(&mut self, board: &Board) {
        let (threat_cells, cells) = self.threat_cells(board);
        for (id, line) in board.lines_with(self.side, 2) {
            self.pairs_in_line(board, id, line, &threat_cells);
        }
        for (index, one) in threat_cells.iter().enumerate() {
            for other in &threat_cells[..index] {
                let threats = one.threats + other.threats;
                if threats >= self.min_threats && !self.share_a_two(board, one.cell, other.cell) {
                    self.offer(Pair::new(one.cell, other.cell), threats, one.score + other.score);
                }
            }
        }
        if self.min_threats >= 3 || threat_cells.iter().all(|candidate| candidate.threats < self.min_threats) {
            return;
        }
        let quiet_cells = self.quiet_cells(board, &cells);
        for candidate in &threat_cells {
            for &(score, cell) in &quiet_cells.items {
                if candidate.threats >= self.min_threats && !self.share_a_two(board, candidate.cell, cell) {
                    self.offer(Pair::new(candidate.cell, cell), candidate.threats, candidate.score + score);
                }
            }
        }
    }

    /// Generates the pairs of cells that share a window of `line` in which `side` already has two stones.
    #[inline(always)]
    fn pairs_in_line(&mut self, board: &Board, id: LineId, line: &LineState, threat_cells: &[ThreatCell]) {
        let &[_, _, twos, threes, ..] = line.windows(self.side);
        let gaps = line.gaps(twos);
        // For each offset, the threats that a stone there makes on other lines.
        let mut elsewhere = [0; 32];
        let mut crossed = 0_u32;
        for candidate in threat_cells {
            let (through, offset) = LineId::through(candidate.cell, id.direction());
            if through == id {
                let here = line_threat_count(threes & covering(offset), line.empty ^ 1 << offset);
                elsewhere[offset] = candidate.threats - here;
                crossed |= u32::from(candidate.threats > here) << offset;
            }
        }
        // An upper bound on the threats that two stones make on this line alone. Without a three, a double threat needs
        // two twos whose windows start 2 to 4 cells apart.
        let max_threats = if threes != 0 { 3 } else { 1 + u8::from(twos & (twos >> 2 | twos >> 3 | twos >> 4) != 0) };
        let is_wanted =
            || self.allows_independent || bits(gaps).any(|offset| self.dependent_cells.contains(id.cell(offset)));
        if (max_threats < self.min_threats && crossed & gaps == 0) || !is_wanted() {
            return;
        }
        let mut scores = [None; 32];
        for low in bits(gaps) {
            let second_stones = line.gaps(twos & covering(low)) & !1 << low;
            let is_enough_alone = max_threats >= self.min_threats || crossed >> low & 1 != 0;
            for high in bits(if is_enough_alone { second_stones } else { second_stones & crossed }) {
                let fours = twos & covering(low) & covering(high) | threes & (covering(low) | covering(high));
                let threats =
                    line_threat_count(fours, line.empty ^ 1 << low ^ 1 << high) + elsewhere[low] + elsewhere[high];
                if threats >= self.min_threats {
                    let score = [low, high].map(|offset| {
                        *scores[offset].get_or_insert_with(|| {
                            ordering_score(board, id.cell(offset), self.side)
                                - line_ordering_score(line, offset, self.side)
                        })
                    });
                    self.offer(Pair::new(id.cell(low), id.cell(high)), threats, score[0] + score[1]);
                }
            }
        }
    }

    #[inline(always)]
    fn share_a_two(&self, board: &Board, one: Cell, other: Cell) -> bool {
        one.direction_to(other).is_some_and(|direction| {
            let ((id, offset), (_, other_offset)) =
                (LineId::through(one, direction), LineId::through(other, direction));
            board.line(id).windows(self.side)[2] & covering(offset) & covering(other_offset) != 0
        })
    }

    /// The cells on which one stone makes a new four: as a list with their threats and scores, and as a set.
    #[inline(always)]
    fn threat_cells(&self, board: &Board) -> (ArrayVec<ThreatCell, MAX_WIDTH>, CellSet) {
        let (mut threat_cells, mut cells) = (ArrayVec::<ThreatCell, MAX_WIDTH>::new(), CellSet::default());
        for (id, line) in board.lines_with(self.side, 3) {
            let &[_, _, _, threes, fours, _] = line.windows(self.side);
            let before = line_threat_count(fours, line.empty);
            for offset in bits(line.gaps(threes)) {
                let cell = id.cell(offset);
                let after = line_threat_count(fours | threes & covering(offset), line.empty ^ 1 << offset);
                let threats = after - before;
                if !cells.contains(cell) {
                    if !threat_cells.is_full() {
                        cells.insert(cell);
                        threat_cells.push(ThreatCell { cell, threats, score: ordering_score(board, cell, self.side) });
                    }
                } else if let Some(candidate) = threat_cells.iter_mut().find(|candidate| candidate.cell == cell) {
                    candidate.threats += threats;
                }
            }
        }
        (threat_cells, cells)
    }

    /// The best cells outside `threat_cells` for a turn's other stone, when one stone already makes enough threats.
    #[inline(always)]
    fn quiet_cells(&self, board: &Board, threat_cells: &CellSet) -> TopK<Cell> {
        const WIDE_SEARCH: usize = 12;
        let mut cells = CellSet::default();
        board.add_gaps(self.side, if self.turns.width < WIDE_SEARCH { 2 } else { 1 }, &mut cells);
        let mut quiet_cells = TopK::new(self.turns.width / 2);
        for cell in cells.iter().filter(|&cell| !threat_cells.contains(cell)) {
            quiet_cells.offer(ordering_score(board, cell, self.side), cell);
        }
        if quiet_cells.items.is_empty() {
            quiet_cells
                .items
                .extend(board.empty().iter().find(|&cell| !threat_cells.contains(cell)).map(|cell| (0, cell)));
        }
        quiet_cells
    }
}

/// The move-ordering score of a stone of `side` on `cell`: it rewards new twos and threes, which later threats need.
#[inline(always)]
pub fn ordering_score(board: &Board, cell: Cell, side: Colour) -> i32 {
    let mut sum = 0;
    for direction in 0..4 {
        let (id, offset) = LineId::through(cell, direction);
        sum += line_ordering_score(board.line(id), offset, side);
    }
    sum
}

#[inline(always)]
fn line_ordering_score(line: &LineState, offset: usize, side: Colour) -> i32 {
    // By the number of windows through the cell. The scores jump at three, where the stones have room on both sides.
    // They are packed into words, since the compiler would read tables with slow gathers.
    const NEW_TWO: u64 = u64::from_le_bytes([0, 1, 2, 6, 7, 7, 7, 0]);
    const NEW_THREE: u64 = u64::from_le_bytes([0, 7, 8, 16, 17, 17, 17, 0]);
    let around = |stones: usize| line.windows(side)[stones] & covering(offset);
    let score = |scores: u64, stones| i32::from((scores >> (8 * around(stones).count_ones())) as u8);
    score(NEW_TWO, 1).max(score(NEW_THREE, 2)) * i32::from(around(3) == 0)
}
