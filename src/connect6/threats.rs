//! Threats: windows that their owner can complete in one turn, and the stones that block them.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::board::{Board, LineId, covering};
use super::cell::{Cell, CellSet, Pair};
use super::position::Position;
use crate::base::{Colour, Point, bits};

/// A six-cell window that its owner can complete in one turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threat {
    pub owner: Colour,
    /// The one or two empty cells that would complete it.
    pub gaps: Vec<Point>,
}

/// The threats of both sides, without duplicates; none once the game is over.
pub fn threats(position: &Position) -> Vec<Threat> {
    if position.outcome().is_some() {
        return Vec::new();
    }
    let board = Board::new(position);
    let of = |owner| {
        let mut all: Vec<Pair> = board.threats(owner).collect();
        all.sort_unstable();
        all.dedup();
        // A four is left out if one of its two gaps completes a five by itself.
        let is_implied = |gaps: Pair| gaps.len() == 2 && gaps.cells().any(|gap| all.contains(&Pair::single(gap)));
        let threat = |gaps: &Pair| Threat { owner, gaps: gaps.cells().map(Cell::point).collect() };
        all.iter().filter(|&&gaps| !is_implied(gaps)).map(threat).collect::<Vec<_>>()
    };
    Colour::BOTH.into_iter().flat_map(of).collect()
}

/// The ways to block every threat of one side. If both lists are empty, two stones cannot block them all.
#[derive(Clone, Debug, Default)]
pub struct BlockingMoves {
    /// The cells on which one stone blocks every threat.
    pub singles: ArrayVec<Cell, 2>,
    /// The pairs of cells that block every threat, where neither cell would alone.
    pub pairs: ArrayVec<Pair, 4>,
}

impl BlockingMoves {
    /// The fewest stones that block every threat: 1, 2, or 3 for more than two.
    pub fn stones_needed(&self) -> usize {
        match (self.singles.is_empty(), self.pairs.is_empty()) {
            (false, _) => 1,
            (true, false) => 2,
            (true, true) => 3,
        }
    }
}

impl Board {
    /// The gaps of each window that `side` could complete with two stones.
    #[inline(always)]
    pub fn threats(&self, side: Colour) -> impl Iterator<Item = Pair> {
        self.lines_with(side, 4)
            .flat_map(move |(id, line)| bits(line.windows(side)[4]).map(move |start| gaps_of(id, line.empty, start)))
    }

    /// The cells on which `side` makes six at once with at most `stones` stones, if it can.
    #[inline]
    pub fn winning_turn(&self, side: Colour, stones: usize) -> Option<Pair> {
        if !self.has_threat(side) {
            return None;
        }
        self.threats(side).min_by_key(|gaps| gaps.len()).filter(|gaps| gaps.len() <= stones)
    }

    /// Whether `turn` blocks every threat of `side`.
    pub fn is_blocked_by(&self, side: Colour, turn: Pair) -> bool {
        self.threats(side).all(|gaps| gaps.cells().any(|gap| turn.contains(gap)))
    }

    /// How to block the threats of `side`, if it has any.
    #[inline]
    pub fn blocks(&self, side: Colour) -> Option<BlockingMoves> {
        self.has_threat(side).then(|| self.find_blocks(side))
    }

    /// How to block the threats of `side`, which must have at least one.
    #[inline(always)]
    pub fn find_blocks(&self, side: Colour) -> BlockingMoves {
        /// Sentinels in `commons`: `ANY` while no threat constrains the second stone, `NONE` once no cell will do.
        const ANY: Cell = Cell(u16::MAX);
        const NONE: Cell = Cell(u16::MAX - 1);
        // One stone must take a gap of the first threat (`firsts`). For each such gap, `commons` holds the cells shared
        // by all the threats that it leaves unblocked: the candidates for the second stone.
        let (mut firsts, mut commons) = ([ANY; 2], [[ANY; 2]; 2]);
        for (id, line) in self.lines_with(side, 4) {
            for start in bits(line.windows(side)[4]) {
                let gaps = gaps_of(id, line.empty, start);
                firsts = if firsts[0] == ANY { gaps.ends() } else { firsts };
                for option in 0..2 {
                    for (common, end) in commons[option].iter_mut().zip(gaps.ends()) {
                        let met = select_unpredictable(gaps.contains(*common), *common, NONE);
                        let met = select_unpredictable(*common == ANY, end, met);
                        *common = select_unpredictable(gaps.contains(firsts[option]), *common, met);
                    }
                }
            }
        }
        let (mut blocks, options) = (BlockingMoves::default(), if firsts[0] == firsts[1] { 1 } else { 2 });
        for option in 0..options {
            if commons[option][0] == ANY {
                blocks.singles.push(firsts[option]);
            }
        }
        for option in 0..options {
            for second in commons[option] {
                let pair = Pair::new(firsts[option], second);
                if second < NONE
                    && blocks.singles.iter().all(|&single| single != second)
                    && blocks.pairs.iter().all(|&known| known != pair)
                {
                    blocks.pairs.push(pair);
                }
            }
        }
        blocks
    }

    /// The candidates for the next stone of `mover`. Against threats, the cells that block them with the fewest stones,
    /// or all their gaps if they cannot be blocked. Otherwise, every empty cell.
    pub fn candidate_cells(&self, mover: Colour) -> CellSet {
        match self.blocks(mover.opponent()) {
            None => *self.empty(),
            Some(blocks) if !blocks.singles.is_empty() => blocks.singles.into_iter().collect(),
            Some(blocks) if !blocks.pairs.is_empty() => blocks.pairs.into_iter().flat_map(Pair::cells).collect(),
            Some(_) => self.threats(mover.opponent()).flat_map(Pair::cells).collect(),
        }
    }

    /// The number of stones needed to block every threat of `side`: 0, 1 (a single threat), 2 (a double threat), or 3
    /// for any higher number.
    pub fn threat_count(&self, side: Colour) -> usize {
        self.blocks(side).map_or(0, |blocks| blocks.stones_needed())
    }
}

#[inline(always)]
fn gaps_of(line: LineId, empty: u32, start: usize) -> Pair {
    let gaps = empty & 0x3f << start;
    Pair::new(line.cell(gaps.trailing_zeros() as usize), line.cell(gaps.ilog2() as usize))
}

/// The fewest stones that block all of `windows` on one line. Each window must have a cell in `empty`.
#[inline(always)]
pub fn line_threat_count(mut windows: u32, empty: u32) -> u8 {
    let mut count = 0;
    while windows != 0 {
        // Greedy interval cover: block the first window at its last gap, which also blocks the most later windows.
        let gaps = empty & 0x3f << windows.trailing_zeros();
        windows &= !covering(gaps.ilog2() as usize);
        count += 1;
    }
    count
}
